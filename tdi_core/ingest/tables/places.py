"""The column that sorts rows into attractions, and the names that its cells give."""

import itertools
import math
import re
from collections import Counter
from collections.abc import Sequence
from urllib.parse import unquote_plus

from tdi_core.ingest.cells import one_line
from tdi_core.ingest.tables.headers import meaning
from tdi_core.ingest.tables.platforms import platform_named
from tdi_core.ingest.tables.profiles import LINK, Column
from tdi_core.ingest.tables.ratings import read_rating
from tdi_core.ingest.tables.words import is_anonymous

# Tripadvisor's names hold no hyphen; Booking's, Yelp's and Trustpilot's are made of them.
IN_LINK = re.compile(
    r"-d\d+-(?:r\d+-)?(?:Reviews-)?(?:or\d+-)?(?!(?:r\d+|Reviews)[-.])([^-/.?#]+)[-.]"
    r"|/maps/place/(?!data=|\?)([^/@?]+)|/maps/search/\?api=1&query=([^&]+)"
)
IN_SLUG = re.compile(r"/(?:hotel/[a-z]{2}|biz)/([^/.?#]+)")
TABLE_FILE = re.compile(r"(?i)(?:.*[/\\])?([^/\\]+)\.(?:csv|tsv|xlsx?|jsonl?|txt)")
LONGEST_NAME = 120
BY_BLOCKS = 1  # the score of a column that nothing but the order of its rows speaks for
ABOUT_PLACES = {
    "place",
    "sight",
    "location",
    "town",
    "name",
    "title",
    "link",
    "source",
    "id",
    "address",
    "label",
}
FEWEST_ROWS = 20  # in fewer, runs and repeats come about by chance
# The part of the rows that repeat the row above, beyond chance. With two reviews a place it is a half, and
# less where a scraper fetched several places at once. Authors' names come to a few in a hundred at most.
IN_RUNS = 0.25


def place_name(cell: str) -> str:
    """The cell itself, or the place inside a link or a file's name. A link that names none stands for it."""
    if LINK.match(cell):
        return _in_link(cell) or cell
    file = TABLE_FILE.fullmatch(cell) if len(cell) < 300 else None
    return one_line(file[1].replace("_", " ") if file else cell)


def attraction_score(column: Column, texts: Sequence[str]) -> float:
    """`texts` shows which rows are repeats: an author who was scraped ten times is still no place."""
    if not column.sample or column.has("person home reply address machine other answer"):
        return 0
    if column.links > 0.5:
        return 4 if column.share(_in_link) > 0.8 else 0
    if column.share(lambda cell: len(cell) < 300 and TABLE_FILE.fullmatch(cell)) > 0.8:
        return 4.5 if len({_subject(place_name(cell)) for cell in column.sample} - {""}) > 1 else 0
    if column.has("count") or column.length > LONGEST_NAME:
        return 0
    if column.share(is_anonymous) > 0.1 and not column.has("place"):
        return 0
    if column.named({"place id": 4, "location id": 4}) > 0:
        return 2 if len(set(column.sample)) > 1 and _repeats(column, texts) else 0
    if column.numbers > 0.5 or column.dates > 0.5 or column.share(platform_named) > 0.8:
        return 0
    names = {
        "place name": 10,
        "place title": 9,
        "sight name": 9,
        "location name": 8,
        "location title": 8,
        "place": 8,
        "sight": 6,
    }
    if (score := column.named(names, also="place sight visit full original")) > 0:
        return score if column.filled > 0.5 else score / 2
    if column.is_question and column.has("place location") and column.has("visit"):
        return 5 if _repeats(column, texts) else 0
    if column.named({"location": 4}, also="place visit written label") > 0:
        is_origin = column.origins > 0.5 or column.share(lambda cell: "," in cell) > 0.5
        fits = _repeats(column, texts) and (_name_sights(column) or not is_origin)
        # A survey has several: unknown words may say where the visitor slept or goes next.
        return 5 - min(column.unknown, 3) / 20 if fits else 0
    if column.tags == {"name"}:
        are_sights = len(column.sample) >= FEWEST_ROWS and _name_sights(column)
        return 5 if are_sights or _is_grouped(column, texts) or _few_and_frequent(column, texts) else 0
    if column.tags == {"title"}:  # Booking's few titles repeat as well, but in no order
        return 4.8 if sorts_rows(column, texts) else 0
    is_open = column.tags <= {"source", "label"}
    if is_open and _repeats(column, texts) and _name_sights(column):
        return 3
    if column.tags or len(set(column.sample)) < 2 or not _are_names(column):
        return 0
    is_block = column.variety < 0.2 and sorts_rows(column, texts)
    return BY_BLOCKS if is_block or _comes_in_runs(column, texts) else 0


