"""Making text fit a box. PowerPoint shrinks text only once it is edited, so the file has to be right."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tdi_core.report.text import ems, printable

LINE, CJK_LINE = 1.22, 1.45  # ems: the single spacing of Calibri and of Noto Sans CJK, both on the tall side
BOLD = 1.09  # Arial Bold against Arial
SMALLEST = 8
SHORTEST_QUOTE = 40  # characters; less than that says nothing
CJK = re.compile("[\u1100-\u11ff\u2e80-\ud7af\uf900-\ufaff\uff00-\uffef]")


class Paragraph(NamedTuple):
    text: str
    size: float
    colour: str = "ink"  # a role in the palette
    is_bold: bool = False
    above: float = 0
    is_quote: bool = False  # it is followed by its byline, and is the first to be cut

    def scaled(self, scale: float) -> "Paragraph":
        return self._replace(size=max(round(self.size * scale * 2) / 2, SMALLEST), above=self.above * scale)


class Ruler(NamedTuple):
    stretch: float  # of the font, against Arial

    def width(self, text: str, size: float, is_bold: bool = False) -> float:
        return ems(text) * size * self.stretch * (BOLD if is_bold else 1)

    def lines(self, paragraph: Paragraph, width: float) -> int:
        room = max(width / self.width("0", paragraph.size, paragraph.is_bold) * ems("0"), 2)
        count, used = 1, 0.0
        for word in printable(paragraph.text).split(" "):
            if used and used + ems(word) > room:
                count, used = count + 1, 0
            used += ems(word)
            while used > room:  # a word longer than the line is broken, up to a letter early
                count, used = count + 1, used - room + 1
            used += ems(" ")
        return count

    def height(self, paragraphs: Sequence[Paragraph], width: float) -> float:
        return sum(
            one.above * bool(number)
            + self.lines(one, width) * one.size * (CJK_LINE if CJK.search(one.text) else LINE)
            for number, one in enumerate(one for one in paragraphs if one.text)
        )

    def scale(self, paragraphs: Sequence[Paragraph], width: float, height: float, most: float = 1) -> float:
        """The largest at which all of it fits, down to a half."""
        scales = (step / 20 for step in range(round(most * 20), 10, -1))
        return next(
            (by for by in scales if self.height([one.scaled(by) for one in paragraphs], width) <= height), 0.5
        )

    def fitted(self, paragraphs: Sequence[Paragraph], width: float, height: float) -> list[Paragraph]:
        """Quotes are cut, then left out; then the rest is made smaller, and only then cut."""
        kept = [one for one in paragraphs if one.text]
        while self.height(kept, width) > height and any(one.is_quote for one in kept):
            quotes = [number for number, one in enumerate(kept) if one.is_quote]
            longest = max(quotes, key=lambda number: len(kept[number].text))
            if len(kept[longest].text) > SHORTEST_QUOTE:
                kept[longest] = _cut(kept[longest])
            else:
                del kept[quotes[-1] : quotes[-1] + 2]
        scale = self.scale(kept, width, height)
        kept = [one.scaled(scale) for one in kept]
        while self.height(kept, width) > height:
            longest = max(range(len(kept)), key=lambda number: len(kept[number].text))
            if len(kept[longest].text) > 4:
                kept[longest] = _cut(kept[longest])
            else:
                kept.pop()
        return kept

    def label(self, name: str, size: float, width: float, lines: int = 1) -> str:
        """Shortened in the middle, since long names often differ only at the end."""
        label, kept = name, min(len(name) // 2, 200)
        while kept > 1 and self.lines(Paragraph(label, size), width) > lines:
            kept -= 1
            label = f"{name[:kept].rstrip()}…{name[-kept:].lstrip()}"
        return label


def shortened(paragraph: Paragraph, characters: int) -> Paragraph:
    while len(paragraph.text) > characters:
        paragraph = _cut(paragraph)
    return paragraph


def _cut(paragraph: Paragraph) -> Paragraph:
    start = paragraph.text[: min(len(paragraph.text) * 9 // 10, len(paragraph.text) - 3)]
    words = start.rpartition(" ")[0]
    start = words if len(words) > len(start) * 0.7 else start
    return paragraph._replace(text=f"{start.rstrip(' ,.;·')}…{'”' * paragraph.is_quote}")
