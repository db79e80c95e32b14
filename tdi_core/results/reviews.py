"""What visitors say."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy import special

from tdi_core.results import contrast, periods, statistics
from tdi_core.results.measures import COMPLAINTS, PRAISE, aspects
from tdi_core.results.periods import Period
from tdi_core.results.photos import overall_shares
from tdi_core.results.view import View
from tdi_core.store.columns import derived, positions, spelled, tally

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
STARS = pd.Series({number: f"{number} ★" for number in range(1, 6)})
EXPECTED = ("negative", "negative", "neutral", "positive", "positive")  # of the words, by stars
MARKETS = 8
MOST_PERIODS = 30


def aspect_table(view: View) -> pd.DataFrame:
    """The share of reviews that mention each aspect, and how many `praise` it or hold `complaints`."""
    table = overall_shares(view.read, aspects(view))
    for measure in (PRAISE, COMPLAINTS):
        table[measure.name] = table.label.map(tally(measure.labels_of(view))).fillna(0).astype(int)
    return table


def costs(view: View) -> pd.DataFrame:
    """The stars that each complaint goes with losing, with the attraction and other complaints held equal."""
    rated, labels = view.read[view.read.rating.notna()], COMPLAINTS.labels_of(view)
    assert labels is not None
    names, row = labels.cat.categories, positions(labels.index, rated.index)
    made = np.zeros((len(rated), len(names)), np.float32)
    made[row[row >= 0], labels.cat.codes.to_numpy()[row >= 0]] = 1
    counts = made.sum(0)
    usable = (counts >= statistics.FEWEST) & (counts <= len(rated) - statistics.FEWEST)
    place = rated.attraction.cat.codes.to_numpy()
    sizes = np.maximum(np.bincount(place, minlength=1), 1)
    complaints = made[:, usable]
    for column in complaints.T:
        column -= (np.bincount(place, column, 1) / sizes)[place]
    stars = rated.rating.to_numpy() - (np.bincount(place, rated.rating, 1) / sizes)[place]
    inverse = np.linalg.pinv((complaints.T @ complaints).astype(float))
    lost = -inverse @ (complaints.T @ stars)
    errors = complaints * (stars + complaints @ lost)[:, None].astype(np.float32)
    deviation = np.sqrt(
        np.diag(inverse @ (errors.T @ errors) @ inverse)
    )  # White's, as stars scatter unevenly
    everywhere = np.bincount(labels.cat.codes, minlength=len(names))[usable]
    table = pd.DataFrame(
        {
            "label": names[usable],
            "count": everywhere,
            "share": everywhere / max(len(view.read), 1),
            "stars_lost": lost,
            "low": lost - statistics.Z * deviation,
            "high": lost + statistics.Z * deviation,
            "p": 2 * special.stdtr(counts[usable] - 1, -abs(lost) / np.maximum(deviation, 1e-9)),
        }
    )
    table["off_average"] = counts[usable] / max(len(rated), 1) * lost
    table["clear"] = statistics.passes(table.p) & (lost > 0)
    return table.sort_values("off_average", ascending=False, ignore_index=True)


def markets(view: View) -> pd.DataFrame:
    """The largest countries of origin, with their stars and the `rest`'s at the same mix of attractions."""
    known = view.reviews[view.reviews.origin.notna()]
    table = overall_shares(known, known.origin).head(MARKETS).rename(columns={"label": "origin"})
    rated = known.loc[known.rating.notna(), ["attraction", "visitor", "rating", "origin"]]
    everyone, rows = statistics.tally_by(rated, None, "attraction"), {}
    for origin in table.origin:
        own = statistics.tally_by(rated[rated.origin == origin], None, "attraction")
        compared = contrast.of_tallies([own, everyone - own], [""], False)
        for row in compared[compared.side == 0].itertuples():
            rows[origin] = row.value, row.rest, row.p
    stars = pd.DataFrame(rows.values(), list(rows), ["like_for_like", "rest", "p"], float)
    return table.join(stars, "origin")


