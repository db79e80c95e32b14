"""What a person decided about categories."""

from collections.abc import Iterable, Mapping
from typing import Any

from sqlite_utils import Database

from tdi_core.store import categories


def record(
    db: Database,
    attraction_id: int,
    summary: str,
    changes: Mapping[int, Mapping[str, Any]],
    moved: Iterable[int] = (),
    to: int | None = None,
) -> None:
    """One step that can be undone: `name`, `hidden` or `merged_into` by category id, and moved photos.

    A category listed with no change is still marked as curated, so that rediscovery leaves it alone.
    """
    edit_id = db.table("edits").insert({"attraction_id": attraction_id, "summary": summary}).last_pk
    for category_id, change in changes.items():
        db.table("category_edits").insert({"edit_id": edit_id, "category_id": int(category_id), **change})
    moves = [(edit_id, to, int(photo_id)) for photo_id in moved]
    db.conn.executemany("INSERT OR IGNORE INTO photo_edits SELECT ?, hash, ? FROM photos WHERE id = ?", moves)


def history(db: Database, attraction_id: int) -> list[str]:
    """The latest first."""
    sql = "SELECT summary FROM edits WHERE attraction_id = ? ORDER BY id DESC"
    return [row[0] for row in db.execute(sql, [attraction_id])]


def undo(db: Database, attraction_id: int) -> str | None:
    """Take back the attraction's latest edit, and return its summary."""
    sql = "SELECT id, summary FROM edits WHERE attraction_id = ? ORDER BY id DESC LIMIT 1"
    for edit_id, summary in db.execute(sql, [attraction_id]).fetchall():
        made = db.execute(  # a category that the edit made has no computed name
            """SELECT id FROM category_edits JOIN categories ON id = category_id
            WHERE edit_id = ?1 AND categories.name = ''
            AND id NOT IN (SELECT category_id FROM category_edits WHERE edit_id != ?1)""",
            [edit_id],
        )
        categories.release(db, [row[0] for row in made])
        db.execute("DELETE FROM edits WHERE id = ?", [edit_id])
        return summary
    return None
