"""What to tell the user about a choice of columns."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from tdi_core.ingest.dates import parse_date
from tdi_core.ingest.records import Note, Skipped
from tdi_core.ingest.tables import places, scores, texts
from tdi_core.ingest.tables.columns import listed
from tdi_core.ingest.tables.fields import DATE_FIELDS
from tdi_core.ingest.tables.judging import Choice
from tdi_core.ingest.tables.profiles import Column
from tdi_core.ingest.tables.ratings import read_rating
from tdi_core.ingest.tables.words import is_anonymous

FEWEST_LEFT_OUT = 10  # rows, which must also be a tenth of the table; fewer are only listed one by one
DOCUMENT = re.compile(r"(?i)\.txt$|(read.?me|notes|licen[cs]e)[^/]*$")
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
    looks: dict[str, tuple[str, Callable[[Column], bool]]] = {
        "rating": ("ratings", _may_be_ratings),
        "date": ("dates", _may_be_dates),
        "attraction": ("places", lambda column: places.may_be_places(column, words)),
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
        elif field == "attraction" and filled and (likely := _rivals(choice[field][0], unused, words)):
            name = listed([choice[field][0].header])
            yield Note(
                f"The attractions are from {name}, but may be those in {listed(likely)}.", field, likely
            )
    if "text" not in fixed:
        yield from _text_notes(unused, choice)
    for field, taken in choice.items():
        if field not in fixed and taken[0].sample and (doubt := _doubt(field, taken[0])):
            yield Note(doubt, field, (taken[0].header,))


def _rivals(taken: Column, unused: Sequence[Column], words: Sequence[str]) -> tuple[str, ...]:
    """Columns that sort the rows otherwise, and fit as well or divide what was read as one place."""
    others = [one for one in unused if places.attraction_score(one, words) >= scores.BY_VALUES]
    others = [one for one in others if not places.follows(one, taken.cells)]
    if others and len(set(taken.sample)) > 1:
        least = places.attraction_score(taken, words)
        others = [one for one in others if places.attraction_score(one, words) >= least]
    return tuple(one.header for one in others)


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


def _doubt(field: str, column: Column) -> str | None:
    name = listed([column.header])
    if field == "rating" and column.unknown and scores.rating(column) < scores.BY_VALUES:
        return f"{name} was taken for the ratings by its values alone."
    if field == "attraction" and column.has("id"):
        return f"The attractions have only the ids in {name} for names: rename them."
    if field == "attraction" and not column.tags and places.attraction_score(column, []) == places.BY_BLOCKS:
        return f"{name} was taken for the attractions only because it sorts the rows into blocks."
    if (
        field == "visitor"
        and column.tags == {"name"}
        and column.variety < 0.1
        and not column.share(is_anonymous)
    ):
        return f"{name} was taken for the reviewers, but has so few names that they may be attractions."
    if field == "text" and column.has("machine"):
        return f"The text is from {name}, which a program seems to have changed."
    if field in ("date", "written") and _is_one_sitting(column):
        return f"All the dates in {name} are the same, so it may be the day of the export."
    return None


def _is_one_sitting(column: Column) -> bool:
    """A scrape takes an hour or two, whereas one day's answers to a survey come in all day."""
    if len(column.sample) <= 30 or column.exact_dates < 0.9:
        return False
    hours = {match[1] for match in map(HOUR.search, column.sample) if match}
    return len(hours) <= 3 and len({parse_date(cell, day_first=True) for cell in column.sample}) == 1


def _may_be_ratings(column: Column) -> bool:
    if column.has("rating"):
        return not column.has("average place count") and max(column.numbers, column.share(read_rating)) > 0.5
    is_open = column.has("machine") or not column.has("count id other date year month day place")
    if not is_open or len(set(column.sample)) < 2:
        return False
    return scores.holds_ratings(column) or (not column.tags and scores.may_be_out_of_ten(column))


def _may_be_dates(column: Column) -> bool:
    if column.has("reply scrape id link count other"):
        return False
    is_named = column.has("date") and column.tags <= {"date", "visit", "written", "review", "updated"}
    return column.dates > 0.4 or (is_named and column.share(re.compile(r"(19|20)\d\d").search) > 0.4)
