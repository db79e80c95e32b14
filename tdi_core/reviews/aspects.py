"""The aspects to look for: the built-in ones, and those that a user defines by a few example phrases."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tdi_core.encoders.text import TextEncoder
from tdi_core.errors import InputError
from tdi_core.reviews import shipped
from tdi_core.reviews.clauses import Span
from tdi_core.reviews.sentiment import POLARITIES
from tdi_core.vectors import unit

# With eight built-in aspects redefined by three or four examples each, this gave precision near 0.8 at recall
# near 0.5. Matching tokens beat matching whole clauses: average precision 0.67 against 0.42.
LEAST_SIMILARITY = 0.42
SHARPNESS = 20  # makes similarities as decisive as the shipped logits, when they weigh tokens' polarities


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    aspect: str
    polarity: str


class Aspects:
    """A clause mentions an aspect by its meaning, or by holding a cue or an example word for word."""

    def __init__(self, examples: Mapping[str, Sequence[str]], encoder: TextEncoder) -> None:
        cues = tomllib.loads((shipped.FOLDER / "cues.toml").read_text("utf-8"))
        built_in = {aspect.lower(): aspect for aspect in shipped.ASPECTS}
        self.names = [*shipped.ASPECTS, *(built_in.get(name.lower(), name) for name in examples)]
        self.wordings = [re.compile("|".join(cues[aspect].split())) for aspect in shipped.ASPECTS]
        self.meanings = np.zeros((len(examples), shipped.CHANNELS), np.float32)
        for index, (name, given) in enumerate(examples.items()):
            phrases = [phrase.strip() for phrase in given if phrase.strip()]
            if not phrases:
                raise InputError(f"The aspect {name} has no example: give it a few words or short sentences.")
            # Short phrases all resemble each other, so only what sets these apart is kept.
            mean = encoder.encode([name, *phrases]).mean(0)
            self.meanings[index] = unit(mean - shipped.weights()["phrase"])
            # Alphabets have word edges to respect; scripts without spaces have none.
            either = "|".join(map(re.escape, phrases))
            self.wordings.append(re.compile(f"(?<![a-zà-ӿ])(?:{either})(?![a-zà-ӿ])", re.IGNORECASE))

    def read_tokens(self, tokens: np.ndarray) -> np.ndarray:
        return shipped.read_tokens(tokens, SHARPNESS * (unit(tokens) @ self.meanings.T - LEAST_SIMILARITY))

    def mentions(self, text: str, spans: list[Span], clauses: np.ndarray) -> Iterator[Mention]:
        """`clauses` are the records that `read_tokens` gave for the spans."""
        for (start, end), clause in zip(spans, clauses, strict=True):
            judged = zip(self.names, self.wordings, clause["found"], clause["polarities"], strict=True)
            # Keyed by name, since a user's examples may extend a built-in aspect.
            polarities = {
                name: POLARITIES[polarity]
                for name, wording, found, polarity in judged
                if (found and start < end) or wording.search(text, start, end)
            }
            yield from (Mention(start, end, *pair) for pair in polarities.items())
