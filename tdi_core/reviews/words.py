"""Hashed words and word pairs. They cost almost nothing, and catch wording that sentence vectors blur."""

import re
import zlib
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse

BUCKETS = 2**18
_WORDS = re.compile(
    r"[\u0e00-\u0e7f\u3040-\ud7af]|[^\W\d_\u3040-\ud7af]+|[!?\u2600-\u27bf\U0001f300-\U0001faff]"
)


def word_features(texts: Sequence[str]) -> sparse.csr_array:
    """A unit row a text. Scripts without spaces count each character as a word."""
    rows = [_buckets(text) for text in texts]
    sizes = np.array([len(row) for row in rows], int)
    values = np.repeat(np.maximum(sizes, 1) ** -0.5, sizes).astype(np.float32)
    columns = np.array([bucket for row in rows for bucket in row], np.int32)
    return sparse.csr_array(
        (values, columns, np.r_[0, sizes.cumsum()].astype(np.int32)), (len(rows), BUCKETS)
    )


def _buckets(text: str) -> list[int]:
    words = _WORDS.findall(text.lower())
    terms = [*words, *map(" ".join, pairwise(words))]
    return sorted({zlib.crc32(term.encode()) % BUCKETS for term in terms})
