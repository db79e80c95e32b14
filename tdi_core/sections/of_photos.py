"""Sections about what visitors photograph. Each is None where there are no photos for it."""

from collections.abc import Sequence
from functools import partial

import pandas as pd

from tdi_core.results import gap, photos, reviews, statistics
from tdi_core.results.evidence import Evidence
from tdi_core.results.findings import OBVIOUS, gap_evidence
from tdi_core.results.measures import MEASURES, THEMES, with_theme
from tdi_core.results.results import Results
from tdi_core.sections import tables
from tdi_core.sections.section import OFFICIAL, SENTIMENT, VISITORS, Card, Chart, Section
from tdi_core.store.categories import UNASSIGNED
from tdi_core.store.descriptions import SEPARATOR
from tdi_core.wording import counted, percent

PHOTOS = tables.shares("photo")
SHOWN_SHARE = 0.04  # a smaller one only crowds a chart


def categories(results: Results) -> Section | None:
    if results.view.photos.empty:
        return None
    table = results.shares("categories")
    cards = []
    for row in table.itertuples():
        share = (
            f"{percent(row.share)} of photos, likely {row.low:.0%} to {row.high:.0%}"
            if row.enough
            else counted(row.count, "photo")
        )
        cards.append(_card(results, "categories", row.label, share))
    first = table.iloc[0]
    is_clear = first.enough and first.label != UNASSIGNED
    sentence = (
        _leading(results, "categories", table)
        if is_clear
        else f"What visitors photograph at {results.title}."
    )
    caption = (
        f"A category is a recurring view. “{UNASSIGNED}” fit none."
        if UNASSIGNED in table.label.array
        else "A category is a recurring view."
    )
    return Section(
        "What visitors photograph",
        sentence,
        caption,
        cards=cards,
        **tables.plain(table, {"label": "Category"} | PHOTOS),
    )


def topics(results: Results) -> Section | None:
    table = results.shares("topics")
    if table.empty:
        return None
    words = results.library.topics.set_index("name").words.str.replace(SEPARATOR, " · ")
    cards = [
        _card(
            results,
            "topics",
            row.label,
            f"{percent(row.share)} of photos · " * row.enough + words[row.label],
            5,
        )
        for row in table.itertuples()
    ]
    sentence = (
        _leading(results, "topics", table)
        if table.enough.all()
        else "The subjects that recur in visitors’ photos."
    )
    plain = tables.plain(
        table.assign(words=table.label.map(words)), {"label": "Topic", "words": "Words"} | PHOTOS
    )
    return Section("What recurs in the photos", sentence, "", cards=cards, is_detail=True, **plain)


def themes(results: Results) -> Section | None:
    table = results.shares("themes")
    if table.empty or not table.enough.all():
        return tables.too_few("Themes") if len(table) else None
    return Section(
        "Themes",
        _leading(results, "themes", table),
        "Share of visitors’ photos, with the likely range. A photo can show several.",
        chart=Chart("bars", tables.marks(table.head(10), "label", "Photos"), {"Photos": VISITORS}),
        evidence=lambda theme, _: results.evidence("themes", theme),
        **tables.plain(table, {"label": "Theme"} | PHOTOS),
    )


def by_attraction(results: Results, measure: str, shown: Sequence[str]) -> Section | None:
    """Themes or topics, charted for those `shown`."""
    table = results.shares(measure, by_attraction=True)
    charted = table[table.enough & table.attraction.isin(shown)]
    if charted.attraction.nunique() < 2:
        return None
    labels = charted.groupby("label").share.max().nlargest(12).loc[lambda most: most >= SHOWN_SHARE].index
    order = (
        charted[charted.label.isin(labels)].groupby("label").share.sum().sort_values(ascending=False).index
    )
    charted = charted.set_index("label").loc[order].reset_index().sort_values("attraction", kind="stable")
    is_obvious = charted.label.isin(OBVIOUS)
    gaps = charted.share - charted.rest
    best = charted.iloc[gaps.mask(is_obvious & gaps[~is_obvious].ge(2 * THEMES.least_gap).any(), 0).argmax()]
    own = MEASURES[measure]
    claim = own.says(own.claim, best.label, best.share, f"at {best.attraction}")
    few = table.attraction[~table.enough].nunique()
    return Section(
        "Who is known for what" if measure == "themes" else "Each attraction’s topics",
        f"{claim}, against {percent(best.rest)} elsewhere.",
        "Share of each attraction’s photos."
        + f" Too few to say for {counted(few, 'attraction')}." * bool(few),
        chart=Chart("grid", tables.marks(charted, "attraction", "label"), dict.fromkeys(order, VISITORS)),
        evidence=lambda attraction, label: results.at(attraction).evidence(measure, label),
        is_detail=measure != "themes",
        **tables.plain(table, {"attraction": "Attraction", "label": measure[:-1].capitalize()} | PHOTOS),
    )


