"""A head trained on a workspace's ratings: one feed-forward layer that corrects the shipped evidence."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy import sparse

from tdi_core.encoders.text import TextEncoder
from tdi_core.progress import Progress, silent
from tdi_core.text.reviews.clauses import clause_texts
from tdi_core.text.reviews.words import word_features

Head = Mapping[str, np.ndarray]
"""`encoder` (its name or folder), `rows` (the features with any weight), their `weights`, and `bias`."""


def encode_reviews(encoder: TextEncoder, texts: Sequence[str], progress: Progress = silent) -> np.ndarray:
    """The mean of each text's clause vectors."""
    pieces = [clause_texts(text) for text in texts]
    vectors = encoder.encode([piece for own in pieces for piece in own], progress)
    ends = np.cumsum([len(own) for own in pieces[:-1]], dtype=int)
    return np.array([own.mean(0) for own in np.split(vectors, ends)])


def features(vectors: np.ndarray, evidence: np.ndarray, texts: Sequence[str]) -> sparse.csr_array:
    """The constant column lets the layer shift a class; the evidence lets it trust the shipped head less."""
    dense = np.c_[vectors, evidence - evidence.mean(1, keepdims=True), np.full(len(texts), 3)]
    return sparse.hstack([sparse.csr_array(dense), word_features(texts)], format="csr")


def apply(head: Head, inputs: sparse.csr_array, evidence: np.ndarray) -> np.ndarray:
    return evidence + inputs[:, head["rows"]] @ head["weights"] + head["bias"]
