"""Floors a little under the measured figures, on the cheap parts of the benchmark."""

import argparse

import pytest

from benchmarks import reviews
from benchmarks.review_data import REVIEWS, one_sided
from tdi_core.reviews.scores import score

pytestmark = pytest.mark.skipif(not REVIEWS.exists(), reason=f"the real reviews are not at {REVIEWS}")


def test_aspects_of_real_sentences() -> None:
    precision, recall, polarity = (float(row[2]) for row in reviews.aspects(argparse.Namespace()))
    assert precision > 0.82
    assert recall > 0.64
    assert polarity > 0.8


@pytest.mark.parametrize("language", ["ja", "ko"])
def test_polarity_of_real_sentences(language: str) -> None:
    table = one_sided("labelled/aspects-8-languages.csv")
    table = table[(table.language == language) & (table.label != 1)].groupby("label").head(40)
    assert score(reviews.read(table.text.tolist()), table.label.to_numpy()).auc > 0.93
