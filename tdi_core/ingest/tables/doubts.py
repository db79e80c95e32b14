"""What to tell the user about a choice of columns."""

from collections.abc import Callable, Iterator, Sequence

from tdi_core.ingest.records import Note
from tdi_core.ingest.tables import places, scores, texts
from tdi_core.ingest.tables.columns import listed
from tdi_core.ingest.tables.fields import DATE_FIELDS
from tdi_core.ingest.tables.judging import Choice
from tdi_core.ingest.tables.profiles import Column
from tdi_core.ingest.tables.words import is_anonymous


def problem(columns: Sequence[Column], choice: Choice, fixed: Choice) -> Note | None:
    """Unnamed prose is a review only beside stars or dates, and stars alone only under their name."""
    words, ratings = choice.get("text", []), choice.get("rating", [])
    if "file" in choice or fixed.get("text") or fixed.get("rating") or any(map(texts.is_sure, words)):
        return None
    if any(column.has("review person") and column.has("rating") for column in ratings):
        return None
    if words and choice.keys() & {"date", "written", "date_dmy", "date_mdy"}:
        return None
    # A list of places has descriptions and averages.
    stars = [column for column in ratings if not scores.has_fractions(column, step=0.5)]
    if any(words or scores.rating(column) >= scores.BY_VALUES for column in stars):
        return None
    likely = tuple(one.header for one in [one for one in columns if one.prose > 0.4] or columns)
    return Note(
        f"No column is known to hold reviews or ratings. The text may be in {listed(likely)}.", "text", likely
    )


def notes(columns: Sequence[Column], choice: Choice, fixed: Choice) -> Iterator[Note]:
    """Only about fields that the user has not settled: an unused column matters where its field is empty."""
    used = {column for taken in choice.values() for column in taken}
    unused = [column for column in columns if column not in used and column.sample]
    settled = choice.keys() | fixed.keys()
    words = choice["text"][0].cells if "text" in choice else []
    looks: dict[str, tuple[str, Callable[[Column], bool]]] = {
        "rating": ("ratings", _may_be_ratings),
        "date": ("dates", _may_be_dates),
        "attraction": ("places", lambda column: _may_be_places(column, words)),
    }
    for field, (things, test) in looks.items():
        is_open = settled.isdisjoint(DATE_FIELDS if field == "date" else [field])
        if is_open and (likely := tuple(column.header for column in unused if test(column))):
            yield Note(f"No {things} were read, but there may be some in {listed(likely)}.", field, likely)
    if "text" not in fixed and not any(map(texts.is_sure, choice.get("text", ()))):
        least = max((column.length for column in choice.get("text", ())), default=0) / 2
        if likely := tuple(one.header for one in unused if one.length > least and texts.is_unnamed_text(one)):
            yield Note(f"There may be more of the reviews' text in {listed(likely)}.", "text", likely)
    for field, taken in choice.items():
        if field not in fixed and (doubt := _doubt(field, taken[0])):
            yield Note(doubt, field, (taken[0].header,))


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
    if (
        field in ("date", "written")
        and len(column.sample) > 30
        and len({cell[:10] for cell in column.sample}) == 1
    ):
        return f"All the dates in {name} are the same, so it may be the day of the export."
    return None


def _may_be_ratings(column: Column) -> bool:
    if column.has("rating"):
        return column.numbers > 0.5 and not column.has("average place count")
    is_open = column.has("machine") or not column.has("count id other date year month day place")
    return is_open and len(set(column.sample)) > 1 and scores.holds_ratings(column)


def _may_be_dates(column: Column) -> bool:
    return not column.has("reply scrape id link count other") and column.dates > 0.4


def _may_be_places(column: Column, words: Sequence[str]) -> bool:
    if not column.tags <= {
        "place",
        "location",
        "town",
        "name",
        "title",
        "link",
        "source",
        "id",
        "address",
        "label",
    }:
        return False
    if column.numbers > 0.5 or column.dates > 0.4 or len(set(column.sample)) < 2:
        return False
    return places.sorts_rows(column, words) or (column.has("place location") and column.length < 60)
