"""How well a column fits each field, by its header and its values together. Zero is not at all.

Headers score from 5 to 10, so they beat values alone, which score from 1 to 3.
"""

from collections.abc import Sequence

from tdi_core.ingest.dates import parse_date
from tdi_core.ingest.languages import parse_language
from tdi_core.ingest.tables.groups import FEWEST_ROWS, repeats
from tdi_core.ingest.tables.platforms import platform_named
from tdi_core.ingest.tables.profiles import PHOTO_NAME, PROFILE, Column
from tdi_core.ingest.tables.ratings import header_scale, read_rating, says_stars
from tdi_core.ingest.tables.trip_types import known_trip_type

BY_VALUES = 3
NOT_THE_REVIEWS_DATE = "reply scrape other count id link photo address machine"


def rating(column: Column) -> float:
    if column.has("average aspect machine reply id link date location other photo liked"):
        return 0
    if column.share(lambda cell: cell.lower() in ("true", "false")) > 0.9:
        return 0
    if column.has("count") and not (column.has("star") or column.is_question or _is_rating_level(column)):
        return 0
    if column.has("place") and not column.is_question and not column.has("review person"):
        is_stars = column.has("rating") and holds_ratings(column) and not has_fractions(column, step=1)
        return 4 if is_stars and len(set(column.sample)) > 1 else 0
    if not column.has("rating") and not (column.has("overall recommend") and holds_ratings(column)):
        if column.tags <= {"review", "label", "category", "title", "text"} and column.share(says_stars) > 0.8:
            return BY_VALUES
        is_open = column.tags <= {"review", "visit"} or (column.is_question and header_scale(column.header))
        return 2 if is_open and holds_ratings(column) and reaches_the_top(column) else 0
    if column.prose > 0.5 and column.share(read_rating) < 0.5:
        return 0
    score = (
        7 + column.has("review person") + column.has("star") + column.has("overall") - min(column.unknown, 2)
    )
    score -= 2 * column.has("recommend")
    return score if column.share(read_rating) > 0.5 else 1


def holds_ratings(column: Column) -> bool:
    lowest, top = header_scale(column.header) or (1, 10 if column.has("overall recommend rating") else 5)

    def fits(cell: str) -> bool:
        value, _ = read_rating(cell) or (-1, None)
        return lowest <= value <= top or value in range(10, 51, 10)

    bare = column.numbers > 0.9 and not column.counts_rows and column.share(fits) > 0.9
    return bare or (column.length < 50 and column.share(says_stars) > 0.8)


def is_whole_stars(cell: str) -> bool:
    found = read_rating(cell)
    return found is not None and found[0] in (1, 2, 3, 4, 5)


def may_be_out_of_ten(column: Column) -> bool:
    if column.share(read_rating) < 0.9 or column.counts_rows or not (values := _numbers(column)):
        return False
    return min(values) >= 1 and 9 <= max(values) <= 10 and sum(values) > 6 * len(values)


def has_fractions(column: Column, step: float) -> bool:
    return any(value % step for value in _numbers(column))


def visit_date(column: Column) -> float:
    if not column.has("visit") or column.has(NOT_THE_REVIEWS_DATE) or column.has("written"):
        return 0
    if not column.sample:
        return column.named({"visit date": 5, "visit": 5})
    return 5 + column.dates + column.has("date") if column.dates > 0.4 and not _is_part(column) else 0


def written_date(column: Column) -> float:
    if column.has(NOT_THE_REVIEWS_DATE) or _is_part(column) or _is_the_places(column):
        return 0
    if column.has("person") and not column.has("review"):  # when the account was made
        return 0
    if not column.has("date written"):
        is_open = column.tags <= {"review", "text", "updated", "year", "month", "day", "title", "rating"}
        return (
            1 + column.exact_dates if is_open and column.dates > (0.9 if column.numbers > 0.5 else 0.4) else 0
        )
    if column.dates < 0.2:
        return 0.5 if column.named({"date": 1}, also="review written") > 0 and column.sample else 0
    score = (
        5 + column.has("review written") + 3 * column.exact_dates * column.filled - min(column.unknown, 2) / 2
    )
    return score / 3 if column.has("updated") else score


