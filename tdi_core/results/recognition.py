"""How well attractions are told apart, from the build's cross-validation."""

from collections.abc import Sequence

import pandas as pd

from tdi_core.results import statistics

SHOWN = 30  # attractions in the confusion matrix


def recognition_quality(counts: Sequence[tuple[str, str, int]]) -> tuple[pd.DataFrame, pd.DataFrame, float]:
    """From (true attraction, answer, photos): scores by attraction, confusion matrix and accuracy."""
    cells = pd.DataFrame(counts, columns=["attraction", "answer", "photos"])
    photos = cells.loc[cells.index.repeat(cells.photos)].reset_index(drop=True)
    photos = photos.assign(visitor=photos.index)
    right = photos.attraction == photos.answer
    scores = pd.DataFrame(
        {
            "Precision": right.groupby(photos.answer).mean(),
            "Recall": right.groupby(photos.attraction).mean(),
            "Photos tested": photos.attraction.value_counts(),
        }
    )
    hardest = scores.Recall.nsmallest(SHOWN).index
    confusion = statistics.shares(photos, photos.answer)
    confusion = confusion[confusion.attraction.isin(hardest) & confusion.label.isin(hardest)]
    return scores.rename_axis("Attraction").reset_index(), confusion, float(right.mean())
