"""Writes installer/pins: `python -m installer.pin`, in the environment that passed the tests.

Each library is pinned at that environment's version, with the checksum of each system's wheel.
"""

import json
import sys
import tempfile
from importlib.metadata import distributions
from pathlib import Path

from installer.downloads import micromamba, wheel_cache
from installer.targets import CHECKOUT, HERE, PYTHON, TARGETS, Target, run, sha256

# Python's packaging tools, and what only its terminal, Tk and network modules use.
UNUSED = {
    *("pip", "setuptools", "wheel", "packaging", "ld_impl_linux-64", "zstd", "vc", "_openmp_mutex"),
    *("tk", "readline", "ncurses", "libnsl", "libxcrypt", "ca-certificates", "tzdata"),
    *("libgomp", "libgcc", "libpython"),
}


def pin_python(target: Target, scratch: Path) -> None:
    plan = micromamba(target, scratch / "unused", "--dry-run", "--json", f"python={PYTHON}")
    lines = [
        f"{package['name']}={package['version']}={package['build']} {package['sha256']}\n"
        for package in json.loads(plan)["actions"]["LINK"]
        if package["name"] not in UNUSED
    ]
    target.python_pins.write_text("".join(sorted(lines)))


def pin_wheels(target: Target, scratch: Path) -> None:
    tested = scratch / "tested.txt"
    tested.write_text("".join(f"{each.name}=={each.version}\n" for each in distributions()))
    versions = run(
        *(sys.executable, "-m", "uv", "pip", "compile", "-q", CHECKOUT / "pyproject.toml"),
        *("--constraints", tested, "--no-header", "--no-annotate"),
        *("--python-version", PYTHON, "--python-platform", target.uv_platform),
    ).split()
    wheels = scratch / "wheels"
    run(
        *(sys.executable, "-m", "pip", "download", *target.pip_options, *versions),
        *("--dest", wheels, "--find-links", wheel_cache(target)),
    )
    lines = []
    for wheel in wheels.iterdir():
        name, version, *_ = wheel.name.split("-")
        lines.append(f"{name.lower().replace('_', '-')}=={version} --hash=sha256:{sha256(wheel)}\n")
    target.wheel_pins.write_text("".join(sorted(lines)))


def pin_tools() -> None:
    (HERE / "pins" / "tools.txt").write_text(
        run(
            *(sys.executable, "-m", "uv", "pip", "compile", "-q", HERE / "pins" / "tools.in"),
            *("--generate-hashes", "--no-header", "--no-annotate"),
        )
    )


def main() -> None:
    pin_tools()
    for target in TARGETS.values():
        with tempfile.TemporaryDirectory() as scratch:
            pin_python(target, Path(scratch))
            pin_wheels(target, Path(scratch))


if __name__ == "__main__":
    main()
