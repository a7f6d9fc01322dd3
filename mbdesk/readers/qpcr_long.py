"""qPCR tables with a row for each well: every instrument's export, and typed ones."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from mbdesk.domain.errors import InputError
from mbdesk.domain.table import IdKind, ImportOptions, Layout, Table, Unit, Well, WellRole
from mbdesk.domain.terms import Assay
from mbdesk.readers import limits
from mbdesk.readers.files import damaged
from mbdesk.readers.headings import SAMPLE, SUMMARY, plain
from mbdesk.readers.numbers import DECIMAL_COMMA_NOTE, is_number
from mbdesk.readers.qpcr import corrected, cq_in, role_of, table_of_wells, unit_of, well_position
from mbdesk.readers.request import Request, require_assay
from mbdesk.readers.sheet import NoTable, Sheet, cell_at

WIDEST_EXPORT = 78

_CQ = r"(c[tqp]|crt)"
# For each field, its headings from the most to the least telling.
_FIELDS = {
    "cq": (
        rf"(raw|target|gene)?{_CQ}(values?|dr|drn|deltar|deltarn)?|crossingpoint|"
        r"(thresholdcycle|cyclethreshold)(ct)?",
        rf"{_CQ}(rep|replicate)?\d|rep(licate)?\d{_CQ}?",
        rf"{_CQ}(mean|avg|average)|(mean|avg|average){_CQ}",
        rf"(d|delta)(eq)?{_CQ}",
        rf"(d|delta)(eq)?{_CQ}mean|mean(d|delta){_CQ}",
    ),
    "sample": (r"sample(name|id)?", SAMPLE.pattern, r"(well)?name|id"),
    "target": (
        r"target(name|gene|id)?|detector(name)?",
        r"genes?(name|symbol)?|assay(name)?|primers?|marker",
    ),
    "position": (r"wellposition|pos|position", r"well(id)?|no"),
    "task": (r"task|content|(sample|well)?type",),
    "omitted": (r"omit(ted)?|excluded?",),
    "included": (r"included?",),
}
_MAKERS = {
    "Applied Biosystems": {"task", "reporter", "detector", "rqmin"},
    "Bio-Rad CFX": {"fluor", "content"},
    "Roche LightCycler": {"crossingpoint", "include", "included", "pos", "cqerror"},
    "Rotor-Gene": {"repct", "repctstddev", "ctcomment"},
}
_BLANK_IS_UNDETERMINED = ("Bio-Rad CFX", "Roche LightCycler", "Rotor-Gene")
_TICKED = ("true", "1", "yes", "y", "wahr", "vrai", "checked")
_UNTICKED = ("false", "0", "no", "n", "falsch", "faux", "unchecked")
_BLOCK_TITLE = re.compile(r"analysis of .*?\((?!Page \d+\))(.+)\)", re.I)
_WELL = re.compile(r"[A-Z]{0,2}\d{1,4}(\.0)?", re.I)
_WHOLE_NUMBER = re.compile(r"^(\d+)\.0$")
_REFERENCE = re.compile(r"(ref|housekeep|endo|gapdh|actb)\w*")
_PLACEHOLDER = re.compile(r"sample \d+", re.I)


@dataclass(frozen=True)
class Header:
    row: int
    headings: list[str]
    columns: dict[str, list[int]]

    def column(self, field: str) -> int | None:
        return next(iter(self.columns[field]), None)

    @property
    def cq_heading(self) -> str:
        return self.headings[self.columns["cq"][0]]

    @property
    def maker(self) -> str:
        return next((name for name, signs in _MAKERS.items() if signs & {*self.headings}), "")

    @property
    def has_wells(self) -> bool:
        """A gene called CP or a sample called CT does not make a table one of wells."""
        others = sum(bool(self.columns[field]) for field in ("sample", "target", "position"))
        is_bare = sum(map(bool, self.headings)) == 2 and len(self.columns["cq"]) == 1
        fits = bool(self.columns["cq"]) and len(self.headings) <= WIDEST_EXPORT
        return fits and others >= (1 if is_bare else 2)


def is_long_qpcr(request: Request) -> bool:
    """Applied Biosystems puts thousands of rows of curves ahead of its results."""
    if request.options.cq_column is not None:
        return True
    for row, cells in request.sheet.head_rows():
        if not any(map(is_number, cells)):
            header = _header(row, cells, ImportOptions())
            curves = "well" in header.headings and {"task", "cycle"} & {*header.headings}
            if header.has_wells or curves:
                return True
    return False


def read_long_qpcr(request: Request) -> Table:
    sheet, options = request.sheet, request.options
    require_assay(sheet.file_name, Assay.QPCR, options)
    wells: list[Well] = []
    first, has_commas = None, False
    for header, title, rows in _tables(request):
        first = first or header
        if header.cq_heading != first.cq_heading:
            # A summary under the wells holds their means or delta Cq, not further replicates.
            continue
        wells += _wells(header, title, rows, request)
        has_commas |= any("," in cell_at(cells, header.column("cq")) for _, cells in rows)
    if first is None or all(well.cq is not None and math.isnan(well.cq) for well in wells):
        raise no_cq_values(sheet.place())
    if not any(well.target for well in wells):
        wells = _split_names(wells, request)
    unit = options.unit or _unit_named(first.cq_heading) or unit_of(wells)
    name = f"{first.maker} export" if first.maker else "Table of wells"
    table = table_of_wells(corrected(wells, options, sheet.place()), request.source(name), unit)
    layout = Layout(
        sheet.name,
        first.row,
        value_columns=tuple(first.columns["cq"]),
        sample_column=first.column("sample"),
        target_column=first.column("target"),
        why=(f"Row {first.row + 1} heads a column of Cq with a row for each well: it is qPCR.",),
    )
    return replace(table, notes=(DECIMAL_COMMA_NOTE,) if has_commas else (), layout=layout)


def _unit_named(heading: str) -> Unit | None:
    if not any(re.fullmatch(pattern, heading) for pattern in _FIELDS["cq"]):
        return None
    return Unit.DELTA_CQ if heading.removeprefix("mean").startswith("d") else Unit.CQ


def no_cq_values(place: str) -> NoTable:
    return NoTable(
        f"{place} has no Cq values, only a plate's set-up or its fluorescence curves. Analyse "
        "the run in the instrument's software, then export its results again."
    )


def _header(row: int, cells: list[str], options: ImportOptions) -> Header:
    headings = [plain(cell) for cell in cells[: WIDEST_EXPORT + 1]]
    columns = {}
    for field, patterns in _FIELDS.items():
        found = ([c for c, h in enumerate(headings) if re.fullmatch(p, h)] for p in patterns)
        columns[field] = next(filter(None, found), [])
    # Typed tables may go on with the reference gene's own Cq, which is no replicate.
    cqs = columns["cq"]
    columns["cq"] = [c for c in cqs if not any(map(_REFERENCE.fullmatch, headings[cqs[0] : c]))]
    chosen = {
        "sample": options.sample_column,
        "target": options.target_column,
        "cq": options.cq_column,
    }
    columns |= {f: [c] for f, c in chosen.items() if c is not None and 0 <= c < len(headings)}
    return Header(row, headings, columns)


def _tables(request: Request) -> Iterator[tuple[Header, str, list[tuple[int, list[str]]]]]:
    """Each table of wells in the sheet, with the gene that its title names."""
    sheet, options = request.sheet, request.options
    header, title, next_title = None, "", ""
    rows: list[tuple[int, list[str]]] = []
    for row, cells in _lines(request):
        if any(map(is_number, cells)) and row != options.header_row:
            if header:
                rows.append((row, cells))
                limits.require(sheet.file_name, len(rows), limits.WELLS, "wells")
            continue
        found = _header(row, cells, ImportOptions())
        if any(heading.startswith("allele1") for heading in found.headings):
            raise InputError(
                f"{sheet.file_name} is a genotyping run, not gene expression. Export the results "
                "of a comparative Ct or standard curve experiment."
            )
        is_header = found.has_wells or row == options.header_row
        if is_header or cells[0].startswith("[") or "well" in found.headings:
            if header:
                yield header, title, rows
            found = _header(row, cells, options)
            header = found if is_header and found.columns["cq"] else None
            title, next_title, rows = next_title, "", []
        elif named := _BLOCK_TITLE.search(cells[0][:300]):
            next_title = named[1]
        elif header:
            rows.append((row, cells))
    if header:
        _require_whole_last_row(sheet, header, rows)
        yield header, title, rows


def _lines(request: Request) -> Iterator[tuple[int, list[str]]]:
    """From the title above a header that the user chose."""
    chosen = request.options.header_row or 0
    for row, cells in request.sheet.rows(progress=request.progress):
        if row >= chosen or _BLOCK_TITLE.search(cells[0][:300]):
            yield row, cells


def _require_whole_last_row(
    sheet: Sheet, header: Header, rows: list[tuple[int, list[str]]]
) -> None:
    if len(rows) > 2 and _WELL.fullmatch(cell_at(rows[-1][1], header.column("position"))):
        shortest = min(len(cells) for _, cells in rows[:-1])
        if len(rows[-1][1]) < min(shortest, header.columns["cq"][-1] + 2):
            raise damaged(sheet.place(rows[-1][0]))


def _wells(
    header: Header, title: str, rows: list[tuple[int, list[str]]], request: Request
) -> Iterator[Well]:
    has_positions = bool(header.columns["position"])
    blank_is_undetermined = header.maker in _BLANK_IS_UNDETERMINED
    is_unnamed = not header.columns["sample"] and not has_positions
    sample = request.unnamed_sample() if is_unnamed else ""
    for row, cells in rows:
        field = {name: cell_at(cells, header.column(name)) for name in _FIELDS}
        texts = [cell_at(cells, column) for column in header.columns["cq"]]
        if not any(texts) and not _WELL.fullmatch(field["position"]):
            continue
        if not field["target"] and SUMMARY.fullmatch(plain(next(filter(None, cells)))):
            continue
        place = request.sheet.place(row)
        if request.sheet.separator == "," and any(map(is_number, cells[len(header.headings) :])):
            raise InputError(
                f"{place} has more cells than there are headings. If its numbers have decimal "
                "commas, save the file with semicolons or tabs, or as xlsx."
            )
        # In a typed table, merged cells name only the first row of each sample.
        sample = _WHOLE_NUMBER.sub(r"\1", field["sample"]) or ("" if has_positions else sample)
        omitted = plain(field["omitted"]) in _TICKED
        omitted |= plain(field["included"]) in _UNTICKED
        position = well_position(field["position"].removesuffix(".0"))
        for text in texts:
            is_negative = blank_is_undetermined and text in ("", "-")
            cq = None if is_negative else cq_in(text, place)
            role = role_of(sample, field["task"])
            yield Well(sample, field["target"] or title, cq, position, role, omitted)


def _split_names(wells: list[Well], request: Request) -> list[Well]:
    """Where the software has no field for it, people put the gene in the name: Day0_Gapdh."""
    names = {
        well.sample for well in wells if well.sample and not _PLACEHOLDER.fullmatch(well.sample)
    }
    for pattern in (r"(?P<sample>.+)[_ ](?P<gene>[^_ ]+)", r"(?P<gene>[^_ ]+)_(?P<sample>.+)"):
        parts = {name: found for name in names if (found := re.fullmatch(pattern, name[:200]))}
        genes = request.recognise([found["gene"] for found in parts.values()])
        if len(parts) > 0.7 * len(names) and genes.kind is IdKind.SYMBOL and genes.share >= 0.4:
            return [_renamed(well, parts.get(well.sample)) for well in wells]
    return wells


def _renamed(well: Well, name: re.Match[str] | None) -> Well:
    if name is None:
        is_unused = _PLACEHOLDER.fullmatch(well.sample)
        return replace(well, role=WellRole.CONTROL) if is_unused else well
    role = role_of(name["sample"]) if well.role is WellRole.SAMPLE else well.role
    return replace(well, sample=name["sample"], target=name["gene"], role=role)
