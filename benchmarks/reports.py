"""Patients' PDFs and spreadsheets."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pandas

from benchmarks.harness import SHARED_DATA, Measurement, time_call, time_mbdesk, time_pandas
from mbdesk.domain.case import Case
from mbdesk.report.results import result_rows
from mbdesk.report.spreadsheet import xlsx_bytes
from mbdesk.workflows.classify import classify_examples
from mbdesk.workflows.reports import write_pdfs

COHORT = SHARED_DATA / "expression" / "gse10327_kool2008" / "matrix.tsv.gz"


def measurements(scratch: Path) -> Iterator[Measurement]:
    examples = [each.result for each in classify_examples()]
    for count in (1, 20, 200):
        cases = [Case.of_result(result) for result in (examples * count)[:count]]
        cost = time_call(
            partial(write_pdfs, cases, scratch / "pdfs"), 1 if count > 20 else 3, count <= 20
        )
        yield Measurement("Write PDFs", f"{count} reports", cost)
    for count in (500, 5000):
        rows = result_rows((examples * count)[:count])
        cost = time_call(partial(xlsx_bytes, {"Results": rows}), 1)
        yield Measurement("Results as xlsx", f"{count} rows", cost)
    if COHORT.exists():
        table = scratch / "twenty.tsv"
        pandas.read_csv(COHORT, sep="\t", index_col=0).iloc[:, :20].to_csv(table, sep="\t")
        cost = time_mbdesk("classify", table, "--pdf", "--out", scratch / "pdfs")
        baseline = ("pandas reads the file", time_pandas(table))
        yield Measurement("classify --pdf, whole process", "20 expression samples", cost, *baseline)
