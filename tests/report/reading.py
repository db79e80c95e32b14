"""Reading reports back."""

import io
import itertools
import zipfile

import pptx
from PIL import ImageFont
from pptx.enum.shapes import MSO_SHAPE_TYPE

from tdi_core.sections import documents

# Pillow's own font has about Arial's widths, and is a measure apart from the deck's own counting.
FONT = ImageFont.load_default(100)


def document_of(workspace, selection=None, *against, pins=()):
    results = workspace.results(selection)
    return documents.of(results.against(*against) if against else results, pins)


def opened(content):
    return pptx.Presentation(io.BytesIO(content))


def parts(content):
    with zipfile.ZipFile(io.BytesIO(content)) as file:
        return {name: file.read(name) for name in file.namelist()}


def words(*slides):
    return "\n".join(one.text_frame.text for slide in slides for one in slide.shapes if one.has_text_frame)


def charts(*slides):
    return [shape.chart for slide in slides for shape in slide.shapes if shape.has_chart]


def photos(*slides):
    return [one for slide in slides for one in slide.shapes if one.shape_type == MSO_SHAPE_TYPE.PICTURE]


def assert_tidy(deck):
    titles = [slide.shapes.title.text for slide in deck.slides]
    assert all(titles) and len(set(titles)) == len(titles)
    for slide, title in zip(deck.slides, titles, strict=True):
        for shape in slide.shapes:
            assert 0 <= shape.left < shape.left + shape.width <= deck.slide_width, title
            assert 0 <= shape.top < shape.top + shape.height <= deck.slide_height, title
            if shape.has_text_frame:
                assert shape.text_frame.text, title
                assert _height(shape) <= shape.height.pt + 0.5, shape.text_frame.text
        for one, other in itertools.combinations(slide.shapes, 2):
            across = min(one.left + one.width, other.left + other.width) - max(one.left, other.left)
            down = min(one.top + one.height, other.top + other.height) - max(one.top, other.top)
            assert min(across, down) <= 2, (title, one.name, other.name)


def _height(shape):
    frame = shape.text_frame
    padding = 0 if shape.is_placeholder else 2 * frame.margin_left.pt
    height = padding
    for paragraph in frame.paragraphs:
        if paragraph.runs:  # a slide's number is a field
            size = paragraph.runs[0].font.size.pt
            lines, used, room = 1, 0, (shape.width.pt - padding) / size
            for word in paragraph.text.split(" "):
                width = sum(1 if ord(one) > 0x2E80 else FONT.getlength(one) / 100 for one in word)
                if used and used + width > room:
                    lines, used = lines + 1, 0
                lines, used = lines + (used + width) // room, (used + width) % room + 0.25
            height += lines * size * 1.2 + paragraph.space_before.pt
    return height
