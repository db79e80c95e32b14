"""A fine-tuned sentiment encoder's files, as rows of `models`."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path, PureWindowsPath

import numpy as np
from sqlite_utils import Database

from tdi_core.encoders import names
from tdi_core.store import models

PREFIX = f"{models.SENTIMENT}/encoder/"
PIECE_BYTES = 2**24  # SQLite takes no value over 1 GB, and copies each one in memory


def replace(db: Database, files: Iterable[Path]) -> None:
    models.delete(db, *_rows(db))
    for file in files:
        with file.open("rb") as opened:
            for number, piece in enumerate(iter(partial(opened.read, PIECE_BYTES), b"")):
                row = models.Model("", {"file": file.name}, {"bytes": np.frombuffer(piece, np.uint8)})
                models.put(db, f"{PREFIX}{file.name}/{number:05}", row)


def pieces(db: Database) -> Iterator[tuple[str, bytes]]:
    """File names with their bytes, in order."""
    for name in _rows(db):
        if row := models.get(db, name):
            yield row.info["file"], row.arrays["bytes"].tobytes()


def take_in_folder(db: Database) -> None:
    """Store the encoder that version 0.2 kept in FILE.models/, if there is one. The folder is only read."""
    head = models.get(db, models.SENTIMENT)
    if head is None or "source" in head.arrays:
        return
    recorded = head.arrays["encoder"].item()
    parts = PureWindowsPath(recorded)  # it splits at either kind of slash
    if not (parts.parent.name.endswith(".models") and parts.name.startswith("sentiment-")):
        return
    workspace = Path(db.execute("PRAGMA database_list").fetchone()[2])
    beside = [workspace.parent / own / parts.name for own in (f"{workspace.name}.models", parts.parent.name)]
    for folder in (Path(recorded), *beside):
        with suppress(OSError), db.atomic():
            if any(folder.glob("*.safetensors")):
                replace(db, sorted(folder.iterdir()))
                source = np.array(names.tuned(models.digest(recorded, head.arrays["weights"].sum().item())))
                models.put(db, models.SENTIMENT, models.Model("", arrays=head.arrays | {"source": source}))
                return


def _rows(db: Database) -> list[str]:
    sql = "SELECT name FROM models WHERE name GLOB ? ORDER BY name"
    return [row[0] for row in db.execute(sql, [f"{PREFIX}*"])]
