"""The title slide: what the deck is about, its photos and its headline figures."""

from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.enum.text import MSO_ANCHOR
from pptx.presentation import Presentation

from tdi_core.report.deck.box import Box
from tdi_core.report.deck.canvas import PADDING, Canvas
from tdi_core.report.deck.fitting import Paragraph
from tdi_core.report.deck.layouts import LEAST_COVER, Layout, holds
from tdi_core.report.text import credit_line
from tdi_core.results.headline import Figure
from tdi_core.sections.charts.pictures import GUTTER, LAYOUTS
from tdi_core.sections.section import Document

TAGLINE = "What visitors photograph and say"
LEAST_PHOTO_HEIGHT = 70
WIDEST_PHOTO, WIDEST_FIGURE = 1.6, 220  # against its height; in points


def draw(deck: Presentation, first: Layout | None, content: Layout, document: Document) -> None:
    """Where a template's title slide is full of artwork, the figures follow on a slide of their own."""
    jpegs = document.jpegs([picture.hash for picture in document.cover])
    pictures = [picture for picture in document.cover if picture.hash in jpegs][: max(LAYOUTS)]
    about = [Paragraph(document.subtitle or TAGLINE, 20), Paragraph(document.covers, 13, "muted", above=5)]
    if first and holds(first.area, LEAST_COVER):
        canvas = Canvas(deck, first)
        is_spare = not pictures and first.ruler.height(about, first.area.width) < 70
        head, area = first.area.inset(top=first.area.height / 6 * is_spare).split(76, 2)
        canvas.title(document.title, 44, head)
    else:
        has_own = first is not None and _own_title_slide(deck, first, document.title, about)
        canvas, area = Canvas(deck, content), content.area
        canvas.title(f"{document.title} at a glance" if has_own else document.title, 36)
    area = canvas.head(area, about, 16)
    unsaid = [
        f"{one.title}: {one.sentence}" for one in document.sections if one.is_empty and not one.is_detail
    ]
    area = canvas.foot(
        area, [Paragraph(note, 11, above=2) for note in [*document.notes, " ".join(unsaid)]], 10
    )
    area = _figures(canvas, area, document.headline, at_bottom=bool(pictures))
    credit = [Paragraph(credit_line(pictures), 8, "muted")]
    if pictures and area.height - canvas.ruler.height(credit, area.width) >= LEAST_PHOTO_HEIGHT:
        area = canvas.foot(area, credit, 3)
        width = min(area.width, area.height * WIDEST_PHOTO * len(pictures))
        for picture, (left, top, right, bottom) in zip(pictures, LAYOUTS[len(pictures)], strict=True):
            tile = Box(
                area.left + left * width,
                area.top + top * area.height,
                (right - left) * width,
                (bottom - top) * area.height,
            )
            canvas.photo(tile.inset(GUTTER * (left > 0), GUTTER * (top > 0)), picture, jpegs[picture.hash])
    canvas.finish()


def _own_title_slide(deck: Presentation, layout: Layout, title: str, about: list[Paragraph]) -> bool:
    """Only if it has a place for the period and the sample's size."""
    source = layout.placeholder(PP_PLACEHOLDER.SUBTITLE)
    if source is None:
        return False
    canvas = Canvas(deck, layout)
    canvas.title(title, 54)
    canvas.fill(canvas.slide.placeholders[source.placeholder_format.idx], source, layout.box(source), about)
    canvas.finish()
    return True


def _figures(canvas: Canvas, area: Box, figures: list[Figure], at_bottom: bool) -> Box:
    """Returns what is left of the area."""
    if not figures:
        return area
    tiles = [
        [
            Paragraph(figure.text, 28, "accent", is_bold=True),
            Paragraph(figure.label, 12),
            Paragraph(
                figure.change_text, 12, {True: "good", False: "bad", None: "muted"}[figure.is_good], True, 6
            ),
            Paragraph(figure.change_of, 10, "muted"),
        ]
        for figure in figures
    ]
    row = area._replace(width=area.width if at_bottom else min(area.width, WIDEST_FIGURE * len(tiles)))
    boxes = row.cells(len(tiles), 1, 8)
    width = boxes[0].width - 2 * PADDING
    widest = max(canvas.ruler.width(tile[0].text, tile[0].size + 1, is_bold=True) for tile in tiles)
    tiles = [[tile[0].scaled(min(width / widest, 1)), *tile[1:]] for tile in tiles]  # a number must not wrap
    height = min(max(canvas.ruler.height(tile, width) for tile in tiles) + 2 * PADDING, area.height)
    top = area.bottom - height if at_bottom else area.top + min(16, area.height - height)
    for tile, box in zip(tiles, boxes, strict=True):
        canvas.text(box._replace(top=top, height=height), tile, MSO_ANCHOR.TOP, is_panel=True)
    return area.inset(bottom=height + 10)
