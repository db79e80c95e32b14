"""Fit the shipped heads and write them into the package: `python -m training.reviews.fit`.

The numbers here were chosen on sets left out of training, which `training.reviews.validate` scores.
"""

import copy

import numpy as np
import pandas as pd
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from tdi_core.reviews import shipped
from tdi_core.reviews.clauses import clause_texts
from tdi_core.reviews.layer import fit_layer
from tdi_core.reviews.words import word_features
from tdi_core.vectors import unit
from training.reviews import sources
from training.reviews.networks import AspectNetwork, SentimentNetwork, optimise, predict
from training.reviews.token_cache import token_vectors

ABSENT = -100  # torch's mark for "no label"
# The network and the word weights are fitted apart and blended, which beat fitting one on the other's errors.
NETWORK_SHARE, WORDS_SHARE = 0.75, 0.3
MENTION_PRIOR = (0, -0.6, 0.3)  # brings the neutral share of mentions to the labelled one, a tenth


def review_tokens(texts: pd.Series) -> list[list[np.ndarray]]:
    pieces = [clause_texts(text) for text in texts]
    tokens = iter(token_vectors(piece for own in pieces for piece in own))
    return [[next(tokens) for _ in own] for own in pieces]


def fit_sentiment(reviews: pd.DataFrame, sentences: pd.DataFrame) -> SentimentNetwork:
    network = SentimentNetwork()
    inputs, singles = review_tokens(reviews.text), token_vectors(sentences.text)
    stars, polarities = (torch.tensor(table.label.to_numpy()) for table in (reviews, sentences))
    review_priors, sentence_priors = (
        torch.tensor(sources.log_priors(table)) for table in (reviews, sentences)
    )
    # A complaint alone does not tell two stars from three, so it teaches the review output only a side.
    sides = torch.tensor([0, ABSENT, 1])[polarities]

    def loss(batch: np.ndarray) -> torch.Tensor:
        evidence = network([inputs[index] for index in batch])[0] + review_priors[batch]
        drawn = torch.randint(len(singles), (64,))
        as_review, as_clause = (
            out + sentence_priors[drawn] for out in network([[singles[i]] for i in drawn])
        )
        on_sentences = (
            cross_entropy(as_clause, polarities[drawn]) + cross_entropy(as_review[:, ::2], sides[drawn]) / 2
        )
        return cross_entropy(evidence, stars[batch]) + 0.4 * on_sentences

    optimise(network, loss, len(inputs), epochs=5, batch=64, rate=4e-3)
    for parameter in network.review.parameters():
        parameter.data *= NETWORK_SHARE
    network.clause.bias.data += torch.tensor(MENTION_PRIOR)
    return network


def fit_words(reviews: pd.DataFrame) -> np.ndarray:
    weights = fit_layer(
        word_features(reviews.text), reviews.label.to_numpy(), sources.log_priors(reviews), 0.3
    )
    return np.round(WORDS_SHARE * weights * 128) / 128  # coarse steps compress to a third


def fit_rough_aspects(clauses: pd.DataFrame) -> AspectNetwork:
    """A first round on cue words, which shows the network twelve times the clauses that have labels."""
    network = AspectNetwork()
    tokens, truth = token_vectors(clauses.text), torch.tensor(clauses[sources.KEYS].to_numpy(np.float32))

    def loss(batch: np.ndarray) -> torch.Tensor:
        return binary_cross_entropy_with_logits(network([tokens[index] for index in batch])[0], truth[batch])

    optimise(network, loss, len(tokens), epochs=3, batch=96, rate=8e-3)
    return network


def polarity_table(clauses: pd.DataFrame) -> torch.Tensor:
    return torch.tensor([[labels.get(key, ABSENT) for key in sources.KEYS] for labels in clauses.labels])


def fit_aspects(rough: AspectNetwork, clauses: pd.DataFrame, sentiment: SentimentNetwork) -> AspectNetwork:
    network = copy.deepcopy(rough)
    tokens, truth = token_vectors(clauses.text), polarity_table(clauses)
    polarities = predict(sentiment, [[clause] for clause in tokens])[1]
    present = truth != ABSENT
    # Leanings apply only among several aspects, and matter most in the rare clause that praises and faults.
    emphasis = (present.sum(1) > 1) * torch.where((truth == 0).any(1) & (truth == 2).any(1), 0.08, 0.01)

    def loss(batch: np.ndarray) -> torch.Tensor:
        logits, leanings = network([tokens[index] for index in batch])
        own = (polarities[batch, None] + leanings).transpose(1, 2)
        errors = cross_entropy(own, truth[batch], reduction="none").sum(1)
        return (
            binary_cross_entropy_with_logits(logits, present[batch].float())
            + (emphasis[batch] * errors).mean()
        )

    optimise(network, loss, len(tokens), epochs=6, batch=32, rate=1.5e-3)
    return network


def vectors(texts: pd.Series) -> np.ndarray:
    return unit(np.array([tokens.mean(0, dtype=np.float32) for tokens in token_vectors(texts)]))


def main() -> None:
    torch.manual_seed(0)
    sentiment = fit_sentiment(sources.reviews(), sources.polar_sentences())
    aspects = fit_aspects(fit_rough_aspects(sources.cued_clauses()), sources.labelled_clauses(), sentiment)
    networks = torch.nn.ModuleDict({"sentiment": sentiment, "aspects": aspects})
    arrays = {name: tensor.numpy() for name, tensor in networks.state_dict().items()}
    arrays["words"] = fit_words(sources.all_reviews())
    written = sources.written_clauses().text
    arrays["phrase"] = vectors(written[written.str.count(" ") < 3]).mean(0)
    arrays["probe"] = vectors(pd.Series([shipped.PROBE]))[0]
    np.savez_compressed(shipped.WEIGHTS, **{name: array.astype(np.float16) for name, array in arrays.items()})


if __name__ == "__main__":
    main()
