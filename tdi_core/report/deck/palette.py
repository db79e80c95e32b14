"""Which of a template's colours can be read on a layout's background."""

import colorsys
import io
from typing import Any, NamedTuple

import numpy as np
from PIL import Image
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.slide import SlideLayout

from tdi_core.sections.section import SERIES, VISITORS

# Contrast ratios. The first two are WCAG 2's, for text and for large text.
TEXT, LARGE_TEXT, VISIBLE = 4.5, 3, 1.5
WHITE, BLACK = np.ones(3), np.zeros(3)


class Colour(NamedTuple):
    name: str  # "#RRGGBB", or one of the theme's, which follows when the user changes the theme
    opacity: float = 1

    @property
    def fill(self) -> str:
        tag = "a:srgbClr" if self.name.startswith("#") else "a:schemeClr"
        alpha = f'<a:alpha val="{round(self.opacity * 100_000)}"/>' * (self.opacity < 1)
        return f'<a:solidFill><{tag} val="{self.name.lstrip("#")}">{alpha}</{tag}></a:solidFill>'


class Theme:
    def __init__(self, layout: SlideLayout) -> None:
        master = layout.slide_master
        self._xml = parse_xml(master.part.part_related_by(RELATIONSHIP_TYPE.THEME).blob)
        maps = layout.element.xpath("p:clrMapOvr/a:overrideClrMapping") or master.element.xpath("p:clrMap")
        self._names = dict(maps[0].attrib)

    def font(self, name: str) -> str:
        """The typeface that "+mj-lt" (headings) or "+mn-lt" (text) stands for."""
        if not name.startswith("+"):
            return name
        return self._xml.find(f".//{{*}}{'major' if 'mj' in name else 'minor'}Font/{{*}}latin").get(
            "typeface"
        )

    def rgb(self, name: str) -> np.ndarray:
        if name.startswith("#"):
            return np.array(list(bytes.fromhex(name[1:]))) / 255
        own = self._xml.find(f".//{{*}}clrScheme/{{*}}{self._names.get(name, name)}")[0]
        return self.rgb(f"#{own.get('lastClr') or own.get('val')}")

    def average(self, fill: Any, part: Any) -> np.ndarray | None:
        """Of the colours or the picture in an element, if it has any."""
        if keys := fill.xpath(".//*[local-name() = 'blip']/@*[local-name() = 'embed']"):
            try:
                picture = Image.open(io.BytesIO(part.related_part(keys[0]).blob))
                picture.thumbnail((32, 32))
            except OSError:  # a vector drawing
                return None
            pixels = np.asarray(picture.convert("RGBA")).reshape(-1, 4) / 255
            return pixels[:, :3].mean(axis=0) if pixels[:, 3].mean() > 0.5 else None
        found = [self._adjusted(one) for one in fill.iter("{*}srgbClr", "{*}schemeClr", "{*}sysClr")]
        return np.mean(found, axis=0) if found else None

    def _adjusted(self, colour: Any) -> np.ndarray:
        is_named = colour.tag.endswith("schemeClr")
        rgb = self.rgb(colour.get("val") if is_named else f"#{colour.get('lastClr') or colour.get('val')}")
        by = {one.tag.rpartition("}")[2]: int(one.get("val", 0)) / 100_000 for one in colour}
        hue, light, saturation = colorsys.rgb_to_hls(*rgb)
        light = (light * by.get("lumMod", 1) + by.get("lumOff", 0)) * by.get("shade", 1)
        light = 1 - (1 - light) * by.get("tint", 1)
        return np.array(colorsys.hls_to_rgb(hue, min(max(light, 0), 1), saturation))


def palette(theme: Theme, background: np.ndarray) -> dict[str, Colour]:
    """By role, and by the colours of the sections that the theme's accents stand in for."""

    def first(names: list[str], least: float) -> str:
        return next((name for name in names if contrast(theme.rgb(name), background) >= least), names[-1])

    is_dark = contrast(WHITE, background) > contrast(BLACK, background)
    ink = first(["tx1", "bg1", "#FFFFFF" if is_dark else "#000000"], TEXT)
    soft = theme.rgb(ink) * 0.74 + background * 0.26
    accents = [f"accent{number}" for number in range(1, 7)]
    visible = [name for name in accents if contrast(theme.rgb(name), background) >= VISIBLE]
    return {
        "ink": Colour(ink),
        "muted": Colour(first(["#" + bytes(round(255 * part) for part in soft).hex().upper(), ink], TEXT)),
        "accent": Colour(first(["accent1", ink], LARGE_TEXT + is_dark)),
        "good": Colour(first(["#1D7A46", "#7FDCA4", ink], TEXT)),
        "bad": Colour(first(["#B8480F", "#FFAB76", ink], TEXT)),
        "panel": Colour(ink, 0.1 if is_dark else 0.05),
        "rule": Colour(ink, 0.15),
        VISITORS: Colour(visible[0] if visible else VISITORS),
    } | {own: Colour(name) for own, name in zip(SERIES, visible, strict=False)}


def contrast(one: np.ndarray, other: np.ndarray) -> float:
    """As WCAG 2 defines it."""
    dark, light = sorted(
        np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4) @ [0.2126, 0.7152, 0.0722]
        for rgb in (one, other)
    )
    return float((light + 0.05) / (dark + 0.05))
