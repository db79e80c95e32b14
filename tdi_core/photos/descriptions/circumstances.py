"""What is true of a photo besides its subject: "at night", "with crowds", "from above"."""

import numpy as np

from tdi_core.encoders.spec import ModelSpec
from tdi_core.photos.descriptions.vocabulary import phrase_vectors
from tdi_core.running.progress import Progress, silent

# As we say it, and as we put it to the encoder.
CIRCUMSTANCES = {
    "at night": "at night",
    "at sunset": "at sunset",
    "from above": "from above",
    "from afar": "from afar",
    "from below": "from below",
    "up close": "up close",
    "indoors": "indoors",
    "among trees": "among trees",
    "by the water": "by the water",
    "in snow": "in snow",
    "with flowers": "with flowers",
    "with a fountain": "with a fountain",
    "in mist": "in fog",
    "with crowds": "with a crowd of tourists",
    "with people posing": "with a person posing",
    "under blue sky": "under a blue sky",
    "under clouds": "under grey clouds",
    "across the lawn": "behind a lawn",
    "with mountains": "with mountains behind",
    "in drawings": "as a drawing",
}
CARRIERS = ("a temple", "a tower", "a statue", "a garden", "a market", "a boat", "a monument", "a building")
PHRASES = [f"{carrier} {words}" for words in CIRCUMSTANCES.values() for carrier in CARRIERS] + list(CARRIERS)
FIGURES = ("statue", "warrior", "soldier", "bust")  # the encoder takes these for people


def directions(caption: ModelSpec, progress: Progress = silent) -> np.ndarray:
    """What each circumstance adds to the carriers' vectors, on average.

    A photo's product with one is how much better a caption fits it with those words than without.
    """
    means = (
        phrase_vectors(caption, PHRASES, progress).reshape(len(CIRCUMSTANCES) + 1, len(CARRIERS), -1).mean(1)
    )
    return means[:-1] - means[-1]


def is_figure(phrase: str) -> bool:
    return any(figure in phrase for figure in FIGURES)
