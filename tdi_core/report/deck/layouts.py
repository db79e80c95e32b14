"""Which of a template's layouts to use, and where each leaves room."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from pptx.enum.shapes import PP_PLACEHOLDER as KIND
from pptx.presentation import Presentation
from pptx.shapes.group import GroupShape

from tdi_core.errors import InputError
from tdi_core.report.deck.box import Box
from tdi_core.report.deck.fitting import Ruler
from tdi_core.report.deck.palette import LARGE_TEXT, Theme, contrast, palette

TITLES = (KIND.TITLE, KIND.CENTER_TITLE)
FOOTERS = (KIND.DATE, KIND.FOOTER, KIND.SLIDE_NUMBER)
GAP = 6
LEAST_ROOM = Box(0, 0, 480, 280)  # for a chart of twelve rows, its caption and the footer
LEAST_COVER = Box(0, 0, 560, 400)
LEAST_TITLE = Box(0, 0, 300, 50)
# No wider than Arial, on every system. Any other font, or its stand-in, may be as wide as Verdana.
NARROW_FONTS = ("Arial", "Helvetica", "Times New Roman")
WIDE = 1.17


class Layout:
    def __init__(self, deck: Presentation, source: Any) -> None:
        self.source, self._master = source, source.slide_master
        width, height = deck.slide_width or 0, deck.slide_height or 0
        self.unit = min(width / 720, height / 540)  # in EMU
        self.page = Box(0, 0, width / self.unit, height / self.unit)
        self.title = self.placeholder(*TITLES)
        self.is_cover = self.title.placeholder_format.type == KIND.CENTER_TITLE
        self.bodies = [
            one for one in source.placeholders if one.placeholder_format.type not in TITLES + FOOTERS
        ]
        shows_master = source.element.get("showMasterSp") not in ("0", "false")
        owners = [self._master] * shows_master + [source]
        self._artwork = [one for owner in owners for one in self._drawn(owner)]
        self.title_box = self._title_box()
        self.area = self._free_area()
        self.theme = Theme(source)
        self.palette = palette(self.theme, self._background(self.area))
        self.ruler = self.ruler_of("+mn-lt")

    def placeholder(self, *kinds: KIND) -> Any:
        return _placeholder(self.source, kinds)

    def box(self, shape: Any) -> Box:
        box = Box(
            *((length or 0) / self.unit for length in (shape.left, shape.top, shape.width, shape.height))
        )
        if 45 < getattr(shape, "rotation", 0) % 180 < 135:
            half = (box.width - box.height) / 2
            return box.inset(half, -half, half, -half)
        return box

    def ruler_of(self, font: str) -> Ruler:
        return Ruler(1.02 if self.theme.font(font) in NARROW_FONTS else WIDE)

    def inherited(self, shape: Any, path: str, default: Any) -> Any:
        """What a layout's placeholder sets at `path`, or else the master's, or else the master's style."""
        is_title = shape.placeholder_format.type in TITLES
        parent = _placeholder(self._master, TITLES if is_title else (KIND.BODY,))
        roots = [one.element for one in (shape, parent) if one is not None]
        roots += self._master.element.xpath(f"p:txStyles/p:{'title' if is_title else 'body'}Style")
        steps = "/".join(
            step if step[0] == "@" else f"*[local-name() = '{step}']" for step in path.split("/")
        )
        return next((found for root in roots for found in root.xpath(f".//{steps}")), default)

    def colour_for(self, shape: Any, box: Box) -> str:
        """No role at all where the placeholder's own colour can be read there."""
        fill = self.inherited(shape, "lvl1pPr/defRPr/solidFill", None)
        own = None if fill is None else self.theme.average(fill, self.source.part)
        is_filled = self.inherited(shape, "spPr/solidFill", None) is not None
        behind = self._background(box)
        is_lost = own is not None and not is_filled and contrast(own, behind) < LARGE_TEXT
        return "ink" if is_lost and np.allclose(behind, self._background(self.area)) else ""

    def _drawn(self, owner: Any) -> Iterator[tuple[Any, Box]]:
        """Shapes with their places. A group may join two corners of the slide, so its members count."""
        for shape in owner.shapes:
            box = self.box(shape)
            if isinstance(shape, GroupShape):
                # Members have coordinates of their own, whose bounds are stretched to the group's box.
                paths = ("chOff/@x", "chOff/@y", "chExt/@cx", "chExt/@cy")
                frame = [one for path in paths for one in shape.element.xpath(f"p:grpSpPr/a:xfrm/a:{path}")]
                own = Box(*(int(length) / self.unit for length in frame)) if frame else box
                yield from ((member, place.stretched(own, box)) for member, place in self._drawn(shape))
            elif not shape.is_placeholder:
                yield shape, box

    def _title_box(self) -> Box:
        """Tall enough for a sentence, and clear of a logo or stripe that a short title would not reach."""
        box = self.box(self.title)
        box = box._replace(height=max(box.height, LEAST_TITLE.height)).within(self.page)
        for _, artwork in self._artwork:
            clear = box.avoiding(artwork, GAP)
            if clear.height == box.height and clear.width > 0.7 * box.width:
                box = clear
        return box

    def _free_area(self) -> Box:
        margin = self.page.width / 20
        area = self.page.inset(margin, 28, margin, 22)
        obstacles = [
            self.box(one) for one in self.source.placeholders if one.placeholder_format.type in FOOTERS
        ]
        if not self.is_cover:
            bodies = self.bodies or [_placeholder(self._master, (KIND.BODY,))]
            if len(bodies) == 1 and bodies[0] is not None:
                area = self.box(bodies[0]).within(self.page)
            obstacles.append(self.title_box)
        # What lies behind nearly all of the area is its background, and no obstacle.
        obstacles += [box for _, box in self._artwork if not _is_behind(box, area)]
        for obstacle in sorted(obstacles, key=lambda box: -box.size):
            area = area.avoiding(obstacle, GAP)
        return area

    def _background(self, box: Box) -> np.ndarray:
        fills = [
            (one, owner.part)
            for owner in (self._master, self.source)
            for one in owner.element.xpath("p:cSld/p:bg")
        ]
        for shape, place in self._artwork:
            if _is_behind(place, box):
                own = "p:blipFill | p:spPr/a:solidFill | p:spPr/a:gradFill | p:spPr/a:blipFill"
                styled = "self::*[not(p:spPr/a:noFill)]/p:style/a:fillRef[@idx != '0']"
                found = shape.element.xpath(own) or shape.element.xpath(styled)
                fills += [(one, shape.part) for one in found if not one.findall(".//{*}alpha[@val]")]
        colours = (self.theme.average(fill, part) for fill, part in reversed(fills))
        return next((colour for colour in colours if colour is not None), self.theme.rgb("bg1"))


def chosen(deck: Presentation) -> tuple[Layout | None, Layout]:
    """The title slide's layout if there is one, and the plainest that has a title and room under it."""
    layouts = [
        Layout(deck, source)
        for master in deck.slide_masters
        for source in master.slide_layouts
        if _placeholder(source, TITLES) is not None
    ]
    roomy = [
        one
        for one in layouts
        if not one.is_cover and holds(one.area, LEAST_ROOM) and one.title_box.width >= LEAST_TITLE.width
    ]
    if not roomy:
        raise InputError(
            'The template has no layout with a title and room for a chart: add a "Title Only" one.'
        )
    most = max(one.area.size for one in roomy)
    content = min(roomy, key=lambda one: (one.area.size < 0.8 * most, len(one.bodies)))
    return next((one for one in layouts if one.is_cover), None), content


def holds(box: Box, least: Box) -> bool:
    return box.width >= least.width and box.height >= least.height


def _is_behind(artwork: Box, box: Box) -> bool:
    return artwork.within(box).size > 0.9 * box.size


def _placeholder(owner: Any, kinds: tuple[KIND, ...]) -> Any:
    return next((one for one in owner.placeholders if one.placeholder_format.type in kinds), None)
