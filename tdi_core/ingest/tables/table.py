"""Any table file to named columns of clean text."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from tdi_core.errors import InputError
from tdi_core.ingest import limits
from tdi_core.ingest.cells import clean, one_line, parse_each, to_text
from tdi_core.ingest.tables import grids, nested
from tdi_core.ingest.tables.headers import LONGEST_HEADER, meaning

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet", *JSON_SUFFIXES)
NUMBERED = re.compile(r"(\w+)[/.\[](\d+)\]?[/.](.+)")  # reviews/0/stars
NUMBERED_TEXTS = 3  # one review may have a "text 1" and a "text 2"


@dataclass(frozen=True)
class Table:
    columns: dict[str, list[str]]  # by header
    numbers: list[int]  # each row's number in a spreadsheet, or its position in JSON and Parquet
    broken: dict[int, str] = field(default_factory=dict)  # why other rows could not be read, by number
    sheet: str = ""  # named only where a workbook has several


def read_tables(name: str, data: bytes) -> list[Table]:
    """The table in a file, or one for each sheet that is not empty. Raises InputError with the reason."""
    limits.check(len(data), limits.TABLE_BYTES, "bytes", "split it")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1")):
        tables = _from_binary(data)
    elif PurePosixPath(name).suffix.lower() in JSON_SUFFIXES:
        tables = [_from_items(nested.json_items(to_text(data)))]
        _check_not_collapsed(tables[0])
    else:
        tables = [_from_rows(grids.csv_rows(to_text(data)))]
    if not (tables := [table for table in map(_a_review_a_row, tables) if table.numbers or table.broken]):
        raise InputError("It has no rows.")
    return tables


def _from_binary(data: bytes) -> list[Table]:
    try:
        if data.startswith(b"PAR1"):
            return [_from_items(nested.parquet_items(data))]
        sheets = list(grids.sheet_rows(data))
    except InputError:
        raise
    except Exception as error:  # calamine and pyarrow each have many
        raise InputError("It is damaged or has a password: save it again, as CSV for example.") from error
    return [_from_rows(rows, name if len(sheets) > 1 else "") for name, rows in sheets]


def _from_rows(numbered: Iterable[grids.Row], sheet: str = "") -> Table:
    rows = list(
        itertools.islice((row for row in numbered if any(map(str.strip, row[1]))), limits.TABLE_ROWS + 2)
    )
    if not rows:
        return Table({}, [])
    start = grids.header_index(rows)
    header = rows[start][1]
    for index, (_, cells) in enumerate(rows[1:3], 1):
        if cells[0].startswith('{"ImportId"'):  # Qualtrics heads a column with a code, its question and this
            header, start = rows[index - 1][1], index
    _check_size(len(rows) - 1, len(header))
    if grids.is_data(header, rows[start + 1 : start + 3]):
        header, start = [""] * len(header), start - 1
    width, kept = len(header), []
    above = [number for number, cells in rows[: max(0, start)] if 2 * len(list(filter(None, cells))) > width]
    broken = dict.fromkeys(above, "The row is above the header.") if len(above) > grids.TITLE_ROWS else {}
    for number, cells in rows[start + 1 :]:
        if cells == header:
            broken[number] = "The row repeats the header."
        elif "".join(cells[width:]).strip():
            broken[number] = f"The row has {len(cells)} cells under {width} headers: put its text in quotes."
        else:
            kept.append((number, cells + [""] * (width - len(cells))))
    columns: dict[str, list[str]] = {}
    for index, cell in enumerate(header):
        name = one_line(clean(cell))[:LONGEST_HEADER] or f"column {index + 1}"
        name = f"{name} ({index + 1})" if name in columns else name
        columns[name] = [cells[index] for _, cells in kept]
    return Table(_cleaned(columns), [number for number, _ in kept], broken, sheet)


def _from_items(items: Iterable[nested.Item]) -> Table:
    columns: dict[str, list[str]] = {}
    numbers: list[int] = []
    broken = {}
    for number, item in enumerate(items, 1):
        if isinstance(item, InputError):
            broken[number] = str(item)
            continue
        _check_size(number, len(columns.keys() | item.keys()))
        columns |= {name: [""] * len(numbers) for name in item if name not in columns}
        for name, cells in columns.items():
            cells.append(item.get(name, ""))
        numbers.append(number)
    return Table(_cleaned(columns), numbers, broken)


def _cleaned(raw: dict[str, list[str]]) -> dict[str, list[str]]:
    """NA is Namibia among country codes, unless the table also writes it for what is missing."""
    columns = {header: parse_each(cells, clean) for header, cells in raw.items()}
    holders = [header for header, cells in raw.items() if "NA" in cells]
    if len(holders) == 1:
        header = holders[0]
        codes = set(columns[header]) - {""}
        if all(re.fullmatch("[A-Z]{2}", code) for code in codes) and meaning(header).tags & {
            "country",
            "home",
        }:
            pairs = zip(raw[header], columns[header], strict=True)
            columns[header] = [cell if cell == "NA" else cleaned_cell for cell, cleaned_cell in pairs]
    return columns


def _a_review_a_row(table: Table) -> Table:
    """A table of places with their reviews side by side becomes what the same export is as JSON."""
    reviews: dict[int, dict[str, list[str]]] = {}
    place = {}
    for header, cells in table.columns.items():
        if not (match := NUMBERED.fullmatch(header)):
            place[f"place/{header}"] = cells
        elif nested.lists_reviews(match[1]):
            reviews.setdefault(int(match[2]), {})[match[3]] = cells
    if not reviews or any(meaning(header).tags in ({"text"}, {"caption"}) for header in table.columns):
        return table  # a post with the comments on it
    rows = [
        (row, review)
        for row in range(len(table.numbers))
        for _, review in sorted(reviews.items())
        if any(cells[row] for cells in review.values())
    ]
    names = dict.fromkeys(name for review in reviews.values() for name in review)
    _check_size(len(rows), len(place) + len(names))
    columns = {header: [cells[row] for row, _ in rows] for header, cells in place.items()}
    columns |= {name: [review[name][row] if name in review else "" for row, review in rows] for name in names}
    return Table(columns, [table.numbers[row] for row, _ in rows], table.broken, table.sheet)


def _check_not_collapsed(table: Table) -> None:
    """One row with many numbered texts is many reviews, in a layout that was not understood."""
    if len(table.numbers) != 1 or len(_a_review_a_row(table).numbers) != 1:
        return
    worded = [header for header, [cell] in table.columns.items() if nested.is_sentence(cell)]
    for series, count in Counter(re.sub(r"\d+", "#", header) for header in worded).most_common(1):
        if count >= NUMBERED_TEXTS:
            raise InputError(
                f'It reads as one row with {count:,} texts named like "{series[:40]}": '
                "save it with a row or an object for each review."
            )


def _check_size(height: int, width: int) -> None:
    limits.check(height, limits.TABLE_ROWS, "rows or more", "split it")
    limits.check(width, limits.TABLE_COLUMNS, "columns or more", "remove those that you do not need")
    limits.check(height * width, limits.TABLE_CELLS, "cells or more", "split it")
