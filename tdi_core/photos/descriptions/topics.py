"""Topics as in the TourBERT paper: k-means on encoded annotations, with k chosen by silhouette."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from tdi_core.store.descriptions import SEPARATOR
from tdi_core.vectors import flatten, nearest, one_thread, unit

MOST_TOPICS = 25
SAMPLE = 2000  # photos on which the topics are found
WORDS = 8
NAME_WORDS = 4  # a longer annotation is a caption, and makes no name
Phrases = Mapping[str, float]  # one photo's annotations, with their weights


@dataclass(frozen=True)
class Topics:
    labels: np.ndarray
    fit: np.ndarray  # each photo's similarity to its topic's centre
    table: pd.DataFrame  # id, name, words, x, y
    middle: np.ndarray
    centres: np.ndarray


@one_thread()
def find_topics(photos: Sequence[Phrases], encoded: Mapping[str, np.ndarray]) -> Topics:
    """`photos` must come in an order that does not depend on file names."""
    sample = _vectors(photos[:SAMPLE], encoded)
    middle = sample.mean(0)  # BERT's vectors share a large common part, which hides their differences
    centres = _centres(unit(sample - middle))
    nearest_centres, fit = assign(photos, encoded, middle, centres)
    used, labels = np.unique(nearest_centres, return_inverse=True)
    members = [
        [photos[row] for row in np.flatnonzero(labels == topic)[:SAMPLE]] for topic in range(len(used))
    ]
    words = [_without_repeats(terms)[:WORDS] for terms in _distinctive(members, _terms, 0.02)]
    x, y = flatten(centres[used])
    table = {
        "id": range(len(used)),
        "name": _names(members, words),
        "words": map(SEPARATOR.join, words),
        "x": x,
        "y": y,
    }
    return Topics(labels, fit, pd.DataFrame({k: list(v) for k, v in table.items()}), middle, centres[used])


def assign(
    photos: Sequence[Phrases], encoded: Mapping[str, np.ndarray], middle: np.ndarray, centres: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each photo's nearest centre, and its similarity to it."""
    found = [
        nearest(unit(_vectors(photos[at : at + SAMPLE], encoded) - middle), centres)
        for at in range(0, len(photos), SAMPLE)
    ]
    rows, fit = (np.concatenate(part)[:, 0] for part in zip(*found, strict=True))
    return rows, fit


def _vectors(photos: Sequence[Phrases], encoded: Mapping[str, np.ndarray]) -> np.ndarray:
    return unit(np.array([sum(weight * encoded[text] for text, weight in photo.items()) for photo in photos]))


def _centres(vectors: np.ndarray) -> np.ndarray:
    from sklearn.cluster import KMeans
    from sklearn.metrics import pairwise_distances, silhouette_score

    most = min(MOST_TOPICS, round(len(vectors) ** 0.5), len(np.unique(vectors.round(3), axis=0)))
    if len(vectors) < 6 or most < 2:
        return vectors[:1]
    points = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -48:]  # k-means runs once for each k
    distances = pairwise_distances(points)
    # A handful of topics would only repeat the themes, however well they separate.
    tries = [
        KMeans(k, n_init=3, random_state=0).fit_predict(points) for k in range(max(2, most // 3), most + 1)
    ]
    labels = max(tries, key=lambda labels: silhouette_score(distances, labels, metric="precomputed"))
    return unit(np.array([vectors[labels == label].mean(0) for label in np.unique(labels)]))


def _terms(text: str) -> list[str]:
    """Its words, and its pairs of neighbouring words."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    words = [
        word if word.lower() not in ENGLISH_STOP_WORDS else "" for word in re.findall(r"\w[\w'-]*", text)
    ]
    return [word for word in words if word] + [f"{a} {b}" for a, b in pairwise(words) if a and b]


def _distinctive(
    topics: list[list[Phrases]], split: Callable[[str], Iterable[str]], least: float
) -> list[list[str]]:
    """Each topic's terms, by their share of it times the part of all their shares that is its.

    A term that is no commoner there than elsewhere, or scores under `least` times the best is left out.
    """
    shares: list[Counter[str]] = []
    for photos in topics:
        shares.append(Counter())
        for text, weight in _total(photos).items():
            shares[-1].update(dict.fromkeys(split(text), weight / len(photos)))
    overall = sum(shares, Counter())
    ranked = []
    for share in shares:
        scores = {
            term: value**2 / overall[term]
            for term, value in share.items()
            if value >= min(1.2 / len(shares), 0.99) * overall[term]
        }
        floor = least * max(scores.values(), default=0)
        ranked.append(
            sorted(
                (t for t in scores if scores[t] >= floor), key=lambda t: (-round(scores[t], 6), -len(t), t)
            )
        )
    return ranked


def _total(photos: list[Phrases]) -> Counter[str]:
    total: Counter[str] = Counter()
    for photo in photos:
        total.update(photo)
    return total


def _without_repeats(terms: list[str]) -> list[str]:
    """A term is dropped if better ones hold all of its words."""
    kept, seen = [], set[str]()
    for term in terms:
        if not (words := set(term.lower().split())) <= seen:
            kept.append(term)
            seen |= words
    return kept


def _names(topics: list[list[Phrases]], words: list[list[str]]) -> list[str]:
    phrases = _distinctive(topics, lambda text: [text] if len(text.split()) <= NAME_WORDS else [], 0.2)
    names: list[str] = []
    for number, (own, terms) in enumerate(zip(phrases, words, strict=True), 1):
        name = ", ".join(_without_repeats(own or terms)[:2]) or "Topic"
        name = name[0].upper() + name[1:]
        names.append(f"{name} {number}" if name in names else name)
    return names
