"""TDI's own look, as a template: set in the theme and the master, so that users can restyle a deck."""

import re

import pptx
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.presentation import Presentation
from pptx.util import Pt

from tdi_core.report.deck import template
from tdi_core.sections.section import SERIES, VISITORS

COLOURS = {"dk1": "#22303A", "lt1": "#FFFFFF", "dk2": "#12343B", "lt2": "#F4F1EA"} | {
    f"accent{number}": colour for number, colour in enumerate([VISITORS, *SERIES[1:6]], 1)
}
FONTS = {"major": "Georgia", "minor": "Arial"}  # on Windows and macOS alike
# The master's title, body, date, footer and slide number.
PLACES = [(48, 22, 864, 66), (48, 98, 864, 418), (48, 518, 150, 18), (240, 518, 480, 18), (852, 518, 60, 18)]
COVER_PLACES = [(48, 30, 864, 70), (48, 104, 864, 40)]
LAYOUTS = ("Title Slide", "Title and Content", "Title Only")


def presentation() -> Presentation:
    deck = template.emptied(pptx.Presentation())
    deck.slide_width, deck.slide_height = Pt(960), Pt(540)
    del deck.element.sldSz.attrib["type"]  # which says 4:3
    for layout in list(deck.slide_layouts):
        if layout.name not in LAYOUTS:
            deck.slide_layouts.remove(layout)
    master, cover = deck.slide_master, deck.slide_layouts[0]
    places = [
        *zip(master.placeholders, PLACES, strict=True),
        *zip(cover.placeholders, COVER_PLACES, strict=False),
    ]
    for shape, place in places:
        shape.left, shape.top, shape.width, shape.height = map(Pt, place)
    for body in master.element.xpath(".//a:bodyPr"):
        body.attrib.update({"lIns": "0", "rIns": "0", "tIns": "0", "bIns": "0"})
    master.element.xpath(".//p:titleStyle/a:lvl1pPr")[0].set("algn", "l")
    master.element.xpath(".//p:titleStyle//a:defRPr")[0].set("sz", "2400")
    for number in master.element.xpath(".//p:sp//a:lvl1pPr/a:defRPr"):
        number.set("sz", "900")
    cover.background.fill.solid()
    cover.background.fill.fore_color.theme_color = MSO_THEME_COLOR.TEXT_2

    theme = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    xml = theme.blob.decode()
    for name, colour in COLOURS.items():
        xml = re.sub(f"(?s)(<a:{name}>).*?(</a:{name}>)", rf'\1<a:srgbClr val="{colour[1:]}"/>\2', xml)
    for name, font in FONTS.items():
        xml = re.sub(rf'(<a:{name}Font>\s*<a:latin typeface=")[^"]*', rf"\1{font}", xml)
    theme.blob = xml.encode()
    return deck
