"""How a table would be read, for a page on which users correct the guess."""

from collections.abc import Mapping
from dataclasses import dataclass

from tdi_core.errors import InputError
from tdi_core.ingest.columns import check_fields, guess_columns
from tdi_core.ingest.fields import FIELDS
from tdi_core.ingest.tables import read_tables
from tdi_core.ingest.values import Values

__all__ = ["FIELDS", "Preview", "preview"]

ROWS = 10


@dataclass(frozen=True)
class Preview:
    headers: tuple[str, ...]
    columns: dict[str, str]  # field -> header; a table about photos has the field "file"
    rows: list[tuple[str, ...]]  # the first few, as written
    row_count: int
    problem: str | None  # why an import would skip the table


def preview(name: str, data: bytes, columns: Mapping[str, str] | None = None) -> Preview:
    """Of a workbook, the first sheet that can be imported. Only an unknown field raises InputError."""
    check_fields(columns or {})
    try:
        tables = read_tables(name, data)
    except InputError as error:
        return Preview((), {}, [], 0, str(error))
    guesses = [(table, guess_columns(table, columns or {})) for table in tables]
    table, guess = min(guesses, key=lambda pair: pair[1].problem is not None)
    problem, values = guess.problem, Values(table, guess.columns)
    try:
        values.ratings()
        values.dates()
    except InputError as error:
        problem = problem or str(error)
    rows = list(zip(*(cells[:ROWS] for cells in table.columns.values()), strict=True))
    return Preview(tuple(table.columns), guess.columns, rows, len(table.numbers) + len(table.broken), problem)