def exported(column: Column, others: Sequence[Column]) -> float:
    """By its header, or as the one day that stands beside the reviews' own dates."""
    if column.has("scrape"):
        return 5 + column.has("date") if column.exact_dates > 0.8 else 0
    if (
        not column.tags <= {"date", "written", "updated"}
        or len(column.sample) < 3
        or column.exact_dates < 0.9
    ):
        return 0
    dated = [one for one in others if one is not column and (written_date(one) >= 1 or visit_date(one))]
    if column.has("written"):  # a database's "created_at" is the scrape's only beside the review's own date
        dated = [one for one in dated if one.has("review") or one.exact_dates < 0.5]
    days = {parse_date(cell, day_first=True) for cell in column.sample}
    is_one_run = len(days) == 1 or (len(days) <= 3 and len(column.sample) > 30)
    return BY_VALUES if is_one_run and any(len(set(one.sample)) > len(days) for one in dated) else 0


def date_part(column: Column, part: str) -> float:
    return column.named({f"visit {part}": 7, part: 6}, also="review written date") if column.sample else 0


def language(column: Column) -> float:
    score = column.named({"original language": 9, "language": 7}, also="review text machine source")
    return score if score > 0 and (not column.sample or column.share(parse_language) > 0.5) else 0


def trip_type(column: Column) -> float:
    if column.has("trip"):
        return 7 if column.numbers < 0.5 else 0
    is_open = column.tags <= {"visit", "category", "label", "person", "review"} or column.is_question
    return 2 if is_open and column.length < 150 and column.share(known_trip_type) > 0.7 else 0


def visitor(column: Column) -> float:
    """An id is surer than a link, and both than a name, which people share."""
    scores = {"person id": 9, "person link": 8, "person name handle": 7.5, "person name": 7, "person": 6}
    # ParseHub and the like put the name of every list above a field in its header: "restaurants_users_name".
    also = "review full handle name written" + " place" * (column.has("person") and column.variety > 0.5)
    if (score := column.named(scores | {"person title": 6, "name": 4}, also)) > 1:
        return score if column.filled > 0.5 else score / 3
    return 2 if column.tags <= {"link"} and column.links > 0.5 and column.share(PROFILE.search) > 0.8 else 0


def review_id(column: Column) -> float:
    if column.tags == {"id"} and len(column.sample) >= FEWEST_ROWS and repeats(column, []):
        return 0  # a place's or an author's
    return 0 if column.unknown else column.named({"review id": 9, "answer id": 8, "id": 6})


def link(column: Column) -> float:
    if column.share(PROFILE.search) > 0.5 or (column.sample and column.links < 0.5):
        return 0
    if (score := column.named({"review link": 9, "link": 6}, also="title")) > 0 and not column.unknown:
        return score + column.variety
    is_own = column.variety > 0.9 and len(column.sample) > 1 and not column.share(PHOTO_NAME.fullmatch)
    return 2 if column.tags <= {"link", "review"} and is_own and "src" not in column.header else 0


def holds_photo_links(column: Column) -> bool:
    is_named = column.named({"photo": 2}, also="review link original full") > 0
    # One address for a whole place is the picture of its listing.
    return is_named and column.links > 0.5 and (column.variety > 0.5 or column.has("review"))


def platform(column: Column) -> float:
    is_open = column.tags <= {"platform", "source", "home", "location", "review", "name", "category"}
    if not is_open or column.links > 0.5 or column.length > 25 or column.numbers > 0.5:
        return 0
    return 5 + column.has("platform source") if column.share(platform_named) > 0.5 else 0


def _is_the_places(column: Column) -> bool:
    return column.has("place") and not column.has("review")


def _is_part(column: Column) -> bool:
    """pandas writes 2024.0 in a column that has blanks."""
    return column.has("year month day") and (
        column.dates < 0.4 or column.share(lambda cell: len(cell.removesuffix(".0")) <= 4) > 0.9
    )


def _is_rating_level(column: Column) -> bool:
    """As "satisfaction level" and "rating_num" are. A "number of ratings" is off the scale or low."""
    if not column.has("rating") or not holds_ratings(column):
        return False
    return not column.has("review person") or (not column.has("person") and reaches_the_top(column))


def reaches_the_top(column: Column) -> bool:
    """Visitors are mostly pleased, whereas counts are mostly small."""
    values = _numbers(column)
    return max(values) >= 4 and sum(values) > 2.5 * len(values)


def _numbers(column: Column) -> list[float]:
    return [found[0] for found in map(read_rating, column.sample) if found]
