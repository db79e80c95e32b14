"""From one attraction's vectors to its categories."""

from dataclasses import dataclass

import numpy as np

from tdi_core.photos.categories import clusters, siamese
from tdi_core.photos.categories.clusters import NOISE
from tdi_core.photos.categories.references import UNRELATED, Labeller, fit_labeller, match
from tdi_core.vectors import top, unit

# A photo that two categories claim, or that lies past the ROC curve's best point, is left for a person, as
# long as few photos are left out in all.
MOST_LEFT_OUT = 0.08
EXAMPLES = 12


@dataclass(frozen=True)
class Discovery:
    labels: np.ndarray  # from 0, or NOISE
    layout: np.ndarray
    labeller: Labeller


def discover(vectors: np.ndarray, room: int = clusters.MOST_GROUPS) -> Discovery:
    layout = clusters.lay_out(vectors)
    room = min(room, max(4, round(0.8 * len(vectors) ** 0.5)))  # 8 for 100 photos, and all 16 from 400 on
    cores = clusters.find_cores(vectors, layout, room)
    if cores.max() == NOISE:  # too few photos, or no two alike
        cores = np.zeros(len(vectors), int)
    core, grown = cores != NOISE, clusters.spread(vectors, cores)
    labeller = fit_labeller(vectors, grown, core)
    points = siamese.project(vectors, labeller.head)
    references = _near_its_core(vectors, grown, cores)
    found = match(points, points[references], grown[references], known=True)
    accepted = (found.distance <= labeller.threshold) & _near_its_core(vectors, found.label, cores)
    labels = np.where(core, cores, np.where(accepted, found.label, NOISE))
    distant = ~core & (found.distance > labeller.validation.get("best", np.inf))
    doubtful = np.flatnonzero((labels != NOISE) & ((labels != grown) | distant))
    spare = max(int(MOST_LEFT_OUT * len(labels)) - int((labels == NOISE).sum()), 0)
    labels[doubtful[np.argsort(found.margin[doubtful], kind="stable")[:spare]]] = NOISE
    return Discovery(labels, layout, labeller)


def _near_its_core(vectors: np.ndarray, labels: np.ndarray, cores: np.ndarray) -> np.ndarray:
    """A chain of neighbours can lead a long way from the core that gave it its label."""
    near = cores != NOISE
    for label in range(cores.max() + 1):
        rows, own = np.flatnonzero(labels == label), vectors[cores == label]
        near[rows] |= match(vectors[rows], own, np.zeros(len(own))).distance <= UNRELATED
    return near


def example_ranks(vectors: np.ndarray) -> np.ndarray:
    """From 0 to 1 within one category: the most typical first, and the first few unlike each other."""
    typical = vectors @ unit(vectors.mean(0))
    order = top(typical, len(typical))
    candidates = order[: min(max(len(order) * 2 // 3, 1), 300)]
    chosen = [candidates[0]]
    while len(chosen) < min(EXAMPLES, len(candidates)):
        score = typical[candidates] - (vectors[candidates] @ vectors[chosen].T).max(1)
        chosen.append(candidates[np.where(np.isin(candidates, chosen), -np.inf, score).argmax()])
    return np.argsort([*chosen, *order[~np.isin(order, chosen)]]) / len(order)
