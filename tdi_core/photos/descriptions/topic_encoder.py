"""Which model encodes annotations for topics, and their vectors."""

import contextlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from zipfile import BadZipFile

import numpy as np
from sqlite_utils import Database

from tdi_core import pins
from tdi_core.encoders import folders, runtime
from tdi_core.encoders.spec import ModelSpec
from tdi_core.encoders.text import TextEncoder
from tdi_core.errors import ModelUnavailableError
from tdi_core.running.progress import Progress
from tdi_core.settings import Settings, sentence_spec
from tdi_core.store.models import digest


@dataclass(frozen=True)
class Choice:
    name: str  # as in the settings
    spec: ModelSpec
    problem: str | None = None  # why the topic encoder does not run, although its files are here


def choose(db: Database, settings: Settings, progress: Progress) -> Choice:
    """The topic encoder if it can be had and run, else the review encoder."""
    try:
        wanted = sentence_spec(pins.pin(db, settings.topic_encoder, optional=True))
        runtime.prepare(wanted, progress, optional=True)
    except ModelUnavailableError as error:
        problem = str(error) if isinstance(error, folders.PreparationError) else None
        return Choice(settings.review_encoder, sentence_spec(pins.pin(db, settings.review_encoder)), problem)
    return Choice(settings.topic_encoder, wanted)


def encode(
    phrases: Collection[str], themes: Mapping[str, str], spec: ModelSpec, progress: Progress
) -> dict[str, np.ndarray]:
    """Vectors of the vocabulary, whose `themes` say which sense is meant, and of any other `phrases`."""
    texts = [f"{theme}: {phrase}" for phrase, theme in themes.items()]
    encoded = dict(zip(themes, _saved(texts, spec, progress), strict=True))
    if others := sorted(set(phrases) - set(themes)):
        encoded |= zip(others, TextEncoder(spec, progress).encode(others), strict=True)
    return encoded


def _saved(texts: list[str], spec: ModelSpec, progress: Progress) -> np.ndarray:
    """Kept beside the converted model, which most builds then need not load."""
    file = spec.folder / f"vocabulary-{digest(texts)}.npz"  # a zip, so that any damage shows
    with contextlib.suppress(OSError, ValueError, EOFError, BadZipFile), np.load(file) as saved:
        return saved["vectors"]
    vectors = TextEncoder(spec, progress).encode(texts)
    with contextlib.suppress(OSError):
        np.savez(file, vectors=vectors)
    return vectors
