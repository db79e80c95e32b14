"""Cloudbell Temple: a pagoda in the hills, its gate, gardens and tea house."""

from ..canvas import Canvas, arc, curve
from ..landscape import BLOSSOM, LEAVES, MAPLE, hill, rock, sky, tree, water
from ..light import mix, shade
from ..props import eaves, lantern, person, steam, table, window

VERMILION = "#d8432e"


def _season(c: Canvas) -> list[str]:
    return c.rng.choices([BLOSSOM, MAPLE, LEAVES], [5, 3, 1])[0]


def _hills(c: Canvas, horizon: float) -> None:
    sky(c, horizon)
    hill(c, horizon - 38, 26, "#4a7a9c", 0.65)
    hill(c, horizon - 8, 20, "#3a7c7c", 0.42)
    hill(c, horizon + 22, 12, "#35795a", 0.2, pines=20)


def pagoda(c: Canvas) -> None:
    leaves = _season(c)
    _hills(c, 190)
    hill(c, 250, 4, "#64a254")
    with c.at(c.between(-25, 25), 256, c.between(0.85, 1.05)):
        if c.night:
            c.glow(0, -85, 150, "#ff9440", 0.45)
        with c.lamplit():
            c.rect(-56, -6, 112, 10, "#cfc4b4", "#8f8690")
            for tier in range(5):
                y, half = -6 - tier * 33, 37 - tier * 4.6
                c.rect(-half, y - 24, half * 2, 24, shade(VERMILION, 0.35), VERMILION)
                for across in (-0.6, 0, 0.6):
                    window(c, half * across - 3, y - 15, 6, 10)
                eaves(c, y - 22, half + 27, 13)
            c.line([(0, -172), (0, -204)], "#e9b64e", 1.8)
            for ring in range(5):
                c.oval(0, -178 - ring * 4.5, 5 - ring * 0.7, 1.2, "#e9b64e")
    with c.lamplit(0.5):
        for x in (-205, 205, -125, 125):
            tree(c, x + c.between(-18, 18), c.between(268, 305), c.between(0.85, 1.3), leaves)
        for _ in range(c.rng.randint(0, 3)):
            person(c, c.between(-60, 60), c.between(270, 282), 24)


def gate(c: Canvas) -> None:
    leaves = _season(c)
    _hills(c, 165)
    hill(c, 192, 3, "#4f9050")
    with c.lamplit(0.5):
        for x in (-215, 215, -135, 135):
            tree(c, x + c.between(-15, 15), c.between(200, 225), c.between(1, 1.5), leaves)
    with c.at(0, 195, c.between(0.9, 1.1)), c.lamplit(0.75):
        lean = c.between(-3, 3)
        for step in range(15):
            half = 58 + step * 6
            c.rect(lean * step - half, step * 10, half * 2, 10.5, "#e4dccb", "#958c96")
        for x in (-72, -42, 42, 72):
            c.rect(x - 5, -88, 10, 88, shade(VERMILION), VERMILION)
            c.rect(x - 7, -7, 14, 8, "#4a4658")
        c.rect(-82, -76, 164, 7, VERMILION)
        c.rect(-44, -122, 88, 30, shade(VERMILION))
        eaves(c, -86, 112, 18)
        eaves(c, -120, 78, 22)
        c.rect(-14, -115, 28, 12, "#e9b64e")
        for x in (-57, 57):
            lantern(c, x, -68, 7)
        c.line([(0, -70), (0, -60)], "#4a3036", 2)
        c.poly([*arc(0, -50, 10, 12, 180, 360), (13, -34), (-13, -34)], "#efc35c", "#a8742c")
        for y in sorted(c.between(12, 90) for _ in range(c.rng.randint(1, 5))):
            person(c, c.between(-65, 65), y, 36 + y * 0.35)


def _lily(c: Canvas, x: float, y: float, radius: float, squash: float) -> None:
    start = c.between(0, 360)
    c.poly([(x, y), *arc(x, y, radius, radius * squash, start, start + 335)], c.pick(LEAVES[1:]))
    if c.chance(0.4):
        for turn in range(0, 360, 40) if squash == 1 else range(-70, 71, 35):
            with c.at(x, y, radius / 20, turn=turn):
                c.oval(0, -8, 3.6, 8, c.pick(BLOSSOM[1:]))
        c.dot(x, y, radius / 7, "#ffd24a")


