"""What the shipped heads learn from. Borobudur and the other benchmark data are kept out here."""

import re
import tomllib
import unicodedata
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.review_data import REVIEWS, aspect_key, digest, one_sided, parse_labels, rated
from tdi_core.reviews.clauses import Span, clauses, opening_clauses
from tdi_core.reviews.sentiment import rating_classes
from tdi_core.reviews.shipped import ASPECTS

HERE = Path(__file__).parent
KEYS = [aspect_key(aspect) for aspect in ASPECTS]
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
def all_reviews() -> pd.DataFrame:
    """`set`, `text`, `stars` and `label`. Two sets come from exports, which have their titles."""
    table = pd.concat(
        [
            rated("labelled/stars.csv").query("set not in ('borobudur', 'merlion')"),
            rated("exports/apify-tripadvisor-gambia.json").assign(set="gambia"),
            rated("exports/Merlion Park.csv").assign(set="merlion"),
        ]
    )[["set", "text", "stars"]]
    table = table.assign(label=rating_classes(table.stars.to_numpy())).drop_duplicates("text")
    return table.sort_values("text", key=lambda texts: texts.map(digest), ignore_index=True)


def reviews() -> pd.DataFrame:
    """Those that go through the encoder."""
    table = all_reviews()
    return table[table.groupby(["set", "label"]).cumcount() < table.set.map(PER_CLASS)].reset_index(drop=True)


def real_clauses(cut: Callable[[str], list[Span]]) -> pd.DataFrame:
    """The distinct clauses of those reviews: `set` and `text`, indexed by hash."""
    rows = [(name, text[a:b]) for name, text in reviews()[["set", "text"]].to_numpy() for a, b in cut(text)]
    table = pd.DataFrame(rows, columns=["set", "text"]).drop_duplicates("text")
    return table.set_index(table.text.map(digest).rename("hash"))


def written_clauses() -> pd.DataFrame:
    return pd.read_csv(HERE / "model_written_clauses.csv").assign(set="written")


@cache
def labelled_clauses() -> pd.DataFrame:
    """`set`, `text` and `labels`: model-labelled real clauses, and model-written ones alone and in pairs."""
    real = pd.read_csv(HERE / "model_labelled_clauses.csv", dtype=str).join(
        real_clauses(clauses), "hash", "inner"
    )
    written = written_clauses()
    table = pd.concat([real, written, _pairs(written)], ignore_index=True)[["set", "text", "labels"]]
    return table.assign(labels=table.labels.fillna("").map(parse_labels))


def _pairs(written: pd.DataFrame) -> pd.DataFrame:
    """Two opinions in one clause, as in "Great view, rude staff", which real clauses seldom show."""
    opinions = written[written.labels.str.fullmatch("(?!overall)[a-z]+[-+]", na=False)]
    scripts = [unicodedata.name(text[-1]).split()[0] for text in opinions.text]
    opinions = opinions.assign(script=scripts)
    pairs = opinions.merge(opinions, on="script").sample(frac=1, random_state=0)
    pairs = pairs[pairs.labels_x.str[:-1] != pairs.labels_y.str[:-1]].groupby("text_x").head(4)
    texts = pairs.text_x + ", " + pairs.text_y.str.lower()
    return pd.DataFrame({"set": "written", "text": texts, "labels": pairs.labels_x + " " + pairs.labels_y})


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


def cued_clauses() -> pd.DataFrame:
    """Real clauses with a column of rough labels for each aspect, from its cue words alone."""
    table = real_clauses(opening_clauses).reset_index(drop=True)
    for aspect, cues in tomllib.loads((HERE / "keywords.toml").read_text("utf-8")).items():
        words = "|".join(cues.split()).replace("$", r"\b").replace("_", " ")
        table[aspect] = table.text.str.lower().map(re.compile(f"(?<![a-z])(?:{words})").search).notna()
    return table
