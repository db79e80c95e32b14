"""What visitors say."""

import re
from collections.abc import Callable, Iterable, Mapping

import numpy as np
import pandas as pd

from tdi_core.insights import statistics
from tdi_core.insights.photos import overall_shares
from tdi_core.insights.view import View

# The photo themes that show what an aspect talks about.
PICTURED_BY = {
    "scenery": [
        "Mountains",
        "Sea and coast",
        "Lakes and rivers",
        "Nature and countryside",
        "Parks and gardens",
        "Snow and ice",
        "Sunsets and night lights",
    ],
    "history and culture": [
        "Temples and worship",
        "Ruins and history",
        "Monuments and statues",
        "Art and museums",
        "Architecture",
        "Interiors and details",
    ],
    "food": ["Food and drink"],
    "shopping": ["Markets and shopping"],
    "activities": ["Sport and activities", "Festivals and shows"],
}
SENTENCE_ENDS = ".!?\n。！？"
QUOTE_LENGTH = 75  # characters: long enough to stand alone, short enough to scan


def headline(view: View) -> dict[str, str]:
    figures = {
        name: value for name, value in view.headline.items() if name in ("Reviews", "Stars on average")
    }
    if len(view.read) >= statistics.FEWEST:
        for name in ("positive", "neutral", "negative"):
            figures[name.capitalize()] = f"{(view.read.sentiment == name).mean():.0%}"
    return figures


def aspect_shares(view: View, polarity: str) -> pd.DataFrame:
    """The share of each attraction's reviews that speak of each aspect with this polarity."""
    opinions = view.memo(aspect_opinions)
    return statistics.shares(view.read, opinions[opinions.polarity == polarity].set_index("review_id").aspect)


def aspect_table(view: View) -> pd.DataFrame:
    """For each aspect (`label`): the share of reviews that mention it, and how many praise or criticise it.

    `criticised` is the share of those mentions that complain, and `p` tests it against the other aspects'.
    """
    opinions = view.memo(aspect_opinions)
    table = overall_shares(view.read, opinions.set_index("review_id").aspect).set_index("label")
    tested = statistics.against_rest(opinions, opinions.polarity, "aspect")
    complaints = tested[tested.label == "negative"].set_index("aspect").reindex(table.index)
    praise = tested[tested.label == "positive"].set_index("aspect").reindex(table.index)
    return table.assign(
        praise=praise["count"].fillna(0).astype(int),
        complaints=complaints["count"].fillna(0).astype(int),
        criticised=complaints.share.fillna(0),
        others_criticised=complaints.rest,
        p_criticised=complaints.p,
        praised=praise.share.fillna(0),
        others_praised=praise.rest,
        p_praised=praise.p,
        enough=table["count"] >= statistics.FEWEST,
    ).reset_index()


def aspect_opinions(view: View) -> pd.DataFrame:
    """One row for each review and aspect, with the polarity that most of its sentences have."""
    sign = view.mentions.polarity.map({"negative": -1, "neutral": 0, "positive": 1}).astype(float)
    net = sign.groupby([view.mentions.review_id, view.mentions.aspect]).sum().rename("net").reset_index()
    polarity = np.sign(net.net).map({-1: "negative", 0: "neutral", 1: "positive"})
    return net.assign(polarity=polarity, visitor=net.review_id.map(view.reviews.visitor))


def best_mentions(view: View, aspect: str, polarity: str) -> pd.DataFrame:
    """One a review, the most quotable first: of a good length, on one subject, from a review in that mood."""
    counted = view.memo(aspect_opinions).query("aspect == @aspect and polarity == @polarity").review_id
    counted_in = view.mentions[view.mentions.review_id.isin(counted)]
    found = counted_in.query("aspect == @aspect and polarity == @polarity")
    mood = found.review_id.map(view.reviews[polarity])
    subjects = counted_in.groupby(["review_id", "start"]).aspect.transform("size")[found.index]
    misfit = np.abs(np.log((found.stop - found.start).clip(lower=1) / QUOTE_LENGTH)) - mood + subjects / 2
    return found.iloc[misfit.to_numpy().argsort(kind="stable")].drop_duplicates("review_id")