def garden_bridge(c: Canvas) -> None:
    leaves = _season(c)
    _hills(c, 150)
    with c.lamplit(0.55):
        for x in range(-240, 241, 80):
            tree(c, x + c.between(-20, 20), 202, c.between(0.85, 1.45), leaves if c.chance(0.7) else LEAVES)
    with c.at(c.between(-20, 20), 205, c.between(0.9, 1.15)), c.lamplit():
        deck = curve((-105, 0), (0, -78), (105, 0), 14)
        if c.chance(0.6):
            person(c, c.between(-20, 20), -39, 40)
        c.line(deck, shade(VERMILION), 9)
        for lift in (11, 20):
            c.line([(x, y - lift) for x, y in deck], VERMILION, 2.6)
        for x, y in deck[::2]:
            c.line([(x, y), (x, y - 24)], VERMILION, 3)
            c.dot(x, y - 26, 2.2, "#e9b64e")
            if c.lamps_on:
                c.glow(x, y - 26, 16, "#ffb050", 0.8)
    water(c, 205, "#1c6a66", 0.75, 0.7)
    for x in (-190, -150, -118, 118, 150, 190):
        rock(c, x + c.between(-8, 8), 211, c.between(0.9, 1.7))
    for _ in range(16):
        _lily(c, c.between(-230, 230), c.between(245, 310), c.between(10, 18), 0.33)


def koi_pond(c: Canvas) -> None:
    c.band(-60, 360, c.pick(["#2a9c98", "#2a86a0", "#3a9a80"]), "#123f58")
    for _ in range(60):
        c.oval(
            c.between(-260, 260),
            c.between(-20, 330),
            c.between(8, 20),
            c.between(6, 13),
            "#0c3444",
            alpha=0.25,
        )
    c.glow(c.between(-150, 150), c.between(30, 150), 220, c.light.sky[2], 0.4)
    c.defocus(2)
    spots = [(x, y) for x in (-110, 0, 110) for y in (80, 155, 230)]
    for x, y in c.rng.sample(spots, c.rng.randint(4, 7)):
        body, patch = c.rng.sample(["#fff6ea", "#f4602a", "#f9a02c"], 2)
        with c.at(x + c.between(-20, 20), y, c.between(0.95, 1.4), c.side(), c.between(0, 360)):
            for side in (-1, 1):
                c.poly(
                    [(20, side * 7), *curve((14, side * 23), (4, side * 22), (10, side * 8))], body, alpha=0.7
                )
                c.poly([(-34, 7), *curve((-56, 14 + side * 13), (-50, 14), (-47, 12))], body, alpha=0.8)
            c.poly(
                [
                    *curve((-40, 10), (0, -18), (27, -9)),
                    *arc(27, 0, 13, 9, -90, 90),
                    *curve((27, 9), (0, 12), (-40, 10)),
                ],
                body,
            )
            for px, py, radius in ((25, 0, 6), (7, -1, 8), (-13, 2, 5)):
                c.oval(px, py, radius * c.between(0.9, 1.4), radius, patch)
            for side in (-1, 1):
                c.dot(33, side * 5, 1.3, "#1c1c30")
    for _ in range(3):
        x, y = c.between(-180, 180), c.between(30, 270)
        for radius in (12, 22, 35):
            c.line(arc(x, y, radius, radius), "#fff", 0.7, 0.22)
    for x, y in c.rng.sample(arc(0, 155, 185, 128), 13):
        _lily(c, x, y, c.between(16, 30), 1)


def tea(c: Canvas) -> None:
    _hills(c, 130)
    leaves = _season(c)
    for x in (-160, 150):
        tree(c, x + c.between(-40, 40), 200, c.between(1.3, 1.8), leaves)
    c.defocus(2.2)
    table(c, 182, c.pick(["#b47a48", "#8a5638"]))
    glaze = c.pick(["#7fb8a4", "#3a4a5c", "#b5583a", "#4a78b0"])
    with c.at(c.between(-15, 15), 238, c.between(0.95, 1.2), c.side()):
        c.poly([(-125, -22), (125, -22), (145, 40), (-145, 40)], "#3c2428", "#5a2c2c")
        c.oval(-40, 6, 48, 8, "#000", alpha=0.3)
        c.line(arc(-42, -66, 34, 44, 180, 360), "#c8984e", 4.5)
        c.line(curve((-2, -24), (22, -24), (26, -60)), glaze, 11)
        c.oval(-42, -32, 50, 40, mix(glaze, "#fff", 0.2), shade(glaze))
        c.oval(-42, -68, 24, 6, shade(glaze))
        c.dot(-42, -75, 5, glaze)
        c.oval(-62, -46, 10, 6, "#fff", alpha=0.3)
        for x, y in ((52, -14), (100, 0))[: c.rng.randint(1, 2)]:
            c.poly(arc(x, y, 21, 28, 0, 180), "#fbf4e4", "#c9bfb4")
            c.oval(x, y, 21, 6.5, "#fff")
            c.oval(x, y + 1, 18, 4.6, "#9cba48")
            steam(c, x, y - 6)
        c.oval(0, 29, 38, 8, "#efe6d2")
        for x, colour in ((-19, "#f5a3bf"), (0, "#fffaf0"), (19, "#9bc968")):
            c.oval(x, 21, 10, 9, colour, shade(colour, 0.15))
