"""A document as slides."""

import io
from datetime import UTC, datetime

from pptx.presentation import Presentation

from tdi_core.errors import InputError
from tdi_core.report.deck import bars, cards, cover, grid, house, layouts, plan, template, trend
from tdi_core.report.deck.box import Box
from tdi_core.report.deck.canvas import Canvas
from tdi_core.report.deck.fitting import Paragraph
from tdi_core.report.text import printable, printable_chart
from tdi_core.sections.section import Document, Section

CHARTS = {
    "bars": bars.plain,
    "stacked": bars.stacked,
    "opposed": bars.opposed,
    "grid": grid.draw,
    "trend": trend.draw,
}
LONGEST_PROPERTY = 255  # python-pptx's limit


def render(document: Document, own: bytes | None) -> bytes:
    deck, first, content = _opened(own)
    cover.draw(deck, first, content, document)
    for page in plan.pages(document.sections):
        canvas = Canvas(deck, content)
        canvas.title(page.title, 26)
        area = canvas.foot(content.area, [_footer(canvas, document)], 10)
        boxes = area.cells(len(page.sections), 1, 36)
        headings = [_heading(section, page) for section in page.sections]
        height = min(max(canvas.ruler.height(one, boxes[0].width) for one in headings), area.height / 4)
        for section, heading, box in zip(page.sections, headings, boxes, strict=True):
            top, rest = box.split(height, 10)
            canvas.text(top, heading)
            _draw(canvas, rest, section, document)
        canvas.finish()
    properties = deck.core_properties
    properties.title, properties.last_modified_by = printable(document.title)[:LONGEST_PROPERTY], "TDI"
    properties.created = properties.modified = datetime.now(UTC)
    file = io.BytesIO()
    deck.save(file)
    return file.getvalue()


def _opened(own: bytes | None) -> tuple[Presentation, layouts.Layout | None, layouts.Layout]:
    if own is None:
        deck = house.presentation()
        return deck, *layouts.chosen(deck)
    try:
        deck = template.opened(own)
        return deck, *layouts.chosen(deck)
    except InputError:
        raise
    except Exception as error:  # a damaged file fails in zipfile, zlib, lxml or python-pptx, in any way
        raise InputError(template.UNREADABLE) from error


def _heading(section: Section, page: plan.Page) -> list[Paragraph]:
    is_needless = page.title.startswith(section.title) or plan.is_pinned(section)
    return [
        Paragraph("" if is_needless else section.title, 13, "accent", is_bold=True),
        Paragraph(section.caption, 11, "muted", above=2),
    ]


def _footer(canvas: Canvas, document: Document) -> Paragraph:
    """A slide may be shown alone, so it also has the title and the notes where two lines hold them."""
    needed = [document.subtitle, document.covers]
    for parts in ([document.title, *needed, *document.notes], [document.title, *needed], needed):
        footer = Paragraph(" · ".join(filter(None, parts)), 9, "muted")
        if canvas.ruler.lines(footer, canvas.layout.area.width) <= 2:
            break
    return footer


def _draw(canvas: Canvas, box: Box, section: Section, document: Document) -> None:
    if section.chart:
        alt_text = f"{section.title}: {section.sentence}"
        CHARTS[section.chart.kind](canvas, box, printable_chart(section.chart), alt_text)
    else:
        cards.draw(canvas, box, section.cards, document)
