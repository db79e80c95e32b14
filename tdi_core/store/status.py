"""What a workspace holds, and what waits for a build."""

from dataclasses import dataclass

import pandas as pd
from sqlite_utils import Database

from tdi_core.ingest.records import Skipped
from tdi_core.store import descriptions, facts, models
from tdi_core.store.database import frame


@dataclass(frozen=True)
class Status:
    attractions: pd.DataFrame  # attraction, visitor_photos, official_photos, reviews
    photos_waiting: int
    reviews_waiting: int
    note: str | None
    skipped: list[Skipped]
    synthetic: bool  # it holds the bundled sample


def read(db: Database) -> Status:
    photos = "SELECT count(*) FROM photos WHERE attraction_id = attractions.id AND source ="
    with db.atomic():
        counts = frame(
            db,
            f"""SELECT name AS attraction, ({photos} 'visitor') AS visitor_photos,
                ({photos} 'official') AS official_photos,
                (SELECT count(*) FROM reviews WHERE attraction_id = attractions.id) AS reviews
            FROM attractions ORDER BY name COLLATE NOCASE""",
        )
        waiting = db.execute(
            """SELECT (SELECT count(*) FROM photos WHERE id NOT IN (SELECT photo_id FROM placements)
                OR hash NOT IN (SELECT hash FROM descriptions)),
            (SELECT count(*) FROM reviews WHERE id NOT IN (SELECT review_id FROM readings)
                AND (text != '' OR title != ''))"""
        ).fetchone()
        skipped = [Skipped(**row) for row in db.query("SELECT * FROM skipped")]
        return Status(
            counts,
            waiting[0],
            waiting[1],
            descriptions.fallback_note(models.info(db, descriptions.NAME)),
            skipped,
            facts.get(db, "synthetic", False),
        )
