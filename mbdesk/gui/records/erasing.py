"""Erasing a patient, or cases that were never signed."""

from PySide6.QtWidgets import QLineEdit

from mbdesk.domain.records import StoredCase
from mbdesk.gui.records.form import SavingDialog, caption, fields
from mbdesk.gui.shell import Shell
from mbdesk.gui.widgets.messages import confirm, inform
from mbdesk.gui.widgets.text import ElidedLabel, Label, counted
from mbdesk.workflows.cases.erasing import Erased, erase_cases, erase_patient

CASES_NAMED = 8
CONFIRMATION = "erase"


class ErasePatientDialog(SavingDialog):
    def __init__(self, shell: Shell, cases: list[StoredCase]) -> None:
        super().__init__(shell, "Erase the patient", "Erase for good")
        self._case_id = cases[0].id
        self.confirmation = QLineEdit()
        self.confirmation.textChanged.connect(self._allow)
        reports = counted(sum(len(stored.reports) for stored in cases), "signed report")
        warning = (
            f"This erases the patient with {counted(len(cases), 'case')} and {reports}. "
            "It cannot be undone. Check first that your rules on keeping records allow it."
        )
        self.lay_out(
            Label(warning, "warning"),
            *(ElidedLabel(caption(stored)) for stored in cases[:CASES_NAMED]),
            fields({f"Type “{CONFIRMATION}” to go on": self.confirmation}),
        )
        self._allow("")

    def submit(self) -> None:
        case_id = self._case_id
        self.save(lambda: erase_patient(case_id), self._done)

    def _allow(self, typed: str) -> None:
        self.save_button.setEnabled(typed.strip().lower() == CONFIRMATION)

    def _done(self, erased: Erased) -> None:
        self.accept()
        _report(self.shell, erased)


def erase_selected(shell: Shell) -> None:
    ids = shell.selected_cases()
    question = f"Erase {counted(len(ids), 'selected case')} for good? This cannot be undone."
    if confirm(shell.widget, question, "Erase"):
        shell.run("Erasing", lambda _: erase_cases(ids), lambda erased: _report(shell, erased))


def _report(shell: Shell, erased: Erased) -> None:
    shell.refresh()
    inform(shell.widget, erased.summary)
