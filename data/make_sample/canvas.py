"""A supersampled canvas with a camera.

Views draw in scene units: x from -200 to 200 and y from 0 (top) to 300 fill an unzoomed landscape frame.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from random import Random

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from .light import Colour, Light, rgb

Point = tuple[float, float]
SUPERSAMPLE = 3
EDGE = 300  # backgrounds reach this far to either side, beyond any framing


def arc(x: float, y: float, rx: float, ry: float, start: float = 0, end: float = 360) -> list[Point]:
    """Points on an ellipse; degrees run clockwise from the right."""
    steps = 48 if max(rx, ry) > 12 else 20
    angles = [math.radians(start + (end - start) * i / steps) for i in range(steps + 1)]
    return [(x + rx * math.cos(a), y + ry * math.sin(a)) for a in angles]


def curve(start: Point, pull: Point, end: Point, steps: int = 16) -> list[Point]:
    t = np.linspace(0, 1, steps + 1)[:, None]
    points = (1 - t) ** 2 * np.array(start) + 2 * t * (1 - t) * np.array(pull) + t**2 * np.array(end)
    return [(x, y) for x, y in points.tolist()]


def _ink(colour: np.ndarray) -> tuple[int, ...]:
    return tuple(min(255, max(0, int(value))) for value in colour)


class Canvas:
    def __init__(self, rng: Random, light: Light, portrait: bool) -> None:
        self.rng, self.light = rng, light
        self.night = light.time == "night"
        self.lamps_on = light.time != "day"
        self.image = Image.new("RGB", [n * SUPERSAMPLE for n in ((360, 480) if portrait else (480, 360))])
        self._draw = ImageDraw.Draw(self.image, "RGBA")
        self._far, self._shining = 0.0, False
        scale = self.image.height / (335 if portrait else 300) * rng.uniform(0.9, 1.28)
        x, y = rng.uniform(-1, 1) * (15 if portrait else 38), rng.uniform(138, 162)
        self._matrix = np.array(
            [
                [scale, 0, self.image.width / 2 - x * scale],
                [0, scale, self.image.height / 2 - y * scale],
                [0, 0, 1],
            ]
        )

    def between(self, low: float, high: float) -> float:
        return self.rng.uniform(low, high)

    def pick(self, colours: Sequence[str]) -> str:
        return self.rng.choice(colours)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def side(self) -> int:
        return self.rng.choice([-1, 1])

    @contextmanager
    def at(self, x: float, y: float, size: float = 1, facing: int = 1, turn: float = 0) -> Iterator[None]:
        """Draw around a new origin, scaled, mirrored (facing -1) or turned (degrees)."""
        before = self._matrix
        cos, sin = size * math.cos(math.radians(turn)), size * math.sin(math.radians(turn))
        self._matrix = before @ np.array([[cos * facing, -sin, x], [sin * facing, cos, y], [0, 0, 1]])
        yield
        self._matrix = before

    @contextmanager
    def far(self, distance: float) -> Iterator[None]:
        before, self._far = self._far, distance
        yield
        self._far = before

    @contextmanager
    def shining(self) -> Iterator[None]:
        """Draw things that give their own light."""
        before, self._shining = self._shining, True
        yield
        self._shining = before

    @contextmanager
    def lamplit(self, strength: float = 0.8) -> Iterator[None]:
        """Draw things that lamps light at night."""
        before = self.light
        if self.night:
            self.light = replace(before, ambient=np.array([1.0, 0.84, 0.7]) * strength)
        yield
        self.light = before

    def _seen(self, colour: Colour) -> np.ndarray:
        return rgb(colour) if self._shining else self.light.on(colour, self._far)

    def _pixels(self, points: Sequence[Point]) -> np.ndarray:
        return np.array(points) @ self._matrix[:2, :2].T + self._matrix[:2, 2]

    def _scale(self) -> float:
        return math.hypot(self._matrix[0, 0], self._matrix[1, 0])

    def poly(
        self, points: Sequence[Point], colour: Colour, to: Colour | None = None, alpha: float = 1
    ) -> None:
        """Fill a shape, fading downwards to a second colour if there is one."""
        pixels = self._pixels(points)
        if to is None:
            self._draw.polygon(pixels.ravel().tolist(), fill=(*_ink(self._seen(colour)), int(alpha * 255)))
            return
        low = np.maximum(pixels.min(0), 0).astype(int)
        width, height = (np.minimum(pixels.max(0) + 1, self.image.size).astype(int) - low).tolist()
        if width < 1 or height < 1:
            return
        mask = Image.new("L", (width, height))
        ImageDraw.Draw(mask).polygon((pixels - low).ravel().tolist(), fill=int(alpha * 255))
        share = ((np.arange(height) + low[1] - pixels[:, 1].min()) / (np.ptp(pixels[:, 1]) + 1))[
            :, None, None
        ]
        column = (self._seen(colour) * (1 - share) + self._seen(to) * share).clip(0, 255).astype(np.uint8)
        fill = Image.fromarray(column).resize(mask.size, Image.Resampling.NEAREST)
        self.image.paste(fill, tuple(low.tolist()), mask)

    def rect(
        self,
        x: float,
        y: float,
        w: float,
        h: float,
        colour: Colour,
        to: Colour | None = None,
        alpha: float = 1,
    ) -> None:
        self.poly([(x, y), (x + w, y), (x + w, y + h), (x, y + h)], colour, to, alpha)

    def band(self, top: float, bottom: float, colour: Colour, to: Colour | None = None) -> None:
        self.rect(-EDGE, top, 2 * EDGE, bottom - top + 0.6, colour, to)

    def oval(
        self,
        x: float,
        y: float,
        rx: float,
        ry: float,
        colour: Colour,
        to: Colour | None = None,
        alpha: float = 1,
    ) -> None:
        self.poly(arc(x, y, rx, ry), colour, to, alpha)

    def dot(self, x: float, y: float, radius: float, colour: Colour, alpha: float = 1) -> None:
        self.oval(x, y, radius, radius, colour, alpha=alpha)

    def line(self, points: Sequence[Point], colour: Colour, width: float = 1, alpha: float = 1) -> None:
        ink = (*_ink(self._seen(colour)), int(alpha * 255))
        thickness = max(1, round(width * self._scale()))
        self._draw.line(self._pixels(points).ravel().tolist(), ink, thickness, joint="curve")
        if width > 2 and alpha == 1:
            for x, y in (points[0], points[-1]):
                self.dot(x, y, width / 2, colour)

    def glow(self, x: float, y: float, radius: float, colour: Colour, strength: float = 0.6) -> None:
        reach = max(2, int(radius * self._scale()))
        left, top = (self._pixels([(x, y)])[0] - reach).astype(int).tolist()
        axis = np.linspace(-1, 1, 64)
        falloff = (1 - np.hypot(axis, axis[:, None])).clip(0) ** 2 * strength
        halo = Image.fromarray((falloff[..., None] * rgb(colour)).clip(0, 255).astype(np.uint8))
        box = (left, top, left + 2 * reach, top + 2 * reach)
        halo = halo.resize((2 * reach, 2 * reach), Image.Resampling.BILINEAR)
        self.image.paste(ImageChops.screen(self.image.crop(box), halo), box)

    def reflect(self, y: float, colour: Colour, mirror: float, ripple: float) -> None:
        """Flood everything below y with water that mirrors what is drawn above it."""
        top = int(self._pixels([(0, y)])[0, 1])
        width, height = self.image.size
        if not 0 < top < height:
            return
        depth = np.arange(height - top)
        wave = np.sin(depth**0.75 * 0.9 + self.between(0, 6)) + 0.6 * np.sin(depth**0.8 * 0.27)
        shifts = (wave * ripple * (1.5 + depth / 45)).astype(int)
        columns = (np.arange(width) + shifts[:, None]).clip(0, width - 1)
        mirrored = np.asarray(self.image)[(top - 1 - (depth * 1.15).astype(int)).clip(0)[:, None], columns]
        share = np.linspace(mirror, mirror * 0.5, len(depth))[:, None, None]
        water = (mirrored * share + self._seen(colour) * (1 - share)).clip(0, 255).astype(np.uint8)
        self.image.paste(Image.fromarray(water).filter(ImageFilter.BoxBlur(1)), (0, top))

    def defocus(self, radius: float) -> None:
        self.image.paste(self.image.filter(ImageFilter.GaussianBlur(radius * SUPERSAMPLE)))

    def finish(self) -> Image.Image:
        """The picture at its final size, with a slight vignette."""
        pixels = np.asarray(self.image.reduce(SUPERSAMPLE), dtype=float)
        y, x = np.linspace(-1, 1, pixels.shape[0])[:, None], np.linspace(-1, 1, pixels.shape[1])
        return Image.fromarray((pixels * (1 - 0.07 * (x**2 + y**2))[..., None]).astype(np.uint8))
