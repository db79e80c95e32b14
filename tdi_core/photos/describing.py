"""Bring every image's daylight, themes, annotations and topic up to date."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sqlite_utils import Database

from tdi_core.encoders import runtime
from tdi_core.encoders.spec import ModelSpec
from tdi_core.encoders.text import TextEncoder
from tdi_core.errors import ModelUnavailableError
from tdi_core.photos import circumstances, daylight
from tdi_core.photos.annotations import annotate
from tdi_core.photos.encoding import Vectors
from tdi_core.photos.vocabulary import load_vocabulary, themes_by_phrase
from tdi_core.progress import Progress
from tdi_core.settings import Settings, sentence_spec
from tdi_core.store import descriptions, models
from tdi_core.store.descriptions import NAME, SEPARATOR
from tdi_core.store.models import Model
from tdi_core.text.topics import find_topics

CHUNK = 5000


@dataclass(frozen=True)
class DescriptionUpdate:
    images: pd.DataFrame
    topics: pd.DataFrame
    model: Model

    def publish(self, db: Database) -> None:
        descriptions.put(db, self.images, self.topics)
        models.put(db, NAME, self.model)


def update(
    db: Database,
    hashes: list[str],
    settings: Settings,
    meanings: Vectors,
    appearances: Vectors,
    progress: Progress,
) -> DescriptionUpdate | None:
    """None when all is up to date."""
    given, encoder = descriptions.given_annotations(db), _topic_encoder(settings, progress)
    info = {"wanted": settings.topic_encoder, "used": encoder.name}
    inputs = models.digest(
        hashes, given, themes_by_phrase(settings.vocabulary), meanings.identity, encoder.identity, info
    )
    if models.is_current(db, NAME, inputs):
        return None
    progress("Finding themes and topics", 0, 1)
    vocabulary = load_vocabulary(settings.caption, settings.vocabulary, progress)
    directions = circumstances.directions(settings.caption, progress)
    annotations, night = [], []
    for at in range(0, len(hashes), CHUNK):
        vectors = meanings.of(hashes[at : at + CHUNK])
        annotations += annotate(vectors, vocabulary, directions)
        night += daylight.is_night(
            appearances.of(hashes[at : at + CHUNK]), vectors, settings.caption
        ).tolist()
    phrases = [
        dict.fromkeys(given[key], 1.0) if key in given else ours.phrases
        for key, ours in zip(hashes, annotations, strict=True)
    ]
    themes = dict(zip(vocabulary.phrases, vocabulary.themes, strict=True))
    encoded = _encode({text for photo in phrases for text in photo}, themes, encoder, progress)
    topics = find_topics(phrases, encoded)
    images = pd.DataFrame(
        {
            "hash": hashes,
            "daylight": np.where(night, "night", "day"),
            "themes": [SEPARATOR.join(annotation.themes) for annotation in annotations],
            "annotations": [SEPARATOR.join(photo) for photo in phrases],
            "topic_id": topics.labels,
            "topic_fit": topics.fit,
        }
    )
    progress("Finding themes and topics", 1, 1)
    return DescriptionUpdate(images, topics.table, Model(inputs, info))


def _topic_encoder(settings: Settings, progress: Progress) -> ModelSpec:
    try:
        runtime.prepare(sentence_spec(settings.topic_encoder), progress)
    except ModelUnavailableError:
        return sentence_spec(settings.review_encoder)
    return sentence_spec(settings.topic_encoder)


def _encode(
    phrases: set[str], themes: dict[str, str], encoder: ModelSpec, progress: Progress
) -> dict[str, np.ndarray]:
    """Each phrase once, however many photos have it. Its theme says which sense is meant."""
    ordered = sorted(phrases)
    texts = [f"{themes[phrase]}: {phrase}" if phrase in themes else phrase for phrase in ordered]
    return dict(zip(ordered, TextEncoder(encoder, progress).encode(texts), strict=True))
