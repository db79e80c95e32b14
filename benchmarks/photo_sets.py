"""The labelled photo sets, and workspaces made from them."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
from sqlite_utils import Database

from tdi_core import Workspace
from tdi_core.encoders.spec import cache_folder
from tdi_core.ingest.keys import content_hash
from tdi_core.photos.encoding import appearance_vectors, network_vectors
from tdi_core.settings import Settings
from tdi_core.store.database import connect

PHOTOS = Path(__file__).resolve().parents[2] / "shared" / "data" / "photos"
CACHE = cache_folder() / "benchmarks"
LIBRARY = CACHE / "photos.db"  # every photo's vectors, so that quality runs encode each photo only once


def files(*sets: str) -> list[Path]:
    """A photo's label is the name of its folder."""
    found = [file for name in sets for file in sorted((PHOTOS / name).glob("*/*"))]
    if not found:
        raise SystemExit(f"The photo sets are not in {PHOTOS}: docs/benchmarks.md says where they come from.")
    return found


def hashes(photos: Iterable[Path]) -> list[str]:
    return [content_hash(photo.read_bytes()) for photo in photos]


@contextmanager
def library(photos: Sequence[Path]) -> Iterator[tuple[Database, list[str]]]:
    """The library with these photos encoded, and their hashes."""
    CACHE.mkdir(parents=True, exist_ok=True)
    Workspace(LIBRARY).import_files(*photos, attraction="Library")
    with connect(LIBRARY) as db:
        keys, settings = hashes(photos), Settings()
        for vectors in (
            appearance_vectors(db),
            network_vectors(db, settings.photo),
            network_vectors(db, settings.annotation),
        ):
            vectors.complete(keys)
        yield db, keys


@contextmanager
def built(photos: Sequence[Path], attraction: str | None = None, **options: Any) -> Iterator[Workspace]:
    """A workspace built by the product itself, with only the vectors taken from the library."""
    with library(photos), tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder, "tdi.db"))
        workspace.import_files(*photos, attraction=attraction)
        with connect(workspace.path) as db:
            db.attach("library", LIBRARY)
            db.execute(
                "INSERT INTO vectors SELECT v.* FROM library.vectors AS v JOIN main.images USING (hash)"
            )
        workspace.build(**options)
        yield workspace


def labels(photos: Iterable[Path]) -> pd.Series:
    return pd.Series([photo.parent.name for photo in photos])


def show(table: pd.DataFrame) -> None:
    print(table.to_string(index=False, na_rep="", float_format="{:.3f}".format), end="\n\n", flush=True)
