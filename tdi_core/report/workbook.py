"""An Excel workbook: a summary, then a sheet for each section's table."""

import io
import math
import re
from collections.abc import Collection
from typing import Any

import pandas as pd
from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from tdi_core.report import cells
from tdi_core.report.text import METHOD, ems, printable
from tdi_core.sections.section import VISITORS, Document, Section

HEADER_ROW = 4  # under the title, the sentence, the caption and what the data covers
NARROWEST, WIDEST = 12, 70  # columns, in digits
LINE = 15  # points, of Excel's default font
TALLEST_ROW, LONGEST_NAME = 409, 31  # Excel's limits
TITLE = {"bold": True, "font_size": 16, "font_color": VISITORS}
MUTED = {"font_color": "#5C6872"}
HEADER = {"bold": True, "font_color": "white", "bg_color": "#14747A", "text_wrap": True, "valign": "vcenter"}
WRAPPED = {"text_wrap": True, "valign": "top"}


def render(document: Document) -> bytes:
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True, "nan_inf_to_errors": True}) as book:
        book.set_properties({"title": printable(document.title)})
        _summary(book, document)
        for section in document.sections:
            if not section.table.empty:
                _table(book, section, document)
    return file.getvalue()


def _summary(book: Workbook, document: Document) -> None:
    sheet, widths = _sheet(book, "Summary"), [34, 14, 14, 46]
    for column, width in enumerate(widths):
        sheet.set_column(column, column, width)
    cells.write(sheet, 0, 0, document.title, book.add_format(TITLE))
    wrapped, bold = book.add_format(WRAPPED), book.add_format(WRAPPED | {"bold": True})

    def say(row: int, label: str, text: str) -> None:
        cells.write(sheet, row, 0, label, bold)
        sheet.merge_range(row, 1, row, 3, "", wrapped)
        cells.write(sheet, row, 1, text, wrapped)
        sheet.set_row(row, _height([label, text], [widths[0], sum(widths[1:])]))

    about = [("Visitors and period", document.subtitle or "All"), ("Covers", document.covers)]
    for row, (label, text) in enumerate(about + [("Note", note) for note in document.notes], 2):
        say(row, label, text)
    if document.headline:
        row += 2
        for column, name in enumerate(["Headline", "Figure", "Change", "Since a year before"]):
            align = "right" if column in (1, 2) else "left"
            cells.write(sheet, row, column, name, book.add_format(HEADER | {"align": align}))
    for figure in document.headline:
        row += 1
        cells.write(sheet, row, 0, figure.label, bold)
        cells.write(sheet, row, 1, figure.value, book.add_format({"num_format": _format_like(figure.text)}))
        change = _format_like(figure.change_text)
        is_points = change == "#,##0"  # a share's change, which is told in hundredths
        change = '0" points"' if is_points else change
        amount = figure.change * (100 if is_points else 1) if figure.change else figure.change_text
        cells.write(sheet, row, 2, amount, book.add_format({"num_format": f"+{change};-{change};{change}"}))
        cells.write(sheet, row, 3, figure.change_of)
    row += 1
    for section in document.sections:
        row += 1
        say(row, section.title, section.sentence)
    say(row + 2, "How this was made", METHOD)


def _table(book: Workbook, section: Section, document: Document) -> None:
    sheet, table = _sheet(book, section.title), section.table
    about = " · ".join(filter(None, (document.title, document.subtitle, document.covers)))
    lines = [section.title, section.sentence, section.caption, about]
    for row, (text, style) in enumerate(zip(lines, (TITLE, {"bold": True}, MUTED, MUTED), strict=True)):
        cells.write(sheet, row, 0, text, book.add_format(style))
    widths, texts = [], {}
    for column, (name, values) in enumerate(table.items()):
        values = values.infer_objects()
        is_number = pd.api.types.is_numeric_dtype(values)
        header = book.add_format(HEADER | {"align": "right" if is_number else "left"})
        cells.write(sheet, HEADER_ROW, column, name, header)
        style = book.add_format(_number_style(values, section.percentages) if is_number else WRAPPED)
        for row, value in enumerate(values, HEADER_ROW + 1):
            cells.write(sheet, row, column, value, style)
        longest = 0 if is_number else max((_digits(str(value)) for value in values.dropna()), default=0)
        widths.append(min(max(longest + 2, min(_digits(str(name)) + 3, 22), NARROWEST), WIDEST))
        sheet.set_column(column, column, widths[-1])
        if widths[-1] == WIDEST:
            texts[column] = values.fillna("").astype(str)
    sheet.set_row(HEADER_ROW, _height(list(table), widths) + LINE / 2)
    for row, wrapping in enumerate(zip(*texts.values(), strict=True), HEADER_ROW + 1):
        sheet.set_row(row, _height(wrapping, [WIDEST] * len(texts)))
    sheet.freeze_panes(HEADER_ROW + 1, 0)
    sheet.repeat_rows(HEADER_ROW)


def _sheet(book: Workbook, title: str) -> Worksheet:
    """Excel bans some signs in a name, keeps "History" for itself, and ignores case."""
    taken = {"history", *(sheet.name.lower() for sheet in book.worksheets())}
    allowed = " ".join(re.sub(r"[\[\]:*?/\\]", " ", printable(title)).replace("'", "’").split()) or "Sheet"
    name, number = allowed[:LONGEST_NAME], 1
    while name.lower() in taken:
        number += 1
        name = f"{allowed[: LONGEST_NAME - 4]} {number}"
    sheet = book.add_worksheet(name)
    sheet.hide_gridlines(2 if len(taken) == 1 else 0)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    return sheet


def _number_style(values: pd.Series, percentages: Collection[str]) -> dict[str, Any]:
    is_whole = (values.dropna() % 1 == 0).all()
    code = "0.0%" if values.name in percentages else "#,##0" if is_whole else "0.00"
    return {"num_format": code, "valign": "top"}


def _format_like(text: str) -> str:
    return "0%" if text.endswith("%") else "0.0" if "." in text else "#,##0"


def _digits(text: str) -> float:
    """Excel measures columns in the width of a digit."""
    return ems(text) / ems("0") * 1.1


def _height(texts: Collection[str], widths: Collection[float]) -> float:
    lines = max(math.ceil(_digits(text) / width) for text, width in zip(texts, widths, strict=True))
    return min(LINE * max(lines, 1), TALLEST_ROW)
