"""Fair splits of photos, and thresholds chosen on them."""

from typing import Any

import numpy as np

from tdi_core.photos.appearance import linked
from tdi_core.vectors import nearest

NEAR_DUPLICATE = 0.96  # cosine; crops and burst shots of one view lie above it


def near_duplicates(vectors: np.ndarray) -> np.ndarray:
    """A number for each photo, shared by its near-duplicates."""
    rows, similarity = nearest(vectors, vectors, 6)
    first, slot = np.nonzero(similarity >= NEAR_DUPLICATE)
    return linked(first, rows[first, slot], len(vectors))


def folds(groups: np.ndarray, labels: np.ndarray, count: int) -> np.ndarray:
    """A fold for each photo. Groups stay whole, and each label's groups are dealt out in turn."""
    _, first, group = np.unique(groups, return_index=True, return_inverse=True)
    dealt = np.empty(len(first), int)
    dealt[np.lexsort([first, labels[first]])] = np.arange(len(first)) % count
    return dealt[group]


def farthest_from_diagonal(
    members: np.ndarray, right: np.ndarray, strangers: np.ndarray, bounds: tuple[float, float] = (0, np.inf)
) -> dict[str, Any]:
    """The ROC curve over distances, its `best` point, and the `threshold` nearest to that within bounds.

    A member counts only if `right`.
    """
    steps = np.unique(np.concatenate([[0], members, strangers]))
    tpr = np.searchsorted(np.sort(members[right]), steps, "right") / len(members)
    fpr = np.searchsorted(np.sort(strangers), steps, "right") / len(strangers)
    best = len(steps) - 1 - (tpr - fpr)[::-1].argmax()  # the most generous of equals
    distance = float(steps[best : best + 2].mean())
    threshold = float(np.clip(distance, *bounds))
    chosen = np.searchsorted(steps, threshold, "right") - 1
    return {
        "best": distance,
        "threshold": threshold,
        "chosen": {"tpr": float(tpr[chosen]), "fpr": float(fpr[chosen])},
        "curve": {"tpr": tpr.round(3).tolist(), "fpr": fpr.round(3).tolist()},
    }
