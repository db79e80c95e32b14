"""A workspace's photos as vectors: computed once, committed batch by batch."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from sqlite_utils import Database

from tdi_core.encoders import names, runtime
from tdi_core.encoders.photo import PhotoEncoder, open_jpeg
from tdi_core.encoders.spec import LEAST_COSINE, ModelSpec
from tdi_core.photos import appearance
from tdi_core.running import parallel
from tdi_core.running.cluster import Cluster
from tdi_core.running.progress import Progress, silent
from tdi_core.store import models, pictures
from tdi_core.store.database import writing

BATCH = 16
STEP = "Looking at photos"


@dataclass(frozen=True)
class Batch:
    hashes: list[str]
    networks: dict[str, ModelSpec]  # those whose vectors are wanted, by identity
    previews: list[bytes]  # empty if no network is
    thumbnails: list[bytes]  # empty if appearances are not wanted


@dataclass(frozen=True)
class Vectors:
    """One model's vectors. The model is loaded only if some are missing."""

    db: Database
    identity: str
    network: ModelSpec | None  # appearances need none
    step: str = STEP
    progress: Progress = silent

    def of(self, hashes: Iterable[str]) -> np.ndarray:
        hashes = list(hashes)
        self.complete(hashes)
        return pictures.vectors(self.db, self.identity, hashes)

    def complete(self, hashes: Iterable[str]) -> None:
        complete(self.db, [self], hashes, self.progress, self.step)


def network_vectors(db: Database, spec: ModelSpec, step: str = STEP, progress: Progress = silent) -> Vectors:
    _inherit(db, spec, progress)
    return Vectors(db, spec.identity, spec, step, progress)


def appearance_vectors(db: Database, progress: Progress = silent) -> Vectors:
    return Vectors(db, appearance.IDENTITY, None, STEP, progress)


def complete(
    db: Database,
    kinds: Sequence[Vectors],
    hashes: Iterable[str],
    progress: Progress,
    step: str = STEP,
    cluster: Cluster | None = None,
    meanwhile: Callable[[], None] = lambda: None,
) -> None:
    """Compute what is missing of several kinds of vector, decoding each photo once for all of them.

    `meanwhile` is called after each batch, while the next ones keep the cores busy.
    """
    hashes = list(hashes)
    missing: dict[str, dict[str, ModelSpec | None]] = defaultdict(dict)
    for kind in kinds:
        for key in pictures.without_vector(db, kind.identity, hashes):
            missing[key][kind.identity] = kind.network
    if not missing:
        return
    networks = dict.fromkeys(spec for wanted in missing.values() for spec in wanted.values() if spec)
    if cluster:
        results = cluster.map(encode, _batches(db, missing), networks)
    else:
        for spec in networks:
            runtime.prepare(spec, progress)
        results = parallel.in_parallel(encode, _batches(db, missing))
    done = 0
    progress(step, done, len(missing))
    for encoded, vectors in results:
        pictures.put_vectors(db, encoded, vectors)
        done += len(encoded)
        progress(step, done, len(missing))
        meanwhile()


def encode(batch: Batch) -> tuple[list[str], dict[str, np.ndarray]]:
    """The batch's hashes, and their vectors by model."""
    photos = [open_jpeg(jpeg) for jpeg in batch.previews]
    vectors = {
        identity: parallel.kept(identity, partial(PhotoEncoder, spec)).encode(photos)
        for identity, spec in batch.networks.items()
    }
    if batch.thumbnails:
        vectors[appearance.IDENTITY] = appearance.appearance([open_jpeg(jpeg) for jpeg in batch.thumbnails])
    return batch.hashes, vectors


def _inherit(db: Database, spec: ModelSpec, progress: Progress) -> None:
    """Version 0.2 recorded no revision. Its vectors are kept if this one gives the same for a few photos."""
    repository, revision = names.split(spec.name)
    if not revision or repository in names.REVISIONS:
        return
    unmarked = f"{repository}@{spec.size}"
    hashes = models.some_encoded(db, unmarked, BATCH)
    if hashes and not models.some_encoded(db, spec.identity, 1):
        previews = pictures.jpegs(db, hashes, "preview")
        fresh = PhotoEncoder(spec, progress).encode([open_jpeg(previews[key]) for key in hashes])
        if (fresh * pictures.vectors(db, unmarked, hashes)).sum(1).mean() >= LEAST_COSINE:
            with writing(db):
                models.rename_encoder(db, unmarked, spec.identity)


def _batches(db: Database, missing: Mapping[str, Mapping[str, ModelSpec | None]]) -> Iterator[Batch]:
    """Of photos that lack the same vectors. The last ones shrink, so that the cores finish together."""
    alike = defaultdict(list)
    for key, wanted in missing.items():
        alike[tuple(wanted.items())].append(key)
    for wanted_items, hashes in alike.items():
        networks, done = {identity: spec for identity, spec in wanted_items if spec}, 0
        while done < len(hashes):
            size = min(BATCH, 1 + (len(hashes) - done) // (2 * parallel.CORES))
            keys, done = hashes[done : done + size], done + size
            previews = pictures.jpegs(db, keys if networks else [], "preview")
            thumbnails = pictures.jpegs(db, keys if len(networks) < len(wanted_items) else [], "thumbnail")
            yield Batch(
                keys, networks, *([jpegs[key] for key in keys if jpegs] for jpegs in (previews, thumbnails))
            )
