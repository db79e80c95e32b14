"""Cards in a grid: each a panel of text, under its photos."""

import math

from pptx.enum.text import MSO_ANCHOR

from tdi_core.report.deck.box import Box
from tdi_core.report.deck.canvas import PADDING, Canvas
from tdi_core.report.deck.fitting import Paragraph, shortened
from tdi_core.report.text import credit_line
from tdi_core.results.evidence import Picture
from tdi_core.sections.charts.pictures import GUTTER
from tdi_core.sections.section import Card, Document

GAP = 12
MOST = 12
LONGEST_ASIDE = 130  # characters of a quote that only illustrates a finding
LEAST_HEIGHT = 105  # of a card with a photo and two lines
LEAST_PHOTO = 44
PHOTO_SHAPE = 1.5  # width against height
SMALLEST_SCALE, LARGEST_SCALE = 0.9, 1.25  # below the first, quotes are cut instead
LARGEST_QUOTE_SCALE = 1.6


def draw(canvas: Canvas, area: Box, cards: list[Card], document: Document) -> None:
    """As many as the area holds, from the first."""
    is_wide = area.width > 2 * area.height
    count = min(len(cards), MOST)
    columns = {1: 1, 2: 2, 4: 2}.get(count, 3 if count <= 6 else 5 if is_wide and count in (9, 10) else 4)
    rows = min(math.ceil(count / columns), max(int(area.height // LEAST_HEIGHT), 2))
    if count == 4 and is_wide and all(card.pictures for card in cards):
        columns, rows = 4, 1
    cards, left_out = cards[: columns * rows], cards[columns * rows :]
    if left_out:
        area = canvas.foot(area, [Paragraph(f"And {len(left_out):,} more, not shown.", 10, "muted")], 4)
    jpegs = document.jpegs([picture.hash for card in cards for picture in card.pictures])
    available = [[picture for picture in card.pictures if picture.hash in jpegs] for card in cards]
    if count == 1 and len(available[0]) == 1:
        area = area._replace(width=min(area.width, area.height * PHOTO_SHAPE))
    cell = area.cells(columns, rows, GAP)[0]
    across = max(round(cell.width / (cell.height * 0.6) / PHOTO_SHAPE), 1)
    pictures = [own[:across] for own in available]
    is_gallery = any(pictures) and not any(card.quotes for card in cards)
    texts = [_paragraphs(card, own, is_gallery) for card, own in zip(cards, pictures, strict=True)]

    width = cell.width - 2 * PADDING
    photo_room = max(cell.height * (0.5 if is_gallery else 0.3), LEAST_PHOTO)
    has_text = any(card.text for card in cards)  # otherwise the quotes are all there is, and stay whole
    largest = 1 if is_gallery else LARGEST_SCALE if has_text else LARGEST_QUOTE_SCALE
    scale = min(
        canvas.ruler.scale(
            text,
            width,
            cell.height - 2 * PADDING - photo_room * bool(own),
            largest,
        )
        for text, own in zip(texts, pictures, strict=True)
    )
    if has_text:
        scale = max(scale, SMALLEST_SCALE)
    texts = [[one.scaled(scale) for one in text] for text in texts]
    needs = [canvas.ruler.height(text, width) + 2 * PADDING for text in texts]
    panel = max((need for need, own in zip(needs, pictures, strict=True) if own), default=0)
    panel = min(panel, cell.height - LEAST_PHOTO)
    height = min(cell.height, max(*needs, panel + cell.width * 1.1 * any(pictures)) + PADDING)
    boxes = area._replace(height=rows * (height + GAP) - GAP).cells(columns, rows, GAP)
    for box, text, own in zip(boxes, texts, pictures, strict=False):
        if own:
            strip, box = box.split(height - panel)
            for picture, tile in zip(own, strip.cells(len(own), 1, GUTTER), strict=True):
                canvas.photo(tile, picture, jpegs[picture.hash])
        canvas.text(box, text, MSO_ANCHOR.MIDDLE if is_gallery and not own else MSO_ANCHOR.TOP, is_panel=True)


def _paragraphs(card: Card, pictures: list[Picture], is_gallery: bool) -> list[Paragraph]:
    paragraphs = [
        Paragraph(card.title, 12, "accent", is_bold=True),
        Paragraph(card.text, 11 if is_gallery else 14, above=3),
        Paragraph(credit_line(pictures), 8, "muted", above=3),
    ]
    for quote in [] if pictures else card.quotes:
        is_aside = len(card.quotes) == 1 and card.text
        words = Paragraph(f"“{quote.text}”", 14, above=16, is_quote=True)
        if is_aside:
            words = shortened(words._replace(size=11, colour="muted", above=8), LONGEST_ASIDE)
        paragraphs += [words, Paragraph(quote.byline, 9, "muted", above=3)]
    return paragraphs
