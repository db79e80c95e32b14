"""What visitors say."""

import re
from collections.abc import Callable, Iterable, Mapping

import numpy as np
import pandas as pd

from tdi_core.insights import statistics
from tdi_core.insights.photos import overall_shares
from tdi_core.insights.view import View
from tdi_core.store.columns import derived, spelled, tally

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
QUARTERS = {f"{month:02}": f" Q{(month + 2) // 3}" for month in range(1, 13)}
STARS = pd.Series({number: f"{number} ★" for number in range(1, 6)})
EXPECTED = ("negative", "negative", "neutral", "positive", "positive")  # of the words, by stars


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
    return statistics.shares(view.read, aspects_by_review(view, polarity))


def aspects_by_review(view: View, polarity: str | None = None) -> pd.Series:
    """Review ids to the aspects that they speak of, with this polarity or any."""
    aspects = view.opinions.aspect.set_axis(view.opinions.review_id.astype(int))
    return aspects[(view.opinions.polarity == polarity).to_numpy()] if polarity else aspects


def aspect_table(view: View) -> pd.DataFrame:
    """`aspect_verdicts`, with the share of reviews that mention each aspect, the commonest first."""
    table = overall_shares(view.read, aspects_by_review(view))
    table["enough"] = table["count"] >= statistics.FEWEST
    return table.join(view.memo(aspect_verdicts).drop(columns="reviews"), "label")


def aspect_verdicts(view: View) -> pd.DataFrame:
    """By aspect: how many reviews mention it, and how many of those praise or criticise it.

    `criticised` is the share that complain, and `p_criticised` tests it against the other aspects'.
    """
    tested = statistics.against_rest(view.opinions, view.opinions.polarity, "aspect").set_index("aspect")
    reviews = tested.total.groupby("aspect").first()
    complaints, praise = (
        tested[tested.label == side].reindex(reviews.index) for side in ("negative", "positive")
    )
    return reviews.to_frame("reviews").assign(
        praise=praise["count"].fillna(0).astype(int),
        complaints=complaints["count"].fillna(0).astype(int),
        criticised=complaints.share.fillna(0),
        others_criticised=complaints.rest,
        p_criticised=complaints.p,
        praised=praise.share.fillna(0),
        others_praised=praise.rest,
        p_praised=praise.p,
    )


def best_mentions(view: View, aspect: str, polarity: str) -> pd.DataFrame:
    """One a review, the most quotable first."""
    return view.opinions[(view.opinions.aspect == aspect) & (view.opinions.polarity == polarity)]


def leading_aspects(view: View, polarity: str, count: int) -> list[tuple[str, pd.DataFrame]]:
    """The aspects most often praised or criticised, each with its `best_mentions`."""
    leading = tally(view.opinions.aspect[view.opinions.polarity == polarity]).index[:count]
    return [(aspect, best_mentions(view, aspect, polarity)) for aspect in leading]


def best_quotes(
    mentions: pd.DataFrame, fetch: Callable[[Iterable[int]], Mapping[int, str]], count: int
) -> list[str]:
    """The words of the first mentions, each wording once. `fetch` gets reviews' texts by id."""
    candidates = mentions.head(8 * count)
    texts = fetch(candidates.review_id)
    words = (texts[row.review_id][row.start : row.stop].strip(" ,;") for row in candidates.itertuples())
    return list(dict.fromkeys(words))[:count]


def latest(view: View) -> pd.DataFrame:
    return view.read.sort_values("date", ascending=False, kind="stable")


def reviews_with(texts: Iterable[tuple[int, str]], words: str, whole_word: bool) -> pd.Index:
    pattern = _pattern(words, whole_word)
    return pd.Index([review_id for review_id, text in texts if pattern.search(text)], int)


def sentences_with(texts: Iterable[tuple[int, str]], words: str, whole_word: bool) -> pd.DataFrame:
    """review_id, start and stop of each review's first sentence that holds the words, in any letter case."""
    pattern, rows = _pattern(words, whole_word), []
    for review_id, text in texts:
        if found := pattern.search(text):
            start = 1 + max(text.rfind(mark, 0, found.start()) for mark in SENTENCE_ENDS)
            ends = [at for mark in SENTENCE_ENDS if (at := text.find(mark, found.end())) >= 0]
            rows.append((review_id, start, min(ends, default=len(text) - 1) + 1))
    return pd.DataFrame(rows, columns=["review_id", "start", "stop"])


def _pattern(words: str, whole_word: bool) -> re.Pattern[str]:
    # Only Latin letters bound a word: other scripts join their words, or add endings to them.
    edges = ("(?<![a-zà-ÿ])", "(?![a-zà-ÿ])") if whole_word else ("", "")
    return re.compile(re.escape(words).join(edges), re.IGNORECASE)


def trend(view: View) -> tuple[pd.DataFrame, pd.Series]:
    """Sentiment shares by month, quarter or year: the finest with enough reviews. Also each one's period."""
    reviews = view.read
    dates, period = tally(reviews.date), reviews.year
    if (dates.index.str.len() >= 7).all():
        for cut in (lambda days: days.str[:7], _quarters):
            sizes = dates.groupby(cut(dates.index.to_series())).sum()
            if sizes.median() >= 2 * statistics.FEWEST and len(sizes) <= 36:
                period = derived(reviews.date, cut)
                break
    dated = reviews[["visitor", "sentiment"]].assign(period=period).dropna(subset="period")
    table = statistics.shares(dated, dated.sentiment, "period")
    return table[table.enough], period


def _quarters(dates: pd.Series) -> pd.Series:
    return dates.str[:4] + dates.str[5:7].map(QUARTERS).astype(str)


def stars(reviews: pd.DataFrame) -> pd.Series:
    return spelled(np.floor(reviews.rating + 0.5), STARS)


def stars_against_text(view: View) -> tuple[pd.DataFrame, float]:
    """Sentiment shares for each star rating, and how often the two agree (1-2, 3 and 4-5 stars)."""
    rated = view.read[["visitor", "rating", "sentiment"]].dropna(subset="rating")
    table = statistics.shares(rated.assign(stars=stars(rated)), rated.sentiment, "stars")
    expected = table.stars.map(dict(zip(STARS, EXPECTED, strict=True)))
    return table, float(table["count"][table.label == expected].sum() / len(rated))


def feeling_counts(view: View) -> pd.DataFrame:
    """word, polarity and the number of reviews that use it, the commonest first."""
    counts = view.feelings.groupby(["word", "polarity"]).size().sort_values(ascending=False, kind="stable")
    return counts.reset_index(name="count").astype({"word": str, "polarity": str})


def photographed_and_praised(view: View) -> pd.DataFrame:
    """For the aspects that a camera can see: `rest` of photos show it, `share` of reviews praise it."""
    aspects = {aspect.casefold(): aspect for aspect in view.opinions.aspect.unique()}
    shown_as = {
        theme: aspects.get(key, key.capitalize()) for key, themes in PICTURED_BY.items() for theme in themes
    }
    pictured = derived(view.themes, lambda themes: themes.map(shown_as))
    pictured = pictured[~pictured.reset_index().duplicated().to_numpy()]
    shown = overall_shares(view.described, pictured).set_index("label").share
    praise = aspects_by_review(view, "positive")
    praised = overall_shares(view.read, praise[praise.isin(shown_as.values())]).set_index("label").share
    return pd.DataFrame({"rest": shown, "share": praised}).fillna(0).rename_axis("label").reset_index()
