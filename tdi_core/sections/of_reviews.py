"""Sections about what visitors say. Each is None where there are no reviews for it."""

from collections.abc import Sequence
from functools import partial

import pandas as pd

from tdi_core.results import findings, reviews, statistics
from tdi_core.results.evidence import Evidence
from tdi_core.results.measures import COMPLAINTS, MEASURES, PRAISE, STARS
from tdi_core.results.measures import SENTIMENT as FEELING
from tdi_core.results.results import Results
from tdi_core.sections import tables
from tdi_core.sections.section import SENTIMENT, VISITORS, Card, Chart, Section
from tdi_core.wording import counted, country_in_a_sentence, country_name, listed, percent

REVIEWS = tables.shares("review")
SIDES = {"Complaints": SENTIMENT["Negative"], "Praise": SENTIMENT["Positive"]}


def trend(results: Results) -> Section | None:
    table = results.trend()
    if (table.reviews > 0).sum() < 2 or not table.enough.any():
        return None
    is_stars = "stars" in table
    measure, value, name = (
        (STARS, "stars", "Stars on average") if is_stars else (FEELING, "share", "Negative reviews")
    )
    marks = tables.marks(table.rename(columns={"reviews": "count"}), "period", name, value).assign(
        enough=table.enough
    )
    own = [
        change
        for change in results.changes
        if (change.measure, change.attraction) == (measure, results.attraction)
    ]
    told = sorted(findings.of_changes(own, results.view, results.whose), key=lambda finding: -finding.worth)
    overall = {figure.label: figure for figure in results.headline}.get(name if is_stars else "Negative")
    sentence = "No review is negative."
    if overall:
        sure = table[table.enough]
        worst = sure.loc[sure[value].idxmin() if is_stars else sure[value].idxmax()]
        is_worse = worst.high < overall.value - 0.1 if is_stars else worst.low > overall.value + 0.02
        sentence = (
            f"Reviews average {overall.text} stars" if is_stars else f"{overall.text} of reviews are negative"
        )
        sentence += (
            f". The worst figure was {measure.amount(worst[value])}, in {worst.period}."
            if is_worse
            else ", with no clear break over time."
            if results.attraction
            else "."
        )
    undated = len(results.reviews) - table.reviews.sum()
    spans = dict(zip(table.period, table.span, strict=True))

    def evidence(period: str, _: str) -> Evidence:
        then = results.view.during(spans[period])
        return measure.evidence(then, "negative", f"{results.title} · {period}")

    return Section(
        "Over time",
        told[0].text if told else sentence,
        f"{name}, with the likely range, above the number of reviews. Points off the line rest on too few."
        + f" Left out: {counted(undated, 'review')} that are undated or older." * bool(undated),
        chart=Chart(
            "trend",
            marks,
            {name: VISITORS if is_stars else SENTIMENT["Negative"]},
            "stars" if is_stars else "share",
        ),
        evidence=evidence,
        **tables.plain(table, {"period": "Period", "reviews": "Reviews", value: name} | tables.RANGE),
    )


def quotes(results: Results, side: str) -> Section | None:
    """The leading subjects of praise or complaints, in visitors' words."""
    measure, table = MEASURES[side], results.shares(side).head(3)
    if table.empty:
        return None
    cards, rows = list[Card](), []
    for row in table.itertuples():
        evidence = partial(results.evidence, side, row.label)
        quoted = [quote for card in cards for quote in card.quotes]
        own = results.library.quotes(evidence(), 2, without=quoted)
        share = f", {percent(row.share)} of all" if row.enough else ""
        cards.append(Card(row.label, counted(row.count, "review") + share, quotes=own, evidence=evidence))
        rows += [(row.label, *quote[:5]) for quote in own]
    first, title = table.iloc[0], "What visitors praise" if measure is PRAISE else "What visitors criticise"
    sentence = (
        f"{measure.says(measure.claim, first.label, first.share, results.where)}."
        if first.enough
        else f"{title}."
    )
    table = pd.DataFrame(rows, columns=["Subject", "Quote", "Attraction", "Date", "Stars", "Country"])
    return Section(title, sentence, "", table, cards=cards)


