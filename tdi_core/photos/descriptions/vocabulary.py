"""The tourism vocabulary, and its phrases as vectors beside the photos'."""

import csv
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tdi_core.encoders.spec import ModelSpec
from tdi_core.encoders.text import TextEncoder
from tdi_core.running.progress import Progress, silent

PHRASES = Path(__file__).with_name("vocabulary.csv")
SHIPPED_VECTORS = Path(__file__).with_name("phrase_vectors.npz")  # made by training/phrase_vectors.py


@dataclass(frozen=True)
class Vocabulary:
    phrases: list[str]
    themes: list[str]  # each phrase's
    vectors: np.ndarray


def themes_by_phrase(extra: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """A user's phrase joins the theme of that name, in any letter case, or else starts a new theme."""
    with PHRASES.open(encoding="utf-8", newline="") as file:
        themes = {row["phrase"]: row["theme"] for row in csv.DictReader(file)}
    spelling = {theme.casefold(): theme for theme in themes.values()}
    for theme, phrases in extra.items():
        themes |= dict.fromkeys(phrases, spelling.setdefault(theme.casefold(), theme))
    return themes


def load_vocabulary(
    spec: ModelSpec, extra: Mapping[str, Sequence[str]], progress: Progress = silent
) -> Vocabulary:
    themes = themes_by_phrase(extra)
    return Vocabulary(list(themes), list(themes.values()), phrase_vectors(spec, list(themes), progress))


def phrase_vectors(spec: ModelSpec, phrases: Sequence[str], progress: Progress = silent) -> np.ndarray:
    """Those of the default model ship with us, which spares most builds its large text half."""
    with np.load(SHIPPED_VECTORS) as shipped:
        same_model = shipped["model"] == spec.identity
        known = dict(zip(shipped["phrases"].tolist(), shipped["vectors"], strict=True)) if same_model else {}
    if missing := [phrase for phrase in phrases if phrase not in known]:
        known |= zip(missing, encode_phrases(TextEncoder(spec, progress), missing, progress), strict=True)
    return np.array([known[phrase] for phrase in phrases], np.float32)


def encode_phrases(encoder: TextEncoder, phrases: Sequence[str], progress: Progress = silent) -> np.ndarray:
    """In lower case, as SigLIP was trained."""
    return encoder.encode([f"a photo of {phrase}.".lower() for phrase in phrases], progress)
