"""The categories paper's Siamese network, as a small head on frozen vectors."""

import numpy as np

from tdi_core.vectors import unit

RANK = 32
MARGIN = 0.2
LEARNING_RATE = 2e-4  # at 1e-3 the head overfits the clusters, and purity falls by a point
BATCH = 128
STEPS = 150
STEPS_A_CHECK = 10
PATIENCE = 2  # checks without a lower validation loss


def project(vectors: np.ndarray, head: dict[str, np.ndarray]) -> np.ndarray:
    """The head adds a correction, so what it never saw stays as far away as the encoder put it."""
    return unit(vectors + np.tanh(vectors @ head["down"]) @ head["up"])


def train_head(
    vectors: np.ndarray, labels: np.ndarray, training: np.ndarray, validation: np.ndarray
) -> dict[str, np.ndarray]:
    """Triplet loss with semi-hard mining on the training rows, stopped early on the validation rows."""
    random = np.random.default_rng(0)
    width = vectors.shape[1]
    best = {
        "down": random.normal(size=(width, RANK)).astype(np.float32),
        "up": np.zeros((RANK, width), np.float32),
    }
    if len(set(labels[training])) < 2 or not len(validation):
        return best
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # see `one_thread`
    x, y = torch.from_numpy(vectors), torch.from_numpy(labels)
    head = {name: torch.tensor(value, requires_grad=True) for name, value in best.items()}
    optimiser = torch.optim.Adam(head.values(), lr=LEARNING_RATE)

    def loss(anchors: np.ndarray, others: np.ndarray) -> torch.Tensor:
        a, b = (
            torch.nn.functional.normalize(x[rows] + torch.tanh(x[rows] @ head["down"]) @ head["up"])
            for rows in (anchors, others)
        )
        distance = (2 - 2 * a @ b.T).clamp(min=1e-6).sqrt()
        same = y[anchors, None] == y[None, others]
        pairs = same & torch.from_numpy(anchors[:, None] != others[None, :])
        # For each anchor and positive, the nearest negative that is farther than the positive.
        negatives = distance.masked_fill(same, 4).sort(1).values
        semi_hard = torch.searchsorted(negatives.detach(), distance.detach()).clamp(max=len(others) - 1)
        return (
            torch.relu(distance - negatives.gather(1, semi_hard) + MARGIN) * pairs
        ).sum() / pairs.sum().clamp(min=1)

    against = random.permutation(training)[: 2 * BATCH]
    lowest, waited = loss(validation[:BATCH], against).item(), 0
    for step in range(1, STEPS + 1):
        batch = random.permutation(training)[:BATCH]
        optimiser.zero_grad()
        loss(batch, batch).backward()
        optimiser.step()
        if step % STEPS_A_CHECK == 0:
            current = loss(validation[:BATCH], against).item()
            waited = 0 if current < lowest * 0.98 else waited + 1
            if not waited:
                lowest, best = current, {name: value.detach().numpy().copy() for name, value in head.items()}
            if waited == PATIENCE:
                break
    torch.set_num_threads(threads)
    return best
