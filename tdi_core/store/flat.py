"""What was imported and computed, joined into compact tables. Names and edits are laid over them later.

Workspaces keep these in `packs`: a change here needs a step in `schema` that empties that table.
"""

import numpy as np
import pandas as pd
from sqlite_utils import Database

from tdi_core.store import categories
from tdi_core.store.database import frame

VISIT = ["date", "origin", "language", "trip_type", "platform"]
POLARITIES = ["negative", "neutral", "positive"]
QUOTE_LENGTH = 75  # characters: long enough to stand alone, short enough to scan


def photos(db: Database) -> pd.DataFrame:
    """By id, in content order."""
    details = frame(
        db,
        f"""SELECT id, file, coalesce(photos.date, images.date) AS date, visitor, {", ".join(VISIT[1:])},
            link, credit, licence, review, daylight, themes, annotations, topic_id, topic_fit
        FROM photos JOIN images USING (hash) LEFT JOIN descriptions USING (hash)""",
    )
    types = {"id": int, "topic_id": "Int64", "topic_fit": float}
    details = details.astype(types | dict.fromkeys(["file", "link", "credit", "annotations"], str))
    joined = _with_their_reviews(db, categories.computed(db).join(details.set_index("id")))
    return _compact(joined.astype({"hash": str}), *VISIT, "source", "licence", "daylight", "themes")


def _with_their_reviews(db: Database, photos: pd.DataFrame) -> pd.DataFrame:
    """A photo takes from the review that it came with whatever neither a table nor its EXIF has said."""
    taken = ["visitor", *VISIT]
    for column in ("external_id", "link") if photos.review.notna().any() else ():
        cited = frame(
            db,
            f"""SELECT attraction_id, {column} AS review, {", ".join(taken)} FROM reviews
            WHERE {column} IN (SELECT review FROM photos) GROUP BY 1, 2 HAVING count(*) = 1""",
        ).astype({"attraction_id": int, "review": object})
        keys = photos[["attraction_id", "review"]].astype({"review": object})
        theirs = keys.join(cited.set_index(list(keys)), on=list(keys))
        photos = photos.assign(**{name: photos[name].astype(object).fillna(theirs[name]) for name in taken})
    return photos.drop(columns="review")


def reviews(db: Database) -> pd.DataFrame:
    """By id, without their texts."""
    rows = frame(
        db,
        f"""SELECT id, attraction_id, rating, visitor, {", ".join(VISIT)}, sentiment, negative, positive,
            text || coalesce(title, '') != '' AS written
        FROM reviews LEFT JOIN readings ON review_id = id""",
    )
    types = {"id": int, "attraction_id": int, "written": bool} | dict.fromkeys(
        ["rating", "negative", "positive"], float
    )
    return _compact(rows.astype(types).set_index("id"), *VISIT, "sentiment")


def opinions(db: Database) -> pd.DataFrame:
    """One row for each review and aspect, with the polarity that most of its sentences have.

    `start` and `stop` mark the most quotable of those: of a good length, on one subject, from a review in
    that mood. Within an aspect and polarity, the most quotable rows come first.
    """
    said = frame(
        db,
        """SELECT review_id, start, stop, aspect, (polarity = 'positive') - (polarity = 'negative') AS sign,
            iif(polarity = 'positive', positive, negative) AS mood
        FROM mentions JOIN readings USING (review_id) ORDER BY mentions.rowid""",
    ).astype({"aspect": str, "mood": float} | dict.fromkeys(["review_id", "start", "stop", "sign"], "int32"))
    said = _compact(said, "aspect")
    net = np.sign(said.groupby(["review_id", "aspect"]).sign.transform("sum"))
    subjects = said.groupby(["review_id", "start"]).sign.transform("size")
    length = np.abs(np.log((said.stop - said.start).clip(lower=1) / QUOTE_LENGTH))
    said["misfit"] = (length - said.mood + subjects / 2).where(said.sign == net)
    said["polarity"] = pd.Categorical.from_codes(net + 1, POLARITIES)
    best = said.sort_values(["aspect", "polarity", "misfit"]).drop_duplicates(["review_id", "aspect"])
    return best[["review_id", "aspect", "polarity", "start", "stop"]].reset_index(drop=True)


def feelings(db: Database) -> pd.DataFrame:
    """One row for each review and word."""
    used = frame(db, "SELECT * FROM feelings").astype({"review_id": "int32"})
    return _compact(used, "word", "polarity").drop_duplicates(["review_id", "word"], ignore_index=True)


def _compact(rows: pd.DataFrame, *repetitive: str) -> pd.DataFrame:
    """Repetitive texts become categoricals, and visitors numbers. Each unknown visitor gets their own."""
    rows = rows.assign(**{name: rows[name].astype(str).astype("category") for name in repetitive})
    if "visitor" in rows:
        known = pd.factorize(rows.visitor)[0]
        rows["visitor"] = np.where(known < 0, len(rows) + np.arange(len(rows)), known)
    return rows
