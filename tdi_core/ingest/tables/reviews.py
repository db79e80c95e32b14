"""A review table's rows to reviews."""

from collections.abc import Iterator

from tdi_core.ingest import limits
from tdi_core.ingest.cells import one_line, review_text, text_and_translation
from tdi_core.ingest.languages import parse_language
from tdi_core.ingest.records import Review, Skipped
from tdi_core.ingest.tables.platforms import platform_named
from tdi_core.ingest.tables.profiles import LINK, PROFILE
from tdi_core.ingest.tables.values import Values
from tdi_core.ingest.tables.words import is_listed


def read_reviews(values: Values, file: str, salt: str, platform: str | None) -> Iterator[Review | Skipped]:
    """One record a row. `platform` is for the rows that name none."""
    ratings, dates, origins = values.ratings(), values.dates(), values.origins()
    trip_types, visitors, attractions = values.trip_types(), values.visitors(salt), values.attractions()
    texts, translations = _texts(values, "text"), _texts(values, "translation")
    titles = values.parsed(
        "title", lambda cell: "" if is_listed(cell, "no_text") else one_line(review_text(cell))
    )
    languages = values.parsed("language", lambda cell: parse_language(cell) if cell else None)
    platforms = values.parsed("platform", lambda cell: platform_named(cell) or one_line(cell) or platform)
    links = values.parsed(
        "link", lambda cell: cell if LINK.match(cell) and not PROFILE.search(cell) else None
    )
    ids, photos = values.cells("id"), values.joined("photo_links")
    for row, number in enumerate(values.table.numbers):
        (text, inline), title = texts[row], titles[row]
        translation = translations[row][0] or inline
        text = text or translation
        if problem := _problem(max(text + title, translation, key=len), ratings[row]):
            yield Skipped(file, problem, number)
            continue
        yield Review(
            attraction=attractions[row],
            file=file,
            text=text or title,
            title=title if text and title else None,
            rating=ratings[row],
            date=dates[row],
            origin=origins[row],
            language=languages[row],
            trip_type=trip_types[row],
            visitor=visitors[row],
            external_id=ids[row] or None,
            link=links[row],
            photo_links=tuple(dict.fromkeys(LINK.findall(photos[row]))) if photos[row] else (),
            translation=translation if translation and translation != text else None,
            platform=platforms[row],
            row=number,
        )


def _texts(values: Values, field: str) -> list[tuple[str, str]]:
    """Each row's words and the translation inside them, from one column or several."""
    boxes = [values.table.columns[header] for header in values.columns.get(field, ())]
    if len(boxes) < 2:
        return values.parsed(field, _words)
    return [_joined(cells) for cells in zip(*boxes, strict=True)]


def _words(cell: str) -> tuple[str, str]:
    return ("", "") if is_listed(cell, "no_text") else text_and_translation(cell)


def _joined(cells: tuple[str, ...]) -> tuple[str, str]:
    """Without the boxes that say nothing, or that a column of all boxes together repeats."""
    parts = dict(_words(cell) for cell in cells if cell and not is_listed(cell, "no_answer"))
    kept = [text for text in parts if text and not any(text in other for other in parts if other != text)]
    translated = "\n".join(parts[text] or text for text in kept) if any(parts.values()) else ""
    return "\n".join(kept), translated


def _problem(words: str, rating: float | None) -> str | None:
    if len(words) > limits.TEXT_LENGTH:
        return f"The text has {len(words):,} characters and the limit is {limits.TEXT_LENGTH:,}: shorten it."
    if not words and rating is None:
        return "The row has neither text nor a rating."
    if len(words) < 12 and words.lower() in ("total", "total:", "grand total"):
        return "The row is a total."
    return None
