"""mbdesk demo: the synthetic examples and their PDFs."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mbdesk.cli.classify import print_results, save_pdfs
from mbdesk.cli.console import tell
from mbdesk.workflows.classify import classify_examples


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, default=Path("mbdesk-demo"), metavar="DIR", help="where PDFs go"
    )
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")


def run(options: Namespace) -> int:
    results = [each.result for each in classify_examples()]
    tell("These samples are synthetic. They are not patients, and say nothing of accuracy.")
    print_results(results, options.json)
    save_pdfs(results, options.out)
    return 0
