"""Which attraction a photo shows, and whether it shows any of them.

The constants were chosen on the `china` and `qutub` sets.
"""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg import eigh
from scipy.special import expit, log_softmax, softmax

from tdi_core.photos.validation import folds, near_duplicates
from tdi_core.store import models
from tdi_core.store.models import Model
from tdi_core.vectors import nearest, one_thread

MEANING_WEIGHT = 1.5
DIMENSIONS = 256
FOLDS = 5
ENOUGH_TESTED = 2000  # photos, which give an accuracy to within a point or two
SVM, SOFTMAX, ROUTED = METHODS = ("one SVM", "softmax", "an SVM each for day and night")
MOST_PHOTOS = 6000  # more train no better, only longer
# Familiarity is the similarity to the attraction's nearest photos, less a penalty for a narrow SVM margin.
MARGIN_WEIGHT = 0.15
TURNED_AWAY = 0.025  # the share of the workspace's own held-back photos that fall below the threshold
STRICTEST = 0.78  # however alike the workspace's own photos are
UNRELATED = 0.65  # however varied they are: photos of unrelated places stay under this similarity
SOFTNESS = 0.02

Layers = np.ndarray  # (day and night, dimensions + 1, attractions); the last row is the bias


@dataclass(frozen=True)
class Verdict:
    attraction_id: int
    known: bool
    confidence: float
    chances: dict[int, float]  # by attraction, if the photo shows one of them


def fuse(looks: np.ndarray, meanings: np.ndarray) -> np.ndarray:
    """One unit vector from the photo encoder's and the annotation encoder's."""
    return np.hstack([looks, MEANING_WEIGHT * meanings]) / np.float32(np.hypot(1, MEANING_WEIGHT))


def training_photos(photos: pd.DataFrame) -> pd.DataFrame:
    """In hash order, so that each attraction's first photos are a fair sample of it."""
    photos = photos.drop_duplicates(["attraction_id", "hash"])
    turn = photos.groupby("attraction_id").cumcount()
    return photos[turn <= turn.sort_values().iloc[:MOST_PHOTOS].max()]


def sizes(photos: pd.DataFrame) -> dict[str, Any]:
    """For a model's info: how large the workspace was at its cross-validation."""
    counts = photos.attraction_id.value_counts(sort=False)
    return {models.FITTED_ON: len(photos), "sizes": sorted(counts.to_dict().items())}


def standing_test(before: Model | None, identities: list[str], photos: pd.DataFrame) -> dict[str, Any] | None:
    """The last cross-validation, unless the encoders have changed or an attraction is new or has doubled."""
    if not before or before.info["identities"] != identities or not models.still_fits(before, len(photos)):
        return None
    then = dict(before.info["sizes"])
    return before.info if all(count < 2 * then.get(key, 0) for key, count in sizes(photos)["sizes"]) else None


@one_thread()
def fit(
    inputs: str,
    vectors: np.ndarray,
    attraction_ids: np.ndarray,
    night: np.ndarray,
    tested: dict[str, Any] | None = None,
) -> Model:
    """Train the best of the paper's three classifiers, by cross-validation or as `tested` before."""
    labels, ids = pd.factorize(attraction_ids)  # numbered by content, whatever the order of import
    projection = _principal_axes(vectors)
    points = _project(vectors, projection)
    info = dict(tested or _cross_validate(vectors, points, labels, night, ids))
    trained = _train(points, labels, night, len(ids), [info["method"]])
    arrays = {"ids": ids, "projection": projection, "layers": trained[info["method"]], "svm": trained[SVM]}
    return Model(inputs, info, arrays)


def _cross_validate(
    vectors: np.ndarray, points: np.ndarray, labels: np.ndarray, night: np.ndarray, ids: np.ndarray
) -> dict[str, Any]:
    fold = folds(near_duplicates(vectors), labels, FOLDS)
    scores = {method: np.zeros((len(labels), len(ids))) for method in METHODS}
    familiarity, tested = np.zeros(len(labels)), np.zeros(len(labels), bool)
    for number in range(FOLDS):
        train = fold != number
        test = ~train & np.isin(labels, labels[train])
        if test.any() and tested.sum() < ENOUGH_TESTED:
            for method, layers in _train(points[train], labels[train], night[train], len(ids)).items():
                scores[method][test] = _apply(layers, points[test], night[test])
            familiarity[test] = _familiarity(vectors[test], scores[SVM][test], vectors[train], labels[train])
            tested |= test
    right = {method: (scores[method][tested].argmax(1) == labels[tested]).sum() for method in METHODS}
    method = max(METHODS, key=lambda name: right[name])
    answers = Counter(
        zip(ids[labels[tested]].tolist(), ids[scores[method][tested].argmax(1)].tolist(), strict=True)
    )
    return {
        "method": method,
        "threshold": min(float(np.quantile(familiarity[tested], TURNED_AWAY)), STRICTEST)
        if tested.any()
        else 0,
        "sharpness": _sharpness(scores[method][tested], labels[tested]),
        "confusion": [[*cell, count] for cell, count in answers.items()] if len(ids) > 1 else [],
    }


