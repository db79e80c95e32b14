"""Saltmere Harbour: painted houses, boats and seafood."""

from ..canvas import Canvas, arc, curve
from ..landscape import hill, sky, water
from ..light import shade
from ..props import BRIGHT, awning, fish, garland, house, lemon, person, sailboat, table, window


def _town(c: Canvas, y: float, size: float) -> None:
    with c.at(0, y, size):
        x, colours = -300 / size, c.rng.sample(BRIGHT, len(BRIGHT))
        while x < 300 / size:
            width = c.between(36, 48)
            colours.append(colours.pop(0))
            house(c, x, -8, width, c.rng.randint(2, 4), colours[0])
            x += width
        c.rect(-300 / size, -8, 600 / size, 10, "#b5a698", "#5c5468")


def _trawler(c: Canvas, x: float, y: float, size: float) -> None:
    hull = c.pick(BRIGHT[:4])
    with c.at(x, y, size, c.side()):
        c.oval(0, 4, 56, 7, "#0c2c50", alpha=0.35)
        c.line([(16, -16), (16, -76)], "#5a3c30", 2)
        c.line([(-50, -17), (16, -74), (56, -27)], "#3a3444", 0.6)
        c.line([(16, -30), (42, -56)], "#5a3c30", 1.4)
        c.poly([(16, -76), (28, -73), (16, -69)], c.pick(BRIGHT))
        c.rect(-28, -53, 6, 12, "#2c3348")
        c.rect(-34, -42, 36, 28, "#fffaf0", "#ddd6d0")
        c.rect(-37, -45, 42, 4, shade(hull))
        for left in (-29, -18, -7):
            window(c, left, -36, 6, 8)
        rail = curve((-52, -17), (10, -10), (58, -27))
        c.poly([*rail, *curve((58, -27), (52, -4), (40, 3)), (-46, 3)], hull, shade(hull, 0.35))
        c.line(rail, "#fffaf0", 2.6)
        for left in (-32, -8, 16):
            c.line(arc(left, -7, 3.6, 3.6), "#fff0dc", 1.8)
        c.line([(-50, 4), (44, 4)], "#fff", 0.9, 0.6)


def waterfront(c: Canvas) -> None:
    sky(c, 170)
    hill(c, 125, 18, "#4a8a68", 0.45)
    quay = c.between(190, 210)
    with c.lamplit(0.45):
        _town(c, quay, c.between(0.9, 1.25))
        for _ in range(7):
            person(c, c.between(-200, 200), quay - 7, 17)
    water(c, quay, "#12688a", 0.72, 1)
    for x in c.rng.sample([-140, -50, 50, 140], c.rng.randint(1, 2)):
        _trawler(c, x, quay + c.between(25, 55), c.between(0.4, 0.6))


def fishing_boats(c: Canvas) -> None:
    sky(c, 150)
    hill(c, 125, 14, "#4a8a68", 0.55)
    with c.far(0.35):
        _town(c, 160, 0.42)
    water(c, 160, "#12688a", 0.6, 1.3)
    side = c.side()
    with c.lamplit(0.6):
        _trawler(c, side * c.between(90, 150), 186, 0.65)
        _trawler(c, -side * c.between(110, 160), 200, 0.8)
        _trawler(c, c.between(-25, 25), c.between(245, 262), c.between(1.5, 1.95))
    for x in (150, 178):
        top = c.between(240, 265)
        c.rect(side * x, top, 13, 100, "#8a6448", "#3c2c34")
        c.oval(side * x + 6.5, top, 6.5, 2.4, "#c9a67c")


def regatta(c: Canvas) -> None:
    sky(c, 185)
    hill(c, 178, 9, "#4a8a68", 0.6)
    water(c, 188, "#1268a8", 0.45, 2)
    for x in range(-200, 201, 80):
        with c.far(0.25):
            sailboat(c, x + c.between(-30, 30), c.between(194, 205), c.between(0.25, 0.45))
    side = c.side()
    sailboat(c, side * c.between(80, 130), 226, c.between(0.8, 1))
    sailboat(c, -side * c.between(0, 55), c.between(250, 265), c.between(1.35, 1.7))


