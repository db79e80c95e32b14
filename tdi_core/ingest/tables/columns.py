"""Which columns hold which field: the user's choice, else what headers and values show."""

import itertools
from collections.abc import Iterable, Mapping, Sequence

from tdi_core.errors import InputError
from tdi_core.ingest.cells import fold
from tdi_core.ingest.tables.fields import FIELDS, PHOTO_ONLY, REVIEW_ONLY, SEVERAL
from tdi_core.ingest.tables.judging import Choice, Judge, photo_file_score
from tdi_core.ingest.tables.profiles import Column
from tdi_core.ingest.tables.table import Table


def check_fields(chosen: Iterable[str]) -> None:
    if unknown := [field for field in chosen if field not in FIELDS]:
        raise InputError(f'There is no field "{unknown[0]}": use one of {", ".join(FIELDS)}.')


def find_header(table: Table, name: str) -> str | None:
    if name in table.columns:
        return name
    return next((header for header in table.columns if fold(header) == fold(name) != ""), None)


def listed(headers: Iterable[str]) -> str:
    return ", ".join(f'"{header[:40]}"' for header in itertools.islice(headers, 20))


def users_choice(table: Table, columns: Sequence[Column], chosen: Mapping[str, Sequence[str]]) -> Choice:
    """What applies to this table: the fields that are switched off, and those whose headers it has."""
    by_header = {column.header: column for column in columns}
    choice = {}
    for field, names in chosen.items():
        headers = dict.fromkeys(filter(None, (find_header(table, name) for name in names)))
        if headers or not any(names):
            choice[field] = [by_header[header] for header in headers][: None if field in SEVERAL else 1]
    return choice


def choose_columns(columns: Sequence[Column], fixed: Choice) -> Choice:
    """The user's choice changes only what it names, and a column that it frees stays unused."""
    about_photos = _is_about_photos(columns, fixed)
    judge, foreign = (Judge.photos, REVIEW_ONLY) if about_photos else (Judge.reviews, PHOTO_ONLY)
    fixed = {field: used for field, used in fixed.items() if field not in foreign}
    choice = judge(Judge(columns, {}))
    if fixed:
        taken = {column for used in fixed.values() for column in used}
        freed = {column for field in fixed for column in choice.get(field, ())}
        kept = {
            field: [
                one for one in used if one not in taken or (one.links and field in ("link", "attraction"))
            ]
            for field, used in choice.items()
        }
        choice = judge(Judge(columns, {field: used for field, used in kept.items() if used} | fixed, freed))
    return {field: choice[field] for field in FIELDS if choice.get(field)}


def _is_about_photos(columns: Sequence[Column], fixed: Choice) -> bool:
    if "file" in fixed or fixed.get("text"):
        return bool(fixed.get("file"))
    files = [column for column in columns if photo_file_score(column)]
    if not files:
        return False
    reviews = Judge(columns, {}).reviews()
    words = reviews.get("text", [])
    rated = any(
        column.has("rating") and column.share(_is_whole) > 0.5 for column in reviews.get("rating", ())
    )
    if all(column.links > 0.5 for column in files):  # posts and reviews link to their photos too
        return not rated and not any(column.prose > 0.4 for column in words)
    said = any(column.has("review text") and column.prose > 0.5 for column in words)
    return not said and not (rated and words)


def _is_whole(cell: str) -> bool:
    """Google Vision's "score" is a share."""
    return not cell.startswith("0.")
