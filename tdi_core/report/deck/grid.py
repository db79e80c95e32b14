"""A grid as a native table, shaded by opacity so that it suits a light slide and a dark one."""

from typing import Any

import pandas as pd
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN

from tdi_core.report.deck import native
from tdi_core.report.deck.box import Box
from tdi_core.report.deck.canvas import Canvas, describe, element
from tdi_core.report.deck.fitting import CJK_LINE, SMALLEST, Paragraph
from tdi_core.sections.section import Chart

NO_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"  # PowerPoint's "No Style, No Grid"
HEADER, TALLEST_ROW, NARROWEST, MARGIN = 46, 44, 58, 2
FAINT = 0.05  # a smaller share is greyed
DEEPEST = 0.65  # the opacity of 100%, through which text can still be read


def draw(canvas: Canvas, box: Box, chart: Chart, alt_text: str) -> None:
    """As many columns as stay readable: those with the largest shares."""
    ruler, values = canvas.ruler, native.wide(chart, "value")
    first = min(max(ruler.width(name, 12) for name in values.index) + 14, box.width * 0.3)
    kept = values.max().nlargest(int((box.width - first) / (NARROWEST * ruler.stretch))).index
    values = values.loc[:, values.columns.isin(kept)]
    width, height = (
        (box.width - first) / values.shape[1],
        min((box.height - HEADER) / len(values), TALLEST_ROW),
    )
    frame = canvas.slide.shapes.add_table(len(values) + 1, values.shape[1] + 1, *canvas.emu(*box))
    describe(frame, alt_text)
    table = frame.table
    table.horz_banding, table.first_col = False, True
    frame.element.xpath(".//a:tableStyleId")[0].text = NO_STYLE
    for number, column in enumerate(table.columns):
        column.width = canvas.emu(width if number else first)[0]
    for number, row in enumerate(table.rows):
        row.height = canvas.emu(height if number else HEADER)[0]

    def put(row: int, column: int, paragraph: Paragraph) -> Any:
        cell = table.cell(row, column)
        cell.margin_left = cell.margin_right = canvas.emu(MARGIN)[0]
        cell.margin_top = cell.margin_bottom = 0
        cell.vertical_anchor = MSO_ANCHOR.MIDDLE
        own = cell.text_frame.paragraphs[0]
        own.alignment = PP_ALIGN.CENTER if column else PP_ALIGN.LEFT
        canvas.style(own, paragraph)
        return cell

    def named(name: str, size: float, across: float, down: float) -> Paragraph:
        return Paragraph(
            ruler.label(name, size, across - 2 * MARGIN, max(int(down / (size * CJK_LINE)), 1)), size
        )

    longest_word = max(ruler.width(word, 1) for name in values for word in name.split(" "))
    header_size = max(min((width - 2 * MARGIN) // longest_word, 11), SMALLEST)
    size = max(min(height // CJK_LINE, 12), SMALLEST)
    name_size = size if first < box.width * 0.3 else min(size, 9)
    put(0, 0, Paragraph(" ", header_size))
    for column, name in enumerate(values, 1):
        put(0, column, named(name, header_size, width, HEADER))
    for row, (name, shares) in enumerate(values.iterrows(), 1):
        put(row, 0, named(name, name_size, first, height))
        for column, (series, share) in enumerate(shares.items(), 1):
            text = "–" if pd.isna(share) else f"{share:.0%}"
            cell = put(row, column, Paragraph(text, size, "ink" if share >= FAINT else "muted"))
            shade = canvas.colour(chart.colours[series])._replace(
                opacity=0.03 + DEEPEST * (share if share > 0 else 0) ** 0.75
            )
            cell._tc.get_or_add_tcPr().append(element(shade.fill))
