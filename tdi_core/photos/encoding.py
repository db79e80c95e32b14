"""A workspace's photos as vectors: computed once, committed batch by batch."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np
from PIL import Image
from sqlite_utils import Database

from tdi_core import parallel
from tdi_core.encoders.photo import PhotoEncoder, open_jpeg
from tdi_core.encoders.spec import ModelSpec
from tdi_core.photos import appearance
from tdi_core.progress import Progress, silent
from tdi_core.store import pictures

BATCH = 16
Encode = Callable[[Sequence[Image.Image]], np.ndarray]


@dataclass(frozen=True)
class Vectors:
    """One model's vectors. The model is loaded only if some are missing."""

    db: Database
    identity: str
    step: str
    load: Callable[[], Encode]
    progress: Progress = silent
    size: Literal["thumbnail", "preview"] = "preview"

    def of(self, hashes: Iterable[str]) -> np.ndarray:
        hashes = list(hashes)
        self.complete(hashes, announce=False)
        return pictures.vectors(self.db, self.identity, hashes)

    def complete(self, hashes: Iterable[str], *, announce: bool = True) -> None:
        missing = pictures.without_vector(self.db, self.identity, hashes)
        if not missing:
            return
        encode, progress = self.load(), self.progress if announce else silent
        size = min(BATCH, -(-len(missing) // parallel.CORES))
        batches = (
            pictures.jpegs(self.db, missing[at : at + size], self.size) for at in range(0, len(missing), size)
        )

        def work(jpegs: dict[str, bytes]) -> tuple[list[str], np.ndarray]:
            return list(jpegs), encode([open_jpeg(jpeg) for jpeg in jpegs.values()])

        done = 0
        progress(self.step, done, len(missing))
        for encoded, vectors in parallel.in_parallel(work, batches):
            pictures.put_vectors(self.db, self.identity, encoded, vectors)
            done += len(encoded)
            progress(self.step, done, len(missing))


def network_vectors(db: Database, spec: ModelSpec, step: str = "", progress: Progress = silent) -> Vectors:
    return Vectors(db, spec.identity, step, cache(lambda: PhotoEncoder(spec, progress).encode), progress)


def appearance_vectors(db: Database, progress: Progress = silent) -> Vectors:
    return Vectors(
        db, appearance.IDENTITY, "Measuring colours", lambda: appearance.appearance, progress, "thumbnail"
    )
