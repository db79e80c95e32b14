"""Any table file to named columns of clean text."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from tdi_core.errors import InputError
from tdi_core.ingest import grids, limits, nested
from tdi_core.ingest.cells import clean, one_line, to_text

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet", *JSON_SUFFIXES)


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
    else:
        tables = [_from_rows(grids.csv_rows(to_text(data)))]
    if not (tables := [table for table in tables if table.numbers or table.broken]):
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
    rows = list(itertools.islice((row for row in numbered if "".join(row[1]).strip()), limits.TABLE_ROWS + 2))
    if not rows:
        return Table({}, [])
    start = grids.header_index(rows)
    header = rows[start][1]
    _check_size(len(rows) - 1, len(header))
    if grids.is_data(header):
        header, start = [""] * len(header), start - 1
    width, kept, broken = len(header), [], {}
    for number, cells in rows[start + 1 :]:
        if cells == header:
            broken[number] = "The row repeats the header."
        elif "".join(cells[width:]).strip():
            broken[number] = f"The row has {len(cells)} cells under {width} headers: put its text in quotes."
        else:
            kept.append((number, cells + [""] * (width - len(cells))))
    columns: dict[str, list[str]] = {}
    for index, cell in enumerate(header):
        name = one_line(clean(cell))[:200] or f"column {index + 1}"
        name = f"{name} ({index + 1})" if name in columns else name
        columns[name] = [clean(cells[index]) for _, cells in kept]
    return Table(columns, [number for number, _ in kept], broken, sheet)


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
            cells.append(clean(item[name]) if item.get(name) else "")
        numbers.append(number)
    return Table(columns, numbers, broken)


def _check_size(height: int, width: int) -> None:
    limits.check(height, limits.TABLE_ROWS, "rows or more", "split it")
    limits.check(width, limits.TABLE_COLUMNS, "columns or more", "remove those that you do not need")
    limits.check(height * width, limits.TABLE_CELLS, "cells or more", "split it")
