"""The column that says where visitors live, as against where the attraction is."""

import re
from collections.abc import Sequence

from tdi_core.ingest.tables import groups, places
from tdi_core.ingest.tables.origins import parse_origins
from tdi_core.ingest.tables.platforms import platform_named
from tdi_core.ingest.tables.profiles import SAMPLE, Column

WHEREABOUTS = "location town country home"
# The meanings of headers that leave it to the values whether a column holds homes.
OPEN = {
    "person",
    "text",
    "review",
    "address",
    "source",
    "label",
    "written",
    "description",
    *WHEREABOUTS.split(),
}
HOUSE_NUMBER = re.compile(r"\d.*,")
LETTER = re.compile(r"[^\W\d]")
SURE = 0.6  # the share of cells that give a country, from which no header is needed
POSSIBLE = 0.2  # the share that is worth a note; people's names, some of which are towns', stay below it


def origin_score(column: Column, attractions: Sequence[str], columns: Sequence[Column]) -> float:
    """`attractions` has each row's, or is all blank."""
    score = _by_header(column) or (1 + column.origins if _is_open(column) and column.origins > 0.4 else 0)
    return 0 if score and _is_the_attractions(column, attractions, columns) else score


def may_be_origins(column: Column, attractions: Sequence[str], columns: Sequence[Column]) -> bool:
    """Whether a column is worth a note, on less evidence than it takes to use it."""
    if len(set(column.sample)) < 2 or column.links > 0.5 or column.length > 60:
        return False
    if column.share(LETTER.search) < 0.2:  # such as an IP address
        return False
    is_named = _is_named(column) or (column.tags == {"country"} and not column.unknown)
    if not is_named and (
        column.has("language") or column.origins < POSSIBLE or places.has_some_sights(column)
    ):
        return False
    return not _is_the_attractions(column, attractions, columns)


def doubt(column: Column) -> str | None:
    """What is unsure about the column that was taken, to follow its name."""
    if column.has("person home"):
        return None
    if len(column.sample) >= groups.FEWEST_ROWS and groups.is_grouped(column, []):
        return (
            "was taken for where visitors live, but comes in blocks, so it may say where the attractions are."
        )
    if not column.has(WHEREABOUTS) and column.origins < SURE:
        return "was taken for where visitors live by some of its values alone."
    return None


def places_more_visitors(column: Column, other: Column) -> bool:
    if column.origins * column.filled < 1.25 * other.origins * other.filled or len(set(column.sample)) < 2:
        return False
    ours, theirs = column.cells[:SAMPLE], other.cells[:SAMPLE]
    pairs = zip(map(parse_origins(ours).get, ours), map(parse_origins(theirs).get, theirs), strict=True)
    agreed = [one == two for one, two in pairs if one and two]
    return sum(agreed) > 0.9 * len(agreed)


def _by_header(column: Column) -> float:
    if _is_named(column):
        return 6 + 3 * column.origins * column.filled if column.origins or not column.sample else 0
    score = column.named({"country": 5, "location": 4, "town": 4}, also="name review")
    return score + column.origins if score > 0 and column.origins > 0.3 else 0


def _is_named(column: Column) -> bool:
    if not column.has("person home") or not column.has(f"{WHEREABOUTS} address"):
        return False
    if column.has("id link date count reply") or column.share(platform_named) > 0.5:
        return False
    return column.has("home") or not column.has("language machine other")


def _is_open(column: Column) -> bool:
    if not column.tags <= OPEN or column.length >= 60 or len(set(column.sample)) < 2 or column.dates >= 0.4:
        return False
    return column.share(HOUSE_NUMBER.match) < 0.5 or not column.has("address")


def _is_the_attractions(column: Column, attractions: Sequence[str], columns: Sequence[Column]) -> bool:
    """Visitors' homes vary within an attraction, and its own town and country do not."""
    if column.has("person home"):
        return False
    if groups.is_fixed_by(column, attractions):
        return True
    # The user may have switched the places off, or too few rows may name them.
    named = (one for one in columns if one is not column and places.is_named_as_places(one))
    if any(groups.agrees_within(column, keys) for keys in (attractions, *(one.cells for one in named))):
        return True
    if not column.has(WHEREABOUTS):  # a place's name and address may end in its town
        is_few = column.variety < 0.2 or column.has("address")
        return (is_few and groups.is_grouped(column, [])) or places.has_some_sights(column)
    if any(one.has("address") for one in columns) and not column.has("review"):
        return groups.follows(column, attractions)
    return not column.has("country") and len(column.sample) > 3 and groups.sorts_rows(column, [])
