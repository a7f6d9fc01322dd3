"""The application bundle for Apple silicon, in a zip."""

import plistlib
import shutil
from pathlib import Path

from installer.targets import ICONS, MACOS, PYTHON, WORK, emptied, run

LAUNCHER = f"""#!/bin/sh
# -B: a file written into the bundle would break its signature.
here=$(dirname "$(readlink -f "$0")")
exec "$here/../Resources/runtime/bin/python{PYTHON}" -I -B -m mbdesk "$@"
"""


def package(version: str, folder: Path, quick: bool) -> list[Path]:
    root = emptied(WORK / "macos" / "root")
    contents = root / "mbdesk.app" / "Contents"
    resources, launcher = emptied(contents / "Resources"), emptied(contents / "MacOS") / "mbdesk"
    run("cp", "-al", MACOS.tree, resources / "runtime")
    shutil.copy(ICONS / "mbdesk.icns", resources)
    launcher.write_text(LAUNCHER)
    launcher.chmod(0o755)
    details = {
        "CFBundleName": "mbdesk",
        "CFBundleIdentifier": "org.mbdesk.mbdesk",
        "CFBundleExecutable": "mbdesk",
        "CFBundleIconFile": "mbdesk.icns",
        "CFBundlePackageType": "APPL",
        "CFBundleVersion": version,
        "CFBundleShortVersionString": version,
        "LSMinimumSystemVersion": "13.0",
        "LSArchitecturePriority": ["arm64"],
        "NSHighResolutionCapable": True,
    }
    (contents / "Info.plist").write_bytes(plistlib.dumps(details))
    archive = folder / f"mbdesk-{version}-macos-arm64.zip"
    archive.unlink(missing_ok=True)
    run("zip", "-qry", "-1" if quick else "-6", archive, "mbdesk.app", cwd=root)
    return [archive]
