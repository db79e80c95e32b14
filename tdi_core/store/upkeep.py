"""Save the ledgers, and drop whatever their changes have outdated or left without a use."""

from sqlite_utils import Database

from tdi_core.store import models
from tdi_core.store.database import AMONG, as_list
from tdi_core.store.ledger import Change, Photos, Reviews

BUILT_FROM = ("attraction_id", "source", "title", "text")


def disturbs_a_build(changes: list[Change]) -> bool:
    """A build that is under way can do without new items, but not with others than it began with."""
    return any(_differs(change, *BUILT_FROM) for change in changes)


def save_photos(db: Database, photos: Photos, changes: list[Change]) -> None:
    photos.save(changes)
    left = [change.item for change in changes if _differs(change, "attraction_id", "source")]
    if db.execute(f"SELECT 1 FROM placements WHERE photo_id {AMONG}", [as_list(left)]).fetchone():
        models.delete(db, models.RECOGNITION)
        db.execute(
            """UPDATE placements SET copy_of = NULL
            WHERE (photo_id, attraction_id) IN (SELECT id, attraction_id FROM photos) AND copy_of NOT NULL
            AND NOT EXISTS (
                SELECT 1 FROM photos WHERE id = copy_of AND attraction_id = placements.attraction_id)"""
        )


def save_reviews(db: Database, reviews: Reviews, changes: list[Change]) -> None:
    reviews.save(changes)
    reworded = as_list(
        change.item for change in changes if change.after and _differs(change, "title", "text")
    )
    for table in ("readings", "pending_readings"):
        db.execute(f"DELETE FROM {table} WHERE review_id {AMONG}", [reworded])


def reshuffled(changes: list[Change]) -> set[int]:
    """The attractions that have lost or gained reviews which a build may have read."""
    moved = (change for change in changes if _differs(change, *BUILT_FROM))
    return {row["attraction_id"] for change in moved for row in (change.before, change.after) if row}


def collect_garbage(db: Database) -> None:
    """With `secure_delete`, nothing stays in the file of what no import holds."""
    held = db.execute(
        "SELECT attraction_id FROM photo_versions UNION SELECT attraction_id FROM review_versions"
    )
    wanted = {row[0] for row in held}
    parents = dict(db.execute("SELECT id, merged_into FROM attractions"))
    while more := {parents.get(attraction_id) for attraction_id in wanted} - wanted:
        wanted |= more
    unused = as_list(parents.keys() - wanted)
    db.execute(
        f"DELETE FROM skipped WHERE place IN (SELECT key FROM attraction_keys WHERE attraction_id {AMONG})",
        [unused],
    )
    db.execute(f"DELETE FROM attractions WHERE id {AMONG}", [unused])
    db.execute("DELETE FROM placements WHERE photo_id NOT IN (SELECT item_id FROM photo_versions)")
    db.execute("DELETE FROM images WHERE hash NOT IN (SELECT hash FROM photo_versions)")
    if not db.execute("SELECT 1 FROM photos").fetchone():
        forget_topics(db)


def forget_topics(db: Database) -> None:
    """They return with the next build."""
    models.delete(db, models.DESCRIPTIONS)
    db.execute("DELETE FROM topics")
    db.execute("UPDATE descriptions SET topic_id = NULL, topic_fit = NULL WHERE topic_id NOT NULL")


def _differs(change: Change, *columns: str) -> bool:
    """Whether an item that was there has gone, or changed in one of these."""
    _, before, after = change
    return before is not None and (after is None or any(before.get(c) != after.get(c) for c in columns))