def aspects(results: Results) -> Section | None:
    table, title = results.aspects(), "Praise and complaints"
    if table.empty or not table.enough.all():
        return tables.too_few(title) if len(table) else None
    long = (
        table.head(12).rename(columns=str.capitalize).melt("Label", list(SIDES), "series", ignore_index=False)
    )
    marks = tables.marks(long.sort_index(kind="stable").assign(count=None), "Label", "series", "value")
    praised, faulted = (table.loc[table[side].idxmax()] for side in ("praise", "complaints"))
    parts = [
        f"the commonest {verb} {row.label.lower()} ({counted(row[side], 'review')})"
        for side, verb, row in (
            ("praise", "praise is for", praised),
            ("complaints", "complaint is about", faulted),
        )
        if row[side]
    ]
    headers = {
        "label": "Subject",
        "praise": "Praise",
        "complaints": "Complaints",
        "count": "Reviews that mention it",
        "share": "Share of reviews",
    }
    return Section(
        title,
        f"{', and '.join(parts).capitalize() or title}.",
        "The number of reviews that speak well or badly of each subject.",
        chart=Chart("opposed", marks, SIDES, "count"),
        evidence=lambda aspect, side: results.evidence(side.lower(), aspect),
        **tables.plain(table, headers),
    )


def costs(results: Results) -> Section | None:
    table = results.costs()
    clear = table[table.clear & (table.off_average >= 0.005)]  # less would show as 0.00
    if clear.empty:
        return None
    first, name = clear.iloc[0], "Stars off the average"
    part = clear.off_average / clear.stars_lost
    shown = clear.assign(low=clear.low * part, high=clear.high * part).head(8)
    headers = {
        "label": "Complaint",
        "count": "Reviews",
        "share": "Share of reviews",
        "stars_lost": "Stars fewer in such a review",
    }
    return Section(
        "What to fix first",
        f"{COMPLAINTS.says(COMPLAINTS.subject, first.label)} cost the most, "
        f"{first.off_average:.2f} stars off the average: "
        f"{percent(first.share)} of reviews make them, and give {first.stars_lost:.1f} stars fewer.",
        "Stars off the average rating, with other complaints held equal. An association, not a proven cause.",
        chart=Chart(
            "bars", tables.marks(shown, "label", name, "off_average"), {name: SENTIMENT["Negative"]}, "amount"
        ),
        evidence=lambda aspect, _: results.evidence("complaints", aspect),
        **tables.plain(clear, headers | tables.RANGE | {"off_average": name}),
    )


def markets(results: Results) -> Section | None:
    table = results.markets()
    if len(table) < 2 or not table.enough.all():
        return None
    table = table.assign(country=table.origin.map(country_name))
    codes, first = dict(zip(table.country, table.origin, strict=True)), table.iloc[0]
    leaders = list(map(country_in_a_sentence, table.origin[table.share >= first.low]))
    headers = (
        {"country": "Country"} | REVIEWS | {"like_for_like": "Stars", "others": "Everyone else’s stars there"}
    )
    return Section(
        "Where reviewers come from",
        f"The most reviewers are from {leaders[0]}: {percent(first.share)} of those who name a country."
        if len(leaders) == 1
        else f"The most reviewers are from {listed(leaders[:3])}.",
        f"Share of the {counted(first.total, 'review')} that name a country.",
        chart=Chart("bars", tables.marks(table, "country", "Reviews"), {"Reviews": VISITORS}),
        evidence=lambda country, _: Evidence.of_reviews(
            f"{country} · {results.name}", results.reviews.index[results.reviews.origin == codes[country]]
        ),
        **tables.plain(table.rename(columns={"rest": "others"}), headers),
    )


