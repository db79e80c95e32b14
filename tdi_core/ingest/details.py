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
        merged = {name: value for one in reversed(rows) for name, value in _facts(one).items()}
        yield dataclasses.replace(rows[0], annotations=annotations, **merged)


def _facts(details: PhotoDetails) -> dict[str, Any]:
    """What a row states, under the names that Photo has for it."""
    return {name: value for name in FACTS if (value := getattr(details, name))}


def match_details(
    rows: list[tuple[Entry, PhotoDetails]], photos: Sequence[Entry], attraction: str | None
) -> tuple[dict[Entry, dict[str, Any]], list[PhotoDetails | Skipped]]:
    """What the rows of tables state about the photos of this import, and the records left for the caller."""
    by_ending: defaultdict[str, list[Entry]] = defaultdict(list)
    for photo in photos if rows else ():
        for ending in _endings(photo.location):
            by_ending[ending].append(photo)
    matches = [(details, _find(by_ending, details, table)) for table, details in rows]
    # Attractions may each have a "1.jpg": a photo takes the rows of one attraction only.
    claimed = {found[0]: one.attraction for one, found in matches if len(found) == 1 and one.attraction}
    claimed |= {
        photo: one.attraction
        for one, found in matches
        for photo in found
        if one.attraction and _agree(one, photo)
    }
    stated: defaultdict[Entry, dict[str, Any]] = defaultdict(dict)
    rest: list[PhotoDetails | Skipped] = []
    for details, found in matches:
        own = [photo for photo in found if _agree(details, photo)]
        found = own or [
            one for one in found if details.attraction in (None, claimed.get(one, details.attraction))
        ]
        if len(found) > 1:
            reason = f'Several photos are called "{details.file}": put the folder before the name.'
            rest.append(Skipped(details.table, reason, details.row))
        elif found:
            stated[found[0]] |= _facts(details)
            if details.annotations:
                place = stated[found[0]].get("attraction") or attraction or found[0].place
                rest.append(dataclasses.replace(details, file=found[0].file, attraction=place))
        else:
            rest.append(details)
    return stated, rest


def _find(by_ending: dict[str, list[Entry]], details: PhotoDetails, table: Entry) -> list[Entry]:
    """The photos that a row may mean: beside the table, else any whose path ends so, in any letter case."""
    beside = posixpath.normpath(posixpath.join(posixpath.dirname(table.location), details.file))
    endings = _endings(details.file)
    is_absolute = re.match(r"/|\w+:", details.file)  # and perhaps from another computer
    tries = [_endings(beside)[0], *(endings if is_absolute else endings[:1])]
    return next(filter(None, map(by_ending.get, tries)), [])


def _agree(details: PhotoDetails, photo: Entry) -> bool:
    return (details.attraction or "").casefold() == photo.place.casefold()


def _endings(path: str) -> list[str]:
    parts = path.casefold().strip("/").split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]
