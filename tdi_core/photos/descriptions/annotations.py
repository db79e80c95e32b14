"""What a photo shows, in the vocabulary's words."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from tdi_core.photos.descriptions.circumstances import CIRCUMSTANCES, is_figure
from tdi_core.photos.descriptions.vocabulary import Vocabulary
from tdi_core.vectors import top

SHARPNESS = 112  # SigLIP 2's own scale from cosines to odds
MOST_PHRASES = 5
LEAST_PHRASE = 0.15  # as a share of the best phrase's weight
LEAST_THEME = 0.3  # of all the weight, for a theme besides the main one
# A photo's subject drowns out the rest, so its background is asked about separately.
# Each gain is where contact sheets of `china`, `qutub` and `vietnam` begin to show the thing reliably.
BACKGROUNDS = {
    "with crowds": ("People", 0.02),
    "with people posing": ("People", 0.02),
    "with mountains": ("Mountains", 0.015),
    "by the water": ("Lakes and rivers", 0.015),
    "at sunset": ("Sunsets and night lights", 0.015),
    "at night": ("Sunsets and night lights", 0.015),
    "across the lawn": ("Parks and gardens", 0.02),
    "with flowers": ("Parks and gardens", 0.015),
    "in snow": ("Snow and ice", 0.022),
}


@dataclass(frozen=True)
class Annotation:
    phrases: dict[str, float]  # with their weights, the best first
    themes: list[str]  # the main one first


def annotate(meanings: np.ndarray, vocabulary: Vocabulary, directions: np.ndarray) -> list[Annotation]:
    weights = softmax(SHARPNESS * meanings @ vocabulary.vectors.T, axis=1)
    names, theme_of = np.unique(vocabulary.themes, return_inverse=True)
    by_theme = weights @ np.eye(len(names), dtype=np.float32)[theme_of]
    gains = meanings @ directions.T
    annotations = []
    for row, (best, leading) in enumerate(zip(top(weights, MOST_PHRASES), top(by_theme, 3), strict=True)):
        floor = LEAST_PHRASE * weights[row, best[0]]
        phrases = {vocabulary.phrases[n]: float(weights[row, n]) for n in best if weights[row, n] >= floor}
        themes = [str(names[n]) for n in leading if n == leading[0] or by_theme[row, n] >= LEAST_THEME]
        gain = dict(zip(CIRCUMSTANCES, gains[row].tolist(), strict=True))
        behind = {theme for words, (theme, least) in BACKGROUNDS.items() if gain[words] >= least}
        if is_figure(vocabulary.phrases[best[0]]):
            behind.discard("People")
        if "Sea and coast" in (vocabulary.themes[n] for n in best):
            behind.discard("Lakes and rivers")
        annotations.append(Annotation(phrases, themes + sorted(behind - set(themes))))
    return annotations
