"""A large workspace for timing, made of perturbed copies of a built one's rows and stored vectors."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sqlite_utils import Database

from benchmarks import photo_sets
from benchmarks.speed.commands import DESTINATION
from benchmarks.speed.timing import Row
from tdi_core.photos import appearance
from tdi_core.store import attractions, categories, models, packs
from tdi_core.store.database import connect, frame, insert, writing
from tdi_core.store.pictures import HALF
from tdi_core.vectors import unit

LARGE = photo_sets.CACHE / "large.db"
PLACES, PHOTOS, REVIEWS = 197, 500, 1000  # the last two for each place
VISIT = ["date", "origin", "language", "trip_type"]  # photos borrow these from reviews, for the filters
OFFICIAL = 0.04


def enlarge() -> Iterator[Row]:
    """Add attractions, each modelled on a built one.

    The previews are real ones, so that pages pay for drawing them: the file takes 4.5 GB.
    """
    random = np.random.default_rng(0)
    with connect(Path(shutil.copy(DESTINATION, LARGE))) as db, writing(db):
        tables = {name: frame(db, f"SELECT * FROM {name}") for name in db.table_names() if name != "previews"}
        originals = tables["photos"].attraction_id.unique()
        for number in range(PLACES):
            attraction_id, original = (
                attractions.add(db, f"Place {number}"),
                originals[number % len(originals)],
            )
            _add_photos(db, tables, attraction_id, original, PHOTOS, random)
            _add_reviews(db, tables, attraction_id, REVIEWS, random)
        recognition = models.get(db, models.RECOGNITION)
        assert recognition
        recognition.info["last_photo"] = db.execute("SELECT max(id) FROM photos").fetchone()[0]
        models.put(db, models.RECOGNITION, recognition)
    with connect(LARGE) as db:
        packs.refresh(db)
        yield Row(", ".join(f"{db[name].count:,} {name}" for name in ("photos", "reviews", "attractions")))


def _copies(rows: pd.DataFrame, keys: pd.DataFrame, column: str) -> pd.DataFrame:
    """`rows` once for each of the keys' `old` values in `column`, which becomes `new`."""
    merged = keys.merge(rows, left_on="old", right_on=column)
    return merged.assign(**{column: merged.new}).drop(columns=["old", "new"])


def _visitors(attraction_id: int, count: int, random: np.random.Generator) -> list[str]:
    """Some come twice, and half of them also go to the next attraction."""
    return [f"{number:032x}" for number in attraction_id * count + random.integers(2 * count, size=count)]


def _add_photos(
    db: Database,
    tables: dict[str, pd.DataFrame],
    attraction_id: int,
    original: int,
    count: int,
    random: np.random.Generator,
) -> None:
    chosen = tables["photos"][tables["photos"].attraction_id == original].sample(
        count, replace=True, random_state=random
    )
    ids = pd.DataFrame({"old": chosen.id, "new": attraction_id * count + np.arange(count)})
    hashes = pd.DataFrame({"old": chosen.hash, "new": [random.bytes(16).hex() for _ in range(count)]})
    for name in ("images", "descriptions"):
        insert(db, name, _copies(tables[name], hashes, "hash"))
    db.conn.executemany(
        "INSERT INTO previews SELECT ?2, thumbnail, preview FROM previews WHERE hash = ?1",
        hashes.to_numpy().tolist(),
    )
    for model, rows in _copies(tables["vectors"], hashes, "hash").groupby("model"):
        vectors = np.array([np.frombuffer(blob, HALF) for blob in rows.vector], np.float32)
        noise = random.normal(size=vectors.shape)
        vectors = vectors + 10 * noise if model == appearance.IDENTITY else unit(vectors + 0.01 * noise)
        insert(db, "vectors", rows.assign(vector=[vector.astype(HALF).tobytes() for vector in vectors]))
    visits = tables["reviews"][VISIT].sample(count, replace=True, random_state=random)
    photos = chosen.assign(
        id=ids.new.to_numpy(),
        hash=hashes.new.to_numpy(),
        attraction_id=attraction_id,
        source=np.where(random.random(count) < OFFICIAL, "official", "visitor"),
        visitor=_visitors(attraction_id, count, random),
        **{name: visits[name].to_numpy() for name in VISIT},
    )
    insert(db, "photos", photos)
    if labeller := models.get(db, categories.model_name(original)):
        models.put(db, categories.model_name(attraction_id), labeller, attraction_id)
    named = tables["categories"][tables["categories"].attraction_id == original]
    new = {row.id: categories.add(db, attraction_id, row.name) for row in named.itertuples()}
    placements = _copies(tables["placements"], ids, "photo_id")
    insert(
        db,
        "placements",
        placements.assign(
            category_id=placements.category_id.map(new), copy_of=None, attraction_id=attraction_id
        ),
    )


def _add_reviews(
    db: Database, tables: dict[str, pd.DataFrame], attraction_id: int, count: int, random: np.random.Generator
) -> None:
    chosen = tables["reviews"].sample(count, replace=True, random_state=random)
    ids = pd.DataFrame({"old": chosen.id.to_numpy(), "new": attraction_id * count + np.arange(count)})
    insert(
        db,
        "reviews",
        chosen.assign(
            id=ids.new.to_numpy(),
            attraction_id=attraction_id,
            visitor=_visitors(attraction_id, count, random),
        ),
    )
    for name in ("readings", "mentions", "feelings"):
        insert(db, name, _copies(tables[name], ids, "review_id"))
