"""What a photo shows, in the vocabulary's words."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from tdi_core.photos.vocabulary import Vocabulary
from tdi_core.vectors import top

SHARPNESS = 100  # about SigLIP's own scale from cosines to odds
MOST_PHRASES = 5
LEAST_PHRASE = 0.1  # as a share of the best phrase's weight
LEAST_THEME = 0.2  # of all the weight, for a theme besides the main one


@dataclass(frozen=True)
class Annotation:
    phrases: dict[str, float]  # with their weights, the best first
    themes: list[str]  # the main one first


def annotate(meanings: np.ndarray, vocabulary: Vocabulary) -> list[Annotation]:
    weights = softmax(SHARPNESS * meanings @ vocabulary.vectors.T, axis=1)
    themes, theme_of = np.unique(vocabulary.themes, return_inverse=True)
    theme_weights = weights @ np.eye(len(themes), dtype=np.float32)[theme_of]
    rows = zip(weights, top(weights, MOST_PHRASES), theme_weights, top(theme_weights, 3), strict=True)
    return [
        Annotation(
            {
                vocabulary.phrases[n]: float(weight[n])
                for n in best
                if weight[n] >= LEAST_PHRASE * weight[best[0]]
            },
            [str(themes[n]) for n in leading if n == leading[0] or by_theme[n] >= LEAST_THEME],
        )
        for weight, best, by_theme, leading in rows
    ]
