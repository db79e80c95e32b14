"""Day or night, by the recognition paper's SVM on the colour histogram."""

from functools import cache
from pathlib import Path

import numpy as np

from tdi_core.encoders.spec import ModelSpec
from tdi_core.photos.appearance import histograms
from tdi_core.photos.descriptions.vocabulary import phrase_vectors

WEIGHTS = Path(__file__).with_name("daylight.txt")  # made by training/daylight.py
DAY, NIGHT = "a place outdoors in the daytime", "a place outdoors at night"
DIM = (
    "an exhibit indoors in a museum",
    "food on a table indoors",
    "a room indoors",
    "a shady forest",
    "a place at sunset",
)
PHRASES = (DAY, NIGHT, *DIM)
CLEARLY = 0.005  # in cosine


def features(appearances: np.ndarray) -> np.ndarray:
    return np.sqrt(histograms(appearances))


def is_dark(appearances: np.ndarray) -> np.ndarray:
    weights = _weights()
    return features(appearances) @ weights[:-1] + weights[-1] > 0


def is_night(appearances: np.ndarray, meanings: np.ndarray, caption: ModelSpec) -> np.ndarray:
    """A dim museum or forest has the colours of night, so the annotation encoder may overrule the SVM."""
    return is_dark(appearances) & looks_like(NIGHT, meanings, caption)


def looks_like(phrase: str, meanings: np.ndarray, caption: ModelSpec) -> np.ndarray:
    scores, column = meanings @ _settings(caption).T, PHRASES.index(phrase)
    return scores[:, column] >= np.delete(scores, column, axis=1).max(1) + CLEARLY


@cache
def _weights() -> np.ndarray:
    return np.loadtxt(WEIGHTS)


@cache
def _settings(caption: ModelSpec) -> np.ndarray:
    return phrase_vectors(caption, PHRASES)
