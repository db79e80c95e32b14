"""What the shipped heads learn from. Borobudur and the other benchmark data are kept out here."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.review_data import REVIEWS, digest, one_sided, parse_labels, rated
from tdi_core.text.reviews.clauses import clauses
from tdi_core.text.reviews.sentiment import rating_classes

HERE = Path(__file__).parent
# The most reviews taken of each class: fewer where they are long, to keep encoding near a million tokens.
PER_CLASS = {
    "arc-de-triomphe": 550,
    "canada": 900,
    "disneyland": 380,
    "gambia": 600,
    "guilin": 600,
    "gyeongbokgung": 500,
    "hyde-park": 550,
    "indonesian-coast": 800,
    "merlion": 800,
    "tripadvisor-hotels": 230,
}


@cache
def reviews() -> pd.DataFrame:
    """`set`, `text`, `stars` and `label`. Two sets come from exports, which have their titles."""
    table = pd.concat(
        [
            rated("labelled/stars.csv").query("set not in ('borobudur', 'merlion')"),
            rated("exports/apify-tripadvisor-gambia.json").assign(set="gambia"),
            rated("exports/Merlion Park.csv").assign(set="merlion"),
        ]
    )[["set", "text", "stars"]]
    table = table.assign(label=rating_classes(table.stars.to_numpy())).drop_duplicates("text")
    table = table.sort_values("text", key=lambda texts: texts.map(digest), ignore_index=True)
    return table[table.groupby(["set", "label"]).cumcount() < table.set.map(PER_CLASS)].reset_index(drop=True)


@cache
def real_clauses() -> pd.DataFrame:
    """Every distinct clause of those reviews: `set` and `text`, indexed by hash."""
    rows = [
        (name, text[a:b]) for name, text in reviews()[["set", "text"]].to_numpy() for a, b in clauses(text)
    ]
    table = pd.DataFrame(rows, columns=["set", "text"]).drop_duplicates("text")
    return table.set_index(table.text.map(digest).rename("hash"))


@cache
def labelled_clauses() -> pd.DataFrame:
    """`set`, `text` and `labels`: model-labelled real clauses, model-written ones, and pairs of the latter."""
    real = pd.read_csv(HERE / "model_labelled_clauses.csv", dtype=str).join(
        real_clauses(), on="hash", how="inner"
    )
    written = pd.read_csv(HERE / "model_written_clauses.csv").assign(set="written")
    table = pd.concat([real, written], ignore_index=True)[["set", "text", "labels"]]
    return table.assign(labels=table.labels.fillna("").map(parse_labels))


def polar_sentences() -> pd.DataFrame:
    """`set`, `text` and `label`: the OATS hotel sentences, and our clauses that have a single polarity."""
    hotels = one_sided("labelled/aspects-hotels.csv").assign(set="oats")
    scored = pd.read_csv(REVIEWS / "labelled/aspects-8-languages.csv").text
    hotels = hotels[~_letters(hotels.text).isin(_letters(scored))]
    ours = labelled_clauses()
    ours = ours[ours.labels.map(lambda labels: len(set(labels.values())) == 1)]
    ours = ours.assign(label=ours.labels.map(lambda labels: min(labels.values())))
    return pd.concat([hotels, ours], ignore_index=True)[["set", "text", "label"]]


def log_priors(table: pd.DataFrame) -> np.ndarray:
    """Each row's set's class mix. Adding it in training leaves a head to learn the evidence alone."""
    return np.log(pd.crosstab(table.set, table.label).add(1).loc[table.set].to_numpy(np.float32))


def _letters(texts: pd.Series) -> pd.Series:
    return texts.map(lambda text: "".join(filter(str.isalnum, text.lower())))
