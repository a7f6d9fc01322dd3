"""mbdesk selftest: checks this installation and saves a record of it."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mbdesk.cli.console import print_json, print_table, progress_bar, tell
from mbdesk.workflows.selftest import run_selftest, steps_table

FAILED = 1


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="where the record goes; default: the data folder"
    )
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")


def run(options: Namespace) -> int:
    with progress_bar() as progress:
        outcome = run_selftest(options.out, progress)
    if options.json:
        print_json(
            {"passed": outcome.passed, "steps": outcome.steps, "record": str(outcome.record)}
        )
    else:
        print_table(steps_table(outcome.steps))
    tell(f"The self-test {'passed' if outcome.passed else 'FAILED'}. Saved {outcome.record}")
    return 0 if outcome.passed else FAILED
