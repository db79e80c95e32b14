"""Ratings in any spelling and on any scale to 1-5."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from tdi_core.errors import InputError

LONGEST = 50
SCALES = (5, 10, 50, 100)
STRAY_SHARE = 0.02  # up to this share of a column may be typing errors without changing its scale
WORDS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?(?:e[+-]\d\d)?")
SCALE_FIRST = re.compile("중|만점|段階|点満点|满分|滿分")  # "5개 중 4.0"


def parse_ratings(cells: Iterable[str]) -> dict[str, float | None]:
    """The rating of each distinct cell. The whole column decides the scale, unless a cell states its own."""
    counts = Counter(cells)
    read = {cell: found for cell in counts if (found := read_rating(cell))}
    bare = [
        value for cell, (value, top) in read.items() if value > 0 and not top for _ in range(counts[cell])
    ]
    if {value for value, _ in read.values()} in ({0, 1}, {-1, 1}, {-1, 0, 1}):
        raise InputError("it holds yes-or-no labels, not stars")
    scale = _scale(bare)
    ratings: dict[str, float | None] = dict.fromkeys(counts)
    for cell, (value, stated) in read.items():
        top = stated or scale
        if 0 < value <= top:  # platforms write 0 for "not rated"
            ratings[cell] = max(1.0, round(value * 5 / top, 2))
    return ratings


def read_rating(cell: str) -> tuple[float, float | None] | None:
    """A cell's number, and the top of the scale where the cell states it."""
    if len(cell) > LONGEST:
        return None
    text = unicodedata.normalize("NFKC", cell).lower().replace("−", "-")
    numbers = [float(number.replace(",", ".")) for number in NUMBER.findall(text)]
    if SCALE_FIRST.search(text):
        numbers.reverse()
    if len(numbers) == 2 and numbers[1] in SCALES:
        return numbers[0], numbers[1]
    if len(numbers) == 1:
        return numbers[0], 100 if "%" in text else None
    stars = sum(map(text.count, "★⭐*")) or WORDS.get(re.split("[ _-]", text)[0])
    return (stars, 5) if stars and not numbers else None


def _scale(values: list[float]) -> int:
    strays = max(STRAY_SHARE * len(values), len(values) >= 5)
    for scale in SCALES:
        inside = [value for value in values if value <= scale]
        if len(values) - len(inside) > strays or (scale == 50 and any(value % 5 for value in inside)):
            continue
        if scale >= 50 and sum(value <= 5 for value in inside) > strays:
            break
        return scale
    raise InputError(f"its values run from {min(values):g} to {max(values):g}, which fits no one scale")
