"""What one import would add, as the planning of its photos and tables notes it down."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from tdi_core.importing.places import Places
from tdi_core.importing.scanning import Scan
from tdi_core.importing.summary import UNNAMED, Choice, Destination, ImportSummary, Options, PartSummary
from tdi_core.ingest.records import Note
from tdi_core.store.imports import Part


@dataclass
class Planned:
    scan: Scan
    options: Options
    places: Places
    part_ids: Iterator[int]
    summary: ImportSummary
    parts: list[Part] = field(default_factory=list)
    attractions: set[int] = field(default_factory=set)
    platforms: set[str] = field(default_factory=set)
    items: list[tuple[PartSummary, Destination, list[int]]] = field(default_factory=list)

    def choice(self, key: str) -> Choice:
        return self.options.choices.get(key, Choice())

    def destination(self, about: PartSummary, found: str, attraction: int | None) -> list[int]:
        """The list for the items that go there."""
        destination, items = Destination(found, "", False), list[int]()
        if attraction:
            destination = Destination(found, self.places.name(attraction), self.places.is_known(attraction))
            self.attractions.add(attraction)
        if destination.name == UNNAMED:
            about.notes.append(Note("Nothing says which attraction this is about.", "attraction"))
        about.attractions.append(destination)
        self.items.append((about, destination, items))
        return items
