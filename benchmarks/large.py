"""A large workspace for timing, made of perturbed copies of a built one's rows and stored vectors."""

import io
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image
from sqlite_utils import Database

from tdi_core import Workspace
from tdi_core.photos import appearance
from tdi_core.store import attractions, categories, models
from tdi_core.store.database import connect, frame, insert, writing
from tdi_core.store.pictures import HALF
from tdi_core.vectors import unit


def enlarge(built: Workspace, path: Path, places: int, photos: int, reviews: int) -> Workspace:
    """Add `places` attractions, each modelled on a built one, with so many photos and reviews."""
    random = np.random.default_rng(0)
    with connect(Path(shutil.copy(built.path, path))) as db, writing(db):
        tables = {name: frame(db, f"SELECT * FROM {name}") for name in db.table_names() if name != "previews"}
        originals = tables["photos"].attraction_id.unique()
        for number in range(places):
            attraction_id, original = (
                attractions.find_or_add(db, f"Place {number}"),
                originals[number % len(originals)],
            )
            _add_photos(db, tables, attraction_id, original, photos, random)
            _add_reviews(db, tables, attraction_id, reviews, random)
        recognition = models.get(db, "recognition")
        assert recognition
        recognition.info["last_photo"] = db.execute("SELECT max(id) FROM photos").fetchone()[0]
        models.put(db, "recognition", recognition)
    return Workspace(path)


def _copies(rows: pd.DataFrame, keys: pd.DataFrame, column: str) -> pd.DataFrame:
    """`rows` once for each of the keys' `old` values in `column`, which becomes `new`."""
    merged = keys.merge(rows, left_on="old", right_on=column)
    return merged.assign(**{column: merged.new}).drop(columns=["old", "new"])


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
    Image.new("RGB", (64, 48), "teal").save(jpeg := io.BytesIO(), "JPEG")
    insert(
        db,
        "previews",
        pd.DataFrame({"hash": hashes.new, "thumbnail": jpeg.getvalue(), "preview": jpeg.getvalue()}),
    )
    for model, rows in _copies(tables["vectors"], hashes, "hash").groupby("model"):
        vectors = np.array([np.frombuffer(blob, HALF) for blob in rows.vector], np.float32)
        noise = random.normal(size=vectors.shape)
        vectors = vectors + 10 * noise if model == appearance.IDENTITY else unit(vectors + 0.01 * noise)
        insert(db, "vectors", rows.assign(vector=[vector.astype(HALF).tobytes() for vector in vectors]))
    insert(
        db,
        "photos",
        chosen.assign(
            id=ids.new.to_numpy(), hash=hashes.new.to_numpy(), attraction_id=attraction_id, visitor=None
        ),
    )
    named = tables["categories"][tables["categories"].attraction_id == original]
    new = {row.id: categories.add(db, attraction_id, row.name) for row in named.itertuples()}
    placements = _copies(tables["placements"], ids, "photo_id")
    insert(db, "placements", placements.assign(category_id=placements.category_id.map(new), copy_of=None))


def _add_reviews(
    db: Database, tables: dict[str, pd.DataFrame], attraction_id: int, count: int, random: np.random.Generator
) -> None:
    chosen = tables["reviews"].sample(count, replace=True, random_state=random)
    ids = pd.DataFrame({"old": chosen.id.to_numpy(), "new": attraction_id * count + np.arange(count)})
    insert(
        db,
        "reviews",
        chosen.assign(
            id=ids.new.to_numpy(), key=ids.new.to_numpy(), attraction_id=attraction_id, visitor=None
        ),
    )
    for name in ("readings", "mentions", "feelings"):
        insert(db, name, _copies(tables[name], ids, "review_id"))
