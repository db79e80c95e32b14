"""Gullwing Point: a lighthouse, cliffs, seabirds and a beach."""

from ..canvas import EDGE, Canvas, arc, curve
from ..landscape import flowers, hill, rock, rough, sky, water
from ..props import BRIGHT, house, person, sailboat, window

THRIFT = ["#f59ac0", "#fff", "#fbd0e0"]


def _sea(c: Canvas, horizon: float) -> None:
    sky(c, horizon)
    with c.far(0.6), c.at(c.side() * c.between(130, 220), horizon):
        c.poly(rough(c, [(-110, 0), (-40, -18), (30, -24), (120, 0)], 0.07), "#3f6f7c")
    water(c, horizon)
    if c.chance(0.5):
        sailboat(c, c.between(-180, 180), horizon + 10, 0.17)


def _surf(c: Canvas, x: float, y: float, reach: float) -> None:
    for _ in range(18):
        c.oval(x + c.between(-reach, reach), y + c.between(-2, 5), c.between(6, 18), 1.3, "#fff", alpha=0.65)


def _tower(c: Canvas) -> None:
    for stripe in range(5):
        low, high, y = 19 - stripe * 1.5, 17.5 - stripe * 1.5, -stripe * 21
        c.poly([(-low, y), (low, y), (high, y - 21), (-high, y - 21)], "#dc4034" if stripe % 2 else "#fffaf0")
    c.poly([(7, 0), (19, 0), (11.5, -105), (4, -105)], "#1c1c48", alpha=0.2)
    window(c, -2, -57, 4, 8)
    window(c, -2, -98, 4, 8)
    c.rect(-4, -13, 8, 13, "#35405a")
    with c.shining():
        c.rect(-8, -125, 16, 18, "#ffeea8" if c.lamps_on else "#cfeaf2")
    c.rect(-17, -109, 34, 4, "#2c3348")
    c.line([(-16, -116), (16, -116)], "#2c3348", 0.9)
    for x in range(-16, 17, 8):
        c.line([(x, -108), (x, -125 if abs(x) < 9 else -116)], "#2c3348", 0.9)
    c.poly([(-12, -125), (0, -138), (12, -125)], "#c2352c")
    if c.lamps_on:
        c.glow(0, -118, 55, "#ffe08a", 0.95)
        aim = c.between(-160, -90)
        with c.shining():
            for spread in (12, 22, 34):
                c.poly([(0, -118), (-420, aim - spread), (-420, aim + spread)], "#fff2b8", alpha=0.11)


def lighthouse(c: Canvas) -> None:
    _sea(c, c.between(185, 205))
    with c.at(c.between(-15, 35), c.between(192, 208), c.between(0.85, 1.08), c.side()):
        face = rough(c, [(-52, 0), (-68, 30), (-100, 72), (60, 92), (380, 120)], 0.07)
        c.poly([*face, (380, -4)], "#b08a6c", "#4a4260")
        for x in range(-45, 330, 30):
            c.poly(rough(c, [(x, 2), (x - 18, 72), (x + 14, 4)], 0.07), "#332c50", alpha=0.22)
        c.poly(
            curve((-55, 2), (60, -18), (380, -12)) + rough(c, [(380, 26), (-55, 6)], 0.02, 4),
            "#8cc05c",
            "#3f8450",
        )
        _surf(c, -70, 76, 70)
        for _ in range(4):
            rock(c, c.between(-150, -40), c.between(74, 88), c.between(0.6, 1.5), "#5c546c")
        with c.lamplit(0.55):
            house(c, 26, 0, 38, 1, "#fdf4e0")
            _tower(c)
        for _ in range(c.rng.randint(0, 3)):
            person(c, c.between(70, 150), 4, 17)


