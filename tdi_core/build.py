"""Run the stages that are out of date, then publish all their results in one transaction."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from sqlite_utils import Database

from tdi_core import settings
from tdi_core.insights.photos import needs_rediscovery
from tdi_core.photos import categories as photo_categories
from tdi_core.photos import daylight, describing, recognition
from tdi_core.photos.encoding import appearance_vectors, network_vectors
from tdi_core.photos.naming import Namer
from tdi_core.progress import Progress
from tdi_core.store import attractions, categories, descriptions, models, packs
from tdi_core.store.database import writing
from tdi_core.text import reading

Publish = Callable[[Database], None]


@dataclass
class BuildSummary:
    done: list[str] = field(default_factory=list)  # the stages that ran; none when all was up to date
    note: str | None = None
    rediscover: list[str] = field(default_factory=list)  # attractions where many new photos fit nowhere


def build(db: Database, complete: bool, rediscover: Iterable[str], progress: Progress) -> BuildSummary:
    """Vectors and review readings are saved as they come, so an interrupted build loses only quick work."""
    job = _Build(db, {attractions.find(db, name) for name in rediscover}, progress)
    if complete:
        job.encode_photos()
    stages = {"photo categories": job.categories}
    if complete:
        stages |= {
            "themes and topics": job.descriptions,
            "recognition": job.recognition,
            "reviews": job.reviews,
        }
    results = {name: stage() for name, stage in stages.items()}
    job.summary.done = [name for name, steps in results.items() if steps]
    if job.summary.done:
        with writing(db):
            for publish in (step for steps in results.values() for step in steps):
                publish(db)
        names = attractions.names(db)
        by_attraction = categories.placed(db).groupby("attraction_id")
        job.summary.rediscover = [names[key] for key, photos in by_attraction if needs_rediscovery(photos)]
    packs.refresh(db)
    return job.summary


class _Build:
    def __init__(self, db: Database, rediscover: set[int], progress: Progress) -> None:
        self.db, self.rediscover, self.progress = db, rediscover, progress
        self.summary = BuildSummary()
        self.settings = settings.read(db)
        self.photos = categories.placed(db)  # photos imported from now on wait for the next build
        self.looks = network_vectors(db, self.settings.photo, "Looking at photos", progress)
        self.meanings = network_vectors(db, self.settings.annotation, "Describing photos", progress)
        self.appearances = appearance_vectors(db, progress)

    def encode_photos(self) -> None:
        for vectors in (self.appearances, self.looks, self.meanings):
            vectors.complete(self.photos.hash)

    def categories(self) -> list[Publish]:
        encoder = self.looks.identity
        stale = [
            photos
            for attraction_id, photos in self.photos.groupby("attraction_id")
            if attraction_id in self.rediscover
            or not models.is_current(
                self.db, categories.model_name(attraction_id), photo_categories.inputs(photos, encoder)
            )
        ]
        for vectors in (self.appearances, self.looks):
            vectors.complete(key for photos in stale for key in photos.hash)
        namer = Namer(self.settings, self.meanings, self.progress)
        updates = []
        for done, photos in enumerate(stale):
            self.progress("Finding photo categories", done, len(stale))
            vectors_of = (self.looks.of(photos.hash), self.appearances.of(photos.hash))
            afresh = photos.attraction_id.iloc[0] in self.rediscover
            updates.append(
                photo_categories.update(self.db, photos, encoder, *vectors_of, namer, rediscover=afresh)
            )
            self.progress("Finding photo categories", done + 1, len(stale))
        return [update.publish for update in updates]

    def descriptions(self) -> list[Publish]:
        if self.photos.empty:
            return []
        update = describing.update(
            self.db,
            sorted(set(self.photos.hash)),
            self.settings,
            self.meanings,
            self.appearances,
            self.progress,
        )
        self.summary.note = descriptions.fallback_note(
            update.model.info if update else models.info(self.db, descriptions.NAME)
        )
        return [update.publish] if update else []

    def recognition(self) -> list[Publish]:
        identities = [self.looks.identity, self.meanings.identity]
        inputs = models.digest(identities, self.photos.index.tolist())
        if self.photos.empty or models.is_current(self.db, recognition.NAME, inputs):
            return []
        self.progress("Learning to recognise attractions", 0, 1)
        photos = recognition.training_photos(self.photos)
        meanings = self.meanings.of(photos.hash)
        night = daylight.is_night(self.appearances.of(photos.hash), meanings, self.settings.caption)
        vectors = recognition.fuse(self.looks.of(photos.hash), meanings)
        model = recognition.fit(inputs, vectors, photos.attraction_id.to_numpy(), night)
        # Queries go on using these encoders and photos until a later build is published.
        encoders = {name: getattr(self.settings, name) for name in ("photo_encoder", "annotation_encoder")}
        model.info.update(encoders=encoders, identities=identities, last_photo=int(self.photos.index.max()))
        self.progress("Learning to recognise attractions", 1, 1)
        return [lambda db: models.put(db, recognition.NAME, model)]

    def reviews(self) -> list[Publish]:
        publish = reading.read_unread(self.db, self.settings, self.progress)
        return [publish] if publish else []
