"""The real reviews that the sentiment heads are trained and scored on. None of their text is in this repo."""

import hashlib
import json
from functools import cache
from pathlib import Path

import pandas as pd

from tdi_core.reviews.sentiment import POLARITIES

REVIEWS = Path(__file__).resolve().parents[2] / "shared" / "data" / "reviews"
SIGNS = dict(zip("-=+", range(3), strict=True))
# A file's title (if any), text and rating columns.
COLUMNS = {
    "exports/Borobudur.csv": ("review_title", "review", "rating"),
    "exports/Merlion Park.csv": ("review_title", "review_content", "review_star"),
    "exports/apify-tripadvisor-gambia.json": ("title", "text", "rating"),
    "exports/Arc de Triomphe.csv": (None, "review", "rating"),
    "exports/disneyland.csv": (None, "Review_Text", "Rating"),
    "exports/canada/Gas Town.csv": (None, "2", "3"),
    "exports/canada/Signal Hill.csv": (None, "2", "3"),
    "exports/Gyeongbokgung/reviews_tripadvisor.csv": (None, "content", "rating"),
    "exports/象鼻山.csv": (None, "comments", "评分"),
    "labelled/stars.csv": (None, "text", "stars"),
}


def digest(text: str) -> str:
    """How a label file names a sentence without holding it."""
    return hashlib.sha256(text.encode()).hexdigest()[:12]


@cache
def rated(source: str) -> pd.DataFrame:
    """A file's distinct reviews, with `text` as the build passes it and `stars`."""
    path = REVIEWS / source
    if path.suffix == ".json":
        table = pd.DataFrame(json.loads(path.read_bytes()))
    else:
        table = pd.read_csv(path, encoding_errors="replace")
    title, text, rating = COLUMNS[source]
    texts = table[text] if title is None else (table[title] + "\n").fillna("") + table[text]
    stars = pd.to_numeric(table[rating].astype(str).str[0], errors="coerce")  # "5.0 of 5 bubbles", "40"
    table = table.assign(text=texts, stars=stars)[table[text].fillna("") != ""]
    return table.dropna(subset="stars").drop_duplicates("text").reset_index(drop=True)


def one_sided(source: str) -> pd.DataFrame:
    """An aspect file's sentences whose aspects all have one polarity, which is given as `label`."""
    table = pd.read_csv(REVIEWS / source)
    agreed = table[table.groupby("text").polarity.transform("nunique") == 1]
    table = agreed[agreed.polarity.isin(POLARITIES)].drop_duplicates("text")
    return table.assign(label=table.polarity.map(POLARITIES.index))


def parse_labels(labels: str) -> dict[str, int]:
    """`scenery+ price-` to places in POLARITIES, keyed by each aspect's first word or by `overall`."""
    return {label[:-1]: SIGNS[label[-1]] for label in labels.split()}


def aspect_key(aspect: str) -> str:
    return aspect.split()[0].lower()
