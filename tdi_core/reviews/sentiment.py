"""From each review's probabilities to labels that suit the attraction's own mix of opinions."""

import numpy as np
from scipy.special import softmax

POLARITIES = ("negative", "neutral", "positive")
# Probabilities are stated for an attraction with this mix, a round mean of the exports that we train on.
TYPICAL_MIX = np.array([0.06, 0.14, 0.80])
TYPICAL_WEIGHT = 20  # reviews' worth of belief in that mix, so that a handful cannot move it far
TYPICAL_SHARE = 0.15  # and this much more for each review, or a rare class's estimate sinks to nothing

# These three were chosen on nine sets of reviews, each left out of training and at its natural mix.
# Trusting the estimated mix in full gave macro-F1 0.53 against 0.58, since a site's style of writing passes
# for a shift of opinion. Ignoring it undercounts a bad attraction's negatives by 3 more points.
DOUBTED_SHIFT = 2  # in log odds: a shift of this size is half believed
PRIOR_POWER = 0.75  # below 1, or the rare classes are undercounted
CLASS_WEIGHTS = np.array([1, 1.25, 1])  # a neutral review is seldom clearly so


def to_probabilities(evidence: np.ndarray) -> np.ndarray:
    """`evidence` is each class's log likelihood, which is what the heads are trained to give."""
    return softmax(evidence + np.log(TYPICAL_MIX), axis=-1)


def decide(probabilities: np.ndarray) -> list[str]:
    """Label all of one attraction's reviews, after estimating its mix by expectation-maximisation."""
    likelihoods = np.reshape(probabilities, (-1, 3)) / TYPICAL_MIX
    mix, weight = TYPICAL_MIX, TYPICAL_WEIGHT + TYPICAL_SHARE * len(likelihoods)
    for _ in range(50):
        posterior = likelihoods * mix
        posterior /= posterior.sum(1, keepdims=True)
        mix = (posterior.sum(0) + weight * TYPICAL_MIX) / (len(posterior) + weight)
    prior = CLASS_WEIGHTS * (mix / doubted_part(mix)) ** PRIOR_POWER
    return [POLARITIES[best] for best in (likelihoods * prior).argmax(1)]


def doubted_part(mix: np.ndarray) -> np.ndarray:
    """The factor of a mix's departure from the typical one that `decide` does not believe."""
    shift = np.log(mix / TYPICAL_MIX)
    return np.exp(shift / (1 + (shift / DOUBTED_SHIFT) ** 2))


def rating_classes(ratings: np.ndarray) -> np.ndarray:
    """Places in POLARITIES: one or two stars, three, and four or five, to the nearest star."""
    return np.digitize(ratings, [2.5, 3.5])
