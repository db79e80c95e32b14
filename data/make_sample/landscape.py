"""Sky, land, water and plants."""

import math
from itertools import pairwise

from .canvas import EDGE, Canvas, Point, arc, curve
from .light import Colour, mix, shade

BLOSSOM = ["#e87fa4", "#f5a3bf", "#fbc6d6", "#ffe3ea"]
MAPLE = ["#b5382c", "#dc5630", "#f08338", "#f8b24c"]
LEAVES = ["#2b6e4c", "#418c52", "#68ab58", "#9bc968"]


def sky(c: Canvas, horizon: float) -> None:
    zenith, middle, low = c.light.sky
    with c.shining():
        c.band(-60, horizon * 0.5, zenith, middle)
        c.band(horizon * 0.5, horizon, middle, low)
        c.band(horizon, 360, low)
        x = c.between(-170, 170)
        if c.night:
            for _ in range(150):
                c.dot(
                    c.between(-EDGE, EDGE),
                    c.between(-30, horizon),
                    c.between(0.2, 0.75),
                    "#fff",
                    c.between(0.3, 1),
                )
            y = c.between(35, 75)
            c.glow(x, y, 75, "#9db8ff", 0.5)
            c.dot(x, y, c.between(7, 12), "#fbf6dc")
        elif c.light.time == "sunset":
            y = horizon - c.between(20, 75)
            c.glow(x, y, 170, "#ffb860", 0.9)
            c.dot(x, y, c.between(13, 22), "#fff5cf")
        else:
            c.glow(x, 10, 160, "#fff6d8", 0.5)
        top = mix(middle, low, 0.7) if c.night else mix(low, "#fff", 0.35 if c.lamps_on else 0.95)
        for _ in range(c.rng.randint(6, 9) if c.light.weather == "cloudy" else c.rng.randint(1, 3)):
            with c.at(c.between(-240, 240), c.between(25, horizon * 0.72), c.between(0.5, 1.3), c.side()):
                _cloud(c, top, mix(top, middle, 0.5))
    if not c.night and c.chance(0.6):
        _flock(c, c.between(-150, 150), c.between(45, 100))


def _cloud(c: Canvas, top: Colour, bottom: Colour) -> None:
    puffs = [(x + c.between(-4, 4), c.between(0.7, 1.2) * (21 - abs(x) * 0.3)) for x in range(-45, 46, 15)]
    flatten = 0.5 if c.lamps_on else 1
    outline = [
        (x, -flatten * max(math.sqrt(max(0, r * r - (x - at) ** 2)) for at, r in puffs))
        for x in range(-62, 63)
    ]
    c.poly([point for point in outline if point[1] < 0], top, bottom, 0.85)


def _flock(c: Canvas, x: float, y: float) -> None:
    for _ in range(c.rng.randint(2, 6)):
        with c.at(
            x + c.between(-45, 45), y + c.between(-20, 20), c.between(0.5, 1.1), turn=c.between(-20, 20)
        ):
            c.line(curve((-7, -1), (-3, -5), (0, 0)) + curve((0, 0), (3, -5), (7, -1)), "#3a4662", 1)


def rough(c: Canvas, points: list[Point], amount: float = 0.13, rounds: int = 3) -> list[Point]:
    """Break straight edges into rock."""
    for _ in range(rounds):
        broken = [points[0]]
        for a, b in pairwise(points):
            reach = math.dist(a, b) * amount
            broken += [
                ((a[0] + b[0]) / 2 + c.between(-reach, reach), (a[1] + b[1]) / 2 + c.between(-reach, reach)),
                b,
            ]
        points = broken
    return points


def hill(
    c: Canvas, y: float, height: float, colour: Colour, far: float = 0, pines: float = 0, slope: float = 0
) -> None:
    """A rolling ridge, wooded with pines of the given size."""
    a, b = c.between(0, 6), c.between(0, 6)
    ridge = [
        (x, y + slope * x + height * (0.7 * math.sin(x / 75 + a) + 0.3 * math.sin(x / 31 + b)))
        for x in range(-EDGE, EDGE + 1, 5)
    ]
    with c.far(far):
        c.poly(
            [*ridge, (EDGE, 350), (-EDGE, 350)],
            colour,
            mix(colour, "#fff", far) if far > 0.25 else shade(colour, 0.4),
        )
        for x, top in ridge:
            if pines and c.chance(0.6):
                pine(
                    c,
                    x,
                    top + c.between(2, 9),
                    pines * c.between(0.6, 1.25),
                    shade(colour, c.between(0.05, 0.25)),
                )


