"""Expression or methylation with a row for each pair of sample and feature."""

import numpy as np

from mbdesk.domain.errors import InputError
from mbdesk.domain.table import IdKind, Layout, Table
from mbdesk.domain.terms import Assay
from mbdesk.readers import limits
from mbdesk.readers.body import Body
from mbdesk.readers.geometry import Geometry
from mbdesk.readers.headings import FEATURE, SAMPLE, plain
from mbdesk.readers.request import Request
from mbdesk.readers.sheet import NoTable, Sheet, quoted

_VALUES = ("tpm", "fpkm", "beta", "betavalue", "expression", "value", "count", "counts", "signal")


def is_long_table(sheet: Sheet) -> bool:
    return _header(sheet) is not None


def _header(sheet: Sheet) -> tuple[int, list[str], list[int]] | None:
    for row, cells in sheet.head_rows():
        headings = [plain(cell) for cell in cells] if len(cells) < 12 else []
        features = [c for c, heading in enumerate(headings) if FEATURE.fullmatch(heading)]
        samples = [c for c, h in enumerate(headings) if SAMPLE.fullmatch(h) and h != "accession"]
        values = [headings.index(value) for value in _VALUES if value in headings]
        if features and samples and values:
            return row, cells, [features[0], samples[0], values[0]]
    return None


def read_long_table(request: Request) -> Table:
    sheet = request.sheet
    row, headings, (feature, sample, value) = _header(sheet) or (0, [], [0, 0, 0])
    body = Body(request, Geometry(row, headings, row + 1, [], [], []), [feature, sample], [value])
    features: dict[str, int] = {}
    samples: dict[str, int] = {}
    cells: dict[tuple[int, int], float] = {}
    for part in body.parts():
        for name, owner, number in zip(*part.labels, part.values[:, 0].tolist(), strict=True):
            if not name or not owner or owner in request.options.ignored_columns:
                continue
            cell = features.setdefault(name, len(features)), samples.setdefault(owner, len(samples))
            if cell in cells:
                raise InputError(
                    f"{sheet.place()} has {quoted(name)} twice for {quoted(owner)}, which may be "
                    "a duplicate sample name. Give each sample one row for each gene."
                )
            cells[cell] = number
    if not cells:
        raise NoTable(f"{sheet.place()} has a header and no values. Export it again.")
    limits.require(sheet.file_name, len(features) * len(samples), 10 * limits.ROWS, "values")
    values = np.full((len(features), len(samples)), np.nan)
    values[tuple(zip(*cells, strict=True))] = list(cells.values())
    are_probes = request.recognise(list(features)).kind is IdKind.CPG
    assay = Assay.METHYLATION if are_probes else request.options.assay or Assay.EXPRESSION
    why = (f"Row {row + 1} heads columns of samples, ids and values: each row is one measurement.",)
    layout = Layout(sheet.name, row, False, feature, (value,), sample, why=why)
    source = request.source("Long table")
    return Table(
        source, assay, [*features], (*samples,), values, notes=body.numbers.notes, layout=layout
    )
