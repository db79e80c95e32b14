"""Read a workspace's reviews, and train its own sentiment head."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Mapping
from dataclasses import astuple
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlite_utils import Database

from tdi_core import settings
from tdi_core.running import parallel
from tdi_core.running.cluster import Cluster
from tdi_core.running.progress import Progress
from tdi_core.store import models, readings
from tdi_core.store.database import writing
from tdi_core.text.reviews.reader import ReviewReader, decide

if TYPE_CHECKING:
    from tdi_core.text.reviews.training import TrainingResult

CHUNK = 400  # reviews between commits


def read_unread(
    db: Database, chosen: settings.Settings, progress: Progress, cluster: Cluster | None
) -> Callable[[Database], None] | None:
    """Read what this reader has not, and return the step that publishes it, if there is anything."""
    head = models.get(db, models.SENTIMENT)
    make_reader = partial(
        ReviewReader, chosen.review_encoder, head=head.arrays if head else None, extra_aspects=chosen.aspects
    )
    reader = make_reader(progress=progress)
    identity = reader.identity
    if unread := readings.unread(db, identity):
        chunks = (readings.texts(db, unread[at : at + CHUNK]) for at in range(0, len(unread), CHUNK))
        results = (
            cluster.map(partial(_read_on_worker, identity, make_reader), chunks, reader.specs)
            if cluster
            else map(partial(_read, reader), chunks)  # the reader itself uses every core
        )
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


def train(
    db: Database, encoder: str | None, fine_tune: bool, folder: Path, progress: Progress
) -> TrainingResult:
    from tdi_core.text.reviews.training import train_sentiment

    rated, review_encoder = readings.rated(db), settings.read(db).review_encoder
    current = models.get(db, models.SENTIMENT)
    result = train_sentiment(
        rated.full_text.tolist(),
        rated.rating.tolist(),
        encoder_name=encoder or review_encoder,
        review_encoder=review_encoder,
        fine_tune=fine_tune,
        folder=folder,
        current_head=current.arrays if current else None,
        progress=progress,
    )
    if result.adopted:
        with writing(db):
            models.put(db, models.SENTIMENT, models.Model("", arrays=dict(result.head)))
        replaced = Path(current.arrays["encoder"].item()) if current else Path()
        if replaced.parent == folder and str(replaced) != result.head["encoder"].item():
            shutil.rmtree(replaced, ignore_errors=True)  # a fine-tuned encoder that no head uses now
    return result
