"""What to tell the user about a choice of columns."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from tdi_core.ingest.dates import parse_date
from tdi_core.ingest.records import Note, Skipped
from tdi_core.ingest.tables import groups, homes, places, scores, texts
from tdi_core.ingest.tables.columns import listed
from tdi_core.ingest.tables.fields import DATE_FIELDS
from tdi_core.ingest.tables.judging import Choice, attraction_cells
from tdi_core.ingest.tables.profiles import SAMPLE, Column
from tdi_core.ingest.tables.ratings import read_rating
from tdi_core.ingest.tables.words import is_anonymous

FEWEST_LEFT_OUT = 10  # rows, which must also be a tenth of the table; fewer are only listed one by one
DOCUMENT = re.compile(r"(?i)\.txt$|(read.?me|notes|licen[cs]e)[^/]*$")
RECENT_YEAR = re.compile(r"20[0-3]\d(\.0)?")
HOUR = re.compile(r"(\d\d?):\d\d")


def problem(columns: Sequence[Column], choice: Choice, fixed: Choice, file: str) -> Note | None:
    if _shows_reviews(choice, fixed) or _is_bare_table(columns, choice.get("text", []), file):
        return None
    likely = tuple(one.header for one in [one for one in columns if one.prose > 0.4] or columns)
    return Note(
        f"No column is known to hold reviews or ratings. The text may be in {listed(likely)}.", "text", likely
    )


def left_out(records: Sequence[object]) -> Iterator[Note]:
    reasons = Counter(record.reason for record in records if isinstance(record, Skipped))
    if reasons.total() >= max(FEWEST_LEFT_OUT, len(records) / 10):
        [(commonest, _)] = reasons.most_common(1)
        yield Note(f"Left out {reasons.total():,} of {len(records):,} rows. {commonest}")


def _shows_reviews(choice: Choice, fixed: Choice) -> bool:
    """Unnamed prose does beside stars or dates, and stars alone only under their name."""
    words, ratings = choice.get("text", []), choice.get("rating", [])
    if "file" in choice or fixed.get("text") or fixed.get("rating") or any(map(texts.is_sure, words)):
        return True
    if any(column.has("review person") and column.has("rating") for column in ratings):
        return True
    if words and choice.keys() & {"date", "written", "date_dmy", "date_mdy"}:
        return True
    # A list of places has descriptions and averages.
    stars = [column for column in ratings if not scores.has_fractions(column, step=0.5)]
    return any(words or scores.rating(column) >= scores.BY_VALUES for column in stars)


def _is_bare_table(columns: Sequence[Column], words: Sequence[Column], file: str) -> bool:
    """Whether prose with nothing else to speak for it is reviews, and not a document or a list of places."""
    if len(words) != 1 or not texts.stands_out(words[0], columns):
        return False
    others = [column for column in columns if column is not words[0]]
    if any(one.has("place address average") and one.variety > 0.9 for one in others):
        return False
    # A document's lines fall into columns at their commas, but leave none that is full and has no prose.
    is_ruled = any(one.filled > 0.9 and (one.prose < 0.4 or one.variety < 0.5) for one in others)
    return is_ruled or not (others or DOCUMENT.search(file))


def notes(columns: Sequence[Column], choice: Choice, fixed: Choice) -> Iterator[Note]:
    """Only about fields that the user has not settled."""
    used = {column for taken in choice.values() for column in taken}
    unused = [column for column in columns if column not in used and column.sample]
    words = choice["text"][0].cells if "text" in choice else []
    attractions = attraction_cells(choice, columns)
    looks: dict[str, tuple[str, Callable[[Column], bool]]] = {
        "rating": ("ratings", _may_be_ratings),
        "date": ("dates", _may_be_dates),
        "attraction": ("places", lambda column: places.may_be_places(column, words, columns)),
        "origin": ("origins", lambda column: homes.may_be_origins(column, attractions, columns)),
        "title": ("titles", lambda column: texts.may_be_titles(column, choice.get("text", []))),
    }
    for field, (things, test) in looks.items():
        names = DATE_FIELDS if field == "date" else (field,)
        if not fixed.keys().isdisjoint(names):
            continue
        filled = max((one.filled for name in names for one in choice.get(name, ())), default=0)
        if likely := tuple(one.header for one in unused if one.filled > 2 * filled and test(one)):
            amount = "Few" if filled else "No"
            yield Note(
                f"{amount} {things} were read, but there may be some in {listed(likely)}.", field, likely
            )
        elif (
            field == "attraction" and filled and (likely := _rivals(choice[field][0], unused, words, columns))
        ):
            name = listed([choice[field][0].header])
            yield Note(
                f"The attractions are from {name}, but may be those in {listed(likely)}.", field, likely
            )
    if fixed.keys().isdisjoint(DATE_FIELDS):
        yield from _rival_dates(unused, choice)
    if "text" not in fixed:
        yield from _text_notes(unused, choice)
    for field, taken in choice.items():
        if field not in fixed and taken[0].sample and (doubt := _doubt(field, taken[0], choice, columns)):
            yield Note(doubt, field, (taken[0].header,))


def _rivals(
    taken: Column, unused: Sequence[Column], words: Sequence[str], columns: Sequence[Column]
) -> tuple[str, ...]:
    """Columns that sort the rows otherwise, and fit as well or divide what was read as one place."""
    others = [one for one in unused if places.attraction_score(one, words, columns) >= scores.BY_VALUES]
    others = [one for one in others if not groups.follows(one, taken.cells)]
    if others and len(set(taken.sample)) > 1:
        least = places.attraction_score(taken, words, columns)
        others = [one for one in others if places.attraction_score(one, words, columns) >= least]
    return tuple(one.header for one in others)


def _rival_dates(unused: Sequence[Column], choice: Choice) -> Iterator[Note]:
    """Where no header says which dates are the reviews' own."""
    taken = [one for field in DATE_FIELDS for one in choice.get(field, ())]
    if len(taken) != 1 or taken[0].tags:
        return
    others = (one for one in unused if not one.tags and one.filled > 0.5 and one.exact_dates > 0.8)
    if likely := tuple(one.header for one in others if _has_other_years(one, taken[0])):
        name = listed([taken[0].header])
        yield Note(f"The dates are from {name}, but may be those in {listed(likely)}.", "date", likely)


