"""Which column holds which field: the user's choice, else the headers, else the values."""

import itertools
import re
import statistics
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from tdi_core.errors import InputError
from tdi_core.ingest.cells import fold
from tdi_core.ingest.dates import parse_date
from tdi_core.ingest.fields import EXPORTS, FIELDS, NAMES, PHOTO_ONLY, REVIEW_ONLY, folded
from tdi_core.ingest.origins import parse_origins
from tdi_core.ingest.ratings import NUMBER, read_rating
from tdi_core.ingest.tables import Table

SAMPLE = 200
PHOTO_NAME = re.compile(r"(?i)(?!https?:).*\.(jpe?g|jfif|png|webp|hei[cf]|avif|tiff?|gif|bmp)")
DATE_FIELDS = {"date", "date_dmy", "date_mdy", "written", "year"}
# Headers of columns whose values can pass for a review's text, rating, date or origin.
DECOYS = re.compile(
    r"(?i)repl(y|ies)|respon|answer|owner|translat|crawl|scrap|export|updat|place|hotel|address|total|averag"
    r"|count(?!r)|num|page|vote|like|helpful|contrib|index|rank|level|label|sentiment|price|size|night|birth"
    r"|^(id|no|nr)$|[ _]id$|(?-i:I[dD]$)"
)


@dataclass(frozen=True)
class Guess:
    columns: dict[str, str]  # field -> header
    problem: str | None = None


def check_fields(chosen: Iterable[str]) -> None:
    if unknown := [field for field in chosen if field not in FIELDS]:
        raise InputError(f'--column has no field "{unknown[0]}": use one of {", ".join(FIELDS)}.')


def find_header(table: Table, name: str) -> str | None:
    if name in table.columns:
        return name
    return next((header for header in table.columns if fold(header) == fold(name)), None)


def guess_columns(table: Table, chosen: Mapping[str, str]) -> Guess:
    """`chosen` wins wherever the table has that header; an empty header switches a field off."""
    samples = {header: _sample(cells) for header, cells in table.columns.items()}
    fixed = {field: found for field, name in chosen.items() if name and (found := find_header(table, name))}
    off = {field for field, name in chosen.items() if not name}
    names = {field: [] if field in off else NAMES[field] for field in FIELDS}
    for signs, fields in EXPORTS.values():
        if set(folded(signs)) <= set(map(fold, samples)):
            names = names | {field: folded(headers) for field, headers in fields.items() if field not in off}

    about_photos = _by_name(samples, names, fixed, without=REVIEW_ONLY)
    columns = _by_name(samples, names, fixed, without=PHOTO_ONLY)
    if _is_photo_table(samples, about_photos, columns, fixed):
        return Guess(about_photos)

    open_fields = [field for field in FIELDS if names[field] and field not in columns]
    return Guess(columns, _by_values(samples, columns, open_fields) or _without_text(samples, columns, off))


