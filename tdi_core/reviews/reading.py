"""Read a workspace's reviews, and train its own sentiment head."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import astuple
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from sqlite_utils import Database

from tdi_core import pins, settings
from tdi_core.encoders import names, tuned
from tdi_core.reviews import own_head
from tdi_core.reviews.reader import ReviewReader, decide
from tdi_core.running import parallel
from tdi_core.running.cluster import Cluster
from tdi_core.running.progress import Progress
from tdi_core.store import models, readings, tuned_encoder
from tdi_core.store.database import writing

if TYPE_CHECKING:
    from tdi_core.reviews.training import TrainingResult

CHUNK = 400  # reviews between commits


def read_unread(
    db: Database, chosen: settings.Settings, progress: Progress, cluster: Cluster | None
) -> Callable[[Database], None] | None:
    """Read what this reader has not, and return the step that publishes it, if there is anything."""
    if not any(readings.all_texts(db)):
        return None
    head, encoder = _head(db), pins.pin(db, chosen.review_encoder)
    make_reader = partial(ReviewReader, encoder, head=head, extra_aspects=chosen.aspects)
    reader = make_reader(progress=progress)
    identity = reader.identity
    if unread := readings.unread(db, identity):
        chunks = (readings.texts(db, unread[at : at + CHUNK]) for at in range(0, len(unread), CHUNK))
        if cluster:
            name = _tuned_name(head)
            unpack = partial(tuned.unpack, name, list(tuned_encoder.pieces(db))) if name else None
            work = partial(_read_on_worker, identity, make_reader)
            results = cluster.map(work, chunks, reader.specs, unpack)
        else:
            _unpack(db, head)
            results = map(partial(_read, reader), chunks)  # the reader itself uses every core
        done = 0
        progress("Reading reviews", done, len(unread))
        for chunk in results:
            readings.put_pending(db, identity, chunk)
            done += len(chunk)
            progress("Reading reviews", done, len(unread))
    return (
        (lambda db: readings.publish(db, identity, decide)) if readings.count_pending(db, identity) else None
    )


def _read(reader: ReviewReader, texts: Mapping[int, str]) -> dict[int, dict[str, Any]]:
    return {
        review_id: {
            "probabilities": reading.probabilities,
            "mentions": [astuple(mention) for mention in reading.mentions],
            "feelings": reading.feelings,
        }
        for review_id, reading in zip(texts, reader.read(list(texts.values())), strict=True)
    }


def _read_on_worker(
    identity: str, make_reader: Callable[[], ReviewReader], texts: Mapping[int, str]
) -> dict[int, dict[str, Any]]:
    return _read(parallel.kept(identity, make_reader), texts)


def train(db: Database, encoder: str | None, fine_tune: bool, progress: Progress) -> TrainingResult:
    from tdi_core.reviews.training import train_sentiment

    rated, review_encoder = readings.rated(db), pins.recorded(db, settings.read(db).review_encoder)
    current = _head(db)
    _unpack(db, current)
    result = train_sentiment(
        rated.full_text.tolist(),
        rated.rating.tolist(),
        encoder_name=pins.recorded(db, encoder) if encoder else review_encoder,
        review_encoder=review_encoder,
        fine_tune=fine_tune,
        current_head=current,
        progress=progress,
    )
    if result.adopted:
        name = _tuned_name(result.head)
        with writing(db):
            models.put(db, models.SENTIMENT, models.Model("", arrays=dict(result.head)))
            tuned_encoder.replace(db, tuned.files(name) if name else [])
        if replaced := _tuned_name(current):
            tuned.discard(settings.sentence_spec(replaced))
    return result


def _head(db: Database) -> own_head.Head | None:
    """The workspace's own head. One of version 0.2 is tied to a revision of its encoder now."""
    if (stored := models.get(db, models.SENTIMENT)) is None:
        return None
    source = own_head.source(stored.arrays)
    return stored.arrays | {"source": np.array(source if own_head.is_lost(source) else pins.pin(db, source))}


def _tuned_name(head: own_head.Head | None) -> str | None:
    return own_head.source(head) if head and names.is_tuned(own_head.source(head)) else None


def _unpack(db: Database, head: own_head.Head | None) -> None:
    if name := _tuned_name(head):
        tuned.unpack(name, tuned_encoder.pieces(db))
