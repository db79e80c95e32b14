"""Users' text made fit for a file, and the words that every kind of report has."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from tdi_core.results.evidence import Picture
from tdi_core.sections.section import Chart

METHOD = (
    "Made with TDI. Categories, themes and sentiment are read by models, which make some mistakes. Shares "
    "are of the photos and reviews collected, with copies counted once. Likely ranges are 95% intervals, and "
    "each finding has passed a statistical test."
)
# Control characters and line separators, and whatever else XML 1.0 forbids.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]+")
# Widths in ems: each group's widest in Arial, give or take a rare letter.
WIDTHS = {"ijl'’|": 0.23, " \xa0ftI.,:;!/": 0.28, "r()-·“”": 0.34, "mw%M": 0.89, "W@…—": 1.02}


def printable(text: str) -> str:
    return UNPRINTABLE.sub(" ", text)


def printable_chart(chart: Chart) -> Chart:
    names = {column: chart.marks[column].astype(str).map(printable) for column in ("category", "series")}
    colours = {printable(series): colour for series, colour in chart.colours.items()}
    return replace(chart, marks=chart.marks.assign(**names), colours=colours)


def ems(text: str) -> float:
    """The width of one line, erring on the wide side."""
    return sum(map(_ems, text))


def credit_line(pictures: Iterable[Picture]) -> str:
    credits = [picture.credit for picture in pictures if picture.credit]
    return f"Photo{'s' * (len(credits) > 1)}: {'; '.join(dict.fromkeys(credits))}" if credits else ""


def description(picture: Picture) -> str:
    """For those who cannot see it."""
    return ": ".join(filter(None, (picture.attraction, picture.shows)))


@cache
def _ems(character: str) -> float:
    for group, width in WIDTHS.items():
        if character in group:
            return width
    if unicodedata.category(character) == "So":  # emoji
        return 1.35
    if unicodedata.east_asian_width(character) in "WF":
        return 1.05
    if character.isupper():
        return 0.78
    return 0.56 if character.isascii() else 0.7
