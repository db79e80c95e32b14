"""What can be said of a photo without a network: its colours, and whether it is a copy of another."""

from collections.abc import Sequence

import numpy as np
from PIL import Image
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

IDENTITY = "appearance-1"
BINS = 64
SIDE = 24
# Root mean square differences in grey levels (0 to 255) between two sketches.
COPY = 4.0
COARSE_COPY = 2.5
PAIRS = 5000  # compared at once


def appearance(photos: Sequence[Image.Image]) -> np.ndarray:
    """A row a photo: the recognition paper's 64-bin colour histogram, then a small grey sketch."""
    rows = []
    for photo in photos:
        levels = np.asarray(photo.resize((64, 64), Image.Resampling.NEAREST)) // 64
        histogram = np.bincount((levels @ np.array([16, 4, 1])).ravel(), minlength=BINS) / 64**2
        sketch = photo.convert("L").resize((SIDE, SIDE), Image.Resampling.BILINEAR)
        rows.append(np.concatenate([histogram, np.asarray(sketch).ravel()]))
    return np.array(rows, np.float32)


def histograms(appearances: np.ndarray) -> np.ndarray:
    return appearances[:, :BINS]


def copy_groups(appearances: np.ndarray) -> np.ndarray:
    """A number for each photo, shared by its resized and recompressed copies."""
    sketches = appearances[:, BINS:]
    coarse = sketches.reshape(-1, 3, SIDE // 3, 3, SIDE // 3).mean((2, 4)).reshape(-1, 9)
    _, near = KDTree(coarse).query(coarse, k=8, distance_upper_bound=COARSE_COPY * 3)
    first, slot = np.nonzero(near < len(coarse))
    second = near[first, slot]
    first, second = first[first != second], second[first != second]
    parts = np.array_split(np.column_stack([first, second]), 1 + len(first) // PAIRS)
    same = np.concatenate([_are_copies(sketches[pairs[:, 0]], sketches[pairs[:, 1]]) for pairs in parts])
    return linked(first[same], second[same], len(sketches))


def _are_copies(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    # Two different photos of fog or of the night sky differ little, but they also have little contrast.
    return np.sqrt(((first - second) ** 2).mean(1)) <= np.minimum(COPY, 0.12 * first.std(1) + 0.3)


def linked(first: np.ndarray, second: np.ndarray, count: int) -> np.ndarray:
    """A number for each of `count` items, shared by all that the pairs connect."""
    pairs = coo_array((np.ones(len(first)), (first, second)), shape=(count, count))
    return connected_components(pairs, directed=False)[1]
