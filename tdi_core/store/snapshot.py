"""Everything that pages, exports and reports read, as data frames from one moment."""

from dataclasses import dataclass

import pandas as pd
from sqlite_utils import Database

from tdi_core.store import attractions, categories, descriptions, facts, models
from tdi_core.store.database import frame

TEXT = ["date", "visitor", "origin", "language", "trip_type"]


@dataclass(frozen=True)
class Snapshot:
    """Frames are indexed by id. Results are missing where no build has reached an item yet."""

    synthetic: bool
    attractions: dict[int, str]
    photos: pd.DataFrame
    topics: pd.DataFrame
    topic_encoder: dict[str, str]  # the one `wanted` and the one `used`
    reviews: pd.DataFrame  # without their texts, which are read a few at a time
    mentions: pd.DataFrame
    feelings: pd.DataFrame


def read(db: Database) -> Snapshot:
    with db.atomic():
        names = attractions.names(db)
        reviews = _reviews(db)
        return Snapshot(
            synthetic=facts.get(db, "synthetic", False),
            attractions=names,
            photos=photos(db),
            topics=frame(db, "SELECT * FROM topics").set_index("id"),
            topic_encoder=models.info(db, descriptions.NAME),
            reviews=reviews.assign(attraction=reviews.attraction_id.map(names).astype(str)),
            mentions=frame(db, "SELECT * FROM mentions").astype({"review_id": int}),
            feelings=frame(db, "SELECT * FROM feelings").astype({"review_id": int}),
        )


def photos(db: Database) -> pd.DataFrame:
    details = frame(
        db,
        """SELECT photos.id, file, coalesce(photos.date, images.date) AS date, visitor, origin, language,
            trip_type, link, credit, licence, daylight, themes, annotations, topics.name AS topic,
            topic_fit, attractions.name AS attraction
        FROM photos JOIN images USING (hash) JOIN attractions ON attractions.id = attraction_id
        LEFT JOIN descriptions USING (hash) LEFT JOIN topics ON topics.id = topic_id""",
    )
    text = [
        *TEXT,
        "file",
        "link",
        "credit",
        "licence",
        "daylight",
        "themes",
        "annotations",
        "topic",
        "attraction",
    ]
    types = {"id": int, "topic_fit": float} | dict.fromkeys(text, str)
    return categories.placed(db).join(details.astype(types).set_index("id"))


def _reviews(db: Database) -> pd.DataFrame:
    reviews = frame(
        db,
        f"""SELECT id, attraction_id, file, link, rating, {", ".join(TEXT)}, sentiment, negative, positive
        FROM reviews LEFT JOIN readings ON review_id = id""",
    )
    types = {"id": int, "rating": float, "negative": float, "positive": float}
    return reviews.astype(types | dict.fromkeys([*TEXT, "link", "sentiment"], str)).set_index("id")
