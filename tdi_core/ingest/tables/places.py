"""The column that sorts rows into attractions, and the names that its cells give."""

import itertools
import math
import re
import statistics
from collections.abc import Sequence
from urllib.parse import unquote_plus

from tdi_core.ingest.cells import one_line
from tdi_core.ingest.tables import scores
from tdi_core.ingest.tables.groups import (
    FEWEST_ROWS,
    NEARLY_ALWAYS,
    comes_in_runs,
    follows,
    is_fixed_by,
    is_grouped,
    repeats,
    sizes,
    sorts_rows,
)
from tdi_core.ingest.tables.headers import meaning
from tdi_core.ingest.tables.platforms import platform_named
from tdi_core.ingest.tables.profiles import LINK, SAMPLE, Column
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
# Of a list of hotels or sights, this share at least has a word such as "Inn" in its name. Of people, few do.
SOME_SIGHTS = 0.15
LARGE_GROUP = 10  # reviews under one name, which few authors reach and most places do


def place_name(cell: str) -> str:
    """The cell itself, or the place inside a link or a file's name. A link that names none stands for it."""
    if LINK.match(cell):
        return _in_link(cell) or cell
    file = TABLE_FILE.fullmatch(cell) if len(cell) < 300 else None
    return one_line(file[1].replace("_", " ") if file else cell)


def attraction_score(column: Column, texts: Sequence[str], columns: Sequence[Column]) -> float:
    """A wrong column invents attractions and keeps people's names, so it takes more than a likely header."""
    if not column.sample or column.has("person home reply address machine other answer"):
        return 0
    if not _is_filled(column, texts):
        return 0
    if column.links > 0.5:
        return 4 if column.share(_in_link) > 0.8 else 0
    if column.share(lambda cell: len(cell) < 300 and TABLE_FILE.fullmatch(cell)) > 0.8:
        return 4.5 if len({_subject(place_name(cell)) for cell in column.sample} - {""}) > 1 else 0
    if column.has("count") or column.length > LONGEST_NAME:
        return 0
    if column.share(is_anonymous) > 0.1 and not column.has("place"):
        return 0
    if column.has("id"):
        score = _id_score(column, texts)
    elif column.numbers > 0.5 or column.dates > 0.5 or column.share(platform_named) > 0.8:
        return 0
    else:
        score = _named_score(column, texts) or _unnamed_score(column, texts, columns)
    return score if score and (column.has("place sight") or not _is_the_visitors(column, columns)) else 0


def may_be_places(column: Column, texts: Sequence[str], columns: Sequence[Column]) -> bool:
    """Whether a column is worth a note, on less evidence than it takes to use it."""
    return (
        len(set(column.sample)) > 1
        and _hints_at_places(column, texts)
        and not _is_the_visitors(column, columns)
    )


def spells_out(column: Column, ids: Column) -> bool:
    """Whether a column has a name of its own for most of these ids."""
    if not column.tags <= {"name", "title"} or not column.sample or not _are_names(column):
        return False
    return follows(column, ids.cells) and 2 * len(set(column.cells)) > len(set(ids.cells))


def is_named_as_places(column: Column) -> bool:
    return _header_score(column) > 0 and column.origins < 0.5


def has_some_sights(column: Column) -> bool:
    return _sights(column) > SOME_SIGHTS


def _is_filled(column: Column, texts: Sequence[str]) -> bool:
    """Rows without a place are left out, which only a header that can mean nothing else is worth."""
    least = 0.5 if column.has("place") and not column.unknown else NEARLY_ALWAYS
    if column.filled >= least:
        return True
    beside_texts = list(itertools.compress(column.cells, texts))
    return column.filled > 0.5 and sum(map(bool, beside_texts)) > least * len(beside_texts)


