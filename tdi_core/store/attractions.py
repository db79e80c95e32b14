"""Find, rename, merge and remove attractions."""

import unicodedata

from sqlite_utils import Database

from tdi_core.errors import InputError
from tdi_core.store import models


def names(db: Database) -> dict[int, str]:
    return dict(sorted(db.execute("SELECT id, name FROM attractions"), key=lambda row: _key(row[1])))


def find(db: Database, name: str) -> int:
    attraction_id = lookup(db, name)
    if attraction_id is None:
        raise InputError(f'There is no attraction called "{name}": `tdi status` lists them.')
    return attraction_id


def find_or_add(db: Database, name: str) -> int:
    attraction_id = lookup(db, name)
    if attraction_id is None:
        attraction_id = db.execute("INSERT INTO attractions (name) VALUES ('') RETURNING id").fetchone()[0]
        rename(db, attraction_id, name)
    return attraction_id


def rename(db: Database, attraction_id: int, name: str) -> None:
    if not _key(name):
        raise InputError("An attraction needs a name.")
    holder = lookup(db, name)
    if holder not in (None, attraction_id) and _key(names(db)[holder]) == _key(name):
        raise InputError(f'Another attraction is already called "{name}": merge the two instead.')
    tidy = " ".join(unicodedata.normalize("NFC", name).split())
    db.execute("UPDATE attractions SET name = ? WHERE id = ?", [tidy, attraction_id])
    db.execute("INSERT OR REPLACE INTO attraction_keys VALUES (?, ?)", [_key(name), attraction_id])


def merge(db: Database, attraction_id: int, into: int) -> None:
    """Categories and edits come along; what both attractions held is kept once."""
    if attraction_id == into:
        raise InputError("Choose two different attractions to merge.")
    for table in ("attraction_keys", "photos", "reviews", "categories", "edits"):
        db.execute(
            f"UPDATE OR IGNORE {table} SET attraction_id = ? WHERE attraction_id = ?", [into, attraction_id]
        )
    db.execute("DELETE FROM models WHERE attraction_id = ?", [into])  # its head and map lack the newcomers
    remove(db, attraction_id)


def remove(db: Database, attraction_id: int) -> None:
    """With all that was computed from it. Topics and recognition return with the next build."""
    had_photos = db.execute("SELECT 1 FROM photos WHERE attraction_id = ?", [attraction_id]).fetchall()
    db.execute(
        "DELETE FROM skipped WHERE file IN (SELECT file FROM reviews WHERE attraction_id = ?)",
        [attraction_id],
    )
    db.execute("DELETE FROM attractions WHERE id = ?", [attraction_id])
    db.execute("DELETE FROM facts WHERE key = 'synthetic' AND NOT EXISTS (SELECT 1 FROM attractions)")
    db.execute("DELETE FROM images WHERE hash NOT IN (SELECT hash FROM photos)")
    db.execute("UPDATE placements SET copy_of = NULL WHERE copy_of NOT IN (SELECT id FROM photos)")
    models.delete(db, models.RECOGNITION)
    if had_photos:
        models.delete(db, models.DESCRIPTIONS, models.RETRIEVAL)
        db.execute("DELETE FROM topics")
        db.execute("UPDATE descriptions SET topic_id = NULL, topic_fit = NULL")


def lookup(db: Database, name: str) -> int | None:
    row = db.execute("SELECT attraction_id FROM attraction_keys WHERE key = ?", [_key(name)]).fetchone()
    return row[0] if row else None


def _key(name: str) -> str:
    """The folder "Old_Harbour" and the file "old harbour.csv" mean one place."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return " ".join(folded.replace("_", " ").replace("-", " ").split() or folded.split())
