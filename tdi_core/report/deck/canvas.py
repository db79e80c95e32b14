"""One slide, and how text and photos are put on it."""

import io
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.presentation import Presentation
from pptx.util import Emu

from tdi_core.report.deck.box import Box
from tdi_core.report.deck.fitting import BOLD, Paragraph, Ruler
from tdi_core.report.deck.layouts import Layout
from tdi_core.report.deck.palette import Colour
from tdi_core.report.text import description, printable
from tdi_core.results.evidence import Picture
from tdi_core.sections.charts.pictures import TOWARDS_THE_TOP

EMU_PER_POINT = 12_700
DEFAULT_INSETS = {"lIns": 91_440, "tIns": 45_720, "rIns": 91_440, "bIns": 45_720}  # DrawingML's, in EMU
CAPITALS = 1.35  # their width against that of running text
PADDING = 10


def element(xml: str) -> Any:
    """Of DrawingML, with the prefixes a: and c:."""
    return parse_xml(f"<root {nsdecls('a', 'c')}>{xml}</root>")[0]


class Canvas:
    def __init__(self, deck: Presentation, layout: Layout) -> None:
        self.layout, self.ruler = layout, layout.ruler
        self.slide = deck.slides.add_slide(layout.source)

    def emu(self, *lengths: float) -> list[Emu]:
        return [Emu(int(length * self.layout.unit)) for length in lengths]

    def hundredths(self, size: float) -> int:
        """A font's size as the file has it, rounded down to half a point."""
        return max(int(size * self.layout.unit / EMU_PER_POINT * 2) * 50, 100)

    def colour(self, name: str) -> Colour:
        return self.layout.palette.get(name) or Colour(name)

    def title(self, text: str, largest: float, box: Box | None = None) -> None:
        """Where the layout has it, unless there is a `box`."""
        layout, shape = self.layout, self.slide.shapes.title
        if box:
            size = largest
        else:
            own = int(layout.inherited(layout.title, "lvl1pPr/defRPr/@sz", 4400)) / 100
            size = min(own * EMU_PER_POINT / layout.unit, largest)
        self.fill(shape, layout.title, box or layout.title_box, [Paragraph(text, size)])
        if box:
            shape.text_frame.paragraphs[0].alignment = PP_ALIGN.LEFT
            shape.text_frame.margin_left = 0

    def fill(self, shape: Any, source: Any, box: Box, paragraphs: Sequence[Paragraph]) -> None:
        """A placeholder, in the style that it has from its `source` in the layout."""
        layout = self.layout
        if box != layout.box(source):
            shape.left, shape.top, shape.width, shape.height = self.emu(*box)
        insets = (
            int(layout.inherited(source, f"bodyPr/@{name}", usual)) for name, usual in DEFAULT_INSETS.items()
        )
        room = box.inset(*(inset / layout.unit for inset in insets))
        stretch = layout.ruler_of(
            layout.inherited(source, "lvl1pPr/defRPr/latin/@typeface", "+mj-lt")
        ).stretch
        stretch *= BOLD if layout.inherited(source, "lvl1pPr/defRPr/@b", "0") in ("1", "true") else 1
        stretch *= CAPITALS if layout.inherited(source, "lvl1pPr/defRPr/@cap", "none") != "none" else 1
        fitted = Ruler(stretch).fitted(paragraphs, room.width, room.height)
        colour = layout.colour_for(source, box)
        self._write(shape.text_frame, [one._replace(colour=colour) for one in fitted])

    def text(
        self,
        box: Box,
        paragraphs: Sequence[Paragraph],
        anchor: MSO_ANCHOR = MSO_ANCHOR.TOP,
        is_panel: bool = False,
    ) -> None:
        padding = PADDING * is_panel
        fitted = self.ruler.fitted(paragraphs, box.width - 2 * padding, box.height - 2 * padding + 0.01)
        if not fitted:
            return
        shape = self.slide.shapes.add_textbox(*self.emu(*box))
        frame = shape.text_frame
        frame.margin_left = frame.margin_top = frame.margin_right = frame.margin_bottom = self.emu(padding)[0]
        frame.vertical_anchor = anchor
        self._write(frame, fitted)
        if is_panel:
            shape.element.spPr.replace(
                shape.element.spPr.find("{*}noFill"), element(self.colour("panel").fill)
            )

    def head(self, area: Box, paragraphs: Sequence[Paragraph], gap: float) -> Box:
        """Writes at the top of the area, and returns the rest."""
        height = min(self.ruler.height(paragraphs, area.width), area.height / 4)
        top, rest = area.split(height, gap * bool(height))
        self.text(top, paragraphs)
        return rest

    def foot(self, area: Box, paragraphs: Sequence[Paragraph], gap: float) -> Box:
        """Writes at the bottom of the area, and returns the rest."""
        height = min(self.ruler.height(paragraphs, area.width), area.height / 4)
        self.text(area.inset(top=area.height - height), paragraphs, MSO_ANCHOR.BOTTOM)
        return area.inset(bottom=height + gap * bool(height))

    def photo(self, box: Box, picture: Picture, jpeg: bytes) -> None:
        """Cropped to fill the box, in a way that the user can undo."""
        shape = self.slide.shapes.add_picture(io.BytesIO(jpeg), *self.emu(*box))
        width, height = shape.image.size
        scale = max(box.width / width, box.height / height)
        across, down = 1 - box.width / (width * scale), 1 - box.height / (height * scale)
        shape.crop_left = shape.crop_right = across / 2
        shape.crop_top, shape.crop_bottom = down * TOWARDS_THE_TOP[1], down * (1 - TOWARDS_THE_TOP[1])
        describe(shape, description(picture))

    def finish(self) -> None:
        """Drops unused placeholders, and adds the layout's footer and number, which are not inherited."""
        shapes = self.slide.shapes
        for shape in list(self.slide.placeholders):
            if not (shape.has_text_frame and shape.text_frame.text):
                shape.element.getparent().remove(shape.element)
        for kind in () if self.layout.is_cover else (PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER):
            source = self.layout.placeholder(kind)
            if source is not None and source.text_frame.text:
                shapes.clone_placeholder(source)
                body = shapes[-1].text_frame.paragraphs[0]._p
                body.getparent().replace(body, deepcopy(source.text_frame.paragraphs[0]._p))

    def style(self, own: Any, paragraph: Paragraph) -> None:
        """Fills one of python-pptx's paragraphs."""
        run = own.add_run()
        run.text = printable(paragraph.text)
        self.set_font(run.font, paragraph.size, paragraph.colour)
        if paragraph.is_bold:
            run.font.bold = True

    def set_font(self, font: Any, size: float, colour: str) -> None:
        font._element.set("sz", str(self.hundredths(size)))
        if colour:
            font._element.append(element(self.colour(colour).fill))

    def _write(self, frame: Any, paragraphs: Sequence[Paragraph]) -> None:
        frame.word_wrap, frame.auto_size = True, MSO_AUTO_SIZE.NONE
        for number, paragraph in enumerate(paragraphs):
            own = frame.add_paragraph() if number else frame.paragraphs[0]
            own.line_spacing, own.space_before = 1.0, self.emu(paragraph.above * bool(number))[0]
            self.style(own, paragraph)


def describe(shape: Any, text: str) -> None:
    """Its alt text."""
    shape.element.xpath(".//p:cNvPr")[0].set("descr", printable(text))
