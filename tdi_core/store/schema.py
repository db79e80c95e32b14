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


def _format_2(db: Database) -> None:
    """Adds `store.packs`. Mentions and feelings change only with their reading, and images with a photo."""
    db.execute("CREATE TABLE packs (name TEXT PRIMARY KEY, arrow BLOB NOT NULL)")
    outdates = dict.fromkeys(["photos", "placements", "descriptions"], "name = 'photos'")
    outdates |= dict.fromkeys(["reviews", "readings"], "name != 'photos'")
    for table, packs in outdates.items():
        for change in ("insert", "update", "delete"):
            db.execute(
                f"CREATE TRIGGER unpack_{table}_on_{change} AFTER {change} ON {table} "
                f"BEGIN DELETE FROM packs WHERE {packs}; END"
            )


# A released step never changes: add the next one, with a stored workspace of the old format as its test.
MIGRATIONS = [_format_1, _format_2]
READABLE = 1  # from this format on, a workspace is read as it is, and upgraded when it is first changed


def version(db: Database) -> int:
    return db.execute("PRAGMA user_version").fetchone()[0]
