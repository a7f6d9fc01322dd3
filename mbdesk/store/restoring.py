"""Puts a backup in the place of the live database, and keeps what it replaces."""

from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from mbdesk.disk.writing import explained
from mbdesk.domain.progress import Progress
from mbdesk.store import backups, schema
from mbdesk.store.database import (
    Damaged,
    Database,
    backup_path,
    check_integrity,
    connect,
    copy_database,
    explaining,
    known_version,
)
from mbdesk.store.erasure import rewrite
from mbdesk.store.location import database_path, refuse_network

Adjust = Callable[[Database, Database | None], None]
"""Given the restored database in a transaction, and the one that it replaces if that is sound."""


def restore(backup: Path, adjust: Adjust, progress: Progress) -> Path | None:
    """Gives the file that now holds what was replaced."""
    live = database_path()
    refuse_network(live.parent)
    staged = backup_path(live, "restoring").with_suffix(".part")
    try:
        with backups.opened(backup) as source:
            copy_database(source, staged, progress.part(0, 0.5))
        with explaining(live), explained(live):
            if current := _locked_if_sound(live):
                with closing(current):
                    return _replace_sound(live, current, staged, adjust, progress.part(0.5, 1))
            _prepare(staged, None, adjust)
            return _replace_damaged(live, staged)
    finally:
        with suppress(OSError):
            staged.unlink()


def _locked_if_sound(live: Path) -> Database | None:
    """No other copy of the program can save anything between our keeping and replacing it."""
    if not live.exists():
        return None
    db = connect(live)
    try:
        with explaining(live):
            if not known_version(db, live):
                raise Damaged(live, "it is empty")
            db.execute("PRAGMA locking_mode = EXCLUSIVE")
            db.execute("BEGIN EXCLUSIVE")
            db.execute("COMMIT")
            check_integrity(db, live)
    except BaseException as error:
        db.close()
        if isinstance(error, Damaged):
            return None
        raise
    return db


def _prepare(staged: Path, current: Database | None, adjust: Adjust) -> None:
    with closing(connect(staged)) as db:
        db.execute("PRAGMA foreign_keys = ON")
        db.execute("PRAGMA secure_delete = ON")
        db.execute("BEGIN IMMEDIATE")
        schema.migrate(db)
        adjust(db, current)
        rewrite(db)


def _replace_sound(
    live: Path, current: Database, staged: Path, adjust: Adjust, progress: Progress
) -> Path:
    _prepare(staged, current, adjust)
    kept = backup_path(live, "before-restore")
    copy_database(current, kept, progress)
    with closing(connect(staged)) as restored:
        restored.backup(current)
    return kept


def _replace_damaged(live: Path, staged: Path) -> Path | None:
    kept = backup_path(live, "damaged")
    for ending in ("-journal", ""):
        with suppress(FileNotFoundError):
            Path(f"{live}{ending}").replace(f"{kept}{ending}")
    staged.replace(live)
    return kept if kept.exists() else None
