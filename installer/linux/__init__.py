"""The Debian package. It brings its own Python, under /opt/mbdesk."""

import shutil
from pathlib import Path
from string import Template

from installer.inventory import LICENCES_FILE
from installer.targets import ICONS, LINUX, WORK, emptied, run

HERE = Path(__file__).parent


def package(version: str, folder: Path, quick: bool) -> list[Path]:
    root = emptied(WORK / "linux" / "root")
    (root / "opt").mkdir()
    run("cp", "-al", LINUX.tree, root / "opt" / "mbdesk")
    for source, place, mode in (
        (HERE / "mbdesk", "usr/bin/mbdesk", 0o755),
        (HERE / "mbdesk.desktop", "usr/share/applications/mbdesk.desktop", 0o644),
        (ICONS / "mbdesk.png", "usr/share/icons/hicolor/256x256/apps/mbdesk.png", 0o644),
        (LINUX.tree / LICENCES_FILE, "usr/share/doc/mbdesk/copyright", 0o644),
    ):
        (root / place).parent.mkdir(parents=True)
        shutil.copyfile(source, root / place)
        (root / place).chmod(mode)
    kilobytes = run("du", "-sk", root).split()[0]
    control = Template((HERE / "control").read_text()).substitute(version=version, size=kilobytes)
    (emptied(root / "DEBIAN") / "control").write_text(control)
    run("chmod", "-R", "u+rw,go+rX,go-w", root)
    deb = folder / f"mbdesk_{version}_amd64.deb"
    run("dpkg-deb", "--root-owner-group", "-Znone" if quick else "-Zxz", "--build", root, deb)
    return [deb]
