"""The categories paper's Siamese network, as a small head on frozen vectors.

It is trained in NumPy, because importing torch takes twenty times as long as the training.
"""

import numpy as np

from tdi_core.vectors import unit

RANK = 32
MARGIN = 0.2
LEARNING_RATE = 2e-4  # at 1e-3 the head overfits the clusters, and purity falls by a point
BATCH = 128
STEPS = 150
STEPS_A_CHECK = 10
PATIENCE = 2  # checks without a lower validation loss
NEAREST = 1e-3  # a distance has no slope at 0
OUT_OF_REACH = 4  # unit vectors are at most 2 apart

Head = dict[str, np.ndarray]


def project(vectors: np.ndarray, head: Head) -> np.ndarray:
    """The head adds a correction, so what it never saw stays as far away as the encoder put it."""
    return unit(vectors + np.tanh(vectors @ head["down"]) @ head["up"])


def train_head(vectors: np.ndarray, labels: np.ndarray, training: np.ndarray, validation: np.ndarray) -> Head:
    """Adam on the training rows' triplet loss, stopped early on the validation rows."""
    random = np.random.default_rng(0)
    width = vectors.shape[1]
    best = head = {
        "down": random.normal(size=(width, RANK)).astype(np.float32),
        "up": np.zeros((RANK, width), np.float32),
    }
    if len(set(labels[training])) < 2 or not len(validation):
        return best
    anchors, against = validation[:BATCH], random.permutation(training)[: 2 * BATCH]
    same = labels[anchors, None] == labels[against]

    def validation_loss(head: Head) -> float:
        return _triplets(project(vectors[anchors], head) @ project(vectors[against], head).T, same, same)[0]

    means, squares = ({name: np.zeros_like(value) for name, value in head.items()} for _ in range(2))
    lowest, waited = validation_loss(head), 0
    for step in range(1, STEPS + 1):
        batch, head = random.permutation(training)[:BATCH], dict(head)
        for name, slope in gradient(vectors[batch], labels[batch], head).items():
            means[name] += 0.1 * (slope - means[name])
            squares[name] += 0.001 * (slope**2 - squares[name])
            spread = np.sqrt(squares[name] / (1 - 0.999**step)) + 1e-8
            head[name] = head[name] - LEARNING_RATE / (1 - 0.9**step) * means[name] / spread
        if step % STEPS_A_CHECK == 0:
            current = validation_loss(head)
            waited = 0 if current < lowest * 0.98 else waited + 1
            if not waited:
                lowest, best = current, head
            if waited == PATIENCE:
                break
    return best


def gradient(vectors: np.ndarray, labels: np.ndarray, head: Head) -> Head:
    """Of the triplet loss within one batch. Each `by_x` is the loss's derivative by x."""
    hidden = np.tanh(vectors @ head["down"])
    corrected = vectors + hidden @ head["up"]
    points, same = unit(corrected), labels[:, None] == labels
    by_cosines = _triplets(points @ points.T, same, same & ~np.eye(len(labels), dtype=bool))[1]
    by_points = (by_cosines + by_cosines.T) @ points
    across = by_points - points * (by_points * points).sum(1, keepdims=True)
    by_corrected = across / np.linalg.norm(corrected, axis=1, keepdims=True)
    return {
        "down": vectors.T @ (by_corrected @ head["up"].T * (1 - hidden**2)),
        "up": hidden.T @ by_corrected,
    }


def _triplets(cosines: np.ndarray, same: np.ndarray, pairs: np.ndarray) -> tuple[float, np.ndarray]:
    """The mean loss of the `pairs` of anchor and positive, and its derivative by the cosines.

    Mining is semi-hard: a pair's negative is the nearest one that is farther than the positive.
    """
    distance = np.sqrt(np.maximum(2 - 2 * cosines, NEAREST**2))
    negatives = np.where(same, OUT_OF_REACH, distance)
    order, (anchor, positive) = negatives.argsort(1), np.nonzero(pairs)
    # With each row raised above the one before, one search serves all the anchors.
    raised = 2.0 * OUT_OF_REACH * np.arange(len(cosines))
    ladder = np.take_along_axis(negatives, order, 1) + raised[:, None]
    negative = order.ravel()[np.searchsorted(ladder.ravel(), distance[anchor, positive] + raised[anchor])]
    losses = np.maximum(distance[anchor, positive] - negatives[anchor, negative] + MARGIN, 0)
    count, by_distance = max(len(losses), 1), np.zeros_like(distance)
    for column, sign in ((positive, 1), (negative, -1)):
        np.add.at(by_distance, (anchor, column), (losses > 0) * np.float32(sign / count))
    return float(losses.sum() / count), np.where(distance > 2 * NEAREST, -by_distance / distance, 0)
