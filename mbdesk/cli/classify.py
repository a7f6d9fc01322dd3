"""mbdesk classify: each sample's group, as a table, JSON or PDFs."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from mbdesk.cli.console import print_json, print_table, progress_bar, tell
from mbdesk.cli.main import UNUSABLE_INPUT
from mbdesk.domain.case import Case
from mbdesk.domain.result import Result
from mbdesk.domain.table import ImportOptions
from mbdesk.domain.terms import Assay
from mbdesk.domain.text import TextTable
from mbdesk.figures.wording import call_probability, explanation, headline, percent
from mbdesk.report.results import result_json
from mbdesk.workflows.classify import classify_files
from mbdesk.workflows.packs import find_pack


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="file, folder or zip")
    parser.add_argument("--assay", type=Assay, choices=Assay, help="default: told from the file")
    parser.add_argument("--platform", metavar="FILE", help="an array's probe annotation")
    parser.add_argument(
        "--reference", action="append", default=[], metavar="GENE", help="qPCR reference gene"
    )
    parser.add_argument("--pack", help="a pack's id or path; default: the active pack")
    parser.add_argument("--out", type=Path, default=Path(), metavar="DIR", help="where PDFs go")
    parser.add_argument("--pdf", action="store_true", help="write one PDF for each sample")
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")


def run(options: Namespace) -> int:
    choices = ImportOptions(
        assay=options.assay, platform=options.platform, reference_genes=tuple(options.reference)
    )
    pack = find_pack(options.pack) if options.pack else None
    with progress_bar() as progress:
        batch = classify_files(options.files, choices, pack, progress)
    for failure in batch.failures:
        tell(f"mbdesk: {failure}")
    results = [each.result for each in batch.classified]
    if results:
        print_results(results, options.json)
        if options.pdf:
            save_pdfs(results, options.out)
    return UNUSABLE_INPUT if batch.failures else 0


def print_results(results: Sequence[Result], as_json: bool) -> None:
    for message in dict.fromkeys(note.message for result in results for note in result.notes):
        tell(f"Note: {message}")
    if as_json:
        print_json({"samples": [result_json(result) for result in results]})
    else:
        print_table(TextTable(("Sample", "Result", "Probability", ""), tuple(map(_row, results))))


def save_pdfs(results: Sequence[Result], folder: Path) -> None:
    from mbdesk.workflows.reports import write_pdfs

    with progress_bar() as progress:
        paths = write_pdfs([Case.of_result(result) for result in results], folder, progress)
    tell(f"Saved {paths[0]}" if len(paths) == 1 else f"Saved {len(paths)} PDFs in {folder}")


def _row(result: Result) -> tuple[str, ...]:
    probability = call_probability(result)
    if probability is None:
        return result.sample, headline(result), "", explanation(result)
    return result.sample, headline(result), percent(probability), ""