def _id_score(column: Column, texts: Sequence[str]) -> float:
    """A bare id that runs over different texts is not the review's."""
    if len(set(column.sample)) < 2:
        return 0
    if column.named({"place id": 4, "location id": 4}) > 0:
        return 2 if repeats(column, texts) else 0
    if column.tags != {"id"} or column.unknown or not _starts_repeating(column):
        return 0
    return 1.5 if comes_in_runs(column, texts) and _mostly_recur(column, texts) else 0


def _starts_repeating(column: Column) -> bool:
    """Spares a pass over every row where, as nearly always, the first ones all differ."""
    return len(set(head := column.cells[:SAMPLE])) < len(head)


def _header_score(column: Column) -> float:
    names = {
        "place name": 10,
        "place title": 9,
        "sight name": 9,
        "location name": 8,
        "location title": 8,
        "place": 8,
        "sight": 6,
    }
    # A "reviewed location" is the place, whereas a "posted location" may be where the visitor was.
    also = "place sight visit full original" + " written" * ("reviewed" in column.header.lower())
    return column.named(names, also)


def _named_score(column: Column, texts: Sequence[str]) -> float:
    if (score := _header_score(column)) > 0:
        # An unknown word may make it anything about the place, such as its parking.
        is_plain = (
            (column.has("place") and not column.unknown) or column.has("name title") or column.is_question
        )
        return (
            score
            if is_plain or has_some_sights(column) or _are_names(column) or is_grouped(column, texts)
            else 0
        )
    if column.is_question and column.has("place location") and column.has("visit"):
        return 5 if repeats(column, texts) else 0
    if column.named({"location": 4}, also="place visit written label") > 0:
        is_origin = column.origins > 0.5 or column.share(lambda cell: "," in cell) > 0.5
        fits = repeats(column, texts) and (_name_sights(column) or not is_origin)
        if fits and column.tags == {"location"}:  # it may as well be the visitor's village
            fits = has_some_sights(column) or is_grouped(column, texts) or _few_and_frequent(column, texts)
        # A survey has several: unknown words may say where the visitor slept or goes next.
        return 5 - min(column.unknown, 3) / 20 if fits else 0
    return 0


def _unnamed_score(column: Column, texts: Sequence[str], columns: Sequence[Column]) -> float:
    if column.tags == {"name"}:
        if len(column.sample) >= FEWEST_ROWS and _name_sights(column):
            return 5
        is_sorted = is_grouped(column, texts) or _few_and_frequent(column, texts)
        if has_some_sights(column) and (is_sorted or _mostly_recur(column, texts)):
            return 5
        if not is_sorted or not _mostly_recur(column, texts):
            return 0
        return 5 if _is_borne_out(column, columns) else BY_BLOCKS * _has_large_groups(column, texts)
    if column.tags == {"title"}:  # Booking's few titles repeat as well, but in no order
        is_sorted = sorts_rows(column, texts) and _mostly_recur(column, texts)
        return 4.8 if is_sorted or (_name_sights(column) and _few_and_frequent(column, texts)) else 0
    if column.tags <= {"source", "label"} and _name_sights(column) and repeats(column, texts):
        return 3
    if column.tags or len(set(column.sample)) < 2 or not _are_names(column):
        return 0
    is_sorted = (column.variety < 0.2 and sorts_rows(column, texts)) or comes_in_runs(column, texts)
    if not is_sorted or not _mostly_recur(column, texts):
        return 0
    return BY_BLOCKS * (
        has_some_sights(column) or _is_borne_out(column, columns) or _has_large_groups(column, texts)
    )


