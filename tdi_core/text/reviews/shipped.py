"""The heads that come with the product, in NumPy. `training/reviews` defines and fits them."""

import hashlib
from functools import cache
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.special import logsumexp, softmax

from tdi_core.vectors import unit

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MAX_TOKENS = 128
WEIGHTS = Path(__file__).with_name("heads.npz")
PROBE = "The view was lovely but the queue was long."
ASPECTS = (
    "Scenery",
    "History and culture",
    "Crowds and queues",
    "Price",
    "Staff and guides",
    "Access",
    "Cleanliness",
    "Facilities",
    "Food",
    "Shopping",
    "Safety",
    "Activities",
)
CLAUSE = np.dtype(
    [("vector", "f4", 384), ("aspects", "f4", len(ASPECTS)), ("leanings", "f4", (len(ASPECTS), 3))]
)
"""What is kept of a clause: its mean token, each aspect's logit, and how each one's polarity departs from
the clause's."""


@cache
def weights() -> dict[str, np.ndarray]:
    with np.load(WEIGHTS) as arrays:
        return {name: array.astype(np.float32) for name, array in arrays.items()}


@cache
def identity() -> str:
    """Changes with the weights and with the word list."""
    files = (WEIGHTS, WEIGHTS.with_name("feelings.toml"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def fits(probe: np.ndarray) -> bool:
    """Whether an encoder that gives this vector for PROBE is the heads' own, under whatever name."""
    return probe.shape == weights()["probe"].shape and bool(probe @ weights()["probe"] > 0.95)


def read_tokens(tokens: np.ndarray) -> np.ndarray:
    """A CLAUSE record for each of (clauses, tokens, channels). An aspect is there if any token says so."""
    clauses = np.empty(len(tokens), CLAUSE)
    mean = tokens.mean(1, keepdims=True)
    hidden = np.maximum(_linear("aspects.token", tokens) + _linear("aspects.context", mean), 0)
    scores = _linear("aspects.score", hidden)
    clauses["vector"] = unit(mean[:, 0])
    clauses["aspects"] = logsumexp(scores, axis=1)
    clauses["leanings"] = softmax(scores, axis=1).swapaxes(1, 2) @ _linear("aspects.leaning", hidden)
    return clauses


def read_clauses(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From one review's clause vectors, the evidence for its sentiment and each clause's polarity logits."""
    hidden = np.maximum(_linear("sentiment.hidden", vectors), 0)
    attention = _linear("sentiment.attention", hidden)
    attention[0] += weights()["sentiment.opening"]
    pooled = (softmax(attention, axis=0) * hidden).sum(0) * len(vectors) ** 0.25
    return _linear("sentiment.review", pooled), _linear("sentiment.clause", hidden)


def read_words(features: sparse.csr_array) -> np.ndarray:
    """What the wording adds to the evidence: nothing, in a language that we had no ratings for."""
    return features @ weights()["words"]


def _linear(name: str, inputs: np.ndarray) -> np.ndarray:
    return inputs @ weights()[f"{name}.weight"].T + weights()[f"{name}.bias"]
