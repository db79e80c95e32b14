"""What a workspace holds, and what waits for a build."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from sqlite_utils import Database

from tdi_core.ingest.records import Skipped
from tdi_core.store import descriptions, facts, models

if TYPE_CHECKING:
    import pandas as pd

COUNTED = ("visitor_photos", "official_photos", "reviews")


@dataclass(frozen=True)
class Status:
    counts: list[tuple[str, int, int, int]]  # an attraction, and what is COUNTED
    photos_waiting: int
    reviews_waiting: int
    note: str | None
    skipped: list[Skipped]
    synthetic: bool  # it holds the bundled sample

    @property
    def attractions(self) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(self.counts, columns=["attraction", *COUNTED])


def read(db: Database) -> Status:
    photos = "SELECT count(*) FROM photos WHERE attraction_id = attractions.id AND source ="
    with db.atomic():
        counts = db.execute(
            f"""SELECT name, ({photos} 'visitor'), ({photos} 'official'),
                (SELECT count(*) FROM reviews WHERE attraction_id = attractions.id)
            FROM attractions ORDER BY name COLLATE NOCASE"""
        ).fetchall()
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
            descriptions.fallback_note(models.info(db, models.DESCRIPTIONS)),
            skipped,
            facts.get(db, "synthetic", False),
        )
