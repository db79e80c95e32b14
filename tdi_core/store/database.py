"""Open a workspace file, and write to it in transactions."""

from __future__ import annotations

import json
import secrets
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout
from sqlite_utils import Database

from tdi_core.errors import WorkspaceError
from tdi_core.store import facts, schema

if TYPE_CHECKING:
    import pandas as pd

OLDEST_SQLITE = (3, 35)  # the first with RETURNING
WAIT_SECONDS = 60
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
    """The workspace, upgraded as far as needed. It keeps SQLite's plain journal, so it is always one file."""
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise WorkspaceError(
            f"This Python has SQLite {sqlite3.sqlite_version} and TDI needs 3.35: install a newer Python."
        )
    if not create and not path.exists():
        raise WorkspaceError(f"There is no workspace at {path} yet: start with `tdi import FOLDER`.")
    try:
        with Database(sqlite3.connect(path, timeout=WAIT_SECONDS), execute_plugins=False) as db:
            db.execute("PRAGMA foreign_keys = ON")
            db.execute("PRAGMA secure_delete = ON")  # removed photos and reviews leave no trace
            _migrate(db, path, schema.READABLE if reading else len(schema.MIGRATIONS))
            yield db
    except sqlite3.Error as error:
        problem = PROBLEMS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        if problem is None:
            raise
        raise WorkspaceError(problem.format(path)) from error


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
def exclusive(path: Path) -> Iterator[None]:
    """Held by a build, and by whatever would pull data from under one."""
    lock = FileLock(f"{path.resolve()}.lock", timeout=0)
    try:
        lock.acquire()
    except Timeout as error:
        raise WorkspaceError(f"A build of {path} is already running: wait for it to finish.") from error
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


def _migrate(db: Database, path: Path, wanted: int) -> None:
    with db.atomic():
        is_ours = db.execute("PRAGMA application_id").fetchone()[0] == schema.APPLICATION_ID
        if not is_ours and (db.table_names() or schema.version(db)):
            raise WorkspaceError(NOT_OURS.format(path))
    if schema.version(db) > len(schema.MIGRATIONS):
        raise WorkspaceError(f"The workspace {path} was written by a newer TDI: upgrade TDI to open it.")
    for number, step in enumerate(schema.MIGRATIONS[:wanted], 1):
        if schema.version(db) < number:
            with writing(db):
                if schema.version(db) < number:  # another process may have been first
                    step(db)
                    db.execute(f"PRAGMA user_version = {number}")
