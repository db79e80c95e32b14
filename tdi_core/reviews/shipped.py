"""The heads that come with the product, in NumPy. `training/reviews` defines and fits them."""

import hashlib
from functools import cache
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.special import softmax

from tdi_core.vectors import unit

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CHANNELS = 384
CLAUSE_WIDTH = 192
LENGTH_POWER = 0.25  # more clauses are more evidence, though far from independent
FOLDER = Path(__file__).parent
WEIGHTS = FOLDER / "heads.npz"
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
# The logit at which recall is just over 0.70 on English sets left out of training.
ASPECT_THRESHOLD = 0.4


@cache
def weights() -> dict[str, np.ndarray]:
    with np.load(WEIGHTS) as arrays:
        return {name: array.astype(np.float32) for name, array in arrays.items()}


@cache
def identity() -> str:
    """Changes with the weights and with the word lists."""
    files = (WEIGHTS, FOLDER / "cues.toml", FOLDER / "feelings.toml")
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def fits(probe: np.ndarray) -> bool:
    """Whether an encoder that gives this vector for PROBE is the heads' own, under whatever name."""
    return probe.shape == weights()["probe"].shape and bool(probe @ weights()["probe"] > 0.95)


def read_tokens(tokens: np.ndarray, extra_scores: np.ndarray) -> np.ndarray:
    """A record for each of (clauses, tokens, channels). An aspect is there if any token says so.

    A record has `vector` as `TextEncoder.encode` gives it, `hidden` for `read_clauses`, and `found` and
    `polarities` for ASPECTS followed by the aspects that `extra_scores` scores each token for.
    """
    mean = tokens.mean(1, keepdims=True)
    felt, named = (
        np.maximum(_linear(f"{head}.tokens.token", tokens) + _linear(f"{head}.tokens.context", mean), 0)
        for head in ("sentiment", "aspects")
    )
    pooled = _pool(_linear("sentiment.token_attention", felt), felt)
    hidden = np.maximum(_linear("sentiment.hidden", np.concatenate([unit(mean), pooled], -1)), 0)
    scores = _linear("aspects.score", named)
    found = np.logaddexp.reduce(scores, 1) > ASPECT_THRESHOLD
    leanings = _pool(np.concatenate([scores, extra_scores], -1), _linear("aspects.leaning", named))
    leanings[found.sum(1) < 2] = 0  # a lone aspect is judged better by its whole clause
    fields = {
        "vector": unit(mean[:, 0]),
        "hidden": hidden[:, 0],
        "found": np.c_[found, extra_scores.max(1) > 0],
        "polarities": (_linear("sentiment.clause", hidden) + leanings).argmax(-1),
    }
    layout = np.dtype([(name, rows.dtype, rows.shape[1:]) for name, rows in fields.items()])
    return np.rec.fromarrays(list(fields.values()), layout).view(layout, np.ndarray)


def read_clauses(clauses: np.ndarray) -> np.ndarray:
    """The evidence for one review's sentiment, from its clauses' records."""
    attention = _linear("sentiment.attention", clauses["hidden"])
    attention[0] += weights()["sentiment.opening"]
    return _linear("sentiment.review", _pool(attention, clauses["hidden"])[0] * len(clauses) ** LENGTH_POWER)


def read_words(features: sparse.csr_array) -> np.ndarray:
    """What the wording adds to the evidence: nothing, in a language that we had no ratings for."""
    return features @ weights()["words"]


def _linear(name: str, inputs: np.ndarray) -> np.ndarray:
    return inputs @ weights()[f"{name}.weight"].T + weights()[f"{name}.bias"]


def _pool(scores: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each column of scores, the mean of the rows of values, weighted by its softmax."""
    return softmax(scores, axis=-2).swapaxes(-1, -2) @ values
