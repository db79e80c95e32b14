"""Find groups of like photos: t-SNE, HDBSCAN's leaves, then drop the incoherent and merge the twins.

The constants were chosen on the `china`, `indonesia`, `vietnam` and `scenes` sets.
"""

import numpy as np
from scipy.sparse import csr_array

from tdi_core.vectors import nearest, one_thread, unit

NOISE = -1
FEWEST_PHOTOS = 12  # below this, an attraction's photos make one group
MOST_GROUPS = 16
COHERENT = 0.35  # mean cosine within a leaf: ragbags of unrelated photos have 0.2, real views over 0.4
# Two groups are twins if they are alike for this attraction, or hard to tell apart anywhere.
TWINS = 0.7
SAME_VIEW = 0.92
UNRELATED = 0.3


def lay_out(vectors: np.ndarray) -> np.ndarray:
    from sklearn.manifold import TSNE

    if len(vectors) < 4 or np.ptp(vectors, axis=0).max() == 0:
        return np.column_stack([np.arange(len(vectors)), np.zeros(len(vectors))])
    perplexity = min(20, (len(vectors) - 1) / 6 + 1)
    return TSNE(perplexity=perplexity, max_iter=500, random_state=0).fit_transform(_centred(vectors))


def find_cores(vectors: np.ndarray, layout: np.ndarray, room: int = MOST_GROUPS) -> np.ndarray:
    """A label from 0 for each photo at the heart of a group, else NOISE.

    HDBSCAN's usual selection lumps look-alike sites together, so we take its leaves and merge them.
    """
    from hdbscan import HDBSCAN

    labels = np.full(len(vectors), NOISE)
    if len(vectors) >= FEWEST_PHOTOS:
        smallest = max(3, round(len(vectors) ** 0.5 / 4))
        leaves = HDBSCAN(smallest, min_samples=3, cluster_selection_method="leaf").fit_predict(layout)
        groups = [np.flatnonzero(leaves == leaf) for leaf in range(leaves.max() + 1)]
        groups = [rows for rows in groups if _coherence(vectors[rows]) >= COHERENT]
        for label, rows in enumerate(_merge(vectors, groups, room)):
            labels[rows] = label
    return labels


def spread(vectors: np.ndarray, cores: np.ndarray) -> np.ndarray:
    """Give every photo the label that reaches it through chains of near neighbours."""
    points = _centred(vectors)
    rows, similarity = nearest(points, points, 8)
    starts = np.repeat(np.arange(len(points)), rows.shape[1] - 1)
    links = csr_array(
        (np.exp(10 * similarity[:, 1:]).ravel(), (starts, rows[:, 1:].ravel())), (len(points),) * 2
    )
    links = links + links.T
    seeds = (cores[:, None] == np.arange(cores.max() + 1)).astype(float)
    votes = seeds
    for _ in range(20):
        votes = np.where(cores[:, None] == NOISE, links @ votes / (links.sum(1)[:, None] + 1e-12), seeds)
    return np.where(votes.any(1), votes.argmax(1), NOISE)


@one_thread()
def halves(vectors: np.ndarray) -> np.ndarray:
    """True for the smaller of the two parts that the photos fall into."""
    from sklearn.cluster import KMeans

    side = KMeans(2, n_init=5, random_state=0).fit_predict(_centred(vectors))
    return side == np.bincount(side, minlength=2).argmin()


def _centred(vectors: np.ndarray) -> np.ndarray:
    """Without what all of the photos share."""
    return unit(vectors - vectors.mean(0))


def _coherence(vectors: np.ndarray) -> float:
    """The mean similarity of two different photos in a group."""
    count = len(vectors)
    return float(((vectors.sum(0) ** 2).sum() - count) / (count * (count - 1)))


def _likeness(points: np.ndarray, groups: list[np.ndarray]) -> np.ndarray:
    """The similarity between each two groups, as a share of that within them."""
    means = np.array([points[rows].mean(0) for rows in groups])
    own = np.sqrt(np.maximum([_coherence(points[rows]) for rows in groups], 1e-3))
    return means @ means.T / np.outer(own, own) - 9 * np.eye(len(groups))


def _merge(vectors: np.ndarray, groups: list[np.ndarray], room: int) -> list[np.ndarray]:
    """Twins first. Then, to fit the room, small groups join a relative or are dropped."""
    points = _centred(vectors)
    while len(groups) > 1:
        alike = _likeness(points, groups)
        twins = np.maximum(alike - TWINS, _likeness(vectors, groups) - SAME_VIEW)
        pair = np.unravel_index(twins.argmax(), twins.shape)
        if twins[pair] < 0:
            if len(groups) <= room:
                break
            sizes = np.array([len(rows) for rows in groups])
            pair = np.unravel_index(
                (np.minimum.outer(sizes, sizes) ** 0.5 * (1 - alike)).argmin(), alike.shape
            )
            if alike[pair] < UNRELATED:
                del groups[sizes.argmin()]
                continue
        merged = np.concatenate([groups[n] for n in pair])
        groups = [rows for n, rows in enumerate(groups) if n not in pair] + [merged]
    return groups