def _has_other_years(column: Column, taken: Column) -> bool:
    """A visit and its review mostly share a year, so that either date will do."""
    rows = zip(column.cells[:SAMPLE], taken.cells, strict=False)
    dates = [(parse_date(ours, day_first=True), parse_date(theirs, day_first=True)) for ours, theirs in rows]
    differ = [ours[:4] != theirs[:4] for ours, theirs in dates if ours and theirs]
    return 2 * sum(differ) > len(differ)


def _text_notes(unused: Sequence[Column], choice: Choice) -> Iterator[Note]:
    words = choice.get("text", [])
    likely = [one for one in unused if texts.says_more(one, words)]
    if not any(map(texts.is_sure, words)):
        least = max((column.length for column in words), default=0) / 2
        likely += [one for one in unused if one.length > least and texts.is_unnamed_text(one)]
    if headers := tuple(dict.fromkeys(one.header for one in likely)):
        yield Note(f"There may be more of the reviews' text in {listed(headers)}.", "text", headers)
    elif words and not _shows_reviews(choice, {}):
        header = words[0].header
        yield Note(f"{listed([header])} was taken for the reviews by its values alone.", "text", (header,))


def _doubt(field: str, column: Column, choice: Choice, columns: Sequence[Column]) -> str | None:
    name = listed([column.header])
    if field == "rating" and column.unknown and scores.rating(column) < scores.BY_VALUES:
        is_read = column.share(read_rating) > 0
        return f"{name} was taken for the ratings by its values alone." if is_read else None
    if field == "attraction" and column.has("id"):
        return f"The attractions have only the ids in {name} for names: rename them."
    if (
        field == "attraction"
        and column.tags <= {"name"}
        and places.attraction_score(column, [], columns) == places.BY_BLOCKS
    ):
        return f"{name} was taken for the attractions only because it sorts the rows into blocks."
    if field == "attraction" and column.unknown and column.has("location") and not column.has("place name"):
        return f"{name} was taken for the attractions, but may hold some other kind of place."
    if field == "visitor" and not column.tags and not column.links:
        return f"{name} was taken for the reviewers by its values alone."
    if field == "visitor" and "attraction" not in choice and _may_name_places(column):
        return f"{name} was taken for the reviewers, but has so few names that they may be attractions."
    if (
        field == "title"
        and "attraction" not in choice
        and _are_foreign_titles(column, choice.get("text", []))
    ):
        return f"{name} was taken for the titles, but has so few that they may be attractions."
    if field == "origin" and (doubt := homes.doubt(column)):
        return f"{name} {doubt}"
    if field == "text" and column.has("machine"):
        return f"The text is from {name}, which a program seems to have changed."
    if field in ("date", "written") and _is_one_sitting(column):
        return f"All the dates in {name} are the same, so it may be the day of the export."
    return None


def _may_name_places(names: Column) -> bool:
    if names.tags != {"name"} or len(names.sample) <= 10 or names.share(is_anonymous) > 0.1:
        return False
    return groups.repeats(names, []) or groups.comes_in_runs(names, [])


def _are_foreign_titles(titles: Column, words: Sequence[Column]) -> bool:
    """Booking's stock titles repeat too, but are words that reviews use."""
    if titles.tags != {"title"} or len(titles.sample) < groups.FEWEST_ROWS or titles.variety > 0.5:
        return False
    return places.may_be_names(titles) and texts.echo(titles, words) < texts.MANY_ECHOES


def _is_one_sitting(column: Column) -> bool:
    """A scrape takes an hour or two, whereas one day's answers to a survey come in all day."""
    if len(column.sample) <= 30 or column.exact_dates < 0.9:
        return False
    hours = {match[1] for match in map(HOUR.search, column.sample) if match}
    return len(hours) <= 3 and len({parse_date(cell, day_first=True) for cell in column.sample}) == 1


def _may_be_ratings(column: Column) -> bool:
    if column.has("average"):
        return False
    if column.has("rating") and not column.has("place count"):
        return max(column.numbers, column.share(read_rating)) > 0.5
    if len(set(column.sample)) < 2:
        return False
    if column.has("machine") or not column.has("count id other date year month day place"):
        return scores.holds_ratings(column) or (not column.tags and scores.may_be_out_of_ten(column))
    # Whatever the header says, counts and codes are seldom mostly fours and fives.
    is_high = scores.holds_ratings(column) and scores.reaches_the_top(column)
    return is_high and len(column.sample) >= groups.FEWEST_ROWS and not column.has("month day")


def _may_be_dates(column: Column) -> bool:
    if column.has("reply scrape link") or (column.has("id count other") and column.numbers > 0.5):
        return False
    if len(set(column.sample)) > 1 and column.share(RECENT_YEAR.fullmatch) > 0.9:
        return True
    is_named = column.has("date") and column.tags <= {"date", "visit", "written", "review", "updated"}
    return column.dates > 0.4 or (is_named and column.share(re.compile(r"(19|20)\d\d").search) > 0.4)
