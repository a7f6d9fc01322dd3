"""Backup, restore, and the choice of the folder that holds the cases."""

import os
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from mbdesk.domain.errors import InputError
from mbdesk.domain.progress import SILENT, Progress
from mbdesk.store import audit, backups, location, restoring, specimens
from mbdesk.store.audit import Action
from mbdesk.store.database import Database, reading
from mbdesk.store.encoding import time_of
from mbdesk.workflows.cases.erasing import erase_again
from mbdesk.workflows.cases.trail import noting


@dataclass(frozen=True)
class BackupContent:
    cases: int
    last_change: datetime | None


@dataclass(frozen=True)
class Restored:
    cases: int
    erased_again: int
    replaced: Path | None
    """The file that now holds the database as it was."""
    was_sound: bool

    @property
    def summary(self) -> str:
        parts = [f"Restored {self.cases:,} {'case' if self.cases == 1 else 'cases'}."]
        if self.erased_again:
            parts.append(f"Cases that were erased since stay erased ({self.erased_again}).")
        if not self.was_sound:
            parts.append("If a patient was erased after this backup was made, erase them again.")
        if self.replaced:
            parts.append(f"The database as it was is kept in {self.replaced}")
        return "\n\n".join(parts)


def case_folder() -> Path:
    return location.database_path().parent


def automatic_backup_folder() -> Path:
    return location.backup_folder(location.database_path())


def automatic_backups() -> list[Path]:
    return backups.in_folder()


def back_up_if_due(progress: Progress = SILENT) -> Path | None:
    return backups.roll(progress)


def back_up(target: Path, progress: Progress = SILENT, *, overwrite: bool = False) -> None:
    refuse_to_overwrite(target, overwrite)
    backups.save(target, progress)
    with noting(f"The backup {target} is complete") as db:
        backups.remember(db, target)
        audit.record(db, Action.BACKED_UP)


def look_into(backup: Path) -> BackupContent:
    with backups.opened(backup) as db:
        last = audit.latest(db, None, 1)
        changed = time_of(last[0][0].time) if last else None
        return BackupContent(specimens.count(db), changed)


def restore(backup: Path, progress: Progress = SILENT) -> Restored:
    counts: list[int] = []

    def adjust(restored: Database, current: Database | None) -> None:
        replaced = "entry {} {}".format(*audit.head(current)) if current else "a damaged database"
        audit.record(restored, Action.RESTORED, detail=f"in the place of {replaced}")
        for path in (backup, *(backups.remembered(current) if current else ())):
            if path.resolve().parent != automatic_backup_folder().resolve():
                backups.remember(restored, path)
        if current:
            counts.append(erase_again(restored, current))

    replaced = restoring.restore(backup, adjust, progress)
    with reading() as db:
        return Restored(specimens.count(db), sum(counts), replaced, was_sound=bool(counts))


def use_folder(folder: Path | None) -> None:
    """A local folder that IT has opened to several accounts, or None for the user's own.

    The cases in the former folder stay there. Restoring a backup brings them along.
    """
    if folder:
        location.refuse_network(folder)
        if not os.path.isdir(folder) or not os.access(folder, os.W_OK):  # noqa: PTH112
            raise InputError(
                f"{folder} is not a folder that this account can write in. Ask IT to create it "
                "and to open it to everyone who works on the cases."
            )
    location.remember_folder(folder)


def refuse_to_overwrite(target: Path, overwrite: bool) -> None:
    if not os.path.lexists(target):
        return
    if target.resolve() == location.database_path().resolve():
        raise InputError(f"{target} is the live case database. Choose another name.")
    if not overwrite:
        raise InputError(f"{target} exists already, and was left as it is. Choose another name.")
