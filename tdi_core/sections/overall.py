"""Sections about photos and reviews together."""

from collections.abc import Sequence

import pandas as pd

from tdi_core.results.evidence import Evidence
from tdi_core.results.findings import Finding
from tdi_core.results.library import Library
from tdi_core.results.results import Results
from tdi_core.results.statistics import FEWEST
from tdi_core.sections.section import Card, Section
from tdi_core.sections.tables import too_few
from tdi_core.wording import counted, listed

FINDINGS = 6
KINDS = {
    "rising": "Change",
    "falling": "Change",
    "new": "New",
    "cost": "Costly complaint",
    "rival": "Against rivals",
    "market": "Market",
    "overshown": "Our photos",
    "undershown": "Our photos",
    "import": "New reviews",
    "stars": "Ratings",
    "sentiment": "Ratings",
    "complaints": "Complaints",
    "praise": "Praise",
    "themes": "Photos",
}


def stands_out(results: Results) -> Section:
    view = results.view
    if not results.findings:
        enough = max(len(view.reviews), len(view.described)) >= FEWEST
        why = (
            "Nothing sets these visitors clearly apart."
            if results.selection.visitors
            else "Nothing stands out clearly."
        )
        return too_few("What stands out", why) if enough else too_few("What stands out")
    return of_findings("What stands out", results.findings, results.library)


def of_findings(title: str, findings: Sequence[Finding], library: Library, sentence: str = "") -> Section:
    cards: list[Card] = []
    for finding in findings[:FINDINGS]:
        evidence = finding.evidence() if finding.is_illustrated else Evidence("")
        pictures = [] if evidence.photos is None else library.pictures(evidence.photos[:3])
        quoted = {quote for card in cards for quote in card.quotes}
        quotes = library.quotes(evidence, 1, without=quoted)
        cards.append(Card(KINDS[finding.kind], finding.text, pictures, quotes, finding.evidence))
    rows = [(finding.text, KINDS[finding.kind], finding.attraction) for finding in findings]
    table = pd.DataFrame(rows, columns=["Finding", "Kind", "Attraction"])
    return Section(
        title, sentence or findings[0].text, "Chance is an unlikely explanation for each.", table, cards=cards
    )


def latest_import(results: Results) -> Section | None:
    """Only where it added to earlier reviews."""
    count, found = results.news()
    if not 0 < count < len(results.reviews):
        return None
    news = counted(count, "new review")
    if found:
        return of_findings(
            "The latest import", found, results.library, f"{news}, which differ from the earlier ones."
        )
    verdict = (
        "Too few to say how they differ."
        if count < FEWEST
        else "Nothing clearly sets them apart from the earlier ones."
    )
    return too_few("The latest import", f"{news}. {verdict}")


def attractions(results: Results, shown: Sequence[str]) -> Section:
    """With cards for those `shown`."""
    summary = results.view.summary
    stars = results.shares("stars").query("enough").set_index("attraction").stars
    table = summary.assign(stars=stars)[["reviews", "stars", "photos", "official"]].reset_index()
    cards = [
        Card(row.attraction, byline(row), results.library.pictures(results.at(row.attraction).cover(3)))
        for row in table[table.attraction.isin(shown)].itertuples()
    ]
    headers = ["Attraction", "Reviews", "Stars on average", "Visitors’ photos", "Our own photos"]
    noun = "review" if summary.reviews.any() else "photo"
    most = summary[f"{noun}s"].idxmax()
    count = summary.at[most, f"{noun}s"]
    sentence = f"Of {counted(len(summary), 'attraction')}, {most} has the most {noun}s: {count:,}."
    return Section(
        "Attractions",
        sentence,
        "",
        table.set_axis(headers, axis=1),
        cards=cards,
        is_detail=not summary.photos.any(),
    )


def byline(row: tuple) -> str:
    """From a row with `reviews`, `photos`, `official` and `stars`."""
    values = row._asdict()  # type: ignore[attr-defined]
    nouns = {"photos": "photo", "official": "own photo", "reviews": "review"}
    parts = [counted(values[name], noun) for name, noun in nouns.items() if values[name]]
    parts += [f"{values['stars']:.1f} stars"] if pd.notna(values["stars"]) else []
    return " · ".join(part.replace(" ", "\N{NO-BREAK SPACE}") for part in parts)


def pinned(library: Library, pins: Sequence[str]) -> list[Section]:
    pictures, quotes = library.pinned(pins)
    sections = []
    if pictures:
        table = pd.DataFrame([one[1:4] for one in pictures], columns=["Attraction", "Shows", "Credit"])
        sentence = f"Chosen photos of {listed(list(dict.fromkeys(table.Attraction)), 4)}."
        sections.append(
            Section(
                "Pinned photos",
                sentence,
                "",
                table,
                cards=[Card(one.attraction, pictures=[one]) for one in pictures],
            )
        )
    if quotes:
        table = pd.DataFrame(
            [one[:5] for one in quotes], columns=["Quote", "Attraction", "Date", "Stars", "Country"]
        )
        sentence = f"Visitors to {listed(list(dict.fromkeys(table.Attraction)), 4)}, in their own words."
        sections.append(
            Section("Pinned quotes", sentence, "", table, cards=[Card("", quotes=[one]) for one in quotes])
        )
    return sections