def peak(c: Canvas, x: float, top: float, base: float, far: float) -> None:
    height = base - top
    left = rough(c, [(x, top), (x - height * 1.2, base)], 0.1, 4)
    right = rough(c, [(x, top), (x + height * 1.2, base)], 0.1, 4)
    spine = rough(c, [(x, top), (x + height * 0.15, base)], 0.2, 4)
    with c.far(far):
        c.poly(left[::-1] + right, "#8593bd", "#9db9cf")
        c.poly(spine[::-1] + right, "#48588f", "#7595b8")
        for edge, snow in ((left, "#ffffff"), (right, "#bccdf0")):
            (x0, y0), (x1, y1) = edge[6], spine[7]
            hem = [
                (x0 + (x1 - x0) * i / 6, y0 + (y1 - y0) * i / 6 - i % 2 * height * c.between(0.03, 0.13))
                for i in range(7)
            ]
            c.poly(edge[:7] + hem + spine[7::-1], snow)


def mountains(c: Canvas, base: float, height: float) -> None:
    for x in (-230, 220, -120, 110):
        peak(c, x + c.between(-30, 30), base - height * c.between(0.55, 0.85), base, 0.42)
    peak(c, c.between(-45, 45), base - height, base, 0.12)


def water(c: Canvas, y: float, colour: str = "#0f7c9e", mirror: float = 0.5, ripple: float = 1.5) -> None:
    c.reflect(y, colour, mirror, ripple)
    with c.shining():
        for _ in range(int(25 + 40 * ripple)):
            x, depth = c.between(-EDGE, EDGE), c.between(0, 1) ** 1.6 * 120 + 2
            c.rect(x, y + depth, c.between(5, 14) + depth / 5, 0.4 + depth / 150, c.light.sky[2], alpha=0.45)


def pine(c: Canvas, x: float, y: float, height: float, colour: Colour = "#1f5c4a") -> None:
    with c.at(x, y, height / 100):
        c.rect(-2, -15, 4, 17, shade(colour, 0.5))
        for tier in range(6):
            foot, reach = -10 - tier * 13.5, 24 - tier * 3.4
            c.poly([(-reach, foot), (0, foot - 25), (reach, foot), (0, foot - 3)], colour)
            c.poly([(0, foot - 25), (reach, foot), (0, foot - 3)], shade(colour, 0.22))


def tree(c: Canvas, x: float, y: float, size: float, leaves: list[str]) -> None:
    with c.at(x, y, size, c.side()):
        c.line(curve((0, 0), (8, -25), (0, -50)), "#4a3036", 6)
        for reach in (-32, -12, 16, 34):
            c.line(curve((3, -28), (reach * 0.7, -40), (reach, -66)), "#4a3036", 2.4)
        for layer, colour in enumerate(leaves):
            for _ in range(30):
                angle, out = c.between(0, 6.3), c.between(0, 1) ** 0.5
                radius = c.between(6, 11) - layer * 1.5
                c.oval(
                    math.cos(angle) * out * 44,
                    -68 - layer * 3 + math.sin(angle) * out * 21,
                    radius,
                    radius * 0.8,
                    colour,
                )


def rock(c: Canvas, x: float, y: float, size: float, colour: Colour = "#77748a") -> None:
    with c.at(x, y, size):
        c.poly(
            rough(c, [(-14, 0), (-8, -11), (4, -14), (15, 0)], rounds=2),
            mix(colour, "#fff", 0.2),
            shade(colour),
        )
        c.poly([(3, -13), (15, 0), (0, 0)], shade(colour, 0.35))


def flowers(c: Canvas, top: float, colours: list[str], count: int = 70) -> None:
    for _ in range(count):
        x, y = c.between(-250, 250), c.between(top, 325)
        with c.at(x, y, 0.6 + (y - top) / 55, c.side()):
            c.line(curve((0, 0), (0, -5), (2, -9), 4), "#2f6b44", 0.7)
            colour = c.pick(colours)
            for px, py in arc(2, -9, 1.4, 1.4)[:-1:4]:
                c.dot(px, py, 1.1, colour)
            c.dot(2, -9, 0.8, "#ffd24a")
