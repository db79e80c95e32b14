"""A table's columns, by field, as typed values."""

import functools
import re
from collections import Counter
from dataclasses import dataclass

from tdi_core.errors import InputError
from tdi_core.ingest.cells import one_line
from tdi_core.ingest.columns import stem
from tdi_core.ingest.dates import join_date, parse_dates
from tdi_core.ingest.keys import visitor_key
from tdi_core.ingest.origins import parse_origins
from tdi_core.ingest.ratings import parse_ratings
from tdi_core.ingest.tables import Table

TRIP_TYPES = {
    "family": "famil|가족|家庭|家族",
    "couples": "couple|pareja|paar|coppia|커플|情侣|カップル",
    "friends": "friend|amis|amigo|freund|amici|친구|朋友|友達",
    "solo": "solo|alone|allein|혼자|独自|一人",
    "business": "business|affaires|negocio|geschäft|출장|商务|ビジネス",
}


@dataclass(frozen=True)
class Values:
    """Each method gives one value a row, and raises InputError where a column is ambiguous."""

    table: Table
    columns: dict[str, str]  # field -> header

    def cells(self, field: str) -> list[str]:
        return (
            self.table.columns[self.columns[field]]
            if field in self.columns
            else [""] * len(self.table.numbers)
        )

    def names(self, field: str) -> list[str]:
        return list(map(one_line, self.cells(field)))

    def attractions(self) -> list[str]:
        """Spellings that differ only in letter case become the commonest of them."""
        names = self.names("attraction")
        usual = {name.casefold(): name for name, _ in reversed(Counter(names).most_common())}
        return [usual[name.casefold()] for name in names]

    def joined(self, field: str) -> list[str]:
        """A field that may be spread over numbered columns, such as `photos/0` and `photos/1`."""
        name = stem(self.columns.get(field, ""))
        spread = [cells for header, cells in self.table.columns.items() if name and stem(header) == name]
        return ["\n".join(row) for row in zip(*spread, strict=True)] if spread else self.cells(field)

    def ratings(self) -> list[float | None]:
        cells = self.cells("rating")
        try:
            ratings = list(map(parse_ratings(cells).get, cells))
            if not any(ratings) and (word := next((cell for cell in cells if cell.strip("0.")), None)):
                raise InputError(f'it holds values such as "{word[:40]}"')
        except InputError as error:
            raise InputError(
                f'Column "{self.columns["rating"]}" cannot be read as ratings, since {error}: correct it, '
                "pass --column rating=HEADER for another column, or --column rating= for none."
            ) from error
        return ratings

    def dates(self) -> list[str | None]:
        """The date of the visit where a row has one, else the date of writing."""
        parts = map(functools.cache(join_date), self.cells("year"), self.cells("month"), self.cells("day"))
        found = [self._dates(field) for field in ("date", "date_dmy", "date_mdy", "written")]
        found.insert(0 if "visit" in self.columns.get("month", "").lower() else len(found), list(parts))
        return [next(filter(None, row), None) for row in zip(*found, strict=True)]

    def _dates(self, field: str) -> list[str | None]:
        day_first = True if "date_dmy" in self.columns else False if "date_mdy" in self.columns else None
        try:
            return list(map(parse_dates(self.cells(field), day_first).get, self.cells(field)))
        except InputError as error:
            header = self.columns[field]
            raise InputError(
                f'In column "{header}", {error}: pass --column "date_dmy={header}" for day first '
                f'or --column "date_mdy={header}" for month first.'
            ) from error

    def origins(self) -> list[str | None]:
        return list(map(parse_origins(self.cells("origin")).get, self.cells("origin")))

    def trip_types(self) -> list[str | None]:
        """Tripadvisor's pages put it after the month: "May 2024 • Family"."""
        pairs = zip(self.names("trip_type"), self.cells("date"), strict=True)
        return list(map(functools.cache(_trip_type), (own or date.partition("•")[2] for own, date in pairs)))

    def visitors(self, salt: str) -> list[str | None]:
        return [visitor_key(salt, name) for name in self.names("visitor")]


def _trip_type(cell: str) -> str | None:
    cell = cell[:40].strip().lower()
    return next((name for name, words in TRIP_TYPES.items() if re.search(words, cell)), cell or None)
