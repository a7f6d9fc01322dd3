"""Fetches the pinned packages into the cache, and refuses any whose checksum differs."""

import json
import sys
from functools import cache
from pathlib import Path

from installer.targets import CACHE, Target, run, sha256


def micromamba(target: Target, prefix: Path, *arguments: str) -> str:
    return run(
        *("env", f"CONDA_PKGS_DIRS={_conda_cache(target)}", "micromamba", "create", "-q", "-y"),
        *("--root-prefix", CACHE / "mamba", "--prefix", prefix),
        *("--platform", target.conda_platform, "--override-channels", "-c", "conda-forge"),
        *arguments,
    )


def wheel_cache(target: Target) -> Path:
    folder = CACHE / "wheels" / target.name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@cache
def python_packages(target: Target) -> dict[Path, str]:
    """Each conda package of the interpreter, unpacked, with its checksum.

    They are never installed: that would write the build's folder into the binaries, and so
    break the signatures without which macOS runs nothing.
    """
    pins = dict(line.split() for line in target.python_pins.read_text().splitlines())
    if not all(_unpacked(target, pin) for pin in pins):
        micromamba(target, CACHE / "unused", "--download-only", "--no-deps", *pins)
    folders = {_unpacked(target, pin)[0]: checksum for pin, checksum in pins.items()}
    for folder, checksum in folders.items():
        if checksum not in map(sha256, folder.parent.glob(f"{folder.name}.*")):
            raise SystemExit(f"{folder.name} does not match its pinned checksum.")
    return folders


def describe(package: Path) -> dict[str, str]:
    """An unpacked conda package's name, version and licence."""
    return json.loads((package / "info" / "index.json").read_text())


def _unpacked(target: Target, pin: str) -> list[Path]:
    """How deep micromamba files a package depends on its version. It writes the record last."""
    record = f"{pin.replace('=', '-')}/info/repodata_record.json"
    return [path.parents[1] for path in _conda_cache(target).rglob(record)]


def install_wheels(target: Target, folder: Path) -> None:
    pip = (sys.executable, "-m", "pip")
    pinned = (*target.pip_options, "--require-hashes", "-r", target.wheel_pins)
    cached = ("--find-links", wheel_cache(target))
    run(*pip, "download", *pinned, "--dest", wheel_cache(target))
    run(*pip, "install", *pinned, *cached, "--no-index", "--no-compile", "--target", folder)


def _conda_cache(target: Target) -> Path:
    return CACHE / "conda" / target.name
