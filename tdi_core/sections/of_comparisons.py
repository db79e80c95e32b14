"""Sections that put selections side by side."""

import pandas as pd

from tdi_core.results.comparison import Comparison
from tdi_core.results.evidence import Evidence
from tdi_core.results.measures import MEASURES
from tdi_core.sections import overall, tables
from tdi_core.sections.of_reviews import feelings_chart
from tdi_core.sections.section import VISITORS, Card, Chart, Section, series_colours
from tdi_core.wording import listed

TITLES = {
    "stars": "Stars",
    "sentiment": "How reviews feel",
    "complaints": "What is criticised",
    "praise": "What is praised",
    "themes": "What is photographed",
}
MOST_BARS = 24


def gaps(comparison: Comparison) -> Section:
    title = "The real gaps"
    if comparison.findings:
        return overall.of_findings(title, comparison.findings, comparison.sides[0].library)
    tested = any(comparison.table(name).p.notna().any() for name in TITLES)
    return tables.too_few(title, "No clear difference.") if tested else tables.too_few(title)


def sides(comparison: Comparison) -> Section:
    pairs = list(zip(comparison.labels, comparison.sides, strict=True))
    pictured = all(len(side.view.photos) for side in comparison.sides)
    cards = [
        Card(label, side.covers, side.library.pictures(side.cover(3)) if pictured else [])
        for label, side in pairs
    ]
    rows = [(label, len(side.reviews), len(side.view.photos), side.covers) for label, side in pairs]
    table = pd.DataFrame(rows, columns=["Side", "Reviews", "Visitors’ photos", "Covers"])
    return Section(
        "The sides",
        f"{comparison.title}.",
        "",
        table,
        cards=cards,
        is_detail=not any(card.pictures for card in cards),
    )


def measured(comparison: Comparison, name: str) -> Section | None:
    """None where fewer than two sides have enough."""
    table, measure = comparison.table(name), MEASURES[name]
    present = [label for label in comparison.labels if label in table.side.array]
    if len(present) < 2:
        return None
    told = [finding.text for finding in comparison.findings if finding.kind == name]
    missing = [label for label in comparison.labels if label not in present]
    caption = {
        "stars": "The average rating, with the likely range.",
        "sentiment": "From their words, not their stars.",
    }.get(name, f"Share of each side’s {measure.noun}s.")
    caption += " Every side is weighted to the same mix of attractions." * comparison.is_adjusted
    caption += f" Too few to say for {listed(missing)}." * bool(missing)

    def evidence(category: str, series: str) -> Evidence:
        side, label = (category, series.lower()) if name in ("stars", "sentiment") else (series, category)
        return comparison.sides[comparison.labels.index(side)].evidence(name, label)

    headers = {
        "side": "Side",
        "label": "Subject",
        "count": f"{measure.noun.capitalize()}s",
        "total": "Of all",
        "value": "Share",
    }
    if name == "stars":
        headers = {"side": "Side", "total": "Reviews", "stars": "Stars on average"}
        chart = Chart("bars", tables.marks(table, "side", "Stars", "stars"), {"Stars": VISITORS}, "stars")
    elif name == "sentiment":
        chart = feelings_chart(table, "side", present)
    else:
        leading = table.groupby("label").value.max().nlargest(min(8, MOST_BARS // len(present))).index
        colours = {
            side: colour for side, colour in series_colours(comparison.labels).items() if side in present
        }
        chart = Chart(
            "bars",
            tables.marks(table.set_index("label").loc[leading].reset_index(), "label", "side", "value"),
            colours,
        )
    unclear = f"No clear difference in {TITLES[name].lower()}."
    return Section(
        TITLES[name],
        told[0] if told else unclear,
        caption,
        chart=chart,
        evidence=evidence,
        **tables.plain(table, headers | tables.RANGE),
    )
