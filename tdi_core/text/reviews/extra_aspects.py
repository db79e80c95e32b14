"""Aspects that a user defines by a few example phrases."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from tdi_core.encoders.text import TextEncoder
from tdi_core.errors import InputError
from tdi_core.text.reviews import shipped
from tdi_core.vectors import unit

LEAST_SIMILARITY = 0.5


class ExtraAspects:
    """A clause mentions one when it holds an example word for word, or is near the examples in meaning."""

    def __init__(self, examples: Mapping[str, Sequence[str]], encoder: TextEncoder) -> None:
        built_in = {aspect.lower(): aspect for aspect in shipped.ASPECTS}
        self.aspects = []
        for name, given in examples.items():
            phrases = [phrase.strip() for phrase in given if phrase.strip()]
            if not phrases:
                raise InputError(f"The aspect {name} has no example: give it a few words or short sentences.")
            # Letters of the alphabets mark word edges; scripts without spaces have none to mark.
            wording = re.compile(rf"(?<![a-zà-ӿ])(?:{'|'.join(map(re.escape, phrases))})(?![a-zà-ӿ])", re.I)
            meaning = unit(subject(encoder.encode([name, *phrases])).mean(0))
            self.aspects.append((built_in.get(name.lower(), name), wording, meaning))

    def find(self, clause: str, vector: np.ndarray) -> list[str]:
        return [
            name
            for name, wording, meaning in self.aspects
            if wording.search(clause) or subject(vector) @ meaning > LEAST_SIMILARITY
        ]


def subject(vectors: np.ndarray) -> np.ndarray:
    """Without what all reviews share, or their tone, so that "great wifi" is not near "great view"."""
    tone = shipped.weights()["tone"]
    return unit(vectors - vectors @ tone.T @ tone)
