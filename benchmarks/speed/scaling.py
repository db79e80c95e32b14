"""How a build's time and memory grow.

The large workspaces are synthetic. Their photos are tiny files, which are really imported, but are then
given perturbed copies of stored vectors; their reviews are numbered copies, given stored readings. Encoding
costs the same for each photo or review and is left out, so that it hides no faster growth of the rest.
"""

import io
import json
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

from benchmarks import photo_sets
from benchmarks.speed.commands import BOROBUDUR, DESTINATION
from benchmarks.speed.timing import Row, command
from tdi_core.photos import appearance
from tdi_core.reviews.reader import ReviewReader
from tdi_core.settings import Settings
from tdi_core.store import pictures, readings
from tdi_core.store.database import connect, frame, writing
from tdi_core.vectors import unit

PHOTOS_A_PLACE = 500
ADDED = 100


def photos() -> Iterator[Row]:
    """The added photos are real, and really encoded."""
    real = photo_sets.files("vietnam")
    for places in (20, 200):
        with tempfile.TemporaryDirectory() as folder:
            size, many, files = (
                f"{places * PHOTOS_A_PLACE:,} photos",
                Path(folder, "many.db"),
                Path(folder, "files"),
            )
            _write_photos(files, places)
            yield command(f"{size}: import", many, ["import", files])
            _add_vectors(many)
            one = _as_one_attraction(many)
            for layout, workspace in (("one attraction", one), (f"{places} attractions", many)):
                yield command(f"{size} in {layout}: build", workspace, ["build"])
                yield command(f"{size} in {layout}: build with nothing new", workspace, ["build"])
                if places == 20:
                    add = ["import", *real[:ADDED], "--attraction", "Place 0"]
                    yield command(f"{size} in {layout}: add {ADDED}", workspace, add, ["build"])
            if places == 20:
                add = ["import", *real[ADDED : 2 * ADDED], "--attraction", "New"]
                yield command(f"{size}: add {ADDED} of a new attraction", many, add, ["build"])
            yield command(f"{size}: status", many, ["status"])


def reviews() -> Iterator[Row]:
    for count in (5_000, 50_000):
        with tempfile.TemporaryDirectory() as folder:
            workspace, file = Path(folder, "tdi.db"), Path(folder, "reviews.csv")
            _write_reviews(file, count)
            yield command(f"{count:,} reviews: import", workspace, ["import", file, "--attraction", "Place"])
            _add_readings(workspace)
            yield command(f"{count:,} reviews: build", workspace, ["build"])


def imports() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        workspace, file = Path(folder, "tdi.db"), Path(folder, "Place.csv")
        _write_reviews(file, 200_000)
        for what, arguments in {
            "preview": ["import", file, "--dry-run"],
            "import": ["import", file],
            "correct the attraction": ["import", file, "--attraction", "Other"],
            "undo the correction": ["undo", "--yes"],
            "undo the import": ["undo", "--yes"],
        }.items():
            yield command(f"200,000 reviews: {what}", workspace, arguments)


def _write_reviews(file: Path, count: int) -> None:
    table = pd.read_csv(BOROBUDUR).sample(count, replace=True, random_state=0, ignore_index=True)
    for column in ("reviewer_link", "reviewer_name", "review_link"):
        table[column] += table.index.astype(str)
    table.to_csv(file, index=False)


def _write_photos(folder: Path, places: int) -> None:
    """One small picture, made unique by bytes after its end."""
    Image.open(photo_sets.files("indonesia")[0]).resize((32, 24)).save(jpeg := io.BytesIO(), "JPEG")
    for place in range(places):
        (own := folder / f"Place {place}").mkdir(parents=True)
        for number in range(PHOTOS_A_PLACE):
            (own / f"{number}.jpg").write_bytes(jpeg.getvalue() + f"{place}/{number}".encode())


def _add_vectors(workspace: Path) -> None:
    """Each place is a real attraction, moved in a direction of its own so that it can be recognised."""
    random, defaults = np.random.default_rng(0), Settings()
    with connect(DESTINATION) as built, connect(workspace) as db:
        originals = [group.tolist() for _, group in pictures.listing(built).groupby("attraction_id").hash]
        for number, (_, hashes) in enumerate(pictures.listing(db).groupby("attraction_id").hash):
            chosen, by_model = random.choice(originals[number % len(originals)], len(hashes)).tolist(), {}
            for model in (defaults.photo.identity, defaults.annotation.identity):
                vectors = pictures.vectors(built, model, chosen)
                noise = random.normal(size=vectors.shape) + random.normal(size=vectors.shape[1])
                by_model[model] = unit(vectors + 0.01 * noise)
            appearances = pictures.vectors(built, appearance.IDENTITY, chosen)
            sketches = appearances[:, appearance.BINS :]
            sketches += 10 * random.normal(size=sketches.shape)  # or they would count as copies
            pictures.put_vectors(db, hashes.tolist(), by_model | {appearance.IDENTITY: appearances})


def _as_one_attraction(workspace: Path) -> Path:
    copy = Path(shutil.copy(workspace, workspace.with_name("one.db")))
    with connect(copy) as db, writing(db):
        db.execute("UPDATE photos SET attraction_id = 1")
        db.execute("DELETE FROM attractions WHERE id != 1")
    return copy


def _add_readings(workspace: Path) -> None:
    """As an interrupted build leaves them: read, but not yet published."""

    def lists(table: str, columns: str) -> str:
        return f"(SELECT json_group_array(json_array({columns})) FROM {table} WHERE review_id = r.review_id)"

    with connect(DESTINATION) as built, connect(workspace) as db:
        stored = frame(
            built,
            f"""SELECT json_array(negative, neutral, positive) AS probabilities,
                {lists("mentions", "start, stop, aspect, polarity")} AS mentions,
                {lists("feelings", "word, polarity")} AS feelings
            FROM readings AS r""",
        )
        results = stored.map(json.loads).to_dict("records")
        reader = ReviewReader(Settings().review_encoder).identity
        readings.put_pending(
            db, reader, {key: results[key % len(results)] for key in readings.unread(db, reader)}
        )
