"""Read reviews: each one's sentiment, what it praises and faults, and its words of feeling."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from tdi_core.encoders.spec import ModelSpec
from tdi_core.encoders.text import TextEncoder
from tdi_core.errors import InputError
from tdi_core.reviews import own_head, shipped
from tdi_core.reviews.aspects import Aspects, Mention
from tdi_core.reviews.clauses import clauses, map_clauses, opening
from tdi_core.reviews.feelings import Feeling, feeling_words
from tdi_core.reviews.sentiment import decide, to_probabilities
from tdi_core.reviews.words import word_features
from tdi_core.running.progress import Progress, silent
from tdi_core.settings import sentence_spec

__all__ = ["Mention", "Reading", "ReviewReader", "decide"]

METHOD = 2  # raise it when a change of code changes readings, so that stored ones are redone


@dataclass(frozen=True)
class Reading:
    probabilities: tuple[float, float, float]  # negative, neutral, positive; `decide` makes labels of them
    mentions: tuple[Mention, ...]
    feelings: tuple[Feeling, ...]


class ReviewReader:
    """Models are loaded by the first `read`. `head` comes from `train_sentiment`."""

    def __init__(
        self,
        encoder_name: str,
        *,
        head: own_head.Head | None = None,
        extra_aspects: Mapping[str, Sequence[str]] | None = None,
        progress: Progress = silent,
    ) -> None:
        self.spec = sentence_spec(encoder_name)
        self.head = dict(head or {})
        self.examples = {name: sorted(phrases) for name, phrases in sorted((extra_aspects or {}).items())}
        self.progress = progress

    @property
    def identity(self) -> str:
        digest = hashlib.sha256(repr((METHOD, shipped.identity(), self.examples)).encode())
        for name in sorted(self.head.keys() - {"source"}):  # weights go with one source, whatever its name
            digest.update(self.head[name].tobytes())
        return f"{self.spec.identity}+{digest.hexdigest()[:12]}"

    @property
    def specs(self) -> list[ModelSpec]:
        """The encoders that reading needs."""
        return [self.spec, sentence_spec(own_head.source(self.head))] if self.head else [self.spec]

    def read(self, texts: Sequence[str]) -> list[Reading]:
        if not texts:
            return []
        evidence, vectors, mentions = self.read_with_shipped_heads(texts)
        if self.head:
            if self._head_encoder is not None:
                vectors = own_head.encode_reviews(self._head_encoder, texts)
            evidence = own_head.apply(self.head, own_head.features(vectors, evidence, texts), evidence)
        readings = zip(to_probabilities(evidence).tolist(), mentions, feeling_words(texts), strict=True)
        return [Reading(tuple(chances), found, tuple(feelings)) for chances, found, feelings in readings]

    def read_with_shipped_heads(
        self, texts: Sequence[str], progress: Progress = silent
    ) -> tuple[np.ndarray, np.ndarray, list[tuple[Mention, ...]]]:
        """Each text's sentiment evidence, vector and mentions, from one pass of the encoder."""
        aspects, spans = self._aspects, [clauses(text) or [(0, 0)] for text in texts]
        reviews = map_clauses(
            partial(self._encoder.map, reduce=aspects.read_tokens, progress=progress), texts, spans
        )
        openings = [
            own[: len(opening(text, at))] for text, at, own in zip(texts, spans, reviews, strict=True)
        ]
        evidence = shipped.read_words(word_features(texts)) + [shipped.read_clauses(own) for own in openings]
        mentions = [tuple(aspects.mentions(*review)) for review in zip(texts, spans, reviews, strict=True)]
        return evidence, np.array([own["vector"].mean(0) for own in openings]), mentions

    @cached_property
    def _encoder(self) -> TextEncoder:
        encoder = TextEncoder(self.spec, self.progress)
        if not shipped.fits(encoder.encode([shipped.PROBE])[0]):
            raise InputError(
                f"Reviews cannot be read with {self.spec.name}: set the review encoder to {shipped.ENCODER} "
                "or a folder that holds it, and use `tdi train sentiment --encoder` for other models."
            )
        return encoder

    @cached_property
    def _head_encoder(self) -> TextEncoder | None:
        return own_head.other_encoder(own_head.source(self.head), self.progress)

    @cached_property
    def _aspects(self) -> Aspects:
        return Aspects(self.examples, self._encoder)
