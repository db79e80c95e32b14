"""What was read from reviews, and the texts themselves."""

import json
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from sqlite_utils import Database

from tdi_core.store.database import AMONG, as_list, frame, writing

FULL_TEXT = (
    "CASE WHEN title != '' AND text != '' THEN title || char(10) || text ELSE coalesce(title, '') || text END"
)


def unread(db: Database, reader: str) -> list[int]:
    sql = """SELECT id FROM reviews WHERE (text != '' OR title != '') AND id IN (
        SELECT id FROM reviews EXCEPT SELECT review_id FROM readings WHERE reader = ?1
        EXCEPT SELECT review_id FROM pending_readings WHERE reader = ?1
    )"""
    return [row[0] for row in db.execute(sql, [reader])]


def exist(db: Database) -> bool:
    return bool(db.execute("SELECT 1 FROM readings LIMIT 1").fetchall())


def texts(db: Database, review_ids: Iterable[int]) -> dict[int, str]:
    """Each review's title, a line break and its text: what mentions count their characters in."""
    sql = f"SELECT reviews.id, {FULL_TEXT} FROM json_each(?) CROSS JOIN reviews ON reviews.id = value"
    return dict(db.execute(sql, [as_list(review_ids)]))


def all_texts(db: Database, likely_with: str = "") -> Iterable[tuple[int, str]]:
    """With `likely_with`, every one that holds those words in any letter case, and a few others."""
    # LIKE knows the cases of ASCII letters only, and not that Turkish has other i's.
    folded = ("_" if c in "iI" or (not c.isascii() and c.lower() != c.upper()) else c for c in likely_with)
    sql = f"SELECT id, {FULL_TEXT} FROM reviews WHERE text LIKE ?1 OR title LIKE ?1"
    return db.execute(sql, [f"%{''.join(folded)}%"])


def rated(db: Database) -> pd.DataFrame:
    sql = f"SELECT {FULL_TEXT} AS full_text, rating FROM reviews WHERE rating IS NOT NULL AND text != ''"
    return frame(db, f"{sql} ORDER BY 1, 2")


def put_pending(db: Database, reader: str, readings: Mapping[int, Mapping[str, Any]]) -> None:
    """Each reading holds `probabilities`, `mentions` (start, stop, aspect, polarity) and `feelings`."""
    rows = [(review_id, reader, json.dumps(reading)) for review_id, reading in readings.items()]
    with writing(db, visible=False):
        db.conn.executemany("INSERT OR REPLACE INTO pending_readings VALUES (?, ?, ?)", rows)


def count_pending(db: Database, reader: str) -> int:
    return db.execute("SELECT count(*) FROM pending_readings WHERE reader = ?", [reader]).fetchone()[0]


def publish(db: Database, reader: str, decide: Callable[[np.ndarray], list[str]]) -> None:
    """Move pending readings into view. `decide` labels one attraction's reviews from their probabilities."""
    db.execute("DELETE FROM pending_readings WHERE reader != ?", [reader])
    db.execute("DELETE FROM readings WHERE review_id IN (SELECT review_id FROM pending_readings)")
    for review_id, stored in db.execute("SELECT review_id, reading FROM pending_readings"):
        reading = json.loads(stored)
        row = [review_id, reader, *reading["probabilities"]]
        db.execute("INSERT INTO readings VALUES (?, ?, ?, ?, ?, NULL)", row)
        for table, marks in (("mentions", "?, ?, ?, ?"), ("feelings", "?, ?")):
            rows = [[review_id, *item] for item in reading[table]]
            db.conn.executemany(f"INSERT INTO {table} VALUES (?, {marks})", rows)
    db.execute("DELETE FROM pending_readings")
    undecided = "SELECT DISTINCT attraction_id FROM readings CROSS JOIN reviews ON id = review_id"
    relabel(db, [row[0] for row in db.execute(f"{undecided} WHERE sentiment IS NULL")], decide)


def relabel(db: Database, attraction_ids: Iterable[int], decide: Callable[[np.ndarray], list[str]]) -> None:
    affected = frame(
        db,
        f"""SELECT attraction_id, review_id, negative, neutral, positive, sentiment
        FROM readings JOIN reviews ON id = review_id WHERE attraction_id {AMONG}
        ORDER BY negative, neutral""",
        [as_list(attraction_ids)],
    )
    for _, group in affected.groupby("attraction_id"):
        labels = decide(group[["negative", "neutral", "positive"]].to_numpy())
        changed = group.assign(decided=labels)[group.sentiment != np.array(labels)]
        decided = zip(changed.decided, changed.review_id.tolist(), strict=True)
        db.conn.executemany("UPDATE readings SET sentiment = ? WHERE review_id = ?", decided)
