"""People, buildings, boats, lamps and tables that several views share."""

from .canvas import EDGE, Canvas, Point, arc, curve
from .light import Colour, mix, shade

BRIGHT = ["#e4513f", "#f4b23c", "#2a9d9a", "#3f76c0", "#f28c6b", "#f6ead2", "#d95c8a"]
SKIN = ["#f3c9a5", "#e0a87e", "#b97c54", "#84553a"]
HAIR = ["#2a2030", "#4b2f26", "#8a5630", "#d9ab5c"]
LANTERNS = ["#ee3f2e", "#ee3f2e", "#f5622d", "#ffae35", "#e93a5c"]


def person(c: Canvas, x: float, y: float, height: float, hiker: bool = False, cheering: bool = False) -> None:
    skin, coat, hair, stride = c.pick(SKIN), c.pick(BRIGHT), c.pick(HAIR), c.between(5, 14)
    with c.at(x, y, height / 100, 1 if hiker else c.side()):
        c.oval(0, 0, 20, 3, "#141830", alpha=0.22)
        for foot, colour in ((-stride, "#252c4a"), (stride, "#36426a")):
            c.line([(foot * 0.25, -48), (foot * 0.6 + 2, -26), (foot, -4)], colour, 8)
            c.oval(foot + 2, -2, 6.5, 3, "#3a2826")
        if hiker:
            c.line([(-14, -76), (-14, -57)], c.pick(BRIGHT[:4]), 17)
            c.dot(-15, -87, 5.5, "#e9dcc0")
            c.line([(21, -62), (29, 0)], "#3a2c30", 1.6)
        arm = [(-7, -75), (-16, -90), (-12, -108)] if cheering else [(-7, -75), (-13, -61), (-12, -49)]
        c.line(arm, shade(coat), 6)
        c.dot(*arm[-1], 3.2, skin)
        hem = (16, -32) if not hiker and c.chance(0.35) else (10, -45)
        c.poly([*arc(0, -73, 10.5, 8, 180, 360), hem, (-hem[0], hem[1])], coat, shade(coat, 0.15))
        arm = [(7, -75), (17, -90), (13, -108)] if cheering else [(6, -75), (12, -61), (20, -57)]
        c.line(arm, shade(coat, 0.1), 6)
        c.dot(*arm[-1], 3.2, skin)
        c.rect(-2.5, -85, 5, 6, skin)
        c.oval(-1, -91, 8, c.between(8, 10), hair)
        c.oval(2, -89, 6, 7, skin)
        if c.chance(0.4):
            c.oval(0, -95, 13, 2.2, "#ecd08c")
            c.poly(arc(0, -95, 7.5, 7, 180, 360), "#e2bd70")


def crowd(c: Canvas, y: float) -> None:
    """Heads and raised arms, dark against whatever they are watching."""
    for x in range(-260, 260, 21):
        colour = shade(c.pick(BRIGHT), 0.82)
        with c.at(x + c.between(-6, 6), y + c.between(-6, 12), c.between(0.9, 1.2), c.side()):
            c.oval(0, 0, 6.5, 7.5, colour)
            c.poly([*arc(0, 20, 14, 13, 180, 360), (14, 90), (-14, 90)], colour)
            if c.chance(0.25):
                c.line([(10, 14), (17, 0), (15, -16)], colour, 4.5)


def window(c: Canvas, x: float, y: float, w: float, h: float) -> None:
    c.rect(x - 1, y - 1, w + 2, h + 2, "#fbf3e2")
    if c.lamps_on and c.chance(0.75):
        with c.shining():
            c.rect(x, y, w, h, "#ffd774")
        c.glow(x + w / 2, y + h / 2, h * 1.8, "#ffa640", 0.4)
    else:
        c.rect(x, y, w, h, "#35527a")
    c.line([(x + w / 2, y), (x + w / 2, y + h)], "#fbf3e2", 0.6)


def house(c: Canvas, x: float, y: float, w: float, floors: int, colour: Colour) -> None:
    top = y - floors * 19 - 4
    gable = [(x - 2, top + 1), (x + w / 2, top - w * 0.48), (x + w + 2, top + 1)]
    c.rect(x + w * 0.7, top - w * 0.48, 4, w * 0.48, "#8a4a3e")
    c.poly([(x, y), (x, top), gable[1], (x + w, top), (x + w, y)], colour, shade(colour, 0.15))
    c.rect(x + w - 3, top, 3, y - top, shade(colour))
    c.line(gable, "#74352f", 3.2)
    c.dot(x + w / 2, top - w * 0.16, 2.4, "#fbf3e2")
    for floor in range(floors):
        for across in (0.27, 0.7):
            window(c, x + w * across - 3.5, top + 6 + floor * 19, 7, 10)


def eaves(c: Canvas, y: float, reach: float, rise: float, colour: Colour = "#2f5560") -> None:
    """A tiled roof with upturned corners, centred on x = 0."""
    slope = curve((reach * 0.42, y - rise), (reach * 0.65, y - 3), (reach, y - 7))
    lip = curve((reach, y - 7), (reach * 0.85, y + 2), (reach * 0.5, y + 1))
    c.poly(
        slope + lip + [(-px, py) for px, py in (slope + lip)[::-1]], mix(colour, "#fff", 0.15), shade(colour)
    )
    for rib in range(-5, 6):
        c.line([(rib * reach * 0.08, y - rise), (rib * reach * 0.14, y)], shade(colour, 0.4), 0.6)
    c.line(lip + [(-px, py) for px, py in lip[::-1]], "#e9b64e", 1.3)


