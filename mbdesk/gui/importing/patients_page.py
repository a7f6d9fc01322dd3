"""The wizard's second step: whose each sample is, typed or from a sample sheet."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from PySide6.QtWidgets import QWidget

from mbdesk.domain.case import Patient
from mbdesk.domain.errors import InputError
from mbdesk.domain.records import Link
from mbdesk.gui.importing.batch import Batch, Entry
from mbdesk.gui.importing.summary import listed, repeated_names
from mbdesk.gui.jobs import Job
from mbdesk.gui.widgets.controls import STRETCH, button, column, row
from mbdesk.gui.widgets.entry_grid import Cell, EntryGrid
from mbdesk.gui.widgets.files import choose_file
from mbdesk.gui.widgets.text import Label, counted
from mbdesk.workflows.cases.entries import checked_link
from mbdesk.workflows.cases.sample_sheet import links_for, read_links
from mbdesk.workflows.cases.typed_details import with_typed
from mbdesk.workflows.classify import Classified

FIELDS = {
    "name": "Patient’s name",
    "record_number": "Record number",
    "birth_date": "Date of birth",
    "sex": "Sex",
    "accession": "Accession number",
}
WIDTHS = (56, 180, 170, 190, 125, 115, 70)
TYPED = slice(3, None)


@dataclass(eq=False)
class Line:
    entry: Entry
    classified: Classified
    cells: list[Cell]
    from_sheet: Link = field(default_factory=Link)
    """Holds the sheet's other details too, such as the collection date."""

    @property
    def sample(self) -> str:
        return self.classified.result.sample

    def link(self) -> Link:
        typed = dict(zip(FIELDS, map(str, self.cells[TYPED]), strict=True))
        try:
            return checked_link(with_typed(self.from_sheet, typed))
        except InputError as error:
            raise InputError(f"Sample {self.sample}: {error}") from error


class PatientsPage(QWidget):
    def __init__(self, batch: Batch) -> None:
        super().__init__()
        self._batch = batch
        self._lines: dict[tuple[Entry, str], Line] = {}
        self._sheets_used: set[Entry] = set()
        self._job = Job(self)
        self.grid = EntryGrid("Patients", ("Import", "Sample", "File", *FIELDS.values()), (1, 2))
        for position, width in enumerate(WIDTHS):
            self.grid.setColumnWidth(position, width)
        self.sheet_button = button("Use a sample sheet…", self._choose_sheet)
        self.repeats = Label(role="warning")
        self.outcome = Label(role="note")
        self.outcome.show_text("")
        help_text = Label(
            "Type or paste whose each sample is, or leave it for later. Samples with the same "
            "accession number become one case.\nWrite dates as 2018-03-24 or 24 March 2018."
        )
        tools = row(self.sheet_button, STRETCH)
        self.setLayout(column(help_text, self.repeats, self.grid, self.outcome, tools))
        self.setFocusProxy(self.grid)

    @property
    def has_details(self) -> bool:
        return any(any(line.cells[TYPED]) for line in self._lines.values())

    def ticked(self) -> list[Line]:
        return [line for line in self._lines.values() if line.cells[0]]

    def follow_batch(self) -> None:
        """What was typed stays with its file and sample, however often the file is read again."""
        lines = {}
        for entry, each in self._batch.samples():
            name = each.result.sample
            blank = Line(entry, each, [True, name, entry.path.name, *[""] * len(FIELDS)])
            lines[entry, name] = line = self._lines.get((entry, name), blank)
            line.classified = each
        if list(lines) != list(self._lines):
            self._sheets_used.clear()
        self._lines = lines
        self.grid.set_cells([line.cells for line in lines.values()])
        self.grid.setCurrentIndex(self.grid.model().index(0, TYPED.start))
        self.repeats.show_text(repeated_names([line.classified for line in lines.values()]))
        for entry in self._batch.entries:
            if entry.reading and entry.reading.sample_sheet and entry not in self._sheets_used:
                self._sheets_used.add(entry)
                self._use_sheet(entry.reading.sample_sheet, overwrite=False)

    def _choose_sheet(self) -> None:
        if path := choose_file(self, "Choose a sample sheet"):
            self._job.start(lambda progress: read_links(path), self._use_sheet)

    def _use_sheet(self, sheet: Mapping[str, Link], overwrite: bool = True) -> None:
        lines = list(self._lines.values())
        links, unmatched = links_for([line.sample for line in lines], sheet)
        copies = Counter((line.sample, line.classified.result.assay) for line in lines)
        for line, link in zip(lines, links, strict=True):
            # Two runs of one assay under one name may be two people, and the sheet cannot say.
            if link and copies[line.sample, line.classified.result.assay] > 1:
                unmatched.append(line.sample)
            elif link and (overwrite or not any(line.cells[TYPED])):
                details = vars(link.patient or Patient()) | vars(link.specimen)
                line.from_sheet = link
                line.cells[TYPED] = [str(details[name] or "") for name in FIELDS]
        self.grid.viewport().update()
        text = f"The sheet links {len(lines) - len(unmatched)} of {counted(len(lines), 'sample')}."
        if unmatched:
            text += f" Not linked: {listed(unmatched)}."
        self.outcome.set_role("warning" if unmatched else "note")
        self.outcome.show_text(text)
