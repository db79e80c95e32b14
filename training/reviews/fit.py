"""Fit the shipped heads and write them into the package: `python -m training.reviews.fit`."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from benchmarks.review_data import aspect_key
from tdi_core.text.reviews import shipped
from tdi_core.text.reviews.clauses import clause_texts
from tdi_core.text.reviews.layer import fit_layer
from tdi_core.text.reviews.words import word_features
from tdi_core.vectors import unit
from training.reviews import sources
from training.reviews.networks import AspectNetwork, Groups, SentimentNetwork, optimise
from training.reviews.token_cache import token_vectors

KEYS = [aspect_key(aspect) for aspect in shipped.ASPECTS]
ABSENT = -100  # torch's mark for "no label"
WORD_PENALTY = 1.0


def vectors(texts: Iterable[str]) -> np.ndarray:
    return unit(np.array([tokens.mean(0, dtype=np.float32) for tokens in token_vectors(texts)]))


def review_vectors(texts: Iterable[str]) -> list[np.ndarray]:
    pieces = [clause_texts(text) for text in texts]
    return np.split(vectors(piece for own in pieces for piece in own), np.cumsum(list(map(len, pieces[:-1]))))


def fit_sentiment(reviews: pd.DataFrame, sentences: pd.DataFrame) -> tuple[SentimentNetwork, np.ndarray]:
    """The network, and word weights that correct what it gets wrong."""
    torch.manual_seed(0)
    network = SentimentNetwork()
    inputs, priors = review_vectors(reviews.text), sources.log_priors(reviews)
    singles, labels = vectors(sentences.text)[:, None], torch.tensor(sentences.label.to_numpy())
    draw = np.random.default_rng(0)

    def loss(batch: np.ndarray) -> torch.Tensor:
        evidence, _ = network(Groups([inputs[index] for index in batch]))
        chosen = draw.integers(len(singles), size=64)
        _, polarities = network(Groups(singles[chosen]))
        truth = torch.tensor(reviews.label.to_numpy()[batch])
        return (
            cross_entropy(evidence + torch.tensor(priors[batch]), truth)
            + cross_entropy(polarities, labels[chosen]) / 2
        )

    optimise(network, loss, len(inputs), epochs=5, batch=96, rate=5e-3)
    offsets = network(Groups(inputs))[0].detach().numpy() + priors
    return network, fit_layer(word_features(reviews.text), reviews.label.to_numpy(), offsets, WORD_PENALTY)


def polarity_table(clauses: pd.DataFrame) -> torch.Tensor:
    return torch.tensor([[labels.get(key, ABSENT) for key in KEYS] for labels in clauses.labels])


def fit_aspects(clauses: pd.DataFrame, sentiment: SentimentNetwork) -> AspectNetwork:
    torch.manual_seed(0)
    network = AspectNetwork()
    tokens, truth = token_vectors(clauses.text), polarity_table(clauses)
    polarities = sentiment(Groups([vectors(clauses.text)]))[1].detach()

    def loss(batch: np.ndarray) -> torch.Tensor:
        logits, leanings = network(Groups([tokens[index] for index in batch]))
        own = (polarities[batch, None] + leanings).flatten(0, 1)
        presence = binary_cross_entropy_with_logits(logits, (truth[batch] != ABSENT).float())
        return presence + 0.03 * cross_entropy(own, truth[batch].flatten())

    optimise(network, loss, len(tokens), epochs=10, batch=32, rate=5e-3)
    return network


def tone_directions(sentences: pd.DataFrame) -> np.ndarray:
    """Orthonormal rows that span the mean vector of each polarity."""
    means = pd.DataFrame(vectors(sentences.text)).groupby(sentences.label.to_numpy()).mean()
    return np.linalg.qr(means.to_numpy().T)[0].T


def main() -> None:
    sentences = sources.polar_sentences()
    sentiment, words = fit_sentiment(sources.reviews(), sentences)
    networks = torch.nn.ModuleDict(
        {"sentiment": sentiment, "aspects": fit_aspects(sources.labelled_clauses(), sentiment)}
    )
    arrays = {name: tensor.numpy() for name, tensor in networks.state_dict().items()}
    arrays["words"] = np.round(words * 64) / 64  # coarse steps compress to a third
    arrays["tone"] = tone_directions(sentences[sentences.set != "oats"])
    arrays["probe"] = vectors([shipped.PROBE])[0]
    np.savez_compressed(shipped.WEIGHTS, **{name: array.astype(np.float16) for name, array in arrays.items()})


if __name__ == "__main__":
    main()
