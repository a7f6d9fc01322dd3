"""What `train` and `validate` share: pairs of data and label files."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from mbdesk.cli.console import tell
from mbdesk.domain.errors import InputError
from mbdesk.domain.table import ImportOptions
from mbdesk.domain.terms import Assay
from mbdesk.domain.verification import LeftOut
from mbdesk.workflows.cohorts import CohortFiles


def add_cohort_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--data",
        type=Path,
        action="append",
        required=True,
        metavar="FILE",
        help="a cohort's file, folder or zip; repeat it, with --labels, for each cohort",
    )
    parser.add_argument(
        "--labels",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="a table with the columns 'sample' and 'group', or a GEO series matrix",
    )
    parser.add_argument("--column", default="", metavar="NAME", help="the labels' heading")
    parser.add_argument("--assay", type=Assay, choices=Assay, help="default: told from the file")
    parser.add_argument(
        "--platform",
        action="append",
        default=[],
        metavar="FILE",
        help="an array's probe annotation: one for all cohorts, or one for each",
    )
    parser.add_argument(
        "--reference", action="append", default=[], metavar="GENE", help="qPCR reference gene"
    )


def cohort_files(options: Namespace) -> list[CohortFiles]:
    labels = _for_each_cohort(options.labels, options.data, "--labels")
    platforms = _for_each_cohort(options.platform, options.data, "--platform")
    references = tuple(options.reference)
    return [
        CohortFiles(
            data,
            label_file,
            ImportOptions(assay=options.assay, platform=platform, reference_genes=references),
            options.column,
        )
        for data, label_file, platform in zip(options.data, labels, platforms, strict=True)
    ]


def tell_left_out(left_out: Sequence[LeftOut]) -> None:
    by_reason: dict[tuple[str, str], list[str]] = {}
    for each in left_out:
        by_reason.setdefault((each.cohort, each.reason), []).append(each.sample)
    for (cohort, reason), samples in by_reason.items():
        tell(f"Left out of {cohort}: {', '.join(samples)}. {reason}")


def _for_each_cohort(given: list, data: Sequence[Path], option: str) -> list:
    if len(given) <= 1:
        return (given or [None]) * len(data)
    if len(given) != len(data):
        raise InputError(
            f"There are {len(data)} --data and {len(given)} {option}. "
            f"Give one {option} for each --data, in the same order."
        )
    return given
