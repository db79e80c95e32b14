"""A head trained on a workspace's ratings: one feed-forward layer that corrects the shipped evidence."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse

from tdi_core.encoders.text import TextEncoder
from tdi_core.errors import ModelUnavailableError
from tdi_core.reviews import shipped
from tdi_core.reviews.clauses import map_clauses, opening_clauses
from tdi_core.reviews.words import word_features
from tdi_core.running.progress import Progress, silent
from tdi_core.settings import sentence_spec

Head = Mapping[str, np.ndarray]
"""`encoder` (its name or folder), `rows` (the features with any weight), their `weights`, and `bias`.

`source` names the very model that it was trained on: a revision of the encoder, or a fine-tuned copy.
"""


def source(head: Head) -> str:
    """The heads of version 0.2 have only their `encoder`."""
    return head.get("source", head["encoder"]).item()


def other_encoder(name: str, progress: Progress) -> TextEncoder | None:
    """None for the shipped heads' encoder, whose vectors we have anyway."""
    if is_lost(name):
        raise ModelUnavailableError(
            f"The sentiment model's folder {name} is gone: put it back, or run `tdi train sentiment`."
        )
    return None if name == shipped.ENCODER else TextEncoder(sentence_spec(name), progress)


def is_lost(name: str) -> bool:
    """An encoder's folder stays behind when its workspace is copied elsewhere."""
    return Path(name).is_absolute() and not Path(name).is_dir()


def encode_reviews(encoder: TextEncoder, texts: Sequence[str], progress: Progress = silent) -> np.ndarray:
    """The mean of each text's clause vectors."""
    spans = [opening_clauses(text) for text in texts]
    return np.array(
        [own.mean(0) for own in map_clauses(partial(encoder.encode, progress=progress), texts, spans)]
    )


def features(vectors: np.ndarray, evidence: np.ndarray, texts: Sequence[str]) -> sparse.csr_array:
    """The constant column lets the layer shift a class; the evidence lets it trust the shipped head less."""
    dense = np.c_[vectors, evidence - evidence.mean(1, keepdims=True), np.full(len(texts), 3)]
    return sparse.hstack([sparse.csr_array(dense), word_features(texts)], format="csr")


def apply(head: Head, inputs: sparse.csr_array, evidence: np.ndarray) -> np.ndarray:
    return evidence + inputs[:, head["rows"]] @ head["weights"] + head["bias"]
