"""Connections and transactions, with every failure put into the user's words.

Each piece of work opens its own connection, so any thread or process may call at any time. The
rollback journal, unlike a write-ahead log, keeps all the data in one file: it can be read in a
read-only folder, shared between accounts, and leaves no second copy of what is erased.
"""

import re
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec

from mbdesk.disk.writing import explained
from mbdesk.domain.errors import InputError, StorageError
from mbdesk.domain.progress import SILENT, Progress
from mbdesk.store import schema
from mbdesk.store.location import backup_folder, database_path, make_file, refuse_network

Database = sqlite3.Connection

WAIT_SECONDS = 10.0
BACKUP_SUFFIX = ".mbbackup"
PAGES_PER_STEP = 1024


class Damaged(StorageError):
    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(
            f"{path} is damaged, or is not a case database ({cause}). It was left as it is. "
            "Restore a backup, from the File menu or with “mbdesk cases restore”."
        )


@contextmanager
def reading() -> Iterator[Database]:
    """One consistent view. Looking at an empty store creates nothing."""
    path = database_path()
    with explaining(path):
        new = _is_new(path)
        with closing(sqlite3.connect(":memory:") if new else _open_current(path)) as db:
            db.execute("BEGIN")
            if new:
                schema.migrate(db)
            yield db


@contextmanager
def writing() -> Iterator[Database]:
    """All or nothing, and on the disk by the time that the block ends."""
    path = database_path()
    with explaining(path):
        if _is_new(path):
            make_file(path)
        with closing(_open_current(path)) as db:
            db.execute("BEGIN IMMEDIATE")
            yield db
            db.execute("COMMIT")


def connect(path: Path, *, read_only: bool = False) -> Database:
    """Never creates the file."""
    # SQLite takes no host in a URI, so a backup on \\server\share keeps it in the path.
    address = re.sub("^file://(?!/)", "file:////", path.absolute().as_uri())
    mode = "ro" if read_only else "rw"
    return sqlite3.connect(f"{address}?mode={mode}", WAIT_SECONDS, isolation_level=None, uri=True)


def known_version(db: Database, path: Path) -> int:
    """Refuses what is not ours, or is newer than we are."""
    version, application, tables = db.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_user_version, pragma_application_id"
    ).fetchone()
    if tables and application != schema.APPLICATION_ID:
        raise Damaged(path, "another program made it")
    if version > len(schema.STEPS):
        raise StorageError(
            f"{path} was saved by a newer version of mbdesk, and was left untouched. "
            "Install the newer version to open it."
        )
    return int(version)


def linked_row(db: Database, query: str, key: str) -> tuple[Any, ...]:
    """A row that another one refers to, so only damage can take it away."""
    if row := db.execute(query, (key,)).fetchone():
        return tuple(row)
    raise sqlite3.DatabaseError("part of a case is missing")


def check_integrity(db: Database, path: Path) -> None:
    (verdict,) = db.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise Damaged(path, "SQLite's own check of it failed")


def copy_database(source: Database, target: Path, progress: Progress = SILENT) -> None:
    """`target` appears only once it is whole and sound. Outside the case folder it is private."""
    part = target.with_name(f"{target.stem}-{secrets.token_hex(4)}.part")
    origin = Path(source.execute("PRAGMA database_list").fetchone()[2])

    def report(_status: int, left: int, total: int) -> None:
        progress.update(0.8 * (1 - left / max(total, 1)), "Copying the cases")

    with explained(target):
        if target.parent == backup_folder(database_path()):
            make_file(part)
        else:
            part.parent.mkdir(parents=True, exist_ok=True)
            part.touch(mode=0o600)
        try:
            with explaining(target), closing(connect(part)) as copy:
                copy.execute("PRAGMA journal_mode = OFF")
                with explaining(origin, written=target):
                    source.backup(copy, pages=PAGES_PER_STEP, progress=report)
                    with cancellable(copy, progress):
                        check_integrity(copy, origin)
            part.replace(target)
        finally:
            part.unlink(missing_ok=True)


@contextmanager
def cancellable(db: Database, progress: Progress) -> Iterator[None]:
    """For a single statement that takes long."""
    db.set_progress_handler(progress.is_cancelled, 10_000)
    try:
        yield
    except sqlite3.OperationalError:
        progress.check()
        raise
    finally:
        db.set_progress_handler(None, 0)


def backup_path(database: Path, kind: str) -> Path:
    stamp = f"{datetime.now(UTC):%Y-%m-%d-%H%M%S-%f}"
    return backup_folder(database) / f"{stamp}-{kind}{BACKUP_SUFFIX}"


@contextmanager
def explaining(path: Path, written: Path | None = None) -> Iterator[None]:
    try:
        yield
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Damaged(path, "a stored value cannot be read") from error
    except UnicodeEncodeError as error:
        raise InputError("A name holds a character that is not text. Rename the file.") from error
    except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
        raise
    except sqlite3.DatabaseError as error:
        raise _in_words(path, written or path, error) from error


def _in_words(read: Path, path: Path, error: sqlite3.DatabaseError) -> StorageError:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            cause = (
                "Another copy of mbdesk, or another program, is busy with the case database. "
                "Let it finish or close it"
            )
        case sqlite3.SQLITE_FULL:
            cause = f"The disk that holds {path} is full. Free some space"
        case sqlite3.SQLITE_IOERR:
            cause = f"The disk that holds {path} is full or failing. Check it"
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
            cause = (
                f"{path} or its folder is read-only or closed to this account. "
                "Ask IT for permission to read and write there"
            )
        case _:
            return Damaged(read, error)
    return StorageError(f"{cause}, then try again. Nothing was changed.")


def _is_new(path: Path) -> bool:
    refuse_network(path.parent)
    try:
        if path.exists() and path.stat().st_size:
            return False
        has_backups = any(backup_folder(path).glob(f"*{BACKUP_SUFFIX}"))
    except OSError as error:
        raise StorageError(
            f"{path} cannot be opened: {error.strerror}. Ask IT for access to that folder."
        ) from error
    if has_backups:
        # Starting afresh would hide the loss, and in time roll the good backups away.
        raise Damaged(path, "it is missing or empty, though its folder holds backups")
    return True


def _open_current(path: Path) -> Database:
    db = connect(path)
    try:
        version = known_version(db, path)
        db.execute("PRAGMA foreign_keys = ON")
        db.execute("PRAGMA secure_delete = ON")
        db.execute("PRAGMA synchronous = EXTRA")
        db.execute("PRAGMA fullfsync = ON")
        db.execute("PRAGMA temp_store = MEMORY")
        # Readers are then shut out only during a commit, not throughout a large import.
        db.execute("PRAGMA cache_spill = OFF")
        if version < len(schema.STEPS):
            _upgrade(db, path)
    except BaseException:
        db.close()
        raise
    return db


def _upgrade(db: Database, path: Path) -> None:
    db.execute("BEGIN IMMEDIATE")
    if 0 < (version := known_version(db, path)) < len(schema.STEPS):
        with closing(connect(path)) as source:
            copy_database(source, backup_path(path, f"before-upgrade-from-{version}"))
    schema.migrate(db)
    db.execute("COMMIT")
