"""A sound copy of a workspace, whatever is being written to it."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from sqlite_utils import Database

from tdi_core import whole_files
from tdi_core.errors import InputError
from tdi_core.store import facts


def copy(db: Database, own: Path, target: Path) -> None:
    """It replaces nothing but an earlier copy of the same workspace."""
    if target.exists() and target.samefile(own):
        raise InputError(f"{target} is the workspace itself: give the copy another name.")
    if target.is_file() and target.stat().st_size and _salt(target) != facts.get(db, "salt"):
        raise InputError(f"{target} exists and is not a copy of this workspace: give another name.")
    write(db, target)


def write(db: Database, target: Path) -> None:
    with whole_files.replacing(target) as draft:
        try:
            with closing(sqlite3.connect(draft)) as other:
                other.execute("PRAGMA journal_mode = OFF")  # a draft that fails is thrown away
                db.conn.backup(other)  # in one step, during which writers wait
        except sqlite3.OperationalError as error:
            raise InputError(f"Could not write {target}: {error}. It is left as it was.") from error


def _salt(path: Path) -> str | None:
    """Every workspace draws its own when it is made."""
    with suppress(sqlite3.Error), Database(sqlite3.connect(path), execute_plugins=False) as db:
        return facts.get(db, "salt")
    return None
