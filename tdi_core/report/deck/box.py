"""Rectangles on a slide."""

from __future__ import annotations

from typing import NamedTuple


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def size(self) -> float:
        return max(self.width, 0) * max(self.height, 0)

    def inset(self, left: float = 0, top: float = 0, right: float = 0, bottom: float = 0) -> Box:
        return Box(self.left + left, self.top + top, self.width - left - right, self.height - top - bottom)

    def split(self, height: float, gap: float = 0) -> tuple[Box, Box]:
        """Its top, and the rest."""
        return self._replace(height=height), self.inset(top=height + gap)

    def cells(self, columns: int, rows: int, gap: float) -> list[Box]:
        width, height = (self.width + gap) / columns, (self.height + gap) / rows
        return [
            Box(self.left + column * width, self.top + row * height, width - gap, height - gap)
            for row in range(rows)
            for column in range(columns)
        ]

    def stretched(self, old: Box, new: Box) -> Box:
        """Where it comes to lie when `old` is moved and stretched to `new`."""
        across, down = new.width / (old.width or 1), new.height / (old.height or 1)
        left, top = new.left + (self.left - old.left) * across, new.top + (self.top - old.top) * down
        return Box(left, top, self.width * across, self.height * down)

    def within(self, other: Box) -> Box:
        left, top = max(self.left, other.left), max(self.top, other.top)
        return Box(left, top, min(self.right, other.right) - left, min(self.bottom, other.bottom) - top)

    def avoiding(self, other: Box, gap: float) -> Box:
        """The largest part of it that lies to one side of the other."""
        if not self.within(other.inset(-1, -1, -1, -1)).size:  # a line has no size of its own
            return self
        sides = (
            self.inset(left=other.right + gap - self.left),
            self.inset(top=other.bottom + gap - self.top),
            self.inset(right=self.right + gap - other.left),
            self.inset(bottom=self.bottom + gap - other.top),
        )
        return max(sides, key=lambda side: side.size)
