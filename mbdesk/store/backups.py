"""Whole copies of the case database: rolling ones beside it, and those that users save."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from mbdesk.domain.errors import InputError, StorageError
from mbdesk.domain.progress import SILENT, Progress
from mbdesk.store import audit
from mbdesk.store.database import (
    BACKUP_SUFFIX,
    Database,
    backup_path,
    connect,
    copy_database,
    explaining,
    known_version,
    reading,
)
from mbdesk.store.location import backup_folder, database_path

AUTOMATIC = "automatic"
SECONDS_BETWEEN = 3600
NEWEST_KEPT = 2
DAYS_KEPT = 7


def in_folder(kind: str = "") -> list[Path]:
    """Newest first."""
    return sorted(backup_folder(database_path()).glob(f"*{kind}{BACKUP_SUFFIX}"), reverse=True)


def save(target: Path, progress: Progress = SILENT) -> None:
    with reading() as db:
        # Outside a transaction, so that others can save their work while the copy is made.
        db.execute("COMMIT")
        copy_database(db, target, progress)


def roll(progress: Progress = SILENT) -> Path | None:
    """A new automatic backup, if the cases have changed and the last is an hour old."""
    if not _is_due():
        return None
    target = backup_path(database_path(), AUTOMATIC)
    save(target, progress)
    backups = in_folder(AUTOMATIC)
    last_of_day = {path.name[:10]: path for path in reversed(backups)}
    kept = {target, *backups[:NEWEST_KEPT], *sorted(last_of_day.values())[-DAYS_KEPT:]}
    # In a shared folder another account may own them, or have just removed them.
    for path in {*backups, *target.parent.glob("*.part")} - kept:
        with suppress(OSError):
            if path.suffix == BACKUP_SUFFIX or _age(path) > SECONDS_BETWEEN:
                path.unlink()
    return target


@contextmanager
def opened(path: Path) -> Iterator[Database]:
    """For reading only."""
    if not path.is_file():
        raise InputError(f"There is no backup at {path}.")
    with explaining(path), closing(connect(path, read_only=True)) as db:
        if not known_version(db, path):
            raise InputError(f"{path} is not a backup of mbdesk's cases.")
        yield db


def remember(db: Database, path: Path) -> None:
    db.execute("INSERT OR IGNORE INTO saved_backups VALUES (?)", (str(path.resolve()),))


def remembered(db: Database) -> list[Path]:
    return [Path(row[0]) for row in db.execute("SELECT path FROM saved_backups ORDER BY rowid")]


def _is_due() -> bool:
    newest = next(iter(in_folder(AUTOMATIC)), None)
    if newest and 0 <= _age(newest) < SECONDS_BETWEEN:
        return False
    with reading() as db:
        head = audit.head(db)
    if newest:
        with suppress(StorageError, InputError), opened(newest) as backup:
            return audit.head(backup) != head
    return bool(head[0])


def _age(path: Path) -> float:
    return time.time() - path.stat().st_mtime
