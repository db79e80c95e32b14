"""Ratings in any spelling and on any scale to 1-5."""

import functools
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping

from tdi_core.errors import InputError
from tdi_core.ingest.cells import fold
from tdi_core.ingest.tables.words import folded, word_lists

LONGEST = 50
SCALES = (5, 10, 50, 100)
STRAY_SHARE = 0.02  # up to this share of a column may be typing errors without changing its scale
NAMED_GRADES = {"excellent": 5, "very_good": 4, "good": 4}
STARS = re.compile(
    r"(?i)stars?|bubbles?|rat(ed|ing)|scored|bintang|étoiles?|estrell?as?|sterne?|stell[ae]"
    r"|\bnot[ea]\b|puntuaci|punteggio|оценка|sao\b|звезд|yıldız|ดาว|별|星|\d ?[分점点]$"
)
HEADER_SCALE = re.compile(
    r"(?<![\d.q])([01]) ?(?:-|–|~|to|a|à|bis|到| ) ?(100|10|[4-7])(?!\d)"
    r"|(?:out of|sur|sobre|von| /|\(/|max) ?(100|10|5)(?!\d)|/(100|10)$"
    r"|\b(100|10|5|7)[ -]?(?:point|分制|点|점)"
)
NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?(?:e[+-]\d\d)?")
SCALE_FIRST = re.compile("중|만점|段階|点満点|满分|滿分")  # "5개 중 4.0"


def parse_ratings(cells: Iterable[str], header: str = "") -> dict[str, float | None]:
    """The rating of each distinct cell. Raises InputError where the values fit no scale.

    The scale is the one that a cell states, else the header's, else the one that the whole column fits.
    """
    counts = Counter(cells)
    read = {cell: found for cell in counts if (found := read_rating(cell))}
    grades = {cell: _grades().get(fold(cell[:LONGEST])) for cell in read}
    if "good" in grades.values() and "excellent" not in grades.values():
        read |= {cell: (5, 5) for cell, grade in grades.items() if grade == "very_good"}
    bare = [
        value for cell, (value, top) in read.items() if value > 0 and not top for _ in range(counts[cell])
    ]
    values = {value for value, _ in read.values()}
    lowest, scale = header_scale(header) or (1, 0)
    if not scale and len(values) > 1 and max(values) <= 1:
        raise InputError("it holds labels or shares, not stars")
    scale = scale or _scale(bare)
    ratings: dict[str, float | None] = dict.fromkeys(counts)
    for cell, (value, stated) in read.items():
        top = stated or scale
        if 0 < value <= top or value == lowest:  # platforms write 0 for "not rated"
            ratings[cell] = max(1.0, round(value * 5 / top, 2))
    return ratings


def may_be_out_of_seven(ratings: Mapping[str, float | None]) -> bool:
    """Surveys use that scale too, and nothing in the values tells it from a harsh one out of 10."""
    read = (read_rating(cell) for cell, rating in ratings.items() if rating)
    return 5 < max((found[0] for found in read if found and not found[1]), default=0) <= 7


def header_scale(header: str) -> tuple[int, int] | None:
    """The ends of the scale in "Rating (1-10)" or "Score out of 10"."""
    text = unicodedata.normalize("NFKC", header).lower().replace("_", " ")
    if match := HEADER_SCALE.search(text):
        return int(match[1] or 1), int(next(filter(None, match.groups()[1:])))
    return (0, 10) if re.search(r"\bnps\b", text) else None


def read_rating(cell: str) -> tuple[float, float | None] | None:
    """A cell's number, and the top of the scale where the cell states it."""
    if len(cell) > LONGEST:
        return None
    text = unicodedata.normalize("NFKC", cell).lower().replace("−", "-")
    text = re.sub(r"(?<!\S)(\S+)\s+\1$", r"\1", text)  # Booking says it twice, once for screen readers
    numbers = [float(number.replace(",", ".")) for number in NUMBER.findall(text)]
    if SCALE_FIRST.search(text):
        numbers.reverse()
    if len(numbers) == 2 and numbers[1] in SCALES:
        return numbers[0], numbers[1]
    if len(numbers) == 1:
        return numbers[0], 100 if "%" in text else None
    grade = _grades().get(fold(STARS.sub("", text)), "0")
    stars = sum(map(text.count, "★⭐*")) or NAMED_GRADES.get(grade) or int(grade)
    return (stars, 5) if stars and not numbers else None


def says_stars(cell: str) -> bool:
    """Whether a cell is a rating whatever its header, as "4 stars" is and "4" is not."""
    found = read_rating(cell)
    return bool(found and (found[1] or STARS.search(cell)))


@functools.cache
def _grades() -> dict[str, str]:
    return {word: grade for grade, words in word_lists("values")["ratings"].items() for word in folded(words)}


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