def _sample(cells: list[str]) -> list[str]:
    filled = list(filter(None, cells))
    return filled[:: len(filled) // SAMPLE + 1]


def _by_name(
    samples: dict[str, list[str]], names: dict[str, list[str]], fixed: dict[str, str], without: Iterable[str]
) -> dict[str, str]:
    columns = {field: header for field, header in fixed.items() if field not in without}
    # "Rating (1-5)" is a rating, and "photos/0" the first of the photos.
    free = {stem(header): header for header in reversed(samples) if header not in fixed.values()}
    free |= {fold(header): header for header in reversed(samples) if header not in fixed.values()}
    for field in FIELDS:
        found = [free[name] for name in names[field] if name in free and free[name] not in columns.values()]
        if field == "text":  # "review" may hold the stars, and "reviews" a count
            found = [header for header in found if not _mostly(NUMBER.fullmatch, samples[header], 0.9)]
        if found and field not in columns and field not in without:
            columns[field] = next((header for header in found if samples[header]), found[0])
    return columns


def stem(header: str) -> str:
    return fold(re.sub(r"\(.*\)|\d+", "", header))


def _without_text(samples: dict[str, list[str]], columns: dict[str, str], off: set[str]) -> str | None:
    """Ratings alone will do, as long as no column looks like the text that goes with them."""
    if "text" in columns:
        return None
    unused = [header for header in samples if header not in columns.values()]
    prose = [header for header in unused if "text" not in off and _are_texts(samples[header])]
    if not prose and stem(columns.get("rating", "")) in NAMES["rating"]:
        return None
    candidates = listed(prose or samples)
    return f"No column is known as the text: pass --column text=HEADER with one of {candidates}."


def _is_photo_table(
    samples: dict[str, list[str]], photos: dict[str, str], reviews: dict[str, str], fixed: dict[str, str]
) -> bool:
    if "file" in fixed or "text" in fixed or "file" not in photos:
        return "file" in fixed
    text = reviews.get("text", "")
    has_text = text and text != photos.get("labels")
    has_reviews = has_text and ("rating" in reviews or _mostly(_is_prose, samples[text], 0.5))
    return not has_reviews and _mostly(PHOTO_NAME.fullmatch, samples[photos["file"]], 0.5)


def _by_values(samples: dict[str, list[str]], columns: dict[str, str], fields: list[str]) -> str | None:
    """Add to `columns` the open fields that just one column fits; say so where several do."""

    def free() -> dict[str, list[str]]:
        taken = set(columns.values())
        return {h: cells for h, cells in samples.items() if cells and h not in taken and not DECOYS.search(h)}

    for header, cells in free().items():
        # These two may be the reviewer's or the attraction's; an attraction's repeats.
        if fold(header) in ("name", "location"):
            repeats = len(set(cells)) * 5 <= len(cells) and not _are_origins(cells)
            field = "attraction" if repeats else "visitor" if fold(header) == "name" else "origin"
            if field in fields:
                columns.setdefault(field, header)

    tests = {"rating": _are_ratings, "date": _are_dates, "origin": _are_origins, "text": _are_texts}
    for field, fits in tests.items():
        if field not in fields or field in columns or (field == "date" and DATE_FIELDS & columns.keys()):
            continue
        found = [header for header, cells in free().items() if fits(cells)]
        if field == "text" and found:  # a title or a town is much shorter than a review
            lengths = {header: statistics.mean(map(len, samples[header])) for header in found}
            found = [header for header in found if 2 * lengths[header] > max(lengths.values())]
        if len(found) > 1:
            return f"The {field} may be in {listed(found)}: pass --column {field}=HEADER to say which."
        if found and (
            field != "text" or columns.keys() & {"rating", *DATE_FIELDS}
        ):  # else it is any document
            columns[field] = found[0]
    return None


def _mostly(test: Callable[[str], object], cells: list[str], share: float) -> bool:
    return sum(bool(test(cell)) for cell in cells) > share * len(cells)


def _are_ratings(cells: list[str]) -> bool:
    def fits(cell: str) -> bool:
        value, top = read_rating(cell) or (0, None)
        bare = NUMBER.fullmatch(cell.strip("[]'\"").lower()) or re.search(
            r"(?i)star|bubble|별|星|分|점", cell
        )
        return bool(top or (bare and (1 <= value <= 5 or value in range(10, 51, 5))))

    counts_rows = len(cells) > 2 and all(
        a.isdecimal() and b == str(int(a[:9]) + 1) for a, b in itertools.pairwise(cells)
    )
    return not counts_rows and _mostly(fits, cells, 0.9)


def _are_dates(cells: list[str]) -> bool:
    def fits(cell: str) -> bool:  # a bare number is more often an id, unless it makes a recent day
        date = parse_date(cell, day_first=True) or ""
        return len(cell) < 50 and (
            len(date) == 10 and "2005" < date < "2035" if cell.isdigit() else len(date) > 4
        )

    return _mostly(
        fits, cells, 0.9 if _mostly(str.isdigit, cells, 0.5) else 0.4
    )  # the newest may be "2 weeks ago"


def _are_origins(cells: list[str]) -> bool:
    places = [cell for cell in cells if 2 < len(cell) < 60 or not cell.isascii()]  # "de" may be a language
    countries = parse_origins(places)
    return len(countries) > 1 and _mostly(countries.get, cells, 0.4)


def _are_texts(cells: list[str]) -> bool:
    return _mostly(_is_prose, cells, 0.4) and len(set(cells)) * 5 > len(cells)


def _is_prose(cell: str) -> bool:
    return not cell.startswith("http") and (cell.count(" ") > 1 or (len(cell) > 5 and not cell.isascii()))


def listed(headers: Iterable[str]) -> str:
    return ", ".join(f'"{header[:40]}"' for header in itertools.islice(headers, 20))
