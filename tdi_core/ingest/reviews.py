"""A review table's rows to reviews, each with a key that is the same in overlapping exports."""

import re
from collections import defaultdict
from collections.abc import Iterator

from tdi_core.ingest import limits
from tdi_core.ingest.cells import one_line, review_text
from tdi_core.ingest.keys import salted
from tdi_core.ingest.languages import detect_language, parse_language
from tdi_core.ingest.records import Review, Skipped
from tdi_core.ingest.values import Values

SHORTEST_ID = 8  # shorter ids are often row numbers, which the next export gives to other reviews
SHORT_TEXT_BYTES = 30  # "Great!" and "좋아요" are written by many people
LOOPED_ROWS = 50
LINK = re.compile(r"""https?://(?:(?!,\s*https?:)[^\s"'<>|;\]])+""")
PROFILE = re.compile(r"(?i)/(profile|members?|users?|contrib)/")


def read_reviews(values: Values, file: str, attractions: list[str], salt: str) -> Iterator[Review | Skipped]:
    """One record a row. An ambiguous column raises InputError before the first."""
    ratings, dates, origins = values.ratings(), values.dates(), values.origins()
    trip_types, visitors = values.trip_types(), values.visitors(salt)
    texts, titles, languages = values.cells("text"), values.cells("title"), values.cells("language")
    ids, links, photos = values.cells("id"), values.cells("link"), values.joined("photo_links")
    own_ids, own_links = _identifying(ids, texts, dates), _identifying(links, texts, dates)
    # A scraper that loops repeats long and short reviews alike.
    long = [pair for pair in zip(texts, dates, strict=True) if not _is_short(pair[0])]
    looped = len(long) - len(set(long)) > max(LOOPED_ROWS, len(long) / 10)
    alike: defaultdict[tuple[str, str], dict[object, int]] = defaultdict(dict)

    for row, number in enumerate(values.table.numbers):
        text, title = review_text(texts[row]), one_line(review_text(titles[row]))
        if problem := _problem(text + title, ratings[row], attractions[row]):
            yield Skipped(file, problem, number)
            continue
        # Tripadvisor's exports always have the link and only sometimes the numeric id; Google's the reverse.
        marks = (own_links[row], own_ids[row]) if ids[row].isdigit() else (own_ids[row], own_links[row])
        if mark := next((mark for mark in marks if len(mark) >= SHORTEST_ID), None):
            key = salted(salt, "id", mark)
        else:
            content = salted(
                salt, visitors[row], one_line(text), title, ratings[row], dates[row], origins[row]
            )
            # Equal rows are one review scraped twice, unless their ids differ or anyone might write them.
            common = not visitors[row] and not looped and _is_short(text + title)
            others = alike[attractions[row], content]
            key = salted(salt, content, others.setdefault(ids[row] or (common and number), len(others)))
        yield Review(
            key=key,
            attraction=attractions[row],
            file=file,
            text=text or title,
            title=title if text and title else None,
            rating=ratings[row],
            date=dates[row],
            origin=origins[row],
            language=(languages[row] and parse_language(languages[row])) or detect_language(text or title),
            trip_type=trip_types[row],
            visitor=visitors[row],
            external_id=ids[row] or None,
            link=links[row] if LINK.match(links[row]) and not PROFILE.search(links[row]) else None,
            photo_links=tuple(dict.fromkeys(LINK.findall(photos[row]))),
        )


def _is_short(text: str) -> bool:
    return len(text.encode()) < SHORT_TEXT_BYTES


def _problem(words: str, rating: float | None, attraction: str) -> str | None:
    if len(words) > limits.TEXT_LENGTH:
        return f"The text has {len(words):,} characters and the limit is {limits.TEXT_LENGTH:,}: shorten it."
    if not words and rating is None:
        return "The row has neither text nor a rating."
    if words.lower() in ("total", "total:", "grand total"):
        return "The row is a total."
    return None if attraction else "The row names no attraction: fill it in, or pass --attraction NAME."


def _identifying(marks: list[str], texts: list[str], dates: list[str | None]) -> list[str]:
    """Ids or links, blank where different reviews share one, as they do a link to the attraction's page."""
    first: dict[str, object] = {}
    shared = {
        mark for mark, *said in zip(marks, texts, dates, strict=True) if first.setdefault(mark, said) != said
    }
    return ["" if mark in shared else mark for mark in marks]
