"""What a workspace holds, and what waits for a build."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from sqlite_utils import Database

from tdi_core.ingest.records import Skipped
from tdi_core.store import attractions, descriptions, imports, merges, models

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ("attraction", "visitor_photos", "official_photos", "reviews", "group")


@dataclass(frozen=True)
class Status:
    counts: list[tuple[str, int, int, int, str]]  # rows of COLUMNS
    photos_waiting: int
    reviews_waiting: int
    note: str | None
    skipped: list[Skipped]
    synthetic: bool  # it holds the bundled sample
    has_own_data: bool
    merged: list[tuple[str, str]]  # an attraction, and the one that it is now part of

    @property
    def attractions(self) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(self.counts, columns=COLUMNS)


def read(db: Database) -> Status:
    photos = "SELECT count(*) FROM photos WHERE attraction_id = attractions.id AND source ="
    with db.atomic():
        counts = db.execute(
            f"""SELECT name, ({photos} 'visitor'), ({photos} 'official'),
                (SELECT count(*) FROM reviews WHERE attraction_id = attractions.id), group_name
            FROM attractions WHERE {attractions.SHOWN} ORDER BY name COLLATE NOCASE"""
        ).fetchall()
        waiting = db.execute(
            """SELECT (SELECT count(*) FROM photos WHERE hash NOT IN (SELECT hash FROM descriptions)
                OR NOT EXISTS (
                    SELECT 1 FROM placements WHERE photo_id = id AND attraction_id = photos.attraction_id)),
            (SELECT count(*) FROM reviews WHERE id NOT IN (SELECT review_id FROM readings)
                AND (text != '' OR title != ''))"""
        ).fetchone()
        skipped = [Skipped(**row) for row in db.query("SELECT file, row, reason FROM skipped")]
        synthetic = [one.synthetic for one in imports.listing(db)]
        return Status(
            counts,
            waiting[0],
            waiting[1],
            descriptions.fallback_note(models.info(db, models.DESCRIPTIONS)),
            skipped,
            any(synthetic),
            not all(synthetic),
            merges.listing(db),
        )
