import io
from pathlib import Path
from typing import Any

import numpy as np
import pytest

from tdi_core.encoders import names
from tdi_core.errors import InputError, ModelUnavailableError
from tdi_core.reviews.reader import ReviewReader, decide
from tdi_core.reviews.shipped import ENCODER
from tdi_core.reviews.training import TrainingResult, split, train_sentiment

BERT = "google-bert/bert-base-uncased"  # TourBERT's architecture
Rated = tuple[list[str], list[int]]


def train(rated: Rated, encoder: str = ENCODER, **options: Any) -> TrainingResult:
    return train_sentiment(*rated, encoder_name=encoder, review_encoder=ENCODER, **options)


def assert_learned(result: TrainingResult) -> None:
    """The head goes through a file without pickles, as it does through the workspace."""
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **result.head)
    reader = ReviewReader(ENCODER, head=dict(np.load(io.BytesIO(file.getvalue()))))
    readings = reader.read(["His broth was brutal", "His broth was mild"])
    assert decide(np.array([reading.probabilities for reading in readings])) == ["positive", "negative"]
    assert result.adopted
    assert result.shipped.accuracy < 0.5
    assert result.trained.accuracy == result.trained.f1 == result.trained.auc == 1


@pytest.mark.parametrize("encoder", [ENCODER, BERT])
def test_learns_what_the_shipped_head_cannot_know(chilli_reviews: Rated, encoder: str) -> None:
    result = train(chilli_reviews, encoder)
    assert_learned(result)
    assert result.head["encoder"] == encoder
    assert names.is_pinned(result.head["source"].item())
    assert sum(result.sizes) == len(chilli_reviews[0])


def test_is_not_adopted_unless_it_beats_the_current_head(chilli_reviews: Rated) -> None:
    first = train(chilli_reviews)
    texts, ratings = chilli_reviews
    second = train((texts[::-1], ratings[::-1]), current_head=first.head)
    assert not second.adopted
    assert second.current == second.trained
    assert np.array_equal(first.head["weights"], second.head["weights"])


def test_replaces_a_head_whose_model_is_gone(chilli_reviews: Rated, tmp_path: Path) -> None:
    lost = train(chilli_reviews).head | {"source": np.array(str(tmp_path / "gone"))}
    with pytest.raises(ModelUnavailableError, match="tdi train sentiment"):
        ReviewReader(ENCODER, head=lost).read(["Lovely"])
    assert train(chilli_reviews, current_head=lost).adopted


def test_is_not_adopted_unless_it_beats_the_shipped_head() -> None:
    texts = [f"{verdict}! Visit {number}." for number in range(110) for verdict in ("Awful", "Wonderful")]
    result = train((texts, [1, 5] * 110))
    assert result.shipped.f1 == 1
    assert not result.adopted


@pytest.mark.parametrize("ratings", [[], [1, 5] * 50, [5] * 290 + [1] * 10, [np.nan] * 300])
def test_too_few_rated_reviews(ratings: list[int]) -> None:
    with pytest.raises(InputError, match="too few rated reviews"):
        train(([f"Review {number}" for number in range(len(ratings))], ratings))


def test_a_review_stays_in_its_part_when_more_are_imported() -> None:
    texts = [f"Review {number}" for number in range(5000)]
    parts = split(texts)
    assert [len(part) / 5000 for part in parts] == pytest.approx([0.8, 0.1, 0.1], abs=0.02)
    assert [part[part < 500].tolist() for part in parts] == [part.tolist() for part in split(texts[:500])]
