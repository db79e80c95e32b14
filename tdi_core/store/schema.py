"""The workspace's format versions, and the steps between them."""

import secrets
from importlib.resources import files

from sqlite_utils import Database

from tdi_core.store import facts

APPLICATION_ID = int.from_bytes(b"TDI1")


def _format_1(db: Database) -> None:
    db.executescript(files(__package__).joinpath("format_1.sql").read_text("utf-8"))
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    facts.put(db, "salt", secrets.token_hex(16))


# A released step never changes: add the next one, with a stored workspace of the old format as its test.
MIGRATIONS = [_format_1]


def version(db: Database) -> int:
    return db.execute("PRAGMA user_version").fetchone()[0]
