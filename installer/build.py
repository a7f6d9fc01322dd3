"""Builds the installers into dist/. Run it through installer/build.sh."""

from argparse import ArgumentParser
from pathlib import Path

from installer import linux, macos, windows
from installer.inventory import LICENCES_FILE, bill_of_materials, licence_texts
from installer.targets import DIST, TARGETS, Target, sha256
from installer.tree import assemble, build_wheel
from mbdesk import __version__

PACKAGERS = {"windows": windows.package, "linux": linux.package, "macos": macos.package}
LARGEST_WINDOWS_BYTES = 120_000_000


def build(target: Target, wheel: Path, quick: bool) -> list[Path]:
    assemble(target, wheel)
    papers = {LICENCES_FILE: licence_texts(target), "bom.cdx.json": bill_of_materials(target)}
    for name, text in papers.items():
        (target.tree / name).write_text(text, "utf-8")
        (DIST / f"mbdesk-{__version__}-{target.name}-{name}").write_text(text, "utf-8")
    return PACKAGERS[target.name](__version__, DIST, quick)


def main() -> None:
    parser = ArgumentParser(prog="installer/build.sh", description=__doc__)
    parser.add_argument("systems", nargs="*", help=f"of {', '.join(TARGETS)}; default: all")
    parser.add_argument("--quick", action="store_true", help="compress little or not at all")
    options = parser.parse_args()
    if unknown := set(options.systems) - set(TARGETS):
        parser.error(f"unknown system: {', '.join(unknown)}")
    wheel = build_wheel()
    for name in options.systems or TARGETS:
        for path in build(TARGETS[name], wheel, options.quick):
            size = path.stat().st_size
            print(f"{path.name}: {size / 1e6:.0f} MB", flush=True)
            if path.suffix == ".exe" and size > LARGEST_WINDOWS_BYTES and not options.quick:
                raise SystemExit(f"It may be at most {LARGEST_WINDOWS_BYTES / 1e6:.0f} MB.")
    sums = [f"{sha256(path)}  {path.name}\n" for path in sorted(DIST.glob(f"*{__version__}*"))]
    (DIST / "SHA256SUMS").write_text("".join(sums))


if __name__ == "__main__":
    main()
