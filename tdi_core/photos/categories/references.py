"""Label photos by their nearest references, and choose how near is near enough."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from tdi_core.photos.categories import siamese
from tdi_core.photos.categories.clusters import NOISE
from tdi_core.photos.validation import farthest_from_diagonal, folds, near_duplicates
from tdi_core.vectors import nearest

NEIGHBOURS = 3
SAME_PHOTO = 0.999  # cosine
UNTESTED_THRESHOLD = 1.05  # cosine 0.45, the typical threshold where there are enough photos for a curve
UNRELATED = 1.1  # cosine 0.4: with no such bound, up to 40% of strays joined a category
FEWEST_HELD_BACK = 5
# Of the held-back members. Where there are no true strays, the curve's best point is ill-defined and can turn
# away a sixth of them. On the tuning sets this bound cost no purity; 0.98 let more strays in.
LEAST_KEPT = 0.95


@dataclass(frozen=True)
class Match:
    label: np.ndarray
    distance: np.ndarray
    margin: np.ndarray  # how much farther the runner-up is


@dataclass(frozen=True)
class Labeller:
    head: dict[str, np.ndarray]
    threshold: float
    validation: dict[str, Any]  # the ROC curve and the distances; empty when there were too few photos


def match(queries: np.ndarray, references: np.ndarray, labels: np.ndarray, *, known: bool = False) -> Match:
    """By the mean distance to each label's nearest references. `known` queries skip themselves."""
    names = np.unique(labels)
    distances = np.full((len(queries), len(names) + 1), 2.0)
    for column, name in enumerate(names):
        similarity = nearest(queries, references[labels == name], NEIGHBOURS + 1)[1]
        kept = similarity[:, :NEIGHBOURS].mean(1)
        if known and similarity.shape[1] > 1:
            kept = np.where(similarity[:, 0] > SAME_PHOTO, similarity[:, 1:].mean(1), kept)
        distances[:, column] = np.sqrt(np.clip(2 - 2 * kept, 0, 4))
    ordered = np.sort(distances, 1)
    return Match(names[distances[:, :-1].argmin(1)], ordered[:, 0], ordered[:, 1] - ordered[:, 0])


def fit_labeller(vectors: np.ndarray, labels: np.ndarray, core: np.ndarray) -> Labeller:
    """Train the head on the `core` photos, and set the threshold on held-back photos against strangers.

    The paper picks its noise set by eye. Ours is the photos unusually far from every core.
    """
    stranger = _strangers(vectors, core)
    member = (labels != NOISE) & ~stranger
    held_back = folds(near_duplicates(vectors), labels, 4) == 0
    head = siamese.train_head(
        vectors, labels, np.flatnonzero(core & ~held_back), np.flatnonzero(core & held_back)
    )
    references, tests = member & ~held_back, member & held_back
    if tests.sum() < FEWEST_HELD_BACK or not references.any() or not stranger.any():
        return Labeller(head, UNTESTED_THRESHOLD, {})
    points = siamese.project(vectors, head)
    found = match(points, points[references], labels[references])
    members, strangers = found.distance[tests], found.distance[stranger]
    lowest = min(float(np.quantile(members, LEAST_KEPT)), UNRELATED)
    roc = farthest_from_diagonal(members, found.label[tests] == labels[tests], strangers, (lowest, UNRELATED))
    distances = {"members": members.round(3).tolist(), "strangers": strangers.round(3).tolist()}
    return Labeller(head, roc["threshold"], roc | distances)


def _strangers(vectors: np.ndarray, core: np.ndarray) -> np.ndarray:
    """Those past Tukey's fence, and at least the farthest 3%."""
    if not core.any():
        return ~core
    distance = match(vectors, vectors[core], np.zeros(core.sum()), known=True).distance
    lower, upper, farthest = np.percentile(distance, [25, 75, 97])
    return ~core & (distance >= min(upper + 1.5 * (upper - lower), farthest))
