"""Prints time, peak memory and the ratio to a baseline, as Markdown.

python -m benchmarks.run [--full] [AREA...]
"""

import argparse
import os
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from mbdesk.__main__ import use_one_thread_for_algebra

AREAS = sorted(
    path.stem
    for path in Path(__file__).parent.glob("*.py")
    if "\ndef measurements(" in path.read_text(encoding="utf-8")
)


def print_area(area: str) -> None:
    from benchmarks.harness import time_process

    start_up = time_process(sys.executable, "-c", "import pandas")
    print(f"\n### {area.capitalize()}\n")
    print("| What | Size | Seconds | Peak MB | Ratio | Baseline |\n|---|---|--:|--:|--:|---|")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["MBDESK_HOME"] = str(Path(scratch) / "home")
        for row in import_module(f"benchmarks.{area}").measurements(Path(scratch)):
            ratio = row.cost.seconds / (row.baseline_cost or start_up).seconds
            peak = "" if row.cost.peak_mb is None else f"{row.cost.peak_mb:.0f}"
            print(
                f"| {row.feature} | {row.size} | {row.cost.seconds:.3g} | {peak} | {ratio:.3g} "
                f"| {row.baseline or 'importing pandas'} |",
                flush=True,
            )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("areas", nargs="*", metavar="AREA", help=", ".join(AREAS))
    parser.add_argument("--full", action="store_true", help="also those that take minutes")
    options = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ.setdefault("QT_LOGGING_RULES", "default.warning=false")
    use_one_thread_for_algebra()
    if options.full:
        os.environ["MBDESK_BENCHMARK_FULL"] = "1"
    if len(options.areas) == 1:
        print_area(options.areas[0])
        return 0
    # A process for each area, so that none inherits another's imports or memory.
    command = [sys.executable, "-m", "benchmarks.run"]
    return max(subprocess.call([*command, area]) for area in options.areas or AREAS)


if __name__ == "__main__":
    sys.exit(main())