def by_attraction(results: Results, shown: slice) -> Section | None:
    """The most criticised first."""
    table = results.shares("sentiment", by_attraction=True)
    enough = table[table.enough]
    if enough.attraction.nunique() < 2:
        return _stars_by_attraction(results, shown)
    negative = enough.share.where(enough.label == "negative", 0).groupby(enough.attraction).sum()
    order = negative.sort_values(ascending=False, kind="stable").index
    few = table.attraction[~table.enough].nunique()
    return Section(
        "How reviews feel, by attraction",
        f"{order[0]} has the largest share of negative reviews: {percent(negative.max())}.",
        "From their words, not their stars."
        + f" Too few to say for {counted(few, 'attraction')}." * bool(few),
        chart=feelings_chart(enough, "attraction", order[shown]),
        evidence=lambda attraction, feeling: results.at(attraction).evidence("sentiment", feeling.lower()),
        **tables.plain(table, {"attraction": "Attraction", "label": "Feeling"} | REVIEWS),
    )


def _stars_by_attraction(results: Results, shown: slice) -> Section | None:
    table = results.shares("stars")
    enough = table[table.enough].sort_values("stars", kind="stable")
    if len(enough) < 2:
        return None
    lowest, name = enough.iloc[0], "Stars on average"
    return Section(
        "Stars, by attraction",
        f"{lowest.attraction} has the fewest stars: {lowest.stars:.1f}.",
        "The lowest first.",
        chart=Chart(
            "bars", tables.marks(enough[shown], "attraction", name, "stars"), {name: VISITORS}, "stars"
        ),
        evidence=lambda attraction, _: results.at(attraction).evidence("stars"),
        **tables.plain(table, {"attraction": "Attraction", "total": "Reviews", "stars": name} | tables.RANGE),
    )


def stars_beside_words(results: Results) -> Section | None:
    view, title = results.view, "Stars beside words"
    table, agreement = view.memo(reviews.stars_against_text)
    if table.empty or table["count"].sum() < statistics.FEWEST:
        return tables.too_few(title) if len(table) else None

    def evidence(stars: str, feeling: str) -> Evidence:
        chosen = (reviews.star_names(view.read) == stars) & (view.read.sentiment == feeling.lower())
        return Evidence.of_reviews(
            f"{feeling} reviews with {stars} · {results.name}", view.read.index[chosen]
        )

    table = table.rename(columns={"stars": "given"})
    return Section(
        title,
        f"Stars and words agree in {agreement:.0%} of reviews.",
        "The words are read without the stars.",
        chart=feelings_chart(table, "given", sorted(set(table.given[table.enough]), reverse=True))
        if table.enough.any()
        else None,
        evidence=evidence,
        is_detail=True,
        **tables.plain(table, {"given": "Stars", "label": "Feeling"} | REVIEWS),
    )


def feeling_words(results: Results, polarity: str) -> Section | None:
    view, title = results.view, f"Words of {'delight' if polarity == 'positive' else 'displeasure'}"
    table = view.memo(reviews.feeling_counts).query("polarity == @polarity")
    if table.empty:
        return None

    def evidence(word: str, _: str) -> Evidence:
        used = view.feelings.review_id[view.feelings.word == word]
        return Evidence.of_reviews(f"“{word}” · {results.name}", pd.Index(used.unique()))

    return Section(
        title,
        f"“{table.word.iloc[0]}” is in {counted(table['count'].iloc[0], 'review')}.",
        "The words of feeling that visitors use most.",
        chart=Chart(
            "bars",
            tables.marks(table.head(8), "word", "Reviews", "count"),
            {"Reviews": SENTIMENT[polarity.capitalize()]},
            "count",
        ),
        evidence=evidence,
        is_detail=True,
        **tables.plain(table, {"word": "Word", "count": "Reviews"}),
    )


def feelings_chart(table: pd.DataFrame, by: str, order: Sequence[str]) -> Chart:
    rows = pd.DataFrame({by: order}).merge(table.assign(label=table.label.str.capitalize()), on=by)
    return Chart("stacked", tables.marks(rows, by, "label"), SENTIMENT)
