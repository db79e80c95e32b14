"""Stored unit vectors in memory, read from the workspace as queries need them."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd
from sqlite_utils import Database

from tdi_core.errors import WorkspaceError
from tdi_core.store import pictures
from tdi_core.store.database import connect

# Fixed point is half the size of 32-bit floats and as quick to multiply; NumPy's 16-bit floats are eight
# times slower. It moves a cosine by about 0.00001.
ONE = np.float32(np.iinfo(np.int16).max)
BLOCK = 128  # rows widened at a time, so that they stay in the processor's cache


class Matrix:
    """A row for each hash."""

    def __init__(self, workspace: Path, model: str, hashes: Sequence[str]) -> None:
        self._workspace, self._model, self._hashes = workspace, model, pd.Index(hashes, dtype=object)
        self._values, self._present = np.empty((0, 0), np.int16), np.zeros(len(hashes), bool)
        self._lock = threading.Lock()

    def rows(self, rows: Sequence[int] | np.ndarray) -> np.ndarray:
        self._read(np.asarray(rows))
        return self._values[rows] / ONE

    def cosines(self, queries: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Of these rows with a query, or with each of several as a column."""
        self._read(rows)
        scaled, most = np.ascontiguousarray(queries.T / ONE), self._is_most(rows)
        values = self._values if most else self._values[rows]
        found = np.empty((len(values), *scaled.shape[1:]), np.float32)
        for at in range(0, len(values), BLOCK):
            found[at : at + BLOCK] = values[at : at + BLOCK].astype(np.float32) @ scaled
        return found[rows] if most else found

    def _is_most(self, rows: np.ndarray) -> bool:
        """Whether one pass over all rows is quicker than picking these out."""
        return len(rows) > len(self._hashes) / 3

    def _read(self, rows: np.ndarray) -> None:
        with self._lock:
            missing = rows[~self._present[rows]]
            if self._is_most(missing):
                with reopened(self._workspace) as db:
                    for hashes, vectors in pictures.every_vector(db, self._model):
                        found = self._hashes.get_indexer(pd.Index(hashes, dtype=object))
                        self._keep(found[found >= 0], vectors[found >= 0])
                missing = missing[~self._present[missing]]
            if len(missing):
                with reopened(self._workspace) as db:
                    self._keep(missing, pictures.vectors(db, self._model, self._hashes[missing].tolist()))

    def _keep(self, rows: np.ndarray, vectors: np.ndarray) -> None:
        if not self._values.size:
            self._values = np.zeros((len(self._hashes), vectors.shape[1]), np.int16)
        self._values[rows], self._present[rows] = np.rint(vectors * ONE), True


@lru_cache(maxsize=2)
def shared(workspace: Path, model: str, hashes: tuple[str, ...]) -> Matrix:
    """Keyed on content, so it outlives a finder: after an edit, the next one reads no vector again."""
    return Matrix(workspace, model, hashes)


@contextmanager
def reopened(workspace: Path) -> Iterator[Database]:
    with connect(workspace, reading=True) as db:
        try:
            yield db
        except LookupError as error:
            raise WorkspaceError(
                "Some photos have just been removed: ask again with a new finder."
            ) from error
