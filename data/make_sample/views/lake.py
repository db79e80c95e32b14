"""Mirrorpine Lake: snowy peaks, a cable car, trails and wildlife."""

from ..canvas import Canvas, arc, curve
from ..landscape import flowers, hill, mountains, pine, rock, sky, water
from ..light import shade
from ..props import BRIGHT, SKIN, house, person, window

ALPINE = ["#fff", "#ffd84a", "#9a86ec", "#f58ab4"]


def _lake(c: Canvas, shore: float, height: float) -> None:
    sky(c, shore)
    mountains(c, shore, height)
    hill(c, shore - 10, 5, "#2a6c54", 0.15, pines=19)
    if c.chance(0.7):
        with c.at(c.between(-130, 130), shore - 1, 0.55):
            house(c, 0, 0, 46, 1, "#b8683c")
    water(c, shore, "#0f8494", 0.8, 0.5)


def reflection(c: Canvas) -> None:
    _lake(c, c.between(172, 195), c.between(115, 145))
    side = c.side()
    c.oval(side * 215, 312, 150, 46, "#2f6a48", "#173c3c")
    for x in (205, 170, 138):
        pine(c, side * (x + c.between(-12, 12)), c.between(282, 298), x * c.between(0.6, 0.95), "#1a5040")
    for _ in range(3):
        rock(c, side * c.between(40, 120), c.between(282, 300), c.between(0.8, 1.8))


def _gondola(c: Canvas, x: float, y: float, size: float) -> None:
    with c.at(x, y, size), c.lamplit(0.7):
        c.line([(0, 0), (6, 10), (0, 28)], "#333a50", 3)
        for wheel in (-6, 6):
            c.dot(wheel, -1, 3.4, "#333a50")
        c.poly(
            [(-21, 29), (21, 29), (28, 38), (28, 64), (21, 78), (-21, 78), (-28, 64), (-28, 38)],
            "#ee4a38",
            "#a82430",
        )
        c.rect(-19, 26, 38, 4, "#e8e8ee")
        for left in (-23, -7, 9):
            window(c, left, 38, 14, 17)
        c.rect(-28, 61, 56, 2.5, "#fff")


def cable_car(c: Canvas) -> None:
    sky(c, 230)
    mountains(c, 262, c.between(130, 175))
    hill(c, 250, 14, "#38806a", 0.3, pines=20)
    slope = c.side() * c.between(0.14, 0.3)
    hill(c, 290, 8, "#1f5c4a", pines=46, slope=slope * 0.6)
    y, x = c.between(62, 85), c.between(-45, 45)
    for drop, width, at, size in ((34, 0.7, x + c.side() * 125, 0.55), (0, 1.3, x, c.between(1.25, 1.7))):
        c.line([(-300, y + drop - 300 * slope), (300, y + drop + 300 * slope)], "#2a3046", width)
        _gondola(c, at, y + drop + at * slope, size)


def hikers(c: Canvas) -> None:
    sky(c, 190)
    mountains(c, 205, c.between(105, 145))
    hill(c, 198, 10, "#3c8460", 0.25, pines=20)
    hill(c, 222, 6, "#94c858")
    with c.at(0, 0, 1, c.side()):
        c.poly(
            curve((-300, 275), (0, 250), (300, 232)) + curve((300, 238), (0, 278), (-300, 310)),
            "#e6cc9c",
            "#c8a478",
        )
        count = c.rng.randint(2, 4)
        for index in range(count):
            x = (index - (count - 1) / 2) * 68 + c.between(-10, 10)
            person(c, x, 266 - x * 0.09, c.between(88, 112), hiker=True)
    flowers(c, 282, ALPINE)


def _deer(c: Canvas, stag: bool) -> None:
    coat = "#b8743e"
    for x, knee, colour in ((-20, -5, shade(coat)), (22, 3, shade(coat)), (-27, -6, coat), (15, -1, coat)):
        c.poly(
            [
                (x - 7, -52),
                (x + 7, -52),
                (x + knee + 2.5, -24),
                (x + 1.5, 0),
                (x - 2, 0),
                (x + knee - 2, -24),
            ],
            colour,
        )
    c.oval(-35, -62, 4, 7, "#fff4e2")
    c.oval(-3, -56, 33, 15, "#c8844a", coat)
    c.poly([(12, -66), (28, -96), (39, -90), (29, -50)], "#c8844a", coat)
    c.poly([(27, -98), (37, -101), (54, -91), (52, -86), (32, -86)], "#c8844a")
    c.poly([(30, -96), (17, -106), (21, -95)], shade(coat))
    c.dot(53, -89, 2.2, "#2a2030")
    c.dot(39, -95, 1.4, "#2a2030")
    for side in (-1, 1) if stag else ():
        beam = curve((33, -99), (33 + side * 20, -110), (33 + side * 17, -136), 6)
        c.line(beam, "#f0dfbc", 2.2)
        for x, y in beam[2:6]:
            c.line([(x, y), (x - side * 7, y - 9)], "#f0dfbc", 1.5)
    for _ in range(0 if stag else 12):
        c.dot(c.between(-24, 12), c.between(-66, -57), 1.2, "#fff4e2")


def deer(c: Canvas) -> None:
    sky(c, 180)
    for y, far, pines in ((165, 0.7, 65), (195, 0.48, 75), (222, 0.28, 60)):
        hill(c, y, 8, "#2a6c54", far, pines)
    hill(c, 238, 5, "#86b852")
    for side in (-1, 1):
        pine(c, side * c.between(165, 215), 280, c.between(200, 270))
    side = c.side()
    with c.lamplit(0.55):
        if c.chance(0.7):
            with c.at(side * c.between(75, 105), 256, c.between(0.65, 0.9), c.side()):
                _deer(c, stag=False)
        with c.at(-side * c.between(5, 45), 270, c.between(1.1, 1.45), side):
            _deer(c, stag=True)
    flowers(c, 268, ALPINE, 45)


def kayaks(c: Canvas) -> None:
    _lake(c, c.between(118, 135), 85)
    side = c.side()
    for x, y, size in (
        (side * c.between(70, 130), 175, 0.7),
        (-side * c.between(0, 45), 238, c.between(1.4, 1.8)),
    ):
        hull, skin = c.pick(["#f4b21c", "#ee4a30", "#f47a24"]), c.pick(SKIN)
        with c.at(x, y, size, c.side()):
            for reach in (70, 88):
                c.line(arc(0, 4, reach, reach / 7), "#fff", 0.6, 0.4)
            c.oval(0, 8, 58, 6, "#0c3c50", alpha=0.3)
            c.line([(-3, -4), (-1, -24)], c.pick(BRIGHT[:4]), 14)
            c.dot(0, -38, 6.5, skin)
            c.poly([*arc(0, -39, 7, 7, 180, 360), (12, -38)], "#fbf1dc")
            c.poly(
                curve((-68, -7), (0, -4), (68, -7)) + curve((68, -7), (0, 20), (-68, -7)), hull, shade(hull)
            )
            c.line([(0, -25), (8, -16), (17, -20)], skin, 4)
            with c.at(17, -20, turn=c.between(35, 60)):
                c.line([(-36, 0), (36, 0)], "#2c3348", 1.6)
                for end in (-36, 36):
                    c.oval(end, 0, 10, 4, "#fffaf0")
