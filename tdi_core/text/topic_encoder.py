"""Which model encodes annotations for topics, and their vectors."""

import contextlib
import tempfile
import time
from collections.abc import Collection, Mapping
from pathlib import Path

import numpy as np

from tdi_core.encoders import runtime
from tdi_core.encoders.spec import ModelSpec
from tdi_core.encoders.text import TextEncoder
from tdi_core.errors import ModelUnavailableError
from tdi_core.running.progress import Progress
from tdi_core.settings import Settings, sentence_spec
from tdi_core.store.models import digest

# A refusal comes at once, but a network that drops requests would hold up every build until it timed out.
SLOW_SECONDS = 2
PAUSE_SECONDS = 3600


def choose(settings: Settings, progress: Progress) -> ModelSpec:
    """The topic encoder if it can be had, else the review encoder."""
    wanted, fallback = sentence_spec(settings.topic_encoder), sentence_spec(settings.review_encoder)
    slow_failure, began = Path(f"{wanted.folder}.failed"), time.time()
    paused = slow_failure.exists() and began < slow_failure.stat().st_mtime + PAUSE_SECONDS
    if paused and not wanted.folder.exists():
        return fallback
    try:
        runtime.prepare(wanted, progress)
    except ModelUnavailableError:
        if time.time() - began > SLOW_SECONDS:
            with contextlib.suppress(OSError):
                slow_failure.touch()
        return fallback
    return wanted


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
    file = spec.folder / f"vocabulary-{digest(texts)}.npy"
    with contextlib.suppress(OSError, ValueError, EOFError):
        return np.load(file)
    vectors = TextEncoder(spec, progress).encode(texts)
    with contextlib.suppress(OSError), tempfile.TemporaryDirectory(dir=spec.folder) as scratch:
        np.save(whole := Path(scratch, file.name), vectors)
        whole.replace(file)
    return vectors
