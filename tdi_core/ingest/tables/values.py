"""A table's columns, by field, as typed values. Each distinct cell is parsed once."""

import datetime
import functools
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from tdi_core.errors import InputError
from tdi_core.ingest.cells import one_line, parse_each
from tdi_core.ingest.dates import has_two_readings, join_date, parse_dates
from tdi_core.ingest.keys import visitor_key
from tdi_core.ingest.records import Note
from tdi_core.ingest.tables.fields import Headers
from tdi_core.ingest.tables.headers import UNSPACED, meaning
from tdi_core.ingest.tables.origins import parse_origins
from tdi_core.ingest.tables.places import place_name
from tdi_core.ingest.tables.platforms import platform_named
from tdi_core.ingest.tables.ratings import header_scale, may_be_out_of_seven, parse_ratings
from tdi_core.ingest.tables.relative_dates import count_back, is_relative
from tdi_core.ingest.tables.table import Table
from tdi_core.ingest.tables.trip_types import parse_trip_type
from tdi_core.ingest.tables.words import is_anonymous, is_listed
from tdi_core.wording import counted

T = TypeVar("T")
SHORT_YEAR_FIRST = re.compile(r"\d\d([./-])\d\d?\1\d\d?(?!\d)")


@dataclass
class Values:
    """Each method gives one value a row, and adds to `notes` what it had to leave out."""

    table: Table
    columns: Headers
    exported: str | None = None  # the day that the user gave
    notes: list[Note] = field(default_factory=list)

    def cells(self, name: str) -> list[str]:
        headers = self.columns.get(name)
        return self.table.columns[headers[0]] if headers else [""] * len(self.table.numbers)

    def parsed(self, name: str, parse: Callable[[str], T]) -> list[T]:
        return parse_each(self.cells(name), parse)

    def names(self, name: str) -> list[str]:
        return self.parsed(name, one_line)

    def joined(self, name: str) -> list[str]:
        """A field that may be spread over columns, such as `photos/0` and `photos/1`."""
        spread = [self.table.columns[header] for header in self.columns.get(name, ())]
        return ["\n".join(row) for row in zip(*spread, strict=True)] if len(spread) > 1 else self.cells(name)

    def attractions(self) -> list[str]:
        """Spellings that differ only in letter case become the commonest of them."""
        names = self.parsed("attraction", place_name)
        usual = {name.casefold(): name for name, _ in reversed(Counter(names).most_common())}
        return [usual[name.casefold()] for name in names]

    def ratings(self) -> list[float | None]:
        """Each platform has its own scale. A column that cannot be read leaves `columns`."""
        cells, header = self.cells("rating"), self.columns.get("rating", ("",))[0]
        platforms = self.parsed("platform", platform_named)
        rows = list(zip(platforms, cells, strict=True))
        try:
            scales = {
                name: parse_ratings((cell for platform, cell in rows if platform == name), header)
                for name in dict.fromkeys(platforms)
            }
            ratings = [scales[platform][cell] for platform, cell in rows]
            lost = [cell for cell, one in zip(cells, ratings, strict=True) if not one and _is_rated(cell)]
            if lost and not any(ratings):
                raise InputError(f'it holds values such as "{lost[0][:40]}"')
        except InputError as error:
            self._note(f'"{header}" was not read as ratings, since {error}.', "rating", header)
            del self.columns["rating"]
            return [None] * len(cells)
        self._dropped(lost, "rating", header, "off the scale or unreadable")
        if not header_scale(header) and any(map(may_be_out_of_seven, scales.values())):
            self._note(f'"{header}" was read as out of 10, though it has nothing above 7.', "rating", header)
        return ratings

    def dates(self) -> list[str | None]:
        """The date of the visit where a row has one, else the date of writing."""
        names = [name for name in ("date", "date_dmy", "date_mdy", "written") if name in self.columns]
        found = [self._dates(name) for name in names]
        parts = map(functools.cache(join_date), self.cells("year"), self.cells("month"), self.cells("day"))
        of_visit = "visit" in meaning(self.columns.get("month", ("",))[0]).tags
        found.insert("date" in names if of_visit else len(found), list(parts))
        dates = [next(filter(None, row), None) for row in zip(*found, strict=True)]
        for name in (*names, "year") if "year" in self.columns else names:
            self._note_dates(name, dates)
        return dates

    def origins(self) -> list[str | None]:
        return list(map(parse_origins(self.cells("origin")).get, self.cells("origin")))

    def trip_types(self) -> list[str | None]:
        """Tripadvisor's pages put it after the month: "May 2024 • Family"."""
        pairs = zip(self.cells("trip_type"), self.cells("date"), strict=True)
        return list(
            map(functools.cache(parse_trip_type), (own or date.partition("•")[2] for own, date in pairs))
        )

    def visitors(self, salt: str) -> list[str | None]:
        return self.parsed(
            "visitor",
            lambda cell: None if is_anonymous(cell) else visitor_key(salt, one_line(cell)),
        )

    def _dates(self, name: str) -> list[str | None]:
        day_first = True if "date_dmy" in self.columns else False if "date_mdy" in self.columns else None
        cells = self.cells(name)
        if re.search(f"[{UNSPACED}]", self.columns[name][0]):  # 24.06.09 starts with the year in East Asia
            cells = self.parsed(name, lambda cell: f"20{cell}" if SHORT_YEAR_FIRST.match(cell) else cell)
        dates = parse_dates(cells, day_first if name != "date_mdy" else False)
        if not self.exported and "exported" not in self.columns:
            return list(map(dates.__getitem__, cells))
        days = parse_dates(self.cells("exported"), day_first)
        back = functools.cache(_counted_back)
        return [
            dates[cell] or back(cell, self.exported or days[day])
            for cell, day in zip(cells, self.cells("exported"), strict=True)
        ]

    def _note_dates(self, name: str, dates: Sequence[str | None]) -> None:
        header, rows = self.columns[name][0], list(zip(self.cells(name), dates, strict=True))
        undated = [cell for cell, date in rows if cell and not date]
        relative = set(filter(is_relative, set(undated)))
        if waiting := [cell for cell in undated if cell in relative]:
            text = f'{counted(len(waiting), "date")} in "{header}", such as "{waiting[0]}", cannot be placed'
            self.notes.append(Note(f"{text} without the day of the export.", "exported"))
        self._dropped([cell for cell in undated if cell not in relative], "date", header, "unreadable", name)
        two_ways = functools.cache(has_two_readings)
        if vague := [cell for cell, date in rows if date and len(date) == 4 and two_ways(cell)]:
            text = f'Only the year was kept of {counted(len(vague), "date")} in "{header}"'
            self._note(f'{text}, as "{vague[0]}" may have the day or the month first.', "date_dmy", header)

    def _dropped(self, cells: Sequence[str], thing: str, header: str, why: str, name: str = "rating") -> None:
        if cells:
            self._note(
                f'Left out {counted(len(cells), thing)} in "{header}" as {why}, such as "{cells[0][:40]}".',
                name,
                header,
            )

    def _note(self, text: str, name: str, header: str) -> None:
        self.notes.append(Note(text, name, (header,)))


def _is_rated(cell: str) -> bool:
    return bool(cell.strip("0.")) and not is_listed(cell, "no_rating")


def _counted_back(cell: str, day: str | None) -> str | None:
    return count_back(cell, datetime.date.fromisoformat(day)) if day and len(day) == 10 else None