def sea_arch(c: Canvas) -> None:
    _sea(c, c.between(165, 190))
    with c.at(c.between(-20, 20), c.between(222, 242), c.between(0.7, 1.15), c.side()):
        with c.far(0.25):
            c.poly(rough(c, [(-175, -18), (-163, -80), (-148, -86), (-132, -18)]), "#d3a074", "#6a5464")
        crown = rough(c, [(-78, -112), (-30, -138), (90, -146), (380, -156)], 0.035)
        hole = rough(c, [(52, 8), (42, -62), (5, -98), (-38, -72), (-52, 0)], 0.08)
        c.poly([(x - 13, y - 5) for x, y in hole] + [(-40, -110), (70, -110), (70, 5)], "#74505a", "#463a54")
        c.poly([*rough(c, [(-104, 0), crown[0]], 0.08), *crown, (380, 30), *hole], "#ecbc84", "#94605a")
        for x in range(66, 340, 26):
            c.poly(rough(c, [(x, -135), (x + 6, 8), (x + 18, -110)], 0.05), "#58385a", alpha=0.18)
        c.poly(crown + [(x, y + c.between(6, 13)) for x, y in crown[::-1]], "#69aa54")
        _surf(c, -80, 2, 35)
        _surf(c, 130, 14, 90)
        for _ in range(5):
            rock(c, c.between(-170, 170), c.between(22, 65), c.between(0.6, 1.8), "#70586a")


def _puffin(c: Canvas) -> None:
    for x in (-7, 7):
        c.line([(x, -14), (x, -1)], "#f47a24", 3)
        c.poly([(x - 3, -3), (x + 13, 1), (x - 4, 2)], "#f47a24")
    c.poly([(-18, -40), (-40, -13), (-8, -18)], "#1e2030")
    c.oval(-2, -42, 25, 32, "#1e2030")
    c.oval(6, -38, 19, 27, "#fff", "#d8dce8")
    c.poly(curve((-6, -66), (4, -30), (-32, -18)) + curve((-32, -18), (-32, -55), (-6, -66)), "#2c3046")
    c.dot(5, -79, 17.5, "#1e2030")
    c.oval(10, -78, 12, 11.5, "#f6f4f0")
    c.poly(curve((19, -89), (34, -86), (39, -75)) + curve((39, -75), (30, -68), (19, -69)), "#f0502a")
    c.poly([(19, -89), (25, -87), (25, -69), (19, -69)], "#66708c")
    c.line([(25.5, -87), (25.5, -69)], "#ffd24a", 1.4)
    c.dot(12, -81, 2, "#1e2030")


def puffins(c: Canvas) -> None:
    _sea(c, c.between(130, 175))
    c.defocus(1.6)
    hill(c, 232, 9, "#7db858", slope=c.between(-0.08, 0.08))
    for x in (-170, 165):
        rock(c, x + c.between(-30, 30), 268, c.between(2, 3.6))
    count = c.rng.choice([1, 2, 2, 3, 3])
    for bird in range(count):
        x = (bird - (count - 1) / 2) * 108 + c.between(-12, 12)
        with c.at(x, c.between(250, 266), c.between(1.6, 1.9) - count * 0.2, c.side(), c.between(-6, 6)):
            _puffin(c)
    flowers(c, 262, THRIFT)


def beach(c: Canvas) -> None:
    _sea(c, c.between(120, 145))
    tilt = c.between(-18, 18)
    shore = curve((-EDGE, 195 + tilt), (c.between(-80, 80), 165), (EDGE, 195 - tilt), 30)
    for drop, colour, to in (
        (-14, "#5fd0cc", None),
        (-3, "#fff", None),
        (2, "#e2c08c", None),
        (9, "#fbe6b4", "#eec488"),
    ):
        c.poly([(x, y + drop + c.between(-1, 1)) for x, y in shore] + [(EDGE, 350), (-EDGE, 350)], colour, to)
    for x in range(-210, 211, 105):
        colour = c.pick(BRIGHT[:5])
        with c.at(x + c.between(-25, 25), c.between(215, 250), c.between(0.85, 1.2)):
            c.oval(4, 2, 36, 6, "#6a4a50", alpha=0.2)
            c.poly([(-8, 4), (30, 4), (38, 14), (-2, 14)], c.pick(BRIGHT[:4]))
            with c.at(0, 0, turn=c.between(-12, 12)):
                c.line([(0, 0), (0, -72)], "#7a5a48", 1.6)
                for panel, reach in enumerate((40, 26, 9)):
                    c.poly(arc(0, -48, reach, 22, 180, 360), "#fffaf0" if panel % 2 else colour)
    for y in sorted(c.between(235, 285) for _ in range(c.rng.randint(3, 6))):
        person(c, c.between(-160, 160), y, (y - 150) * c.between(0.5, 0.68), cheering=c.chance(0.2))
    c.oval(c.between(-120, 120), 272, 7, 7, "#f6ead2", "#e4513f")
