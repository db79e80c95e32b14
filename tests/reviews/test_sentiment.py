import numpy as np

from tdi_core.reviews.scores import Scores, score
from tdi_core.reviews.sentiment import decide, rating_classes

NEGATIVE, NEUTRAL, POSITIVE = (0.9, 0.07, 0.03), (0.05, 0.8, 0.15), (0.01, 0.09, 0.9)


def test_a_few_reviews_keep_their_own_labels() -> None:
    assert decide(np.empty((0, 3))) == []
    assert decide(np.array([NEGATIVE])) == ["negative"]
    assert decide(np.array([POSITIVE] * 5)) == ["positive"] * 5
    assert decide(np.array([NEGATIVE, NEUTRAL, POSITIVE])) == ["negative", "neutral", "positive"]


def test_a_doubtful_review_leans_towards_its_attractions_others() -> None:
    doubtful = (0.25, 0.1, 0.65)
    assert decide(np.array([doubtful] + [NEGATIVE] * 200))[0] == "negative"
    assert decide(np.array([doubtful] + [POSITIVE] * 200))[0] == "positive"


def test_ratings_round_to_the_nearest_star() -> None:
    assert rating_classes(np.array([1, 2.4, 2.6, 3, 3.6, 5])).tolist() == [0, 0, 1, 1, 2, 2]


def test_scores_leave_out_a_class_that_never_occurs() -> None:
    probabilities = np.array([NEGATIVE, POSITIVE, POSITIVE, (0, 0.8, 0.2)])
    scores = score(probabilities, np.array([0, 0, 2, 2]))
    assert np.allclose(
        list(vars(scores).values()), list(vars(Scores(3 / 4, 5 / 6, 3 / 4, 11 / 15, 7 / 8)).values())
    )
