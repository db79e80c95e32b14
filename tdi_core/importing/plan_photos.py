"""Plan the photos of some imports, and what their tables say about photos."""

import dataclasses
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence

from tdi_core.importing.photo_rows import Known, PhotoFiles
from tdi_core.importing.planned import Planned
from tdi_core.importing.scanning import PhotoFolder, TableFile
from tdi_core.importing.summary import UNNAMED, PartSummary
from tdi_core.ingest.records import PhotoDetails, Skipped
from tdi_core.store.imports import Part
from tdi_core.store.ledger import Photos, Row, Version, filled

Copy = tuple[Version, str, list[int]]  # a file: what it says, where it lies, and its destination's items


def add_folders(ledger: Photos, imports: Sequence[Planned]) -> list[Known]:
    """A photo that is held elsewhere moves. Only those that come together may be in several places."""
    wanted: dict[str, dict[tuple, list[Copy]]] = defaultdict(lambda: defaultdict(list))  # by hash and place
    for planned in imports:
        for folder in planned.scan.folders:
            for copy in _copies(planned, folder):
                _, attraction, said, (key,) = copy[0]
                wanted[key][attraction, said["source"]].append(copy)
    ledger.load(hash=wanted)
    held = defaultdict(list)
    for item, versions in ledger.versions.items():
        held[versions[0].marks[0]].append(item)
    added = []
    for key, places in wanted.items():
        there = {ledger.latest(item): item for item in reversed(held[key])}
        moving = [item for item in held[key] if ledger.latest(item) not in places]
        for place, copies in places.items():
            own = there.get(place) or (moving.pop(0) if moving else None)
            for version, location, items in copies:
                items.append(own := ledger.add(own, version))
                added.append(Known(own, location, key, ledger.root(version.attraction)))
        for item in moving:
            ledger.add(item, version)
    return added


def _copies(planned: Planned, folder: PhotoFolder) -> Iterator[Copy]:
    choice, places = planned.choice(folder.key), planned.places
    source = choice.source or folder.source or planned.options.source
    planned.summary.parts.append(about := PartSummary(folder.key, folder.label, "photos", source))
    if choice.leave_out:
        return
    name = choice.names.get(folder.name) or planned.options.attraction
    implied = None if name else places.called(folder.name) or places.like(folder.name, or_new=False)
    attraction = implied or places.get(name or folder.name or UNNAMED)
    planned.parts.append(part := Part(next(planned.part_ids)))
    items = planned.destination(about, folder.name, attraction)
    for entry, key in folder.photos:
        said = filled({"hash": key, "source": source, "file": entry.file, "date": entry.date})
        yield Version(part.id, attraction, said, (key,)), entry.location, items


def add_details(
    ledger: Photos,
    files: PhotoFiles,
    planned: Planned,
    about: PartSummary,
    source: TableFile,
    rows: list[PhotoDetails],
    part: Part,
) -> list[Skipped]:
    """An attraction that is given for the whole import only helps to find the photos, and moves none."""
    chosen, fixed, places = planned.choice(source.key).names, planned.options.attraction, planned.places
    names = [fixed or chosen.get(row.attraction or "") or row.attraction for row in rows]
    hints = [ledger.root(places.called(name)) if name else None for name in names]
    answers = files.find(rows, hints, source.entry.location)
    ledger.load(hash={photo.hash for found in answers if isinstance(found, list) for photo in found})
    lists: dict[str, list[int]] = {}
    skipped = []
    for row, name, found in zip(rows, names, answers, strict=True):
        if isinstance(found, str):
            skipped.append(Skipped("", found, row.row))
            continue
        attraction, label = places.get(name) if name and not fixed else None, row.attraction or ""
        if label not in lists:
            lists[label] = planned.destination(about, label, attraction)
        lists[label].append(found[0].item)
        for photo in found:
            ledger.add(photo.item, Version(part.id, attraction, _said(row), (photo.hash,)))
    return skipped


def _said(row: PhotoDetails) -> Row:
    said = {name: value for name, value in dataclasses.asdict(row).items() if name in Photos.columns}
    return filled(said | {"file": None, "labels": json.dumps(row.annotations) if row.annotations else None})
