"""The photos' part of a build: encode, fit what is out of date, and return the steps that publish it."""

import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

from sqlite_utils import Database

from tdi_core import pins, settings
from tdi_core.photos import encoding, recognition
from tdi_core.photos.categories import categorising, naming
from tdi_core.photos.descriptions import daylight, describing
from tdi_core.running.cluster import Cluster
from tdi_core.running.parallel import in_parallel
from tdi_core.running.progress import Progress
from tdi_core.store import categories, models, pictures
from tdi_core.vectors import load_fitting_libraries

CATEGORIES, TOPICS, RECOGNITION = "photo categories", "themes and topics", "recognition"
STEPS = {
    CATEGORIES: "Finding photo categories",
    TOPICS: "Finding themes and topics",
    RECOGNITION: "Learning to recognise attractions",
}
Publish = Callable[[Database], None]


@dataclass(frozen=True)
class _Job:
    """Work that has all its data, so that it needs no database and can run in any thread."""

    stage: str
    total: int  # the jobs in its stage
    work: Callable[[], Any]

    def __call__(self) -> tuple[str, int, Any]:
        return self.stage, self.total, self.work()


class PhotoStages:
    def __init__(
        self,
        db: Database,
        chosen: settings.Settings,
        afresh: set[int],
        progress: Progress,
        cluster: Cluster | None,
    ) -> None:
        self.photos = pictures.listing(db)  # photos imported from now on wait for the next build
        if not self.photos.empty:
            chosen = pins.with_photo_encoders_pinned(db, chosen)
        self.db, self.settings, self.afresh, self.progress = db, chosen, afresh, progress
        self.encode = partial(encoding.complete, db, progress=progress, cluster=cluster)
        self.looks = encoding.network_vectors(db, chosen.photo, progress=progress)
        self.meanings = encoding.network_vectors(db, chosen.annotation, progress=progress)
        self.appearances = encoding.appearance_vectors(db, progress)
        self.identities = [self.looks.identity, self.meanings.identity]

    def run(self, complete: bool) -> dict[str, list[Publish]]:
        inputs = models.digest(self.identities, self.photos.index.tolist())
        has_photos = complete and not self.photos.empty
        relearn = has_photos and not models.is_current(self.db, models.RECOGNITION, inputs)
        stale = self._stale_attractions()
        # Recognition is made from every kind of vector, so while it is current none is missing.
        kinds = [self.appearances, self.looks, *[self.meanings] * relearn]
        wanted = self.photos if relearn else self.photos[self.photos.attraction_id.isin(stale)]
        self.encode(kinds, wanted.hash.tolist(), meanwhile=load_fitting_libraries)

        jobs = chain(
            self._recognition(inputs) if relearn else [],
            self._categories(stale),
            self._descriptions() if has_photos else [],
        )
        results = defaultdict(list)
        for stage, total, result in in_parallel(operator.call, self._announced(jobs)):
            results[stage].append(result)
            self.progress(STEPS[stage], len(results[stage]), total)
        return {
            CATEGORIES: self._named(results[CATEGORIES]),
            TOPICS: [update.publish for update in results[TOPICS]],
            RECOGNITION: [
                partial(models.put, name=models.RECOGNITION, model=m) for m in results[RECOGNITION]
            ],
        }

    def _announced(self, jobs: Iterable[_Job]) -> Iterator[_Job]:
        begun = set()
        for job in jobs:
            if job.stage not in begun:
                begun.add(job.stage)
                self.progress(STEPS[job.stage], 0, job.total)
            yield job

    def _stale_attractions(self) -> list[int]:
        return [
            key
            for key, photos in self.photos.groupby("attraction_id")
            if key in self.afresh
            or not models.is_current(
                self.db, categories.model_name(key), categorising.inputs(photos, self.looks.identity)
            )
        ]

    def _categories(self, stale: list[int]) -> Iterator[_Job]:
        for key in stale:
            photos = categories.placed(self.db, key)
            photos = photos[photos.index <= self.photos.index.max()]
            work = partial(
                categorising.update,
                photos,
                categories.table(self.db, key),
                models.get(self.db, categories.model_name(key)),
                self.looks.identity,
                self.looks.of(photos.hash),
                self.appearances.of(photos.hash),
                rediscover=key in self.afresh,
            )
            yield _Job(CATEGORIES, len(stale), work)

    def _named(self, updates: list[categorising.CategoryUpdate]) -> list[Publish]:
        name = naming.Namer(self.settings, self.meanings, self.progress)
        examples = [key for update in updates for key in naming.examples(update.unnamed)]
        self.encode([self.meanings], examples, step="Naming categories")
        return [partial(update.publish, names=name(update.unnamed, update.taken)) for update in updates]

    def _descriptions(self) -> Iterator[_Job]:
        hashes = list(dict.fromkeys(self.photos.hash.tolist()))
        work = describing.prepare(
            self.db, hashes, self.settings, self.meanings, self.appearances, self.progress
        )
        if work:
            yield _Job(TOPICS, 1, work)

    def _recognition(self, inputs: str) -> Iterator[_Job]:
        photos = recognition.training_photos(self.photos)
        meanings = self.meanings.of(photos.hash)
        night = daylight.is_night(self.appearances.of(photos.hash), meanings, self.settings.caption)
        vectors = recognition.fuse(self.looks.of(photos.hash), meanings)
        tested = recognition.standing_test(
            models.get(self.db, models.RECOGNITION), self.identities, self.photos
        )
        # Queries go on using these encoders and photos until a later build is published.
        encoders = {name: getattr(self.settings, name) for name in ("photo_encoder", "annotation_encoder")}
        info = {
            "encoders": encoders,
            "identities": self.identities,
            "last_photo": int(self.photos.index.max()),
        }

        def work() -> models.Model:
            model = recognition.fit(inputs, vectors, photos.attraction_id.to_numpy(), night, tested)
            model.info.update(info if tested else info | recognition.sizes(self.photos))
            return model

        yield _Job(RECOGNITION, 1, work)