def _prawn(c: Canvas) -> None:
    for index, (x, y) in reversed(list(enumerate(arc(0, 0, 12, 12, -90, 130)[::3]))):
        c.dot(x, y, 7.5 - index * 0.6, "#e85a34")
        c.dot(x - 0.6, y - 0.6, 6.2 - index * 0.6, "#ffa070")
    c.poly([(-5, 10), (-17, 10), (-12, 1)], "#dc452c")


def seafood(c: Canvas) -> None:
    table(c, -60, c.pick(["#4f93ac", "#c99a64", "#dcd2c0", "#33628c"]))
    with c.at(c.between(-15, 15), 155, c.between(0.8, 1.1), c.side(), c.between(-55, 55)), c.lamplit():
        c.rect(132, -70, 52, 150, c.pick(BRIGHT[:3]))
        c.line([(148, 66), (148, -22)], "#dfe4ea", 4.5)
        for tine in (142, 146, 150, 154):
            c.line([(148, -18), (tine, -28), (tine, -52)], "#dfe4ea", 2)
        c.line([(170, 66), (170, 5)], "#dfe4ea", 4.5)
        c.oval(169, -22, 5, 34, "#dfe4ea")
        c.dot(-152, -72, 28, "#fff", 0.45)
        c.dot(-152, -72, 22, "#f3d878")
        c.dot(5, 7, 121, "#141830", 0.28)
        c.dot(0, 0, 120, "#fffdf6")
        c.line(arc(0, 0, 113, 113), "#2f62a8", 2.5)
        c.dot(0, 0, 98, "#efeadf")
        for _ in range(34):
            with c.at(c.between(-62, 62), c.between(-40, 40), turn=c.between(0, 180)):
                c.oval(0, 0, 19, 9, c.pick(["#5fa446", "#86c052", "#3f8a44"]))
        for x, y in arc(0, 0, 76, 76, 200, 345)[:: c.rng.randint(8, 11)]:
            with c.at(x, y, turn=c.between(0, 180)):
                c.oval(0, 0, 19, 11, "#23263e")
                c.oval(1, 0, 14, 7.5, "#9ca8c4")
                c.oval(1, 0, 10, 5.5, "#f4a044")
        with c.at(8, -8, c.between(2, 2.3), turn=c.between(-10, 10)):
            fish(c, c.pick(["#b8803c", "#d8684a", "#7a8ea4"]))
            for x in (-12, -5, 2, 9):
                c.line([(x + 2, -6), (x - 2, 5)], "#5a3420", 1.2, 0.7)
        for x, y in arc(0, 0, 70, 66, 45, 160)[:: c.rng.randint(10, 15)]:
            with c.at(x, y, 1.15, turn=c.between(0, 360)):
                _prawn(c)
        lemon(c, 76, 24, 17)
        lemon(c, -150, c.between(30, 80), 22)


def fish_market(c: Canvas) -> None:
    sky(c, 150)
    _town(c, 185, 0.9)
    c.defocus(2.2)
    for x in c.rng.sample([-110, -35, 40, 115], c.rng.randint(1, 2)):
        person(c, x, 238, c.between(135, 150))
    awning(c, c.between(45, 62), c.pick(["#2f62a8", "#2a9d9a"]))
    garland(c, (-290, 68), (290, 68), 22, 5, flags=True)
    table(c, 180, "#a87a50")
    shift = c.between(-40, 40)
    for y, size in ((176, 0.8), (228, 1)):
        for crate in range(-3, 4):
            with c.at((crate * 112 + shift) * size, y, size):
                c.rect(-53, 0, 106, 62, "#d8ac72", "#a87a50")
                c.rect(-49, 3, 98, 52, "#bcdcea", "#f4fbff")
                colour, prawns = c.pick(["#4f7aa8", "#e8604a", "#4c8c94", "#76849c"]), c.chance(0.2)
                for index in range(6):
                    with c.at(index % 2 * 46 - 21, 13 + index // 2 * 16, 0.7, turn=c.between(-18, 5)):
                        if prawns:
                            _prawn(c)
                        else:
                            fish(c, colour)
                lemon(c, c.between(-40, 40), 48, 6)
