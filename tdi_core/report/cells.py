"""Writing to a worksheet so that text stays text."""

from numbers import Real

import pandas as pd
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from tdi_core.report.text import printable


def write(sheet: Worksheet, row: int, column: int, value: object, style: Format | None = None) -> None:
    """`Worksheet.write` would make formulas of "=…" and "{=…}", and links of addresses."""
    if pd.isna(value) or value == "":
        sheet.write_blank(row, column, None, style)
    elif isinstance(value, Real):
        sheet.write_number(row, column, float(value), style)
    else:
        text = printable(str(value))
        # XlsxWriter copies a string in <r>…</r> into the file unescaped, as its own rich text.
        is_like_markup = text.startswith("<r>") and text.endswith("</r>")
        sheet.write_string(row, column, text + " " * is_like_markup, style)
