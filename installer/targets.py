"""The three systems, and where the build keeps its files."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from hashlib import file_digest
from pathlib import Path

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parent
DIST = CHECKOUT / "dist"
WORK = CHECKOUT / "build"
CACHE = Path(os.environ.get("MBDESK_BUILD_CACHE") or Path.home() / ".cache" / "mbdesk-build")
ICONS = CHECKOUT / "resources" / "icons"
PYTHON = "3.12"


@dataclass(frozen=True)
class Target:
    name: str
    conda_platform: str
    uv_platform: str
    wheel_platforms: tuple[str, ...]
    standard_library: str

    @property
    def site_packages(self) -> str:
        return f"{self.standard_library}/site-packages"

    @property
    def wheel_pins(self) -> Path:
        return HERE / "pins" / f"{self.name}-wheels.txt"

    @property
    def python_pins(self) -> Path:
        return HERE / "pins" / f"{self.name}-python.txt"

    @property
    def tree(self) -> Path:
        return WORK / self.name / "tree"

    @property
    def pip_options(self) -> list[str]:
        platforms = [f"--platform={platform}" for platform in self.wheel_platforms]
        return [*platforms, f"--python-version={PYTHON}", "--only-binary=:all:", "--no-deps", "-q"]


WINDOWS = Target("windows", "win-64", "x86_64-pc-windows-msvc", ("win_amd64",), "Lib")
LINUX = Target(
    "linux",
    "linux-64",
    "x86_64-manylinux_2_28",
    (*(f"manylinux_2_{minor}_x86_64" for minor in range(28, 16, -1)), "manylinux2014_x86_64"),
    f"lib/python{PYTHON}",
)
MACOS = Target(
    "macos", "osx-arm64", "aarch64-apple-darwin", ("macosx_13_0_arm64",), f"lib/python{PYTHON}"
)
TARGETS = {target.name: target for target in (WINDOWS, LINUX, MACOS)}


def run(*command: object, cwd: Path | None = None) -> str:
    """Gives what it printed. Its complaints go straight to the terminal."""
    words = [str(word) for word in command]
    done = subprocess.run(words, cwd=cwd, stdout=subprocess.PIPE, errors="replace")
    if done.returncode:
        raise SystemExit(f"{done.stdout}\n{' '.join(words)} failed with status {done.returncode}")
    return done.stdout


def emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return file_digest(stream, "sha256").hexdigest()