def _hints_at_places(column: Column, texts: Sequence[str]) -> bool:
    if column.filled < 0.5 and (column.unknown or not column.has("place location sight")):
        return False
    if column.has("id") and column.tags <= ABOUT_PLACES:
        return len(column.sample) >= FEWEST_ROWS and repeats(column, texts)
    if not column.tags and column.numbers > 0.9 and column.dates < 0.4:  # ids, being too long for counts
        return column.length > 4 and column.share(str.isdecimal) > 0.9 and comes_in_runs(column, texts)
    if column.numbers > 0.5 or column.dates > 0.4 or column.length > 2 * LONGEST_NAME:
        return False
    if column.has("person home reply machine other answer photo trip"):
        return False
    if column.links > 0.5 or not column.tags <= ABOUT_PLACES:
        is_short = column.links > 0.5 or column.length < LONGEST_NAME
        is_named = (column.has("place") and column.has("name link")) or _name_sights(column)
        return is_short and (is_named or column.tags <= ABOUT_PLACES) and is_grouped(column, texts)
    if is_grouped(column, texts) or (column.has("place location sight") and column.length < 60):
        return True
    return len(column.sample) >= FEWEST_ROWS and repeats(column, texts) and may_be_names(column)


def may_be_names(column: Column) -> bool:
    """Scripts without capitals do not mark names, but categories are fewer and shorter."""
    is_caseless = column.share(lambda cell: cell.upper() == cell.lower()) > 0.5
    is_varied = len(set(column.sample)) >= 5 and column.length > 12 and column.origins < 0.5
    return _are_names(column) or (is_varied and (is_caseless or has_some_sights(column)))


def _authors(columns: Sequence[Column]) -> list[Column]:
    return [one for one in columns if one.has("person") and one.sample and scores.visitor(one)]


def _is_the_visitors(column: Column, columns: Sequence[Column]) -> bool:
    """Whether it goes one to one with the authors, as a display name does with its handle."""
    return len(set(column.sample)) > 1 and any(
        is_fixed_by(one, column.cells) and follows(column, one.cells) for one in _authors(columns)
    )


def _is_borne_out(names: Column, columns: Sequence[Column]) -> bool:
    """Whether the authors are in another column, or each name has its own address or average."""
    facts = (
        one
        for one in columns
        if one.has("address average place") or (one.numbers > 0.9 and scores.has_fractions(one, step=1))
        if one.sample and not one.has("person")
    )
    return bool(_authors(columns)) or any(follows(one, names.cells) for one in facts)


def _mostly_recur(column: Column, texts: Sequence[str]) -> bool:
    """A few busy accounts make long runs, but leave most other names with one row."""
    counts = sizes(column, texts)
    return 3 * sum(count > 1 for count in counts.values()) >= len(counts)


def _has_large_groups(column: Column, texts: Sequence[str]) -> bool:
    return statistics.median(sizes(column, texts).values()) >= LARGE_GROUP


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


def _are_names(column: Column) -> bool:
    """Of places, and not their addresses or visitors' towns. A hotel's name may well end in its town."""
    if column.share(lambda cell: "," in cell and (cell[0].isdigit() or cell.count(",") > 1)) > 0.5:
        return False
    if column.share(_is_proper_name) <= 0.5 and not (column.length < 60 and _name_sights(column)):
        return False
    return column.origins < 0.5 or column.share(lambda cell: "," not in cell and cell.count(" ") > 2) > 0.5


def _few_and_frequent(column: Column, texts: Sequence[str]) -> bool:
    """First names repeat too, but many of them come only once."""
    counts = sizes(column, texts)
    once = sum(count == 1 for count in counts.values())
    least = 2 if _name_sights(column) else 5 if column.share(_is_proper_name) > 0.5 else math.inf
    return counts.total() >= least * len(counts) and 4 * once <= len(counts)


def _is_proper_name(cell: str) -> bool:
    """Several capitals, unlike a first name or a category."""
    return sum(word[0].isupper() for word in cell.split()) > 1 and not read_rating(cell)


def _name_sights(column: Column) -> bool:
    return _sights(column) > 0.4


def _sights(column: Column) -> float:
    """A sight is called "Salt Museum", and a category only "Museum"."""
    means = [meaning(name) for name in set(column.sample)]  # one museum's own posts may be half of the rows
    sights = sum(bool(tags & {"place", "sight"} and unknown) for tags, unknown in means)
    return sights / max(1, len(means))
