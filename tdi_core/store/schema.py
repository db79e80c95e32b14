"""The workspace's format versions, and the steps between them."""

import secrets
from importlib.resources import files

from sqlite_utils import Database

from tdi_core.store import facts

APPLICATION_ID = int.from_bytes(b"TDI1")


def _format_1(db: Database) -> None:
    _run(db, "format_1.sql")
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    facts.put(db, "salt", secrets.token_hex(16))


def _format_2(db: Database) -> None:
    """Adds `store.packs`. Mentions and feelings change only with their reading, and images with a photo."""
    db.execute("CREATE TABLE packs (name TEXT PRIMARY KEY, arrow BLOB NOT NULL)")
    _unpack_on_change(db, "name = 'photos'", "photos", "placements", "descriptions")
    _unpack_on_change(db, "name != 'photos'", "reviews", "readings")


def _format_3(db: Database) -> None:
    """Adds imports, groups and merges that can be undone. A photo now reads its review as it is."""
    from tdi_core.store import format_3, tuned_encoder

    _run(db, "format_3.sql")
    _unpack_on_change(db, "name = 'photos'", "placements")
    _unpack_on_change(
        db, "name != 'photos' OR EXISTS (SELECT 1 FROM photos WHERE review NOT NULL)", "reviews"
    )
    db.execute("DELETE FROM packs")
    format_3.add_imports(db)
    tuned_encoder.take_in_folder(db)


def _run(db: Database, script: str) -> None:
    db.executescript(files(__package__).joinpath(script).read_text("utf-8"))


def _unpack_on_change(db: Database, packs: str, *tables: str) -> None:
    for table in tables:
        for change in ("insert", "update", "delete"):
            db.execute(
                f"CREATE TRIGGER unpack_{table}_on_{change} AFTER {change} ON {table} "
                f"BEGIN DELETE FROM packs WHERE {packs}; END"
            )


# A released step never changes: add the next one, with a stored workspace of the old format as its test.
MIGRATIONS = [_format_1, _format_2, _format_3]


def version(db: Database) -> int:
    return db.execute("PRAGMA user_version").fetchone()[0]
