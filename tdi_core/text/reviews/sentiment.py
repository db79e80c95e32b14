"""From each review's probabilities to labels that add up to the attraction's true mix."""

import numpy as np
from scipy.special import softmax

POLARITIES = ("negative", "neutral", "positive")
# Probabilities are stated for an attraction with this mix, a round mean of the exports that we train on.
TYPICAL_MIX = np.array([0.06, 0.14, 0.80])
TYPICAL_WEIGHT = 20  # reviews' worth of belief in that mix, which keeps a handful from moving it far
RARE_CLASS_LIFT = 0.2


def to_probabilities(evidence: np.ndarray) -> np.ndarray:
    """`evidence` is each class's log likelihood, which is what the heads are trained to give."""
    return softmax(evidence + np.log(TYPICAL_MIX), axis=-1)


def decide(probabilities: np.ndarray) -> list[str]:
    """Label all of one attraction's reviews, after estimating its mix (Saerens and others' EM)."""
    likelihoods = np.reshape(probabilities, (-1, 3)) / TYPICAL_MIX
    mix = TYPICAL_MIX
    for _ in range(50):
        posterior = likelihoods * mix
        posterior /= posterior.sum(1, keepdims=True)
        mix = (posterior.sum(0) + TYPICAL_WEIGHT * TYPICAL_MIX) / (len(posterior) + TYPICAL_WEIGHT)
    return [POLARITIES[best] for best in (posterior / mix**RARE_CLASS_LIFT).argmax(1)]


def rating_classes(ratings: np.ndarray) -> np.ndarray:
    """Places in POLARITIES: one or two stars, three, and four or five, to the nearest star."""
    return np.digitize(ratings, [2.5, 3.5])
