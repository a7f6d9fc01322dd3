"""Rebuilds resources/fonts from Debian 12's packages. Needs apt-get and dpkg-deb."""

import shutil
import subprocess
import tempfile
from pathlib import Path

TARGET = Path(__file__).resolve().parents[2] / "resources" / "fonts"

PACKAGES = {
    "fonts-noto-core=20201225-1": ("NotoSans-Regular.ttf", "NotoSans-Bold.ttf"),
    "fonts-dejavu-core=2.37-6": ("DejaVuSans.ttf",),
    "fonts-wqy-microhei=0.2.0-beta-3.1": ("wqy-microhei.ttc",),
}


def main() -> None:
    TARGET.mkdir(parents=True, exist_ok=True)
    for pin, fonts in PACKAGES.items():
        package = pin.partition("=")[0]
        with tempfile.TemporaryDirectory() as name:
            scratch = Path(name)
            subprocess.run(["apt-get", "download", pin], cwd=scratch, check=True)
            subprocess.run(["dpkg-deb", "-x", next(scratch.glob("*.deb")), scratch], check=True)
            for font in fonts:
                shutil.copyfile(next(scratch.rglob(font)), TARGET / font)
            notice = scratch / "usr/share/doc" / package / "copyright"
            shutil.copyfile(notice, TARGET / f"LICENSE-{package}.txt")


if __name__ == "__main__":
    main()