def recognise(
    model: Model, vector: np.ndarray, night: bool, similarities: Callable[[int], np.ndarray]
) -> Verdict:
    """`similarities` gives the photo's to the known photos of an attraction."""
    ids, point = model.arrays["ids"], _project(vector[None], model.arrays["projection"])
    scores, margins = (_apply(model.arrays[name], point, np.array([night]))[0] for name in ("layers", "svm"))
    chances = softmax(scores * model.info["sharpness"])
    best = chances.argmax()
    own = np.sort(similarities(int(ids[best])))
    similarity = own[-_neighbours(len(own)) :].mean() if len(own) else 0
    room = min(similarity + _penalty(margins[best]) - model.info["threshold"], similarity - UNRELATED)
    confidence = float(chances[best] * expit(room / SOFTNESS + 1))
    return Verdict(
        int(ids[best]), bool(room >= 0), confidence, dict(zip(ids.tolist(), chances.tolist(), strict=True))
    )


def _principal_axes(vectors: np.ndarray) -> np.ndarray:
    """An affine map to fewer dimensions, in which the photos have an average length of 1."""
    centre = vectors.mean(0)
    centred, width = vectors - centre, vectors.shape[1]
    largest = (max(width - min(DIMENSIONS, len(vectors)), 0), width - 1)
    variances, axes = eigh(centred.T @ centred / len(vectors), subset_by_index=largest)
    axes = axes / np.sqrt(max(variances.sum(), 1e-6))
    return np.vstack([axes, -centre @ axes])


def _project(vectors: np.ndarray, affine: np.ndarray) -> np.ndarray:
    return vectors @ affine[:-1] + affine[-1]


def _apply(layers: Layers, points: np.ndarray, night: np.ndarray) -> np.ndarray:
    return np.where(night[:, None], _project(points, layers[1]), _project(points, layers[0]))


def _train(
    points: np.ndarray, labels: np.ndarray, night: np.ndarray, count: int, methods: Collection[str] = METHODS
) -> dict[str, Layers]:
    """The one SVM, whose margins familiarity needs, and the other `methods`."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.svm import LinearSVC

    def layer(make: Callable[[], LinearSVC], rows: np.ndarray) -> np.ndarray:
        weights = np.zeros((points.shape[1] + 1, count), np.float32)
        present = np.unique(labels[rows])
        weights[-1] = np.where(np.isin(range(count), present), 1, -3)  # an absent attraction never wins
        if len(present) > 1:
            fitted = make().fit(points[rows], labels[rows])
            found = np.vstack([fitted.coef_.T, fitted.intercept_])
            weights[:, present] = np.hstack([-found, found]) if len(present) == 2 else found
        return weights

    def svm() -> LinearSVC:
        return LinearSVC(class_weight="balanced", dual=True, tol=0.01, random_state=0)

    def logistic() -> LogisticRegression:
        return LogisticRegression(C=30, class_weight="balanced", max_iter=300, tol=1e-3)

    everything = np.ones(len(labels), bool)
    one = layer(svm, everything)
    trained = {SVM: [one, one]}
    if SOFTMAX in methods:
        trained[SOFTMAX] = [layer(logistic, everything)] * 2
    if ROUTED in methods:  # routing can only be right if every attraction has photos of that time of day
        trained[ROUTED] = [
            layer(svm, rows) if set(labels[rows]) == set(labels) else one for rows in (~night, night)
        ]
    return {method: np.stack(layers) for method, layers in trained.items()}


def _neighbours(photos: int) -> int:
    return min(3, 1 + photos // 15)


def _penalty(margin: np.ndarray) -> np.ndarray:
    return MARGIN_WEIGHT * (np.minimum(margin, 1) - 1)


def _familiarity(
    queries: np.ndarray, margins: np.ndarray, known: np.ndarray, labels: np.ndarray
) -> np.ndarray:
    answers, similarity = margins.argmax(1), np.zeros(len(queries))
    for label in np.intersect1d(answers, labels):
        own = known[labels == label]
        similarity[answers == label] = nearest(queries[answers == label], own, _neighbours(len(own)))[1].mean(
            1
        )
    return similarity + _penalty(margins.max(1))


def _sharpness(scores: np.ndarray, labels: np.ndarray) -> float:
    """Temperature scaling. Targets fall short of 1, as in Platt's method, so few tests earn little trust."""
    if not len(labels):
        return 1.0
    doubt = 1 / (len(labels) + 2)
    targets = np.eye(scores.shape[1])[labels] * (1 - doubt) + doubt / scores.shape[1]
    return float(
        max(np.geomspace(0.1, 12, 50), key=lambda s: (targets * log_softmax(scores * s, axis=1)).sum())
    )
