"""The Lantern Quarter: a night market, its food, its crafts and its festival."""

import math

from ..canvas import Canvas, arc, curve
from ..landscape import sky, water
from ..light import mix, shade
from ..props import BRIGHT, awning, crowd, eaves, garland, lantern, person, steam, table, window

WALLS = ["#eab04c", "#dc8848", "#c4583e", "#efcf96"]


def _shop(c: Canvas) -> None:
    wall = c.pick(WALLS)
    c.rect(-42, -104, 84, 104, shade(wall), wall)
    for x in (-28, -6, 16):
        window(c, x, -90, 12, 20)
    eaves(c, -102, 58, 20, "#4a3c54")
    with c.shining():
        c.rect(
            -32, -42, 64, 38, "#ffd684" if c.lamps_on else "#6a4438", "#e08a3c" if c.lamps_on else "#9a6440"
        )
    for x in range(-26, 27, 10):
        c.dot(x, -19, 4.5, c.pick(BRIGHT))
    c.rect(-35, -16, 70, 16, "#6a3a30")
    c.poly([(-36, -56), (36, -56), (45, -40), (-45, -40)], c.pick(BRIGHT[:3]))


def _row(c: Canvas, y: float, size: float) -> None:
    shift = c.between(-30, 30)
    for index in range(-int(4 / size), int(4 / size) + 1):
        with c.at(index * 86 * size + shift, y + c.between(0, 14) * size, size):
            _shop(c)


def lantern_street(c: Canvas) -> None:
    sky(c, 180)
    vanish = c.between(-25, 25)
    with c.lamplit(0.6):
        c.band(185, 360, "#c9a488", "#54425c")
        if c.lamps_on:
            c.glow(vanish, 195, 150, "#ff9a48", 0.7)
        for size in (0.25, 0.36, 0.52, 0.75, 1.08, 1.55):
            y = 180 + size * 62
            with c.far(max(0, 0.5 - size * 0.6)):
                for side in (-1, 1):
                    with c.at(vanish + side * 122 * size, y, size * 1.1):
                        _shop(c)
                for _ in range(c.rng.randint(1, 3)):
                    person(c, vanish + c.between(-65, 65) * size, y + c.between(0, 6), 46 * size)
            if size > 0.3:
                top = y - 150 * size
                garland(c, (vanish - 105 * size, top), (vanish + 105 * size, top), 6, 8.5 * size)


def _bokeh(c: Canvas) -> None:
    with c.shining():
        c.band(-60, 360, *(("#1c1230", "#6a2c2c") if c.night else ("#b85a40", "#f2b66c")))
        for _ in range(36):
            c.dot(
                c.between(-250, 250),
                c.between(0, 170),
                c.between(5, 16),
                c.pick(["#ffb84a", "#f4603a", "#ffe2a0"]),
                0.45,
            )
    garland(c, (-250, 15), (250, c.between(0, 40)), 7, 15)
    c.defocus(2.4)


def noodles(c: Canvas) -> None:
    _bokeh(c)
    with c.lamplit(0.95):
        table(c, 150, c.pick(["#9a5e38", "#6e4030", "#b8844e"]))
        bowl = c.pick(["#c8342a", "#27477e", "#2a2a38", "#2a8a86"])
        with c.at(c.between(-15, 15), 168, c.between(0.9, 1.15), c.side()):
            c.oval(-158, 50, 44, 22, "#f3ead8")
            for x, y in ((-172, 40), (-146, 38), (-158, 54)):
                c.poly(arc(x, y, 17, 19, 170, 370), "#fff4dc", "#e2b678")
            c.oval(6, 88, 80, 15, "#140c20", alpha=0.35)
            c.oval(0, 84, 44, 11, shade(bowl, 0.5))
            c.poly(arc(0, 0, 108, 90, 0, 180), bowl, shade(bowl, 0.4))
            c.oval(0, 0, 108, 52, "#fdf4e2")
            c.oval(0, 3, 98, 44, c.pick(["#d88a34", "#cc5426", "#dca858"]))
            for _ in range(46):
                start = c.between(0, 360)
                strand = arc(c.between(-42, 42), c.between(-14, 20), 26, 13, start, start + 190)
                c.line(strand, c.pick(["#fbe096", "#f1c868"]), 2.6)
            toppings = c.rng.sample([(-62, 2), (-18, -22), (52, -8), (10, 26)], 4)
            for index in range(3):
                x, y = toppings[0]
                c.oval(x + index * 9 - 9, y + index * 3, 19, 12, "#9a4e34")
                c.oval(x + index * 9 - 9, y + index * 3, 16, 9.5, "#e6ac8c")
                with c.at(*toppings[1], turn=index * 35 - 35):
                    c.oval(0, 0, 23, 6, c.pick(["#3f8a44", "#66ac48"]))
            for x, y in toppings[2 : c.rng.randint(3, 4)]:
                c.oval(x, y, 19, 13, "#fffdf4")
                c.oval(x, y, 10, 7.5, "#f9a41e")
            for _ in range(24):
                c.oval(
                    c.between(-55, 55), c.between(-20, 28), 3, 1.9, c.pick(["#58a840", "#58a840", "#d8302a"])
                )
            lift = c.between(-95, -50)
            for gap in (0, 9):
                c.line([(22 + gap, -4), (140 + gap, lift + gap * 1.5)], "#e6c088", 3.6)
            steam(c, -15, -35)


