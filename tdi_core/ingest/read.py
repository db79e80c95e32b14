"""Folders, zips and files to records."""

import contextlib
import dataclasses
import os
from collections.abc import Container, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from tdi_core.errors import InputError
from tdi_core.ingest import limits
from tdi_core.ingest.columns import check_fields, find_header, guess_columns, listed
from tdi_core.ingest.decode import decode
from tdi_core.ingest.details import match_details, read_details
from tdi_core.ingest.files import Entry, walk
from tdi_core.ingest.keys import content_hash
from tdi_core.ingest.records import Photo, PhotoDetails, Record, Review, Skipped, Source
from tdi_core.ingest.reviews import read_reviews
from tdi_core.ingest.tables import SUFFIXES, Table, read_tables
from tdi_core.ingest.values import Values
from tdi_core.running.parallel import CORES, in_parallel
from tdi_core.running.progress import Progress, silent

THREADS = min(4, CORES)  # each may hold a very large photo
ROWS_A_REPORT = 1000
VIDEOS = (".mp4", ".mov", ".m4v", ".avi", ".mkv", ".webm")


def read(
    paths: Sequence[Path],
    *,
    attraction: str | None = None,
    source: Source = "visitor",
    columns: Mapping[str, str] | None = None,
    salt: str = "",
    known: Container[str] = frozenset(),
    progress: Progress = silent,
) -> Iterator[Record]:
    """Yield the reviews, then the photos, then what tables say about photos that only the caller can find.

    A photo whose hash is in `known` is not decoded. A wrong path or column raises InputError at once;
    whatever else cannot be read becomes a Skipped.
    """
    chosen = dict(columns or {})
    check_fields(chosen)
    for path in paths:
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises where a parent is closed to us)
            raise InputError(f"There is no file or folder at {path}.")
    found = [item for path in paths for item in walk(path)]
    entries = [item for item in found if isinstance(item, Entry)]
    tables = [entry for entry in entries if entry.suffix in SUFFIXES]
    photos = [entry for entry in entries if entry.suffix not in SUFFIXES]
    _check_headers(tables, set(filter(None, chosen.values())))

    def records() -> Iterator[Record]:
        yield from (item for item in found if isinstance(item, Skipped))
        rows: list[tuple[Entry, PhotoDetails]] = []
        for done, entry in enumerate(tables):
            progress("Reading tables", done, len(tables))
            for record in _read_file(entry, chosen, attraction, salt, progress):
                if isinstance(record, PhotoDetails):
                    rows.append((entry, record))
                else:
                    yield record
        if tables:
            progress("Reading tables", len(tables), len(tables))
        stated, rest = match_details(rows, photos, attraction)
        for done, record in enumerate(_read_photos(photos, stated, attraction, source, known), 1):
            yield record
            progress("Reading photos", done, len(photos))
        yield from rest

    return records()


def _check_headers(tables: list[Entry], missing: set[str]) -> None:
    """A --column may be meant for only some of the files, but one that fits none is a typing error."""
    seen: dict[str, None] = {}
    for entry in tables:
        if missing:
            with contextlib.suppress(InputError):
                for table in read_tables(entry.file, entry.read(limits.TABLE_BYTES)):
                    missing = {name for name in missing if not find_header(table, name)}
                    seen |= dict.fromkeys(table.columns)
    if missing and seen:
        raise InputError(f'No table has a column "{min(missing)}": use one of {listed(seen)}.')


def _read_file(
    entry: Entry, chosen: dict[str, str], attraction: str | None, salt: str, progress: Progress
) -> Iterator[Record]:
    try:
        tables = read_tables(entry.file, entry.read(limits.TABLE_BYTES))
    except InputError as error:
        yield Skipped(entry.file, str(error))
        return
    for table in tables:
        sheet, total = f'Sheet "{table.sheet}": ' if table.sheet else "", len(table.numbers)
        try:
            for done, record in enumerate(_read_table(entry, table, chosen, attraction, salt), 1):
                yield (
                    Skipped(entry.file, sheet + record.reason, record.row)
                    if isinstance(record, Skipped)
                    else record
                )
                if (
                    isinstance(record, Review)
                    and total > ROWS_A_REPORT
                    and (total - done) % ROWS_A_REPORT == 0
                ):
                    progress("Reading reviews", done, total)
        except InputError as error:
            yield Skipped(entry.file, f"{sheet}{error}")


def _read_table(
    entry: Entry, table: Table, chosen: dict[str, str], attraction: str | None, salt: str
) -> Iterator[Record]:
    guess = guess_columns(table, chosen)
    if guess.problem:
        raise InputError(guess.problem)
    values = Values(table, guess.columns)
    if "file" in guess.columns:
        yield from read_details(values, entry.file, attraction, salt)
    else:
        named = values.attractions()
        fallback = entry.folder or ("" if any(named) else entry.own_name)
        yield from read_reviews(values, entry.file, [attraction or name or fallback for name in named], salt)
    yield from (Skipped(entry.file, reason, number) for number, reason in table.broken.items())


def _read_photos(
    entries: list[Entry],
    stated: dict[Entry, dict[str, Any]],
    attraction: str | None,
    source: Source,
    known: Container[str],
) -> Iterator[Photo | Skipped]:
    """Only decoding runs on the pool, so neither a zip nor `known` is shared between threads."""

    def load(entry: Entry) -> tuple[Photo | Skipped, bytes | None]:
        try:
            data = _photo_bytes(entry)
        except InputError as error:
            return Skipped(entry.file, str(error)), None
        photo = Photo(content_hash(data), attraction or entry.place, entry.file, source, None)
        return dataclasses.replace(photo, **stated.get(entry, {})), None if photo.hash in known else data

    return in_parallel(lambda loaded: _with_image(*loaded), map(load, entries), THREADS)


def _photo_bytes(entry: Entry) -> bytes:
    """Extensions lie, so whatever is not a table is tried as a photo."""
    if entry.suffix == ".zip":
        raise InputError("It is a zip inside a zip: unpack the outer one first.")
    if entry.suffix in VIDEOS:
        raise InputError("It is a video, and only photos and tables are read.")
    return entry.read(limits.PHOTO_BYTES)


def _with_image(photo: Photo | Skipped, data: bytes | None) -> Photo | Skipped:
    try:
        if isinstance(photo, Skipped) or data is None:
            return photo
        return dataclasses.replace(photo, image=decode(data))
    except InputError as error:
        return Skipped(photo.file, str(error))
