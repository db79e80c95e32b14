"""Metadata and annotation tables: what their rows say about photos, and which photo each row means."""

import dataclasses
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from tdi_core.ingest.cells import fold
from tdi_core.ingest.files import Entry
from tdi_core.ingest.records import PhotoDetails, Skipped, Source
from tdi_core.ingest.values import Values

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


def read_details(
    values: Values, table: str, attraction: str | None, salt: str
) -> Iterator[PhotoDetails | Skipped]:
    """One record a photo: where a table has a row for each label, the rows are joined."""
    dates, origins, trip_types = values.dates(), values.origins(), values.trip_types()
    visitors, labels, captions = values.visitors(salt), values.joined("labels"), values.names("caption")
    files, sources, attractions = values.cells("file"), values.cells("source"), values.names("attraction")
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
            file=posixpath.normpath(files[row].replace("\\", "/")),
            attraction=attraction or attractions[row] or None,
            source=SOURCES.get(fold(sources[row])),
            date=dates[row],
            visitor=visitors[row],
            origin=origins[row],
            trip_type=trip_types[row],
            link=links[row] or None,
            credit=credits[row] or None,
            licence=licences[row] or None,
            review=reviews[row] or None,
            annotations=tuple(filter(None, phrases)),
        )
        photos[details.file, attractions[row]].append(details)
    for rows in photos.values():
        annotations = tuple(dict.fromkeys(phrase for one in rows for phrase in one.annotations))
        merged = {name: value for one in reversed(rows) for name, value in facts(one).items()}
        yield dataclasses.replace(rows[0], annotations=annotations, **merged)


def facts(details: PhotoDetails) -> dict[str, Any]:
    """What a row states, under the names that Photo has for it."""
    return {name: value for name in FACTS if (value := getattr(details, name))}


class PhotoIndex:
    """Finds the photos of an import by any ending of their paths, whatever the letter case."""

    def __init__(self, photos: Sequence[Entry]) -> None:
        self._by_ending: defaultdict[str, list[Entry]] = defaultdict(list)
        for photo in photos:
            for ending in _endings(photo.location):
                self._by_ending[ending].append(photo)

    def find(self, details: PhotoDetails, table: Entry) -> list[Entry]:
        """The photos that a row may mean: beside the table, else anywhere, else in a folder since moved."""
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(table.location), details.file))
        moved = [ending for ending in _endings(details.file) if "/" in ending]
        for ending in (_endings(beside)[0], _endings(details.file)[0], *moved):
            if found := self._by_ending.get(ending):
                named = [
                    one for one in found if fold(one.folder or one.root) == fold(details.attraction or "")
                ]
                return named or found
        return []


def _endings(path: str) -> list[str]:
    parts = path.casefold().strip("/").split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]
