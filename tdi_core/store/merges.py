"""The categories and edits that a merged attraction takes along, and gets back."""

import json
from collections.abc import Mapping

from sqlite_utils import Database

from tdi_core.errors import InputError
from tdi_core.store import attractions, models
from tdi_core.store.database import as_list

AMONG = "IN (SELECT value FROM json_each(:categories))"
CURATED = "IN (SELECT category_id FROM category_edits)"


def listing(db: Database) -> list[tuple[str, str]]:
    """Each merged attraction, and the one that it is now part of."""
    names, roots = attractions.names(db), attractions.roots(db)
    rows = db.execute("SELECT id, name FROM attractions WHERE merged_into NOT NULL ORDER BY name")
    return [(name, names[roots[key]]) for key, name in rows if roots[key] in names]


def merge(db: Database, attraction_id: int, into: int, twins: Mapping[int, int]) -> None:
    """A photo of both stays in its category at `into`, unless a person has touched only the other one."""
    brought = {
        table: [
            row[0]
            for row in db.execute(
                f"UPDATE {table} SET attraction_id = ? WHERE attraction_id = ? RETURNING id",
                [into, attraction_id],
            )
        ]
        for table in ("categories", "edits")
    }
    db.execute(
        f"""INSERT OR REPLACE INTO placements
        SELECT here.id, :into, ours.category_id, ours.copy_of, ours.late, ours.fit, ours.rank, ours.x, ours.y
        FROM placements AS ours JOIN photos AS own ON own.id = ours.photo_id
        JOIN photos AS here USING (hash, source)
        LEFT JOIN placements AS theirs ON theirs.photo_id = here.id AND theirs.attraction_id = :into
        WHERE ours.attraction_id = :own AND here.attraction_id IN (:own, :into)
        AND (theirs.photo_id IS NULL
            OR ours.category_id {CURATED} AND NOT coalesce(theirs.category_id {CURATED}, 0))""",
        {"own": attraction_id, "into": into},
    )
    db.execute(  # of twins, either may be the one that stays
        """INSERT OR REPLACE INTO placements
        SELECT own.id, :into, category_id, copy_of, late, fit, rank, x, y
        FROM placements JOIN photos AS here ON here.id = photo_id JOIN photos AS own USING (hash, source)
        WHERE placements.attraction_id = :into AND here.attraction_id = :into AND own.attraction_id = :own""",
        {"own": attraction_id, "into": into},
    )
    record = json.dumps(brought | {"twins": list(twins.items())})
    db.execute(
        "UPDATE attractions SET merged_into = ?, merge = ? WHERE id = ?", [into, record, attraction_id]
    )
    _outdate(db, into)


def unmerge(db: Database, name: str) -> tuple[int, int, dict[int, int]]:
    """Its id, what it was merged into, and which of its reviews were joined to which of that one's.

    An edit made since goes with the categories that it touched, and is dropped if they part ways.
    """
    sql = "SELECT id, name, merged_into, merge FROM attractions WHERE merged_into NOT NULL"
    found = [row for row in db.execute(sql) if attractions.key(row[1]) == attractions.key(name)]
    if not found:
        raise InputError(f'No attraction called "{name}" has been merged into another.')
    attraction_id, _, into, stored = found[0]
    holder = attractions.roots(db)[into]
    if holder != into:
        raise InputError(f'Undo the later merge into "{attractions.names(db)[holder]}" first.')
    record = json.loads(stored)
    given = {"own": attraction_id, "into": into} | {
        key: as_list(record[key]) for key in ("categories", "edits")
    }
    touches = "id IN (SELECT edit_id FROM category_edits WHERE category_id {})"
    db.execute(f"DELETE FROM edits WHERE {touches.format(AMONG)} AND {touches.format(f'NOT {AMONG}')}", given)
    db.execute(
        f"""UPDATE edits SET attraction_id = :own WHERE attraction_id = :into
        AND (id IN (SELECT value FROM json_each(:edits)) OR {touches.format(AMONG)})""",
        given,
    )
    db.execute(
        f"UPDATE categories SET attraction_id = :own WHERE attraction_id = :into AND id {AMONG}", given
    )
    db.execute("UPDATE attractions SET merged_into = NULL, merge = NULL WHERE id = ?", [attraction_id])
    _outdate(db, into)
    return attraction_id, into, dict(record["twins"])


def clear_strays(db: Database, attraction_id: int) -> None:
    """Photos that lie in a category which has left are placed anew by the next build."""
    db.execute(
        """DELETE FROM placements WHERE attraction_id = ?1
        AND category_id IN (SELECT id FROM categories WHERE attraction_id != ?1)""",
        [attraction_id],
    )


def _outdate(db: Database, attraction_id: int) -> None:
    db.execute("DELETE FROM models WHERE attraction_id = ?", [attraction_id])  # its head and map
    models.delete(db, models.RECOGNITION)
