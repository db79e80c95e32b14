"""Previews, and the vectors computed from them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal

import numpy as np
import pandas as pd
from sqlite_utils import Database

from tdi_core.store.database import AMONG, as_list, frame, writing

HALF = "<f2"


def listing(db: Database) -> pd.DataFrame:
    """Every photo by id, in content order: attraction_id, hash and source."""
    # The + makes SQLite sort, which is three times as fast as following the index of hashes.
    sql = "SELECT id, attraction_id, hash, source FROM photos ORDER BY +hash, source, id"
    return frame(db, sql).set_index("id")


def jpegs(db: Database, hashes: Iterable[str], size: Literal["thumbnail", "preview"]) -> dict[str, bytes]:
    sql = f"SELECT hash, {size} FROM previews WHERE hash {AMONG}"
    return dict(db.execute(sql, [as_list(hashes)]))


def without_vector(db: Database, model: str, hashes: Iterable[str]) -> list[str]:
    sql = """SELECT DISTINCT value FROM json_each(?)
        WHERE NOT EXISTS (SELECT 1 FROM vectors WHERE hash = value AND model = ?) ORDER BY value"""
    return [row[0] for row in db.execute(sql, [as_list(hashes), model])]


def put_vectors(db: Database, hashes: Sequence[str], by_model: Mapping[str, np.ndarray]) -> None:
    rows = [
        (key, model, vector.tobytes())
        for model, vectors in by_model.items()
        for key, vector in zip(hashes, vectors.astype(HALF), strict=True)
    ]
    with writing(db, visible=False):
        db.conn.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)


def vectors(db: Database, model: str, hashes: Sequence[str], dtype: type = np.float32) -> np.ndarray:
    """A row for each hash, in the order given. Every one must have been encoded."""
    sql = "SELECT key, vector FROM json_each(?) CROSS JOIN vectors ON hash = value AND model = ?"
    matrix, found = np.empty((0, 0), np.float32), 0
    for row, blob in db.execute(sql, [as_list(hashes), model]):
        if not found:
            matrix = np.empty((len(hashes), len(blob) // 2), dtype)
        matrix[row] = np.frombuffer(blob, HALF)
        found += 1
    if found != len(hashes):
        raise LookupError(f"{len(hashes) - found} of {len(hashes)} photos have no vector from {model}")
    return matrix


def every_vector(db: Database, model: str) -> Iterator[tuple[Sequence[str], np.ndarray]]:
    """Hashes and their vectors, batch by batch in the order of the file."""
    cursor = db.execute("SELECT hash, vector FROM vectors WHERE model = ?", [model])
    while batch := cursor.fetchmany(500):
        hashes, blobs = zip(*batch, strict=True)
        yield hashes, np.frombuffer(b"".join(blobs), HALF).reshape(len(hashes), -1)
