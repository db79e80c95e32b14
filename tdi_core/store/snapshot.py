"""Everything that pages, exports and reports read, as data frames from one moment."""

from dataclasses import dataclass

import pandas as pd
from sqlite_utils import Database

from tdi_core.store import attractions, categories, imports, models, packs
from tdi_core.store.columns import spelled
from tdi_core.store.database import frame


@dataclass(frozen=True)
class Snapshot:
    """The tables of `store.flat`, with names and edits. Results are missing where no build has reached."""

    synthetic: frozenset[str]  # the attractions that hold some of the bundled sample
    attractions: dict[int, str]
    groups: dict[str, str]  # by attraction
    photos: pd.DataFrame
    topics: pd.DataFrame
    topic_encoder: dict[str, str]  # the one `wanted` and the one `used`
    reviews: pd.DataFrame
    opinions: pd.DataFrame
    feelings: pd.DataFrame

    def waiting(self) -> dict[str, int]:
        """How many photos and reviews no complete build has reached."""
        return {
            "photo": int((~self.photos.placed | self.photos.themes.isna()).sum()),
            "review": int((self.reviews.written & self.reviews.sentiment.isna()).sum()),
        }


def read(db: Database) -> Snapshot:
    with db.atomic():
        names = attractions.names(db)
        return Snapshot(
            synthetic=frozenset(names[key] for key in imports.synthetic_attractions(db)),
            attractions=names,
            groups={names[key]: group for key, group in attractions.groups(db).items()},
            photos=photos(db),
            topics=_topics(db),
            topic_encoder=models.info(db, models.DESCRIPTIONS),
            reviews=_with_attraction(db, packs.get(db, "reviews")),
            opinions=packs.get(db, "opinions"),
            feelings=packs.get(db, "feelings"),
        )


def photos(db: Database) -> pd.DataFrame:
    rows = _with_attraction(db, categories.with_edits(db, packs.get(db, "photos")))
    return rows.assign(
        category=rows.category.astype(str).astype("category"), topic=spelled(rows.topic_id, _topics(db).name)
    )


def review_details(db: Database) -> pd.DataFrame:
    """By id, the columns that are too long to keep in a snapshot."""
    rows = frame(db, "SELECT id, title, text, translation, link, file FROM reviews")
    return rows.astype({"link": str, "translation": str}).set_index("id")


def _topics(db: Database) -> pd.DataFrame:
    return frame(db, "SELECT * FROM topics").astype({"id": int, "name": str}).set_index("id")


def _with_attraction(db: Database, rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(attraction=spelled(rows.attraction_id, pd.Series(attractions.names(db), dtype=str)))
