"""Arithmetic on rows of vectors that every stage needs."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

BLOCK = 4_000_000  # similarities held at once


def load_fitting_libraries() -> None:
    """They take most of a second, which only a build with something to fit should pay."""
    import hdbscan  # noqa: F401 (it imports scikit-learn's clustering and SciPy)


@contextmanager
def one_thread() -> Iterator[None]:
    """For many small fits. Threads gain them nothing, and on a busy computer make them ten times slower."""
    from threadpoolctl import threadpool_limits

    load_fitting_libraries()  # only the thread pools that are already loaded can be limited
    with threadpool_limits(1):
        yield


def unit(vectors: np.ndarray) -> np.ndarray:
    vectors = np.asarray(vectors, np.float32)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def flatten(vectors: np.ndarray) -> np.ndarray:
    """The rows' x and y on their first two principal axes; 0 on an axis that too few rows lack."""
    left, strength, _ = np.linalg.svd(vectors - vectors.mean(0), full_matrices=False)
    return np.pad(left * strength, ((0, 0), (0, 2)))[:, :2].T


def top(scores: np.ndarray, count: int) -> np.ndarray:
    """The places of the highest scores along the last axis, best first."""
    count = min(count, scores.shape[-1])
    best = np.argpartition(-scores, count - 1, axis=-1)[..., :count]
    return np.take_along_axis(best, np.argsort(-np.take_along_axis(scores, best, -1), kind="stable"), -1)


def nearest(queries: np.ndarray, known: np.ndarray, count: int = 1) -> tuple[np.ndarray, np.ndarray]:
    """For each query, the rows of its most similar known vectors and the similarities, best first."""
    rows, similarities = [], []
    for block in np.array_split(queries, 1 + len(queries) * len(known) // BLOCK):
        scores = block @ known.T
        rows.append(top(scores, count))
        similarities.append(np.take_along_axis(scores, rows[-1], 1))
    return np.concatenate(rows), np.concatenate(similarities)