def image_gap(results: Results) -> Section | None:
    table, title = results.image_gap(), "Our photos against visitors’"
    if table.empty or table.p.isna().all():
        return (
            tables.too_few(title, "Too few to say: it takes 15 photos of each kind.") if len(table) else None
        )
    colours = {"Our own photos": OFFICIAL, "Visitors’ photos": VISITORS}
    shown = table[table[["share", "rest"]].max(axis=1) >= SHOWN_SHARE]
    shown = shown.loc[shown.gap.abs().nlargest(10).index.sort_values()]
    sentence = f"Our photos and visitors’ match by {gap.congruence(table):.0%} in what they show."
    for row in table[table.clear].tail(1).query("gap < 0").itertuples():
        claim = THEMES.says(THEMES.claim, row.label, row.rest)
        sentence = f"{claim}, against {percent(row.share)} of our own."
    headers = {"label": "Theme", "share": "Our own photos", "rest": "Visitors’ photos", "clear": "Clear gap"}
    return Section(
        title,
        sentence,
        f"At attractions that have both kinds of photo. The mixes match by {gap.congruence(table):.0%}.",
        chart=Chart("bars", _pairs(shown, colours), colours),
        evidence=lambda theme, whose: gap_evidence(
            results.view, theme, whose == "Our own photos", results.name
        ),
        **tables.plain(table.assign(clear=table.clear.map({True: "Yes", False: "No"})), headers),
    )


def theme_pairs(results: Results) -> Section | None:
    table = results.view.memo(photos.theme_pairs).query("count > 1 and enough")
    if table.empty:
        return None

    def evidence(pair: str, _: str) -> Evidence:
        first, second = (
            with_theme(results.view, results.view.described, one) for one in pair.split(" + ", 1)
        )
        return Evidence(f"{pair} · {results.name}", first[first.isin(second)])

    return Section(
        "Themes that appear together",
        f"{THEMES.says(THEMES.claim, table.label.iloc[0].lower(), table.share.iloc[0])}.",
        "Share of photos that show both.",
        chart=Chart("bars", tables.marks(table.head(5), "label", "Photos"), {"Photos": VISITORS}),
        evidence=evidence,
        is_detail=True,
        **tables.plain(table, {"label": "Themes"} | PHOTOS),
    )


def photographed_and_praised(results: Results) -> Section | None:
    view = results.view
    if min(len(view.described), len(view.read)) < statistics.FEWEST:
        return None
    table = view.memo(reviews.photographed_and_praised)
    colours = {"Reviews that praise it": SENTIMENT["Positive"], "Photos that show it": VISITORS}

    def evidence(aspect: str, series: str) -> Evidence:
        if series == "Reviews that praise it":
            return results.evidence("praise", aspect)
        shown = view.themes[view.themes.isin(reviews.PICTURED_BY[aspect.casefold()])].index
        return Evidence(f"{aspect} · {results.name}", view.photos.index[view.photos.index.isin(shown)])

    return Section(
        "Photographed and praised",
        "What the camera sees, beside what reviews praise.",
        "",
        chart=Chart("bars", _pairs(table, colours), colours),
        evidence=evidence,
        is_detail=True,
        **tables.plain(table, dict(zip(("label", "share", "rest"), ("Subject", *colours), strict=True))),
    )


def confusion(answers: pd.DataFrame) -> Chart:
    """From `recognition_quality`."""
    return Chart(
        "grid",
        tables.marks(answers, "attraction", "label"),
        dict.fromkeys(sorted(set(answers.label)), VISITORS),
    )


def _card(results: Results, measure: str, label: str, text: str, count: int = 3) -> Card:
    evidence = partial(results.evidence, measure, label)
    return Card(label, text, results.library.pictures(evidence().photos[:count]), evidence=evidence)  # type: ignore[index]


def _leading(results: Results, name: str, table: pd.DataFrame) -> str:
    measure, first = MEASURES[name], table.iloc[0]
    return f"{measure.says(measure.claim, first.label, first.share, results.where)}."


def _pairs(table: pd.DataFrame, names: dict[str, str]) -> pd.DataFrame:
    """`share` and `rest` as two series."""
    columns = dict(zip(("share", "rest"), names, strict=True))
    long = table.rename(columns=columns).melt("label", list(names), "series", ignore_index=False)
    return tables.marks(long.sort_index(kind="stable").assign(count=None), "label", "series", "value")