def may_be_places(column: Column, texts: Sequence[str]) -> bool:
    """Whether a column is worth a note, on less evidence than it takes to use it."""
    if column.numbers > 0.5 or column.dates > 0.4 or len(set(column.sample)) < 2:
        return False
    if column.has("person home reply machine other answer photo trip") or column.length > 2 * LONGEST_NAME:
        return False
    if column.links > 0.5 or not column.tags <= ABOUT_PLACES:
        is_short = column.links > 0.5 or column.length < LONGEST_NAME
        is_named = (column.has("place") and column.has("name link")) or _name_sights(column)
        return is_short and (is_named or column.tags <= ABOUT_PLACES) and _is_grouped(column, texts)
    if _is_grouped(column, texts) or (column.has("place location sight") and column.length < 60):
        return True
    return len(column.sample) >= FEWEST_ROWS and _repeats(column, texts) and _are_names(column)


def sorts_rows(column: Column, texts: Sequence[str]) -> bool:
    """Whether equal values come in blocks, as when one place was scraped after another."""
    cells = _of_distinct_rows(column, texts)
    blocks = sum(1 for _ in itertools.groupby(cells))
    return column.filled > 0.8 and 2 * blocks <= len(cells) and blocks <= 1.5 * len(set(cells))


def spells_out(column: Column, ids: Column) -> bool:
    """Whether a column has a name of its own for most of these ids."""
    if not column.tags <= {"name", "title"} or not column.sample or not _are_names(column):
        return False
    return follows(column, ids.cells) and 2 * len(set(column.cells)) > len(set(ids.cells))


def follows(column: Column, places: Sequence[str]) -> bool:
    """Whether a column has one value for each place, as the place's town and average have."""
    pairs = {pair for pair in zip(places, column.cells, strict=False) if pair[1]}
    return len(pairs) <= 1.1 * len({place for place, _ in pairs})  # an average may move during a scrape


def _in_link(link: str) -> str | None:
    if match := IN_LINK.search(link):
        return one_line(unquote_plus(next(filter(None, match.groups()))).replace("_", " "))
    match = IN_SLUG.search(link)
    return unquote_plus(match[1]).replace("-", " ").title() if match else None


def _subject(file: str) -> str:
    """What is left of "reviews page 2" or "tripadvisor 2024" that could be a place: nothing."""
    words = re.findall(r"[^\W\d]+", file)
    generic = {"review", "count", "scrape", "file"}
    return " ".join(word for word in words if not meaning(word).tags & generic and not platform_named(word))


def _of_distinct_rows(column: Column, texts: Sequence[str]) -> list[str]:
    rows = zip(column.cells, texts or itertools.repeat(""), strict=False)
    return [
        cell
        for cell, _ in dict.fromkeys((cell, text or row) for row, (cell, text) in enumerate(rows))
        if cell
    ]


def _is_grouped(column: Column, texts: Sequence[str]) -> bool:
    return sorts_rows(column, texts) or _comes_in_runs(column, texts)


def _comes_in_runs(column: Column, texts: Sequence[str]) -> bool:
    """Whether a row repeats the one above far more often than shuffled rows would."""
    if column.filled <= 0.8 or len(cells := _of_distinct_rows(column, texts)) < FEWEST_ROWS:
        return False
    repeated = sum(a == b for a, b in itertools.pairwise(cells)) / len(cells)
    by_chance = sum((count / len(cells)) ** 2 for count in Counter(cells).values())
    return repeated > by_chance + IN_RUNS


def _are_names(column: Column) -> bool:
    """Of places, and not their addresses or visitors' towns. A hotel's name may well end in its town."""
    if column.share(lambda cell: "," in cell and (cell[0].isdigit() or cell.count(",") > 1)) > 0.5:
        return False
    if column.share(_is_proper_name) <= 0.5 and not (column.length < 60 and _name_sights(column)):
        return False
    return column.origins < 0.5 or column.share(lambda cell: "," not in cell and cell.count(" ") > 2) > 0.5


def _repeats(column: Column, texts: Sequence[str]) -> bool:
    cells = _of_distinct_rows(column, texts)
    return 2 * len(set(cells)) <= len(cells)


def _few_and_frequent(column: Column, texts: Sequence[str]) -> bool:
    """First names repeat too, but many of them come only once."""
    counts = Counter(_of_distinct_rows(column, texts))
    once = sum(count == 1 for count in counts.values())
    least = 2 if _name_sights(column) else 5 if column.share(_is_proper_name) > 0.5 else math.inf
    return counts.total() >= least * len(counts) and 4 * once <= len(counts)


def _is_proper_name(cell: str) -> bool:
    """Several capitals, unlike a first name or a category."""
    return sum(word[0].isupper() for word in cell.split()) > 1 and not read_rating(cell)


def _name_sights(column: Column) -> bool:
    """A sight is called "Salt Museum", and a category only "Museum"."""
    return column.share(lambda cell: meaning(cell).tags & {"place", "sight"} and meaning(cell).unknown) > 0.4