def lantern(c: Canvas, x: float, y: float, radius: float) -> None:
    colour = c.pick(LANTERNS)
    if c.lamps_on:
        c.glow(x, y + radius, radius * 3.4, "#ff8a38", 0.6)
    with c.at(x, y + radius, radius / 10), c.shining():
        c.rect(-4, -10.5, 8, 21, "#6a3020")
        c.oval(0, 0, 11, 9, colour)
        c.oval(0, 0, 7.5, 8.8, mix(colour, "#ffd98a", 0.25))
        c.oval(0, 0, 3.4, 8.6, mix(colour, "#ffe9a8", 0.65 if c.lamps_on else 0.4))
        c.line([(0, 10), (0, 18)], "#f5b93e", 1.8)


def garland(c: Canvas, start: Point, end: Point, count: int, size: float, flags: bool = False) -> None:
    """A sagging string of lanterns or flags."""
    string = curve(
        start, ((start[0] + end[0]) / 2, (start[1] + end[1]) / 2 + size * c.between(3, 5)), end, count + 1
    )
    c.line(string, "#3a2a34", 0.7)
    for x, y in string[1:-1]:
        if flags:
            c.poly([(x - size, y), (x + size, y), (x, y + size * 2.2)], c.pick(BRIGHT))
        else:
            lantern(c, x, y, size * c.between(0.9, 1.1))


def sailboat(c: Canvas, x: float, y: float, size: float) -> None:
    with c.at(x, y, size, c.side(), c.between(-4, 4)):
        c.oval(0, 4, 46, 5, "#0c2c50", alpha=0.3)
        c.poly([(-2, -112), *curve((-2, -112), (-34, -70), (-40, -16)), (-2, -14)], "#fffaf0", "#e9dcc8")
        c.poly([*curve((2, -102), (40, -60), (42, -13)), (4, -16)], c.pick(BRIGHT))
        c.line([(0, -8), (0, -118)], "#5a3c30", 1.6)
        c.poly([(0, -118), (-11, -115), (0, -112)], "#e4513f")
        c.poly([(-42, -9), (48, -11), (34, 4), (-36, 4)], c.pick(["#22406e", "#a8362e", "#f6ead2"]))
        c.line([(-42, -9), (48, -11)], "#fff", 1.6)
        c.line([(-44, 5), (0, 6), (40, 5)], "#fff", 1, 0.7)


def awning(c: Canvas, y: float, colour: str) -> None:
    for stripe in range(-14, 14):
        x, cloth = stripe * 26, colour if stripe % 2 else "#fbf1dc"
        c.poly([(x * 0.8, -50), ((x + 26) * 0.8, -50), (x + 26, y), (x, y)], shade(cloth, 0.3), cloth)
        c.poly(arc(x + 13, y - 0.5, 13, 13, 0, 180), shade(cloth, 0.08))


def table(c: Canvas, top: float, wood: str) -> None:
    for y in range(int(top), 360, 34):
        plank = shade(wood, c.between(0, 0.14))
        c.band(y, y + 34, plank, shade(plank, 0.1))
        c.line([(-EDGE, y), (EDGE, y)], shade(wood, 0.45), 1)
        for _ in range(8):
            c.rect(
                c.between(-EDGE, EDGE), y + c.between(3, 31), c.between(30, 110), 0.6, shade(wood), alpha=0.4
            )


def steam(c: Canvas, x: float, y: float) -> None:
    for offset in (-14, 0, 14):
        at, sway = x + offset, c.between(7, 14)
        wisp = curve((at, y), (at + sway, y - 14), (at, y - 28)) + curve(
            (at, y - 28), (at - sway, y - 42), (at, y - 56)
        )
        c.poly(wisp + [(px + 5 - abs(py - y + 28) / 6, py) for px, py in wisp[::-1]], "#fff", alpha=0.3)


def fish(c: Canvas, colour: Colour) -> None:
    """A fish 70 units long, facing right from the origin."""
    c.poly([(-24, 0), (-41, -11), (-36, 0), (-41, 11)], shade(colour, 0.15))
    c.poly([(-10, -7), (-6, -16), (10, -8)], shade(colour, 0.15))
    c.poly(curve((-29, 0), (12, -22), (31, 0)) + curve((31, 0), (12, 20), (-29, 0)), colour, "#f4f4f0")
    c.line(curve((17, -7), (11, 0), (17, 7)), shade(colour), 0.8)
    c.dot(22, -2, 2.4, "#fff")
    c.dot(22, -2, 1.3, "#1c1c30")


def lemon(c: Canvas, x: float, y: float, radius: float) -> None:
    c.dot(x, y, radius, "#f6c722")
    c.dot(x, y, radius * 0.86, "#fff8d4")
    for start in range(0, 360, 45):
        c.poly([(x, y), *arc(x, y, radius * 0.77, radius * 0.77, start + 5, start + 40)], "#fbdd52")
