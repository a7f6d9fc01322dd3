"""Reading and verifying the audit trail."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from mbdesk.domain.errors import StorageError
from mbdesk.domain.progress import SILENT, Progress
from mbdesk.domain.text import TextTable
from mbdesk.store import audit, reports
from mbdesk.store.audit import Action
from mbdesk.store.database import Database, cancellable, check_integrity, reading, writing
from mbdesk.store.location import database_path

ENTRIES_SHOWN = 1000


@dataclass(frozen=True)
class Verification:
    entries: int
    reports: int
    last_digest: str
    problems: tuple[str, ...]

    @property
    def summary(self) -> str:
        if self.problems:
            return "\n".join((*self.problems, "Keep this database, and tell whoever oversees it."))
        return (
            f"The database is sound, the audit trail is unbroken (entries: {self.entries:,}) and "
            f"every signed PDF is as it was signed (reports: {self.reports:,}).\n"
            f"Checksum of the last entry: {self.last_digest or 'none'}"
        )


def history(case_id: str | None = None, limit: int = ENTRIES_SHOWN) -> TextTable:
    """The latest entries, of one case or of all, with the reasons that users gave."""
    with reading() as db:
        entries = audit.latest(db, case_id, limit)
    rows = (
        (
            str(entry.number),
            entry.time[:19].replace("T", " "),
            entry.account,
            entry.action.capitalize(),
            entry.case_id,
            " ".join(remark.split()),
            entry.detail,
        )
        for entry, remark in entries
    )
    return TextTable(("Entry", "When", "Who", "What", "Case", "Reason", "Detail"), tuple(rows))


@contextmanager
def noting(deed: str) -> Iterator[Database]:
    """For recording what is done already. A full disk is just when a copy elsewhere is wanted."""
    try:
        with writing() as db:
            yield db
    except StorageError as error:
        raise StorageError(f"{deed}, but that could not go on the audit trail. {error}") from error


def note_printed(case_id: str, report_number: str) -> None:
    with noting("The report went to the printer") as db:
        audit.record(db, Action.PRINTED, case_id, report_number or "draft")


def verify(progress: Progress = SILENT) -> Verification:
    with reading() as db, cancellable(db, progress):
        progress.update(0, "Checking the database")
        check_integrity(db, database_path())
        progress.update(0.4, "Checking the audit trail")
        problems = []
        if broken := audit.first_break(db):
            problems.append(f"The audit trail was altered at entry {broken}.")
        signed, stored = _signed_checksums(db), dict(reports.checksums(db))
        problems += [f"The signed report {number} is missing." for number in signed.keys() - stored]
        for number in progress.part(0.6, 1).each(list(stored), "Checking the signed reports"):
            checksum = hashlib.sha256(reports.unchecked_pdf(db, number)).hexdigest()
            if not checksum == stored[number] == signed.get(number):
                problems.append(f"The report {number} is not as it was signed.")
        entries, digest = audit.head(db)
    return Verification(entries, len(stored), digest, tuple(problems))


def _signed_checksums(db: Database) -> dict[str, str]:
    signed = {}
    for entry in audit.find(db, Action.SIGNED, Action.REPORT_RECEIVED, Action.REPORT_ERASED):
        number, _, checksum = entry.detail.partition(" ")
        signed[number] = checksum
    return {number: checksum for number, checksum in signed.items() if checksum}
