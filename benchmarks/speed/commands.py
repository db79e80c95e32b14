"""The command line on one destination's real photos and reviews."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import photo_sets
from benchmarks.speed.timing import ROUNDS, Row, command, median

BOROBUDUR = photo_sets.PHOTOS.parent / "reviews" / "exports" / "Borobudur.csv"
DESTINATION = photo_sets.CACHE / "destination.db"


def commands() -> Iterator[Row]:
    DESTINATION.unlink(missing_ok=True)
    for source in (photo_sets.PHOTOS / "indonesia", BOROBUDUR):
        yield command(f"{source.name}: import and build", DESTINATION, ["import", source], ["build"])
    for arguments in (["build"], ["--help"], ["status"], ["classify", photo_sets.files("vietnam")[0]]):
        yield median([command(f"tdi {arguments[0]}", DESTINATION, arguments) for _ in range(ROUNDS)])


def training() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        yield command("tdi train retrieval", Path(shutil.copy(DESTINATION, folder)), ["train", "retrieval"])