def fireworks(c: Canvas) -> None:
    sky(c, 210)
    for x in c.rng.sample([-140, -70, 0, 70, 140], c.rng.randint(3, 5)):
        y, radius = c.between(55, 125), c.between(35, 68)
        colour = c.pick(["#ffcf5a", "#ff6a8a", "#6ae0ff", "#c490ff", "#ff8a48"])
        c.glow(x, y, radius * 1.6, colour, 0.5)
        with c.shining():
            c.line([(x + 6, 205), (x, y)], colour, 0.6, 0.4)
            for ray in range(44):
                angle, reach = ray * math.tau / 44, radius * c.between(0.85, 1) * (1 if ray % 2 else 0.62)
                dx, dy = math.cos(angle) * reach, math.sin(angle) * reach
                c.line(
                    curve(
                        (x + dx * 0.25, y + dy * 0.25), (x + dx * 0.7, y + dy * 0.7), (x + dx, y + dy + 5), 5
                    ),
                    colour,
                    0.9,
                )
                c.dot(x + dx, y + dy + 5, 1.1, "#fff6dc")
    with c.lamplit(0.45):
        _row(c, 214, 0.36)
    water(c, 214, "#143060", 0.75, 1.4)
    crowd(c, c.between(258, 275))


def dragon_parade(c: Canvas) -> None:
    sky(c, 190)
    with c.lamplit(0.45), c.far(0.3):
        _row(c, 215, 0.85)
        c.band(215, 360, "#b89884", "#54425c")
    c.defocus(1)
    garland(c, (-290, c.between(15, 45)), (290, c.between(15, 45)), 12, 9)
    skin, phase = c.pick(["#e03428", "#e03428", "#f0a020", "#1f9c78"]), c.between(0, 6)
    spine = [(x, 150 + 26 * math.sin(x / 27 + phase)) for x in range(-190, 81, 5)]
    with c.at(0, 0, 1, c.side()), c.lamplit(0.95):
        for x, y in spine[6::12]:
            c.line([(x + 8, y), (x + 8, 205)], "#e6c088", 2)
            person(c, x, c.between(262, 270), 66, cheering=True)
        for index, (x, y) in enumerate(spine):
            girth = min(17, 5 + index)
            if index % 2:
                c.poly([(x - 7, y - girth + 4), (x - 5, y - girth - 11), (x + 6, y - girth + 4)], "#ffc83c")
            c.dot(x, y, girth, "#ffd66a")
            c.oval(x + 1.2, y - 2, girth, girth - 2.5, skin, shade(skin, 0.12))
        with c.at(*spine[-1], 1.25, turn=c.between(-20, 5)):
            for turn in range(-80, 81, 20):
                with c.at(0, 0, turn=turn):
                    c.poly([(0, -10), (-35, 0), (0, 10)], c.pick(["#ffc83c", "#ff8a30"]))
            for x in (-2, 8):
                c.line(curve((x, -14), (x - 2, -34), (x - 20, -40)), "#fff0c8", 3)
            c.line([(8, 10), (38, 20)], shade(skin), 8)
            for x in range(18, 44, 6):
                c.poly([(x, 1), (x + 3, 10), (x + 6, 1)], "#fff")
            c.oval(6, -2, 21, 18, skin)
            c.line([(14, -5), (42, -4)], skin, 14)
            c.dot(44, -10, 5, "#ffc83c")
            c.line(curve((44, -4), (70, -4), (62, -28)), "#ffe9a8", 1.3)
            c.dot(13, -10, 6.5, "#fff")
            c.dot(15, -10, 3.2, "#1c1c30")
    crowd(c, 280)


def _vase(c: Canvas, x: float, y: float) -> None:
    glaze = c.pick(["#f4f0e6", "#f4f0e6", "#2f62a8", "#5cb0a4", "#d4643c", "#eab04c"])
    height, belly, neck = c.between(30, 52), c.between(12, 18), c.between(4, 9)
    profile = [*curve((7, 0), (belly * 1.7, -height * 0.5), (neck, -height * 0.82)), (neck + 2.5, -height)]
    with c.at(x, y):
        c.poly(profile + [(-px, py) for px, py in profile[::-1]], mix(glaze, "#fff", 0.15), shade(glaze, 0.2))
        trim = "#27477e" if glaze == "#f4f0e6" else "#fbf1dc"
        for px, py in (profile[4], profile[11]):
            c.line([(-px, py), (px, py)], trim, 1.6)
        for across in (-8, 0, 8):
            c.dot(across, profile[7][1] - 1, 2.2, trim)


def pottery_stall(c: Canvas) -> None:
    with c.lamplit(0.85):
        c.band(-60, 360, c.pick(["#6a3430", "#24505a", "#7a5030"]), "#33202c")
        c.glow(0, 130, 260, "#ffa850", 0.5)
        with c.at(0, c.between(140, 158), c.between(1, 1.6)):
            for y in (0, 66, 132):
                x = c.between(-290, -270)
                while x < 280:
                    _vase(c, x, y)
                    x += c.between(37, 48)
                c.band(y, y + 7, "#d09c5c", "#7a4c30")
        awning(c, c.between(28, 45), c.pick(["#d8432e", "#e89a2c", "#8a2c4c"]))
        for x in (-150, 150):
            lantern(c, x + c.between(-20, 20), 48, 15)
        if c.chance(0.6):
            person(c, c.side() * c.between(70, 140), 365, 185)
