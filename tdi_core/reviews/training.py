"""Train a sentiment head on a workspace's rated reviews, and test it against the one in use."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.special import log_softmax

from tdi_core.encoders import hub, tuned
from tdi_core.errors import InputError
from tdi_core.reviews import own_head, shipped
from tdi_core.reviews.layer import fit_layer
from tdi_core.reviews.reader import ReviewReader
from tdi_core.reviews.scores import Scores, score
from tdi_core.reviews.sentiment import PRIOR_POWER, doubted_part, rating_classes, to_probabilities
from tdi_core.running.progress import Progress, silent
from tdi_core.settings import sentence_spec

FEWEST_REVIEWS = 200
FEWEST_OF_A_CLASS = 20
PENALTIES = (10, 3, 1, 0.3, 0.1)
NEVER = -30  # the evidence for a class that no training review has


@dataclass(frozen=True)
class TrainingResult:
    """Scores are on the test tenth. `head` is worth storing only when `adopted`."""

    adopted: bool
    trained: Scores
    shipped: Scores
    current: Scores | None
    head: dict[str, np.ndarray]
    sizes: tuple[int, int, int]  # reviews for training, validation and testing


def train_sentiment(
    texts: Sequence[str],
    ratings: Sequence[float],
    *,
    encoder_name: str,
    review_encoder: str,
    fine_tune: bool = False,
    current_head: own_head.Head | None = None,
    progress: Progress = silent,
) -> TrainingResult:
    """Adopted when its macro-F1 beats the shipped head's and `current_head`'s.

    A fine-tuned encoder stays in the cache, as the head's `source`, only if it is adopted.
    """
    rated = dict(
        sorted(pair for pair in zip(texts, ratings, strict=True) if pair[0].strip() and pair[1] >= 1)
    )
    texts, classes = list(rated), rating_classes(np.array(list(rated.values())))
    train, validation, test = parts = split(texts)
    _require_enough(classes, parts)
    if encoder_name == review_encoder and not fine_tune:
        encoder_name = shipped.ENCODER  # the review encoder may be a folder that holds it
    elif Path(encoder_name).is_dir():
        encoder_name = str(Path(encoder_name).resolve())
    source = hub.pin(encoder_name)
    if fine_tune:
        from tdi_core.reviews.fine_tune import fine_tune_encoder

        source = fine_tune_encoder(source, [texts[index] for index in train], classes[train], progress)
    adopted = False
    try:
        evidence, inputs = _read(texts, source, review_encoder, progress)
        head = _fit(inputs, evidence, classes, train, validation, progress)
        head |= {"encoder": np.array(encoder_name), "source": np.array(source)}
        trained = score(to_probabilities(own_head.apply(head, inputs[test], evidence[test])), classes[test])
        before = score(to_probabilities(evidence[test]), classes[test])
        current = None
        if current_head and not own_head.is_lost(own_head.source(current_head)):
            readings = ReviewReader(review_encoder, head=current_head).read([texts[index] for index in test])
            current = score(np.array([reading.probabilities for reading in readings]), classes[test])
        adopted = trained.f1 > max(before.f1, current.f1 if current else 0)
    finally:
        if fine_tune and not adopted:
            tuned.discard(sentence_spec(source))
    return TrainingResult(adopted, trained, before, current, head, (len(train), len(validation), len(test)))


def split(texts: Sequence[str]) -> list[np.ndarray]:
    """80/10/10 by each text's hash, so that no later import moves a review from training to testing."""
    tenths = np.array([int.from_bytes(hashlib.sha256(text.encode()).digest()[:4]) % 10 for text in texts])
    return [np.flatnonzero(part) for part in (tenths < 8, tenths == 8, tenths == 9)]


def _require_enough(classes: np.ndarray, parts: list[np.ndarray]) -> None:
    counts = np.bincount(classes, minlength=3)
    varied = np.sort(counts)[1] >= FEWEST_OF_A_CLASS and all(len(set(classes[part])) > 1 for part in parts)
    if len(classes) < FEWEST_REVIEWS or not varied:
        raise InputError(
            f"There are too few rated reviews to train and test on ({counts[0]} negative, {counts[1]} "
            f"neutral, {counts[2]} positive): import more with text, at least {FEWEST_REVIEWS} in all and "
            f"{FEWEST_OF_A_CLASS} each of two of these kinds."
        )


def _read(
    texts: Sequence[str], source: str, review_encoder: str, progress: Progress
) -> tuple[np.ndarray, sparse.csr_array]:
    """The shipped evidence and the layer's inputs. No encoder outlives the call, so none stays mapped."""
    # Loaded first, so that a model that cannot be had is reported before the long reading.
    other = own_head.other_encoder(source, progress)
    reader = ReviewReader(review_encoder, progress=progress)
    evidence, vectors, _ = reader.read_with_shipped_heads(texts, progress)
    if other:
        vectors = own_head.encode_reviews(other, texts, progress)
    return evidence, own_head.features(vectors, evidence, texts)


def _fit(
    inputs: sparse.csr_array,
    evidence: np.ndarray,
    classes: np.ndarray,
    train: np.ndarray,
    validation: np.ndarray,
    progress: Progress,
) -> dict[str, np.ndarray]:
    """The layer whose penalty suits the validation tenth best."""
    counts = np.bincount(classes[train], minlength=3)
    bias = np.where(counts, 0.0, NEVER)
    # With the workspace's mix given, the layer learns evidence alone, as the shipped head did.
    offsets = evidence + bias + np.log(np.maximum(counts, 1))
    layers, likelihoods = [], []
    for done, penalty in enumerate(PENALTIES, 1):
        layers.append(fit_layer(inputs[train], classes[train], offsets[train], penalty))
        logs = log_softmax(offsets[validation] + inputs[validation] @ layers[-1], axis=1)
        likelihoods.append(logs[range(len(validation)), classes[validation]].mean())
        progress("Training the sentiment head", done, len(PENALTIES))
    best = layers[np.argmax(likelihoods)]
    rows = np.flatnonzero(best.any(1))
    # This mix comes from stars and is no estimate, so the head gives back what `decide` would doubt of it.
    bias += PRIOR_POWER * np.log(doubted_part((counts + 1) / (counts + 1).sum()))
    return {"rows": rows, "weights": best[rows], "bias": bias}