def leading_aspects(view: View, polarity: str, count: int) -> list[tuple[str, pd.DataFrame]]:
    """The aspects most often praised or criticised, each with its `best_mentions`."""
    opinions = view.memo(aspect_opinions)
    leading = opinions.aspect[opinions.polarity == polarity].value_counts().index[:count]
    return [(aspect, view.memo(best_mentions, aspect, polarity)) for aspect in leading]


def best_quotes(
    mentions: pd.DataFrame, fetch: Callable[[Iterable[int]], Mapping[int, str]], count: int
) -> list[str]:
    """The words of the first mentions, each wording once. `fetch` gets reviews' texts by id."""
    candidates = mentions.head(8 * count)
    texts = fetch(candidates.review_id)
    words = (texts[row.review_id][row.start : row.stop].strip(" ,;") for row in candidates.itertuples())
    return list(dict.fromkeys(words))[:count]


def sentences_with(texts: Iterable[tuple[int, str]], words: str, whole_word: bool) -> pd.DataFrame:
    """review_id, start and stop of each review's first sentence that holds the words, in any letter case."""
    # Only Latin letters bound a word: other scripts join their words, or add endings to them.
    edges = ("(?<![a-zà-ÿ])", "(?![a-zà-ÿ])") if whole_word else ("", "")
    pattern, rows = re.compile(re.escape(words).join(edges), re.IGNORECASE), []
    for review_id, text in texts:
        if found := pattern.search(text):
            start = 1 + max(text.rfind(mark, 0, found.start()) for mark in SENTENCE_ENDS)
            ends = [at for mark in SENTENCE_ENDS if (at := text.find(mark, found.end())) >= 0]
            rows.append((review_id, start, min(ends, default=len(text) - 1) + 1))
    return pd.DataFrame(rows, columns=["review_id", "start", "stop"])


def trend(reviews: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    """Sentiment shares by month, quarter or year: the finest with enough reviews. Also each one's period."""
    dated = reviews.dropna(subset="date")
    month = pd.to_numeric(dated.date.str[5:7].replace("", None))
    quarter = dated.year + " Q" + ((month + 2) // 3).astype("Int64").astype(str)
    for period in (dated.date.str[:7], quarter):
        if (
            month.notna().all()
            and period.value_counts().median() >= 2 * statistics.FEWEST
            and period.nunique() <= 36
        ):
            break
    else:
        period = dated.year
    table = statistics.shares(dated.assign(period=period), dated.sentiment, "period")
    return table[table.enough], period.reindex(reviews.index)


def stars(reviews: pd.DataFrame) -> pd.Series:
    return np.floor(reviews.rating + 0.5).astype("Int64").astype(str) + " ★"


def stars_against_text(reviews: pd.DataFrame) -> tuple[pd.DataFrame, float]:
    """Sentiment shares for each star rating, and how often the two agree (1-2, 3 and 4-5 stars)."""
    rated = reviews.dropna(subset=["rating", "sentiment"])
    expected = np.select([rated.rating < 2.5, rated.rating < 3.5], ["negative", "neutral"], "positive")
    table = statistics.shares(rated.assign(stars=stars(rated)), rated.sentiment, "stars")
    return table, float((expected == rated.sentiment).mean())


def feeling_counts(view: View) -> pd.DataFrame:
    """word, polarity and the number of reviews that use it, the commonest first."""
    used = view.feelings.drop_duplicates(["review_id", "word"])
    return used.value_counts(["word", "polarity"]).reset_index()


def photographed_and_praised(view: View) -> pd.DataFrame:
    """For the aspects that a camera can see: `rest` of photos show it, `share` of reviews praise it."""
    aspects = {aspect.casefold(): aspect for aspect in view.mentions.aspect.unique()}
    shown_as = {
        theme: aspects.get(key, key.capitalize()) for key, themes in PICTURED_BY.items() for theme in themes
    }
    shown = overall_shares(view.described, view.themes.map(shown_as)).set_index("label").share
    praise = view.memo(aspect_opinions).query("polarity == 'positive'").set_index("review_id").aspect
    praised = overall_shares(view.read, praise[praise.isin(shown_as.values())]).set_index("label").share
    return pd.DataFrame({"rest": shown, "share": praised}).fillna(0).rename_axis("label").reset_index()
