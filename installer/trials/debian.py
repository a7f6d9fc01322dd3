"""A clean Debian root that has no Python: only the base system and the declared dependencies."""

import re
import shutil
from hashlib import sha256
from pathlib import Path

from installer.targets import CACHE, HERE, WORK, emptied, run
from installer.trials.system import USER, System, require

USER_ID = 1500


def clean_root() -> Path:
    """Needs the network the first time."""
    control = (HERE / "linux" / "control").read_text().replace("\n ", " ")
    (depends,) = re.findall(r"^Depends: (.*)", control, re.MULTILINE)
    packages = ",".join(need.split()[0] for need in depends.split(","))
    root = CACHE / f"debian-{sha256(packages.encode()).hexdigest()[:12]}"
    if not root.exists():
        unfinished = emptied(CACHE / "debian-unfinished")
        run(
            *("unshare", "--mount", "mmdebstrap", "--quiet", "--variant=essential"),
            *(f"--include={packages}", '--aptopt=Acquire::Retries "3"', "bookworm", unfinished),
        )
        unfinished.rename(root)
    return root


class Debian(System):
    name = "deb"

    def __init__(self) -> None:
        self._root = WORK / "trial" / "debian"
        self.home = self._root / "home" / USER
        self.program = self._root / "opt" / "mbdesk"
        self.data = self.home / ".local" / "share" / "mbdesk"
        self.menu_entry = self._root / "usr" / "share" / "applications" / "mbdesk.desktop"

    def start(self) -> None:
        run("cp", "-aT", clean_root(), emptied(self._root))
        require(not list(self._root.glob("usr/bin/python*")), "the clean root has a Python")
        run("mount", "-t", "proc", "proc", self._root / "proc")
        with (self._root / "etc" / "passwd").open("a") as accounts:
            accounts.write(f"{USER}:x:{USER_ID}:{USER_ID}::/home/{USER}:/bin/sh\n")
        shutil.chown(emptied(self.home), USER_ID, USER_ID)

    def install(self, installer: Path) -> None:
        shutil.copy(installer, self._root / "package.deb")
        run("chroot", self._root, "dpkg", "--force-unsafe-io", "--install", "/package.deb")
        qt = self.program.rglob("PySide6/**/*.so*")
        inside = [f"/{path.relative_to(self._root)}" for path in qt]
        missing = re.findall(r"(\S+) => not found", run("chroot", self._root, "ldd", *inside))
        require(inside and not missing, f"Qt needs undeclared libraries: {set(missing)}")

    def uninstall(self) -> None:
        run("chroot", self._root, "dpkg", "--purge", "mbdesk")

    def command(self) -> list[str]:
        home = f"/home/{USER}"
        return [
            *("chroot", f"--userspec={USER_ID}:{USER_ID}", str(self._root), "/bin/sh", "-c"),
            'exec env -i -C "$0" HOME="$0" PATH=/usr/bin LANG=C.UTF-8 DISPLAY="$DISPLAY" "$@"',
            *(home, "mbdesk"),
        ]

    def window_command(self) -> list[str]:
        require("\nExec=mbdesk %F\n" in self.menu_entry.read_text(), "the menu entry is wrong")
        return self.command()
