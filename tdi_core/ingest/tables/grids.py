"""CSV and spreadsheet files to numbered rows of cells, and which of those rows is the header."""

import csv
import io
import itertools
import re
import statistics
import zipfile
from collections.abc import Callable, Iterator, Sequence

from tdi_core.errors import InputError
from tdi_core.ingest import limits, zips
from tdi_core.ingest.cells import clean
from tdi_core.ingest.tables.headers import LONGEST_HEADER, is_known

Row = tuple[int, list[str]]
SEPARATORS = "\t,;|"
HEAD = 50  # rows in which to look for the separator and the header
# A cell that starts with a number, unless it numbers a question, or one with a year or a link in it.
VALUE = re.compile(r"^\s*\d(?!\d?[.)] ?\D{10})|\b(19|20)\d\d\b|^https?:")
ASKING = re.compile(r"(?i)[?？]|^q\d|^\d+[.)] |\b(please|your|tell us|describe)\b|ください|请")
LONGEST_LABEL = 40  # characters; a longer cell that ends as a sentence does is no column's name
TITLE_ROWS = 5  # that a title and its notes take up above a header

csv.field_size_limit(limits.TABLE_BYTES)  # an overlong text costs its own row, not the file


def csv_rows(text: str) -> Iterator[Row]:
    if text.count("\n") > limits.TABLE_ROWS:  # counting takes a moment, parsing does not
        limits.check(re.sub('"[^"]*"', "", text).count("\n") - 1, limits.TABLE_ROWS, "rows", "split it")
    limits.check(max(map(text.count, SEPARATORS)), limits.TABLE_CELLS, "cells", "split it")
    lines = io.StringIO(text, newline=None).readlines()
    heads = {separator: _head(_split(lines[: 10 * HEAD], separator)) for separator in SEPARATORS}
    separator = max(SEPARATORS, key=lambda separator: _fit(heads[separator]))
    if separator == "," and _wrapped(heads[","]):
        rows = _split(lines, ";", loose=lambda line: [line.rstrip("\n")])
        lines = [";".join(cells).rstrip(";") + "\n" for _, cells in rows]
    return _split(lines, separator)


def sheet_rows(data: bytes) -> Iterator[tuple[str, Iterator[Row]]]:
    """Each visible sheet's name and rows."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    if data.startswith(b"PK"):
        _check_size(zips.open_zip(data, limits.TABLE_BYTES))
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    for sheet in book.sheets_metadata:
        if sheet.visible == SheetVisibleEnum.Visible:
            rows = book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            yield sheet.name, enumerate(([cell_text(cell) for cell in row] for row in rows), 1)


def cell_text(value: object) -> str:
    return "" if value is None else str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def header_index(rows: Sequence[Row]) -> int:
    """The row with the most known headers, among those too wide to be a title or a note."""
    usual = statistics.median_low(_filled(cells) for _, cells in rows[:HEAD])

    def merit(index: int) -> tuple[bool, int]:
        cells = rows[index][1]
        known = max(0, _known(cells) - _values(cells))  # a review may have a word such as "Hotel" for a cell
        counts = known > 1 or (usual < 3 and index <= TITLE_ROWS)
        return known > 1 or _filled(cells) > usual / 2, known if counts else 0

    return max(range(min(len(rows), HEAD)), key=merit)


def is_data(cells: list[str], below: Sequence[Row]) -> bool:
    """Whether the would-be header is a first review.

    It has no known name, but a rating, a date, a text or a place that the rows below also have.
    """
    if not _known(cells) and (any(map(_is_text, cells)) or _recurs(cells, below)):
        return True
    # Numbers alone, and "Unnamed: 0", are the headers that pandas makes up.
    own = [cell for cell in map(clean, cells) if re.search(r"[^\W\d]{2}|\d{4}", cell.removeprefix("Unnamed"))]
    # Among a survey's many headers, a few have numbers in them.
    return bool(own) and _known(cells) < 2 and 10 * _values(cells) > _filled(cells)


def _is_text(cell: str) -> bool:
    """A survey's questions are sentences too, but are short or ask for something."""
    is_sentence = len(cell) > LONGEST_LABEL and cell.rstrip().endswith((".", "!", "…", "。", "！"))
    return (is_sentence or len(cell) > LONGEST_HEADER) and not ASKING.search(cell)


def _recurs(cells: list[str], below: Sequence[Row]) -> bool:
    """In a narrow table only: under a survey's tick boxes, a cell repeats its header."""
    rows = [row for _, row in below[:2] if row != cells and len(row) == len(cells) < 10]
    return bool(rows) and any(
        re.search(r"[^\W\d]{2}", cell) and all(row[index] == cell for row in rows)
        for index, cell in enumerate(cells)
    )


def _split(
    lines: list[str], separator: str, loose: Callable[[str], list[str]] | None = None
) -> Iterator[Row]:
    """Rows numbered as a spreadsheet shows them. A stray quote spoils its own line, not those after it."""
    start, reread, numbers = 0, 0, itertools.count(1)
    while start < len(lines):
        first, rest = start, map(lines.__getitem__, range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                start = first + reader.line_num
                yield next(numbers), cells
        except csv.Error as error:
            reread += first + reader.line_num - start
            if reread > 10 * len(lines) + 1_000_000:  # or the time would grow with the square of the size
                raise InputError("Its quotes do not pair up: save it again from a spreadsheet.") from error
            line, start = lines[start], start + 1
            cells = (
                loose(line) if loose else next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            )
            yield next(numbers), cells


def _head(rows: Iterator[Row]) -> list[Row]:
    return list(itertools.islice((row for row in rows if _filled(row[1])), HEAD))


def _fit(head: list[Row]) -> tuple[int, int]:
    """How well a separator fits: the known headers that it shows, then the rows as wide as the header."""
    if not head:
        return 0, 0
    header = head[header_index(head)][1]
    return _known(header), sum(len(cells) == len(header) and _filled(cells) > 1 for _, cells in head)


def _wrapped(head: list[Row]) -> bool:
    """Whether a semicolon-locale spreadsheet saved this comma-separated file again, each row as one cell."""
    index = header_index(head)
    header = head[index][1]
    return header[-1].endswith(";") or any(
        len(cells) == 1 and any(len(inner) == len(header) > 1 for _, inner in _split(cells, ","))
        for _, cells in head[index + 1 :]
    )


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _known(cells: list[str]) -> int:
    return sum(map(is_known, set(cells)))


def _values(cells: list[str]) -> int:
    return sum(bool(VALUE.search(cell)) and not is_known(cell) for cell in cells)


def _check_size(book: zipfile.ZipFile) -> None:
    """A sheet is loaded as a full rectangle, so one far-off cell could take all memory."""
    for member in book.infolist():
        if "worksheets/" in member.filename:
            height, letters = 0, set()
            for cell in re.finditer(rb' r="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>', zips.read(book, member)):
                letters.add(cell[1])
                height = max(height, int(cell[2]))
            last = max(letters, key=lambda column: (len(column), column), default=b"")
            width = sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(last)))
            limits.check(width * height, limits.TABLE_CELLS, "cells", "clear the cells outside the table")
