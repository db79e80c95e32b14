"""Open a workspace file, and write to it in transactions."""

from __future__ import annotations

import hashlib
import json
import os
import secrets
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout
from sqlite_utils import Database

from tdi_core.encoders.spec import cache_folder
from tdi_core.errors import WorkspaceError
from tdi_core.store import backup, facts, schema

if TYPE_CHECKING:
    import pandas as pd

OLDEST_SQLITE = (3, 35)  # the first with RETURNING
WAIT_SECONDS = 60
AMONG = "IN (SELECT value FROM json_each(?))"  # its parameter is made by `as_list`
LOCKS = {"build": ".lock", "import": ".import.lock"}
NOT_WRITABLE = "Cannot write to the workspace {}: check that its folder exists and is not read-only."
NOT_OURS = "{} is not a TDI workspace: choose another file with --workspace."
PROBLEMS = {
    sqlite3.SQLITE_BUSY: "The workspace {} is held by another program: close that one and try again.",
    sqlite3.SQLITE_CANTOPEN: NOT_WRITABLE,
    sqlite3.SQLITE_CORRUPT: "The workspace {} is damaged: restore a copy, or import into a new one.",
    sqlite3.SQLITE_FULL: "The disk that holds {} is full: free some space and run the command again.",
    sqlite3.SQLITE_IOERR: "The disk that holds {} is full or failing: free some space and try again.",
    sqlite3.SQLITE_NOTADB: NOT_OURS,
    sqlite3.SQLITE_READONLY: NOT_WRITABLE,
}


@contextmanager
def connect(path: Path, *, create: bool = False, reading: bool = False) -> Iterator[Database]:
    """The workspace in today's format. It keeps SQLite's plain journal, so it is always one file."""
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise WorkspaceError(
            f"This Python has SQLite {sqlite3.sqlite_version} and TDI needs 3.35: install a newer Python."
        )
    if not create and not path.exists():
        raise WorkspaceError(f"There is no workspace at {path} yet: start with `tdi import FOLDER`.")
    try:
        with _upgraded(path, or_a_copy=reading) as db:
            db.execute(
                "PRAGMA foreign_keys = ON"
            )  # only now: a migration replaces tables that others refer to
            yield db
    except sqlite3.Error as error:
        if _problem(error) is None:
            raise
        raise WorkspaceError(_problem(error, path)) from error


def empty() -> Database:
    """A new workspace in memory."""
    return _upgraded(Path(":memory:"))


@contextmanager
def writing(db: Database, *, visible: bool = True) -> Iterator[None]:
    """All or nothing. A visible change gets a new revision, which tells the pages to read again."""
    db.execute("BEGIN IMMEDIATE")  # a deferred transaction would fail, not wait, behind another writer
    try:
        yield
        if visible:
            facts.put(db, "revision", secrets.token_hex(8))
        db.commit()
    finally:
        db.rollback()


@contextmanager
def exclusive(path: Path, job: str = "build", *, wait: bool = False) -> Iterator[None]:
    """Held by a build or an import, and by whatever would pull data from under one."""
    lock = FileLock(f"{path.resolve()}{LOCKS[job]}", timeout=-1 if wait else 0)
    try:
        lock.acquire()
    except Timeout as error:
        running = "A build of" if job == "build" else "An import into"
        raise WorkspaceError(f"{running} {path} is already running: wait for it to finish.") from error
    except OSError as error:
        raise WorkspaceError(NOT_WRITABLE.format(path)) from error
    try:
        yield
    finally:
        lock.release()


def frame(db: Database, sql: str, parameters: Sequence[Any] = ()) -> pd.DataFrame:
    import pandas as pd  # a third of a second, which commands without frames need not pay

    cursor = db.execute(sql, parameters)
    return pd.DataFrame(cursor.fetchall(), columns=[column[0] for column in cursor.description])


def insert(db: Database, table: str, rows: pd.DataFrame) -> None:
    """Add or replace rows, with missing values as NULL."""
    columns, marks = ", ".join(rows.columns), ", ".join("?" * len(rows.columns))
    values = rows.astype(object).where(rows.notna(), None).to_numpy().tolist()
    db.conn.executemany(f"INSERT OR REPLACE INTO {table} ({columns}) VALUES ({marks})", values)


def as_list(values: Iterable[Any]) -> str:
    """A parameter for `json_each(?)`, which takes any number of values."""
    return json.dumps(list(values), default=int)


def _problem(error: sqlite3.Error, path: object = "{}") -> str | None:
    problem = PROBLEMS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
    return problem and problem.format(path)


def _upgraded(path: Path, *, or_a_copy: bool = False) -> Database:
    with ExitStack() as unless_returned:
        db = Database(sqlite3.connect(path, timeout=WAIT_SECONDS), execute_plugins=False)
        unless_returned.callback(db.close)
        db.execute("PRAGMA secure_delete = ON")  # removed photos and reviews leave no trace
        try:
            _migrate(db, path)
        except sqlite3.Error as error:
            if or_a_copy and _problem(error) == NOT_WRITABLE:
                return _upgraded(_copy(db, path))
            raise
        unless_returned.pop_all()
        return db


def _copy(db: Database, path: Path) -> Path:
    """Kept in the cache for as long as the file stays as it is."""
    about, name = path.stat(), hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:16]
    copy = cache_folder() / "upgraded" / f"{name}-{about.st_size}-{about.st_mtime_ns}.db"
    copy.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(copy.with_name(f"{name}.lock")):
        if not copy.exists():
            for outdated in copy.parent.glob(f"{name}-*"):
                outdated.unlink()
            backup.write(db, copy)
    return copy


def _migrate(db: Database, path: Path) -> None:
    with db.atomic():
        is_ours = db.execute("PRAGMA application_id").fetchone()[0] == schema.APPLICATION_ID
        if not is_ours and (db.table_names() or schema.version(db)):
            raise WorkspaceError(NOT_OURS.format(path))
    if schema.version(db) > len(schema.MIGRATIONS):
        raise WorkspaceError(f"The workspace {path} was written by a newer TDI: upgrade TDI to open it.")
    for number, step in enumerate(schema.MIGRATIONS, 1):
        if schema.version(db) < number:
            with writing(db):
                if schema.version(db) < number:  # another process may have been first
                    step(db)
                    db.execute(f"PRAGMA user_version = {number}")
