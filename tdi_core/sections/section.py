"""The parts that pages and reports draw. Their texts are plain, and may hold anything that users wrote."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

from tdi_core.results.evidence import Evidence, Picture, Quote
from tdi_core.results.headline import Figure

VISITORS = "#1B8A8F"
OFFICIAL = "#AA4499"
GREY = "#9AA3AD"
SENTIMENT = {"Positive": "#3B82C4", "Neutral": "#B9C0C7", "Negative": "#E0701F"}
# From Paul Tol's muted and light sets, which stay apart for colour-blind readers.
SERIES = [
    "#44AA99", "#CC6677", "#6F63C9", "#DDAA33", "#88CCEE", "#117733", "#882255", "#999933",
    "#EE8866", "#77AADD", "#FFAABB", "#BBCC33", "#332288", "#99DDFF", "#AA7744", "#225555",
]  # fmt: skip
TOO_FEW = "Too few to say."


@dataclass(frozen=True)
class Chart:
    """`marks` has a row for each mark, in order: `category`, `series`, `value`, `count`, `low` and `high`.

    - bars: across, side by side if there are several series
    - stacked: across, adding up to 100%
    - opposed: the first series to the left and the second to the right
    - grid: a shaded cell for each category (a row) and series (a column)
    - trend: a line through the categories, with `count` as the volume. A `value` is missing in a gap, and
      `enough` is false where it rests on too few
    """

    kind: Literal["bars", "stacked", "opposed", "grid", "trend"]
    marks: pd.DataFrame
    colours: Mapping[str, str]  # by series, in order
    unit: Literal["share", "stars", "count", "amount"] = "share"  # stars run from 1 to 5; an amount from 0


@dataclass(frozen=True)
class Card:
    """A finding, an attraction, a category or a subject, with what illustrates it."""

    title: str
    text: str = ""
    pictures: list[Picture] = field(default_factory=list)
    quotes: list[Quote] = field(default_factory=list)
    evidence: Callable[[], Evidence] | None = None


@dataclass(frozen=True)
class Section:
    title: str  # a few words, unique in a document
    sentence: str  # what it shows, fit to head a slide
    caption: str  # how to read it
    table: pd.DataFrame  # plain headers and real numbers; those of the columns in `percentages` run to 1
    chart: Chart | None = None
    cards: list[Card] = field(default_factory=list)
    evidence: Callable[[str, str], Evidence] | None = None  # of a mark, by its category and series
    percentages: tuple[str, ...] = ()
    is_detail: bool = False  # for the pages and the workbook, and not for a deck

    @property
    def is_empty(self) -> bool:
        """It has only its sentence, which says why."""
        return self.chart is None and not self.cards


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str  # the visitors and the period that were chosen; it may be empty
    covers: str  # the sample's size and dates
    notes: list[str]  # what was left out, and whether it is the synthetic sample
    headline: list[Figure]
    cover: list[Picture]
    sections: list[Section]
    jpegs: Callable[[list[str]], Mapping[str, bytes]]  # by hash, of up to 640 pixels


def series_colours(names: list[str]) -> dict[str, str]:
    return {name: SERIES[number % len(SERIES)] for number, name in enumerate(names)}
