"""Which sections go on which slide, under what title."""

import math
from dataclasses import replace
from typing import NamedTuple

from tdi_core.sections.section import Section

AIM, MOST = 9, 11  # slides, besides the title slide and the pins
PHOTOS, QUOTES = 6, 4  # pinned ones on a slide
# What half a slide and a shared title can hold.
SMALL_ROWS, SHORT_NAME, SHORT_SENTENCE = 8, 28, 90
FEW_ROWS = 3  # alone, such a chart would leave most of a slide empty


class Page(NamedTuple):
    title: str
    sections: list[Section]


def pages(sections: list[Section]) -> list[Page]:
    shown = [section for section in sections if not (section.is_detail or section.is_empty)]
    groups = [[section] for section in shown if not is_pinned(section)]
    for number in range(len(groups) - 1, 0, -1):
        pair = groups[number - 1] + groups[number]
        rows = list(map(_rows, pair))
        if len(pair) == 2 and max(rows) <= SMALL_ROWS and (len(groups) > AIM or min(rows) <= FEW_ROWS):
            groups[number - 1 : number + 1] = [pair]
    found = [Page(" ".join(one.sentence for one in group), group) for group in groups[:MOST]]
    for section in filter(is_pinned, shown):
        slides = math.ceil(len(section.cards) / (PHOTOS if section.cards[0].pictures else QUOTES))
        step = math.ceil(len(section.cards) / slides)
        parts = [section.cards[start : start + step] for start in range(0, len(section.cards), step)]
        for number, cards in enumerate(parts, 1):
            title = section.sentence + f" ({number} of {len(parts)})" * (len(parts) > 1)
            found.append(Page(title, [replace(section, cards=cards)]))
    return _told_apart(found)


def is_pinned(section: Section) -> bool:
    """Its cards say nothing of their own: they are there because the user chose them."""
    return section.chart is None and not any(card.text for card in section.cards)


def _rows(section: Section) -> float:
    """Of its chart, or infinity if it needs a slide's whole width."""
    chart = section.chart
    if chart is None or chart.kind not in ("bars", "stacked") or len(section.sentence) > SHORT_SENTENCE:
        return math.inf
    if max(map(len, [*chart.marks.category, *chart.colours])) > SHORT_NAME:
        return math.inf
    return chart.marks.category.nunique() if chart.kind == "stacked" else len(chart.marks)


def _told_apart(found: list[Page]) -> list[Page]:
    """Of those that state the same finding, the last keeps it bare: a summary comes before its chart."""
    last = {page.title: page for page in found}
    return [
        page if last[page.title] is page else page._replace(title=f"{page.sections[0].title}: {page.title}")
        for page in found
    ]
