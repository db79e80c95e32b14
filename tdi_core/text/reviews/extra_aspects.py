"""Aspects that a user defines by a few example phrases."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from tdi_core.encoders.text import TextEncoder
from tdi_core.errors import InputError
from tdi_core.text.reviews import shipped
from tdi_core.vectors import unit

# With eight built-in aspects redefined by three or four examples each, this gave precision near 0.8 at recall
# near 0.5. Matching tokens beat matching whole clauses: average precision 0.67 against 0.42.
LEAST_SIMILARITY = 0.42
SHARPNESS = 20  # makes similarities as decisive as the shipped logits, when they weigh tokens' polarities


class ExtraAspects:
    """A clause mentions one when it holds an example word for word, or a token near the examples in meaning."""

    def __init__(self, examples: Mapping[str, Sequence[str]], encoder: TextEncoder) -> None:
        built_in = {aspect.lower(): aspect for aspect in shipped.ASPECTS}
        self.names = [built_in.get(name.lower(), name) for name in examples]
        self.meanings = np.zeros((len(examples), shipped.CHANNELS), np.float32)
        self.wordings = []
        for index, (name, given) in enumerate(examples.items()):
            phrases = [phrase.strip() for phrase in given if phrase.strip()]
            if not phrases:
                raise InputError(f"The aspect {name} has no example: give it a few words or short sentences.")
            # Short phrases all resemble each other, so only what sets these apart is kept.
            self.meanings[index] = unit(
                encoder.encode([name, *phrases]).mean(0) - shipped.weights()["phrase"]
            )
            # Alphabets have word edges to respect; scripts without spaces have none.
            either = "|".join(map(re.escape, phrases))
            self.wordings.append(re.compile(f"(?<![a-zà-ӿ])(?:{either})(?![a-zà-ӿ])", re.IGNORECASE))

    def score(self, tokens: np.ndarray) -> np.ndarray:
        """Each token's score for each aspect, above zero where it is a mention."""
        return SHARPNESS * (unit(tokens) @ self.meanings.T - LEAST_SIMILARITY)

    def quoted(self, clause: str) -> np.ndarray:
        return np.array([bool(wording.search(clause)) for wording in self.wordings], bool)
