"""Erasing for good, with an account of where copies may remain."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mbdesk.domain.case import Patient
from mbdesk.domain.errors import InputError, StorageError
from mbdesk.domain.progress import SILENT, Progress
from mbdesk.domain.records import StoredCase
from mbdesk.store import audit, backups, erasure, patients, reports, runs, specimens
from mbdesk.store.audit import Action
from mbdesk.store.database import Database, reading, writing
from mbdesk.store.encoding import number_key
from mbdesk.workflows.cases.assembly import assemble, revise


@dataclass(frozen=True)
class Erased:
    cases: int
    backups: tuple[Path, ...]
    """Those that still hold what was erased."""
    unchecked_backups: tuple[Path, ...]
    """Moved, damaged or out of reach, so they may."""
    copies_made: int
    """Exports and printouts."""
    note: str = ""

    @property
    def summary(self) -> str:
        parts = [f"Erased {self.cases} {'case' if self.cases == 1 else 'cases'}."]
        if self.backups:
            parts.append(_listed("These backups still hold the erased data:", self.backups))
        if self.unchecked_backups:
            heading = "These backups could not be checked, and may hold the erased data:"
            parts.append(_listed(heading, self.unchecked_backups))
        if not self.backups and not self.unchecked_backups:
            parts.append("No backup that mbdesk made holds the erased data.")
        if self.copies_made:
            parts.append(f"Exports and printouts are not erased ({self.copies_made} on record).")
        parts.append("The files that were imported are not erased.")
        return "\n\n".join(filter(None, (*parts, self.note)))


def cases_of_patient(case_id: str) -> list[StoredCase]:
    """All that `erase_patient` would erase."""
    with reading() as db:
        case_ids = patients.case_ids(db, _patient_of(db, case_id)[0])
        return [assemble(db, specimens.load(db, each)) for each in case_ids]


def erase_patient(case_id: str) -> Erased:
    """The patient of this case, with every case, sample and report of theirs."""
    with writing() as db:
        patient_id, patient = _patient_of(db, case_id)
        case_ids = patients.case_ids(db, patient_id)
        ids = [patient_id, *_with_runs(db, case_ids)]
        _erase_patient(db, patient_id)
    return _finish(case_ids, ids, number_key(patient.record_number))


def erase_cases(case_ids: Sequence[str]) -> Erased:
    """Unsigned ones only, such as the examples or a file that was imported by mistake."""
    with writing() as db:
        ids = _with_runs(db, case_ids)
        for case_id in dict.fromkeys(case_ids):
            specimens.load(db, case_id)
            if reports.of_case(db, case_id):
                raise InputError(
                    f"Case {case_id} is signed, so nothing was erased. Amend its report or, if "
                    "the patient's records must go, erase the patient."
                )
            erasure.erase_case(db, case_id)
    return _finish(case_ids, ids, None)


def remove_examples(progress: Progress = SILENT) -> None:
    with writing() as db:
        for case_id in progress.each(runs.synthetic_cases(db), "Removing the examples"):
            erasure.erase_case(db, case_id)


def erase_again(restored: Database, current: Database) -> int:
    """A backup must not bring back those who were erased since. Gives how many cases."""
    before = specimens.count(restored)
    for entry in audit.find(current, Action.PATIENT_ERASED):
        if patients.load(restored, entry.detail):
            _erase_patient(restored, entry.detail)
    for entry in audit.find(current, Action.CASE_ERASED):
        if specimens.find(restored, entry.case_id) and not specimens.find(current, entry.case_id):
            erasure.erase_case(restored, entry.case_id)
    return before - specimens.count(restored)


def _patient_of(db: Database, case_id: str) -> tuple[str, Patient]:
    patient_id = specimens.load(db, case_id).patient_id
    if patient_id and (patient := patients.load(db, patient_id)):
        return patient_id, patient
    raise InputError("This case is not linked to a patient. Erase the case instead.")


def _erase_patient(db: Database, patient_id: str) -> None:
    for case_id in erasure.erase_patient(db, patient_id):
        revise(db, specimens.load(db, case_id))


def _with_runs(db: Database, case_ids: Sequence[str]) -> list[str]:
    return [*case_ids, *(run_id for case_id in case_ids for run_id in runs.ids(db, case_id))]


def _finish(case_ids: Sequence[str], ids: Sequence[str], record_key: str | None) -> Erased:
    note = ""
    try:
        with writing() as db:
            erasure.rewrite(db)
    except StorageError:
        note = (
            "The database could not be rewritten afterwards, so fragments may remain in its file. "
            "The next erasure will remove them, if the disk has room and no other copy is busy."
        )
    with reading() as db:
        copies = [audit.find(db, Action.EXPORTED, Action.PRINTED, case_id=c) for c in case_ids]
        paths = dict.fromkeys(map(Path.resolve, (*backups.in_folder(), *backups.remembered(db))))
    verdicts = {path: erasure.holds(path, ids, record_key) for path in paths}
    return Erased(
        len(set(case_ids)),
        tuple(path for path, holds in verdicts.items() if holds),
        tuple(path for path, holds in verdicts.items() if holds is None),
        sum(map(len, copies)),
        note,
    )


def _listed(heading: str, paths: Sequence[Path]) -> str:
    return "\n".join((heading, *map(str, paths)))