def trend(view: View) -> pd.DataFrame:
    """Every month, quarter or year, the finest with enough reviews: its `reviews`, and its stars.

    Where most reviews have no stars, the `share` of negative ones stands in. An empty period has its row too.
    """
    dates = tally(view.reviews.date)
    is_exact = dates.index.str.len() > len("2024")
    months = pd.Series(
        dates.to_numpy(), [periods.month_number(periods.first_day(date)) for date in dates.index], int
    )
    for length in (1, 3, 12) if dates[is_exact].sum() >= 0.9 * dates.sum() > 0 else (12,):
        sizes = months.groupby(months.index // length).sum()
        if (
            len(sizes)
            and np.ptp(sizes.index) < MOST_PERIODS
            and (sizes.median() >= 2 * statistics.FEWEST or np.ptp(months.index) < 2 * length * 2)
        ):
            break
    steps = (
        range(max(sizes.index.min(), sizes.index.max() - MOST_PERIODS + 1), sizes.index.max() + 1)
        if len(sizes)
        else ()
    )
    spans = [Period.of_months(step * length, (step + 1) * length - 1) for step in steps]
    names = [
        f"Q{step % 4 + 1} {step // 4}" if length == 3 else span.words()
        for step, span in zip(steps, spans, strict=True)
    ]
    by_step = dict(zip(steps, names, strict=True))

    def name_of(date: str) -> str | None:
        is_vague = length < 12 and len(date) == len("2024")
        return None if is_vague else by_step.get(periods.month_number(periods.first_day(date)) // length)

    dated = view.reviews[["visitor", "rating", "sentiment"]].assign(
        period=derived(view.reviews.date, lambda days: days.map(name_of))
    )
    if 2 * len(view.rated) >= len(view.reviews):
        figures = statistics.stars(dated[dated.rating.notna()], "period")
    else:
        read = dated[dated.sentiment.notna()]
        figures = statistics.shares(read, read.sentiment, "period").query("label == 'negative'")
    counts = tally(dated.period).reindex(names, fill_value=0).array
    table = pd.DataFrame({"period": pd.array(names, "str"), "span": spans, "reviews": counts})
    figures = figures.filter(["period", "stars", "share", "low", "high", "enough"]).set_index("period")
    return table.join(figures, "period").assign(enough=lambda table: table.enough.eq(True))


def sentences_with(texts: Iterable[tuple[int, str]], words: str, whole_word: bool) -> pd.DataFrame:
    """review_id, start and stop of each review's first sentence that holds the words, in any letter case."""
    pattern, rows = _pattern(words, whole_word), []
    for review_id, text in texts:
        if found := pattern.search(text):
            start = 1 + max(text.rfind(mark, 0, found.start()) for mark in SENTENCE_ENDS)
            ends = [at for mark in SENTENCE_ENDS if (at := text.find(mark, found.end())) >= 0]
            rows.append((review_id, start, min(ends, default=len(text) - 1) + 1))
    return pd.DataFrame(rows, columns=["review_id", "start", "stop"], dtype=int)


def _pattern(words: str, whole_word: bool) -> re.Pattern[str]:
    # Only Latin letters bound a word: other scripts join their words, or add endings to them.
    edges = ("(?<![a-zà-ÿ])", "(?![a-zà-ÿ])") if whole_word else ("", "")
    return re.compile(re.escape(words).join(edges), re.IGNORECASE)


def star_names(reviews: pd.DataFrame) -> pd.Series:
    return spelled(np.floor(reviews.rating + 0.5), STARS)


def stars_against_text(view: View) -> tuple[pd.DataFrame, float]:
    """Sentiment shares for each star rating, and how often the two agree (1-2, 3 and 4-5 stars)."""
    rated = view.read[["visitor", "rating", "sentiment"]].dropna(subset="rating")
    table = statistics.shares(rated.assign(stars=star_names(rated)), rated.sentiment, "stars")
    expected = table.stars.map(dict(zip(STARS, EXPECTED, strict=True)))
    return table, float(table["count"][table.label == expected].sum() / max(len(rated), 1))


def feeling_counts(view: View) -> pd.DataFrame:
    """word, polarity and the number of reviews that use it, the commonest first."""
    counts = view.feelings.groupby(["word", "polarity"]).size().sort_values(ascending=False, kind="stable")
    return counts.reset_index(name="count").astype({"word": str, "polarity": str})


def photographed_and_praised(view: View) -> pd.DataFrame:
    """For the aspects that a camera can see: `rest` of photos show it, `share` of reviews praise it."""
    names = {aspect.casefold(): aspect for aspect in view.opinions.aspect.unique()}
    shown_as = {
        theme: names.get(key, key.capitalize()) for key, themes in PICTURED_BY.items() for theme in themes
    }
    pictured = derived(view.themes, lambda themes: themes.map(shown_as))
    pictured = pictured[~pictured.reset_index().duplicated().to_numpy()]
    shown = overall_shares(view.described, pictured).set_index("label").share
    praise = aspects(view, "positive")
    praised = overall_shares(view.read, praise[praise.isin(shown_as.values())]).set_index("label").share
    return pd.DataFrame({"rest": shown, "share": praised}).fillna(0).rename_axis("label").reset_index()
