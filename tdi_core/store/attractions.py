"""Find, add, rename and group attractions."""

import unicodedata

from sqlite_utils import Database

from tdi_core.errors import InputError
from tdi_core.groups import OURS

# One whose rows have all gone elsewhere is kept for an undo, and shown only for the sake of its edits.
SHOWN = """merged_into IS NULL AND (
    EXISTS (SELECT 1 FROM photos WHERE attraction_id = attractions.id)
    OR EXISTS (SELECT 1 FROM reviews WHERE attraction_id = attractions.id)
    OR id IN (SELECT attraction_id FROM edits))"""


def names(db: Database) -> dict[int, str]:
    rows = db.execute(f"SELECT id, name FROM attractions WHERE {SHOWN}")
    return dict(sorted(rows, key=lambda row: key(row[1])))


def groups(db: Database) -> dict[int, str]:
    return dict(db.execute(f"SELECT id, group_name FROM attractions WHERE {SHOWN}"))


def sizes(db: Database) -> dict[int, int]:
    """How many photos and reviews each has, if any."""
    rows = "SELECT attraction_id FROM photos UNION ALL SELECT attraction_id FROM reviews"
    return dict(db.execute(f"SELECT attraction_id, count(*) FROM ({rows}) GROUP BY 1"))


def roots(db: Database) -> dict[int, int]:
    """For each attraction, the one that it counts as after all merges."""
    into = dict(db.execute("SELECT id, merged_into FROM attractions"))

    def root(attraction_id: int) -> int:
        return root(into[attraction_id]) if into[attraction_id] else attraction_id

    return {attraction_id: root(attraction_id) for attraction_id in into}


def keys(db: Database) -> dict[str, int]:
    """Every name that an attraction has had. A merged one keeps its own."""
    return dict(db.execute("SELECT key, attraction_id FROM attraction_keys"))


def lookup(db: Database, name: str) -> int | None:
    row = db.execute("SELECT attraction_id FROM attraction_keys WHERE key = ?", [key(name)]).fetchone()
    return row[0] if row else None


def find(db: Database, name: str, *, exactly: bool = False) -> int:
    """By any name that it has had. For a change, `exactly` takes only the one that it has now."""
    shown, attraction_id = names(db), roots(db).get(lookup(db, name) or 0)
    if attraction_id is None or attraction_id not in shown:
        raise InputError(f'There is no attraction called "{name}".')
    if exactly and key(shown[attraction_id]) != key(name):
        raise InputError(f'"{name}" was renamed or merged, and is now "{shown[attraction_id]}".')
    return attraction_id


def add(db: Database, name: str, attraction_id: int | None = None) -> int:
    sql = "INSERT INTO attractions (id, name) VALUES (?, '') RETURNING id"
    added = db.execute(sql, [attraction_id]).fetchone()[0]
    rename(db, added, name)
    return added


def rename(db: Database, attraction_id: int, name: str) -> None:
    """Another's name, even a former one, is refused: its later imports would come here."""
    if not key(name):
        raise InputError("An attraction needs a name.")
    holder, root = lookup(db, name), roots(db)
    if holder and root[holder] != attraction_id:
        other = names(db).get(root[holder])
        if other and key(other) == key(name):
            raise InputError(f'Another attraction is already called "{name}": merge the two instead.')
        if other:
            raise InputError(f'Files called "{name}" are imported into "{other}": choose another name.')
    if holder and holder != attraction_id:  # one that is not shown; an undo may bring it back
        db.execute("UPDATE attractions SET name = name || ' (' || id || ')' WHERE id = ?", [holder])
        (freed,) = db.execute("SELECT name FROM attractions WHERE id = ?", [holder]).fetchone()
        db.execute("INSERT OR REPLACE INTO attraction_keys VALUES (?, ?)", [key(freed), holder])
    db.execute("UPDATE attractions SET name = ? WHERE id = ?", [tidy(name), attraction_id])
    db.execute("INSERT OR REPLACE INTO attraction_keys VALUES (?, ?)", [key(name), attraction_id])


def group_name(db: Database, name: str) -> str:
    """As it is already spelled, if such a group exists."""
    if not key(name):
        raise InputError("A group needs a name.")
    return next((known for known in (OURS, *groups(db).values()) if key(known) == key(name)), tidy(name))


def set_group(db: Database, attraction_id: int, group: str) -> None:
    db.execute("UPDATE attractions SET group_name = ? WHERE id = ?", [group, attraction_id])


def tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def key(name: str) -> str:
    """The folder "Old_Harbour" and the file "old harbour.csv" mean one place."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return " ".join(folded.replace("_", " ").replace("-", " ").split() or folded.split())
