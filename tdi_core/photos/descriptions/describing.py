"""Bring every image's daylight, themes, annotations and topic up to date."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sqlite_utils import Database

from tdi_core.photos.descriptions import circumstances, daylight, topic_encoder, topics
from tdi_core.photos.descriptions.annotations import annotate
from tdi_core.photos.descriptions.vocabulary import load_vocabulary, themes_by_phrase
from tdi_core.photos.encoding import Vectors
from tdi_core.running.progress import Progress
from tdi_core.settings import Settings
from tdi_core.store import descriptions, models
from tdi_core.store.database import writing
from tdi_core.store.descriptions import SEPARATOR
from tdi_core.store.models import Model

CHUNK = 5000


@dataclass(frozen=True)
class DescriptionUpdate:
    images: pd.DataFrame
    topics: pd.DataFrame | None  # None when the images join the topics that exist
    model: Model

    def publish(self, db: Database) -> None:
        descriptions.put(db, self.images, self.topics)
        models.put(db, models.DESCRIPTIONS, self.model)


def prepare(
    db: Database,
    hashes: list[str],
    settings: Settings,
    meanings: Vectors,
    appearances: Vectors,
    progress: Progress,
) -> Callable[[], DescriptionUpdate] | None:
    """Annotate, and return the rest of the work, which needs no database. None when all is up to date."""
    given, encoder = descriptions.given_annotations(db), topic_encoder.choose(db, settings, progress)
    themes = themes_by_phrase(settings.vocabulary)
    names = {"wanted": settings.topic_encoder, "used": encoder.name}

    def inputs(keys: list[str]) -> str:
        own = {key: given[key] for key in keys if key in given}
        return models.digest(keys, own, themes, meanings.identity, encoder.spec.identity, names)

    before, digest = models.get(db, models.DESCRIPTIONS), inputs(hashes)
    problem = {"problem": encoder.problem}
    if before and before.inputs == digest:
        if before.info.get("problem") != encoder.problem:
            with writing(db):
                models.put(db, models.DESCRIPTIONS, Model(digest, before.info | problem, before.arrays))
        return None
    described = descriptions.hashes(db)
    only_added = before and before.inputs == inputs(described)
    kept = before if before and only_added and models.still_fits(before, len(hashes)) else None
    new = sorted(set(hashes) - set(described)) if kept else hashes
    images, ours = _annotate(new, settings, meanings, appearances, progress)
    phrases = [
        dict.fromkeys(given[key], 1.0) if key in given else own for key, own in zip(new, ours, strict=True)
    ]
    images["annotations"] = [SEPARATOR.join(photo) for photo in phrases]
    encoded = topic_encoder.encode(
        {text for photo in phrases for text in photo}, themes, encoder.spec, progress
    )

    def finish() -> DescriptionUpdate:
        if kept:
            labels, fit = topics.assign(phrases, encoded, **kept.arrays)
            model = Model(digest, kept.info | problem, kept.arrays)
            return DescriptionUpdate(images.assign(topic_id=labels, topic_fit=fit), None, model)
        found = topics.find_topics(phrases, encoded)
        arrays = {"middle": found.middle, "centres": found.centres}
        model = Model(digest, names | problem | {models.FITTED_ON: len(hashes)}, arrays)
        return DescriptionUpdate(
            images.assign(topic_id=found.labels, topic_fit=found.fit), found.table, model
        )

    return finish


def _annotate(
    hashes: list[str], settings: Settings, meanings: Vectors, appearances: Vectors, progress: Progress
) -> tuple[pd.DataFrame, list[dict[str, float]]]:
    """Each image's daylight and themes, and its phrases with their weights."""
    vocabulary = load_vocabulary(settings.caption, settings.vocabulary, progress)
    directions = circumstances.directions(settings.caption, progress)
    annotations, night = [], []
    for at in range(0, len(hashes), CHUNK):
        chunk = hashes[at : at + CHUNK]
        vectors = meanings.of(chunk)
        annotations += annotate(vectors, vocabulary, directions)
        night += daylight.is_night(appearances.of(chunk), vectors, settings.caption).tolist()
    images = {
        "hash": hashes,
        "daylight": np.where(night, "night", "day"),
        "themes": [SEPARATOR.join(annotation.themes) for annotation in annotations],
    }
    return pd.DataFrame(images), [annotation.phrases for annotation in annotations]
