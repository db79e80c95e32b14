"""Metadata and annotation tables: what their rows say about photos."""

import dataclasses
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from tdi_core.ingest.cells import fold
from tdi_core.ingest.records import PhotoDetails, Skipped, Source
from tdi_core.ingest.tables.profiles import LINK
from tdi_core.ingest.tables.values import Values

SOURCES: dict[str, Source] = {
    "visitor": "visitor",
    "visitors": "visitor",
    "tourist": "visitor",
    "ugc": "visitor",
    "official": "official",
    "dmo": "official",
}
FACTS = (
    "attraction",
    "source",
    "date",
    "visitor",
    "origin",
    "trip_type",
    "link",
    "credit",
    "licence",
    "review",
)


def read_details(values: Values, table: str, salt: str) -> Iterator[PhotoDetails | Skipped]:
    """One record a photo: where a table has a row for each label, the rows are joined."""
    dates, origins, trip_types = values.dates(), values.origins(), values.trip_types()
    visitors, labels, captions = values.visitors(salt), values.joined("labels"), values.names("caption")
    files, sources, attractions = values.cells("file"), values.cells("source"), values.attractions()
    links, credits, licences, reviews = map(values.names, ("link", "credit", "licence", "review"))
    photos: defaultdict[tuple[str, str], list[PhotoDetails]] = defaultdict(list)
    for row, number in enumerate(values.table.numbers):
        if not files[row]:
            yield Skipped(table, "The row names no photo file.", number)
            continue
        phrases = [label.strip(" \t'\"[]") for label in re.split(r"[,;|\n]", labels[row])] + [captions[row]]
        details = PhotoDetails(
            table=table,
            row=number,
            file=_path(files[row]),
            attraction=attractions[row] or None,
            source=SOURCES.get(fold(sources[row])),
            date=dates[row],
            visitor=visitors[row],
            origin=origins[row],
            trip_type=trip_types[row],
            link=links[row] or (files[row] if LINK.match(files[row]) else None),
            credit=credits[row] or None,
            licence=licences[row] or None,
            review=reviews[row] or None,
            annotations=tuple(filter(None, phrases)),
        )
        photos[details.file, attractions[row]].append(details)
    for rows in photos.values():
        annotations = tuple(dict.fromkeys(phrase for one in rows for phrase in one.annotations))
        merged = {name: value for one in reversed(rows) for name, value in _facts(one).items()}
        yield dataclasses.replace(rows[0], annotations=annotations, **merged)


def _path(cell: str) -> str:
    """A downloaded photo is named after the last part of its link."""
    if LINK.match(cell):
        return unquote(posixpath.basename(cell.partition("?")[0]))
    return posixpath.normpath(cell.replace("\\", "/"))


def _facts(details: PhotoDetails) -> dict[str, Any]:
    """What a row states, under the names that Photo has for it."""
    return {name: value for name in FACTS if (value := getattr(details, name))}
