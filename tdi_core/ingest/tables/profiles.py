"""What a column's header says and what a sample of its values looks like."""

import itertools
import re
import statistics
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cached_property

from tdi_core.ingest.cells import fold
from tdi_core.ingest.dates import parse_date
from tdi_core.ingest.tables.headers import LONGEST_HEADER, UNSPACED, Meaning, known_export, meaning
from tdi_core.ingest.tables.origins import parse_origins
from tdi_core.ingest.tables.ratings import NUMBER
from tdi_core.ingest.tables.relative_dates import is_relative
from tdi_core.ingest.tables.table import Table

SAMPLE = 200
LINK = re.compile(r"""https?://(?:(?!,\s*https?:)[^\s"'<>|;\]])+""")
PROFILE = re.compile(r"(?i)/(profile|members?|users?|user_details|contrib)[/?]")
PHOTO_NAME = re.compile(r"(?i).*\.(jpe?g|jfif|png|webp|hei[cf]|avif|tiff?|gif|bmp)(\?.*)?")
# What pages show in place of a home that was not given: "0", "12 contributions".
TALLY = re.compile(r"\d[\d,.]*[^\d,]{0,20}")
FEWEST_TOWNS = 5  # different values; fewer are categories, whatever towns share their names
UNSPACED_LETTER = re.compile(f"[{UNSPACED}]")
QUESTION = re.compile(r"(?i)[?？]|^q\d|^\d+[.)] |^(how|what|please) |(\S+ ){5}|ください|ですか")


class Column:
    """Each measure is taken when it is first asked for, as most columns are settled by their header."""

    def __init__(self, header: str, cells: list[str], means: Meaning) -> None:
        self.header, self.cells = header, cells
        self.tags, self.unknown = means
        filled = list(filter(None, cells))
        self.filled = len(filled) / max(1, len(cells))
        self.sample = filled[:: len(filled) // SAMPLE + 1]
        self.is_question = bool(QUESTION.search(header[:LONGEST_HEADER]))

    def has(self, tags: str) -> bool:
        """Whether the header has any of these meanings."""
        return not self.tags.isdisjoint(tags.split())

    def named(self, scores: Mapping[str, float], also: str = "") -> float:
        """The best score whose meanings the header all has, provided it has no others than those and `also`.

        Unknown words may qualify it in any way, so each costs a point.
        """
        fits = [
            score
            for tags, score in scores.items()
            if set(tags.split()) <= self.tags <= {*tags.split(), *also.split()}
        ]
        return max(fits) - min(self.unknown, 3) if fits else 0

    def share(self, test: Callable[[str], object]) -> float:
        counts = Counter(self.sample)
        return sum(count for cell, count in counts.items() if test(cell)) / max(1, len(self.sample))

    @cached_property
    def length(self) -> float:
        return statistics.fmean(map(_length, self.sample or [""]))

    @cached_property
    def variety(self) -> float:
        return len(set(self.sample)) / max(1, len(self.sample))

    @cached_property
    def numbers(self) -> float:
        return self.share(NUMBER.fullmatch)

    @cached_property
    def links(self) -> float:
        return self.share(LINK.match)

    @cached_property
    def exact_dates(self) -> float:
        return self.share(self._is_date)

    @cached_property
    def dates(self) -> float:
        return self.share(lambda cell: self._is_date(cell) or is_relative(cell))

    @cached_property
    def prose(self) -> float:
        return self.share(_is_prose) if self.links < 0.5 and (self.length > 60 or self.dates < 0.5) else 0

    @cached_property
    def origins(self) -> float:
        """The share that gives a country, of the cells that are no tallies, if a quarter are none."""
        named = [cell for cell in self.sample if not TALLY.fullmatch(cell)]
        places = [cell for cell in named if len(cell) < 60]
        is_named = self.has("location town country home")
        if not is_named:  # "de" may be a language, and "NOR" anything
            places = [cell for cell in places if len(cell) > 3 or not cell.isascii()]
        countries = parse_origins(places, is_named or self._may_be_bare_towns())
        return sum(bool(countries.get(cell)) for cell in named) / max(1, len(named), len(self.sample) / 4)

    def _may_be_bare_towns(self) -> bool:
        """Towns are slow to load, so only for short names that repeat, under a header that leaves it open."""
        if not self.tags <= {"person", "address", "review", "source"} or len(set(self.sample)) < FEWEST_TOWNS:
            return False
        is_name = self.share(lambda cell: cell[0].isalpha() and cell.count(" ") < 3)
        return self.variety < 0.7 and self.length < 20 and is_name > 0.5 and self.dates < 0.4

    @cached_property
    def counts_rows(self) -> bool:
        head = self.cells[:SAMPLE]
        steps = (a.isdecimal() and b == str(int(a[:9]) + 1) for a, b in itertools.pairwise(head))
        return len(head) > 2 and all(steps)

    def _is_date(self, cell: str) -> bool:
        if len(cell) > 60 or LINK.match(cell):
            return False
        date = parse_date(cell, day_first=True) or ""
        if self.has("date visit written scrape"):
            return bool(date)
        # A bare number is more often an id, unless it makes a recent day.
        if NUMBER.fullmatch(cell):
            return len(date) == 10 and "2005" < date < "2035" and len(cell) > 5
        return len(date) > 4


def profiles(table: Table) -> list[Column]:
    means = {fold(header): tags for header, tags in known_export(table.columns).get("means", {}).items()}
    columns = [
        Column(header, cells, Meaning(frozenset(tags.split()), 0) if tags else meaning(header))
        for header, cells in table.columns.items()
        for tags in [means.get(fold(header))]
    ]
    _mark_replies(columns)
    return columns


def _mark_replies(columns: list[Column]) -> None:
    """A "response" is the owner's beside a review, but not in a survey. A post's comments are replies."""
    own = {"review": 1, "text": 1, "caption": 1, "liked": 1}
    reviewed = any(one.named(own, also="review text full") > 0 and one.numbers < 0.5 for one in columns)
    captioned = any(one.tags == {"caption"} and one.variety > 0.8 for one in columns)
    for column in columns:
        if column.has("response"):
            column.tags = column.tags - {"response"} | {
                "reply" if reviewed or column.has("place") else "answer"
            }
        elif captioned and "comment" in column.header.lower():
            column.tags |= {"reply"}


def _length(cell: str) -> int:
    """A character of Chinese or Korean says about as much as three letters."""
    return len(cell) if cell.isascii() else len(cell) + 2 * len(UNSPACED_LETTER.findall(cell))


def _is_prose(cell: str) -> bool:
    return cell[0] != "{" and (cell.count(" ") > 1 or len(UNSPACED_LETTER.findall(cell[:40])) > 5)
