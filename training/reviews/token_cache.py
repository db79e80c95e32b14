"""Token vectors kept on disk, since encoding takes far longer than fitting."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from benchmarks.review_data import digest
from tdi_core.encoders.spec import cache_folder
from tdi_core.encoders.text import TextEncoder
from tdi_core.reviews.shipped import ENCODER
from tdi_core.settings import SENTENCE_TOKENS, sentence_spec

FOLDER = cache_folder() / "review-tokens"
SHARD = 2000


def token_vectors(texts: Iterable[str]) -> list[np.ndarray]:
    """For each text, (tokens, channels) in 16 bits."""
    texts, known = list(texts), _known()
    missing = sorted({text for text in texts if digest(text) not in known}, key=len)
    for start in range(0, len(missing), SHARD):
        shard = missing[start : start + SHARD]
        padded = _encoder().map(shard, _pad)
        _save({digest(text): rows[rows.any(1)] for text, rows in zip(shard, padded, strict=True)})
    return [known[digest(text)] for text in texts]


def _pad(tokens: np.ndarray) -> np.ndarray:
    return np.pad(tokens.astype(np.float16), ((0, 0), (0, SENTENCE_TOKENS - tokens.shape[1]), (0, 0)))


def _save(vectors: dict[str, np.ndarray]) -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    rows = list(vectors.values())
    ends = np.cumsum([len(each) for each in rows])
    np.savez(FOLDER / digest("".join(vectors)), keys=list(vectors), ends=ends, tokens=np.concatenate(rows))
    _known().update(vectors)


@cache
def _known() -> dict[str, np.ndarray]:
    known: dict[str, np.ndarray] = {}
    for shard in map(np.load, sorted(FOLDER.glob("*.npz"))):
        known.update(zip(shard["keys"].tolist(), np.split(shard["tokens"], shard["ends"][:-1]), strict=True))
    return known


@cache
def _encoder() -> TextEncoder:
    return TextEncoder(sentence_spec(ENCODER))
