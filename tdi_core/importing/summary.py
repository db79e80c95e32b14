"""What a person chooses for an import, and what they are told of it before and after."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Literal

from tdi_core.ingest.records import Note, Skipped, Source

UNNAMED = "Unnamed attraction"


@dataclass(frozen=True)
class Choice:
    """For one table or folder."""

    columns: Mapping[str, Sequence[str]] = field(default_factory=dict)  # no headers: the field is off
    names: Mapping[str, str] = field(default_factory=dict)  # the attraction for each name that was `found`
    source: Source | None = None
    leave_out: bool = False


@dataclass(frozen=True)
class Options:
    attraction: str | None = None
    source: Source = "visitor"
    columns: Mapping[str, Sequence[str]] = field(default_factory=dict)
    group: str | None = None
    choices: Mapping[str, Choice] = field(default_factory=dict)  # by a part's key


@dataclass
class Destination:
    """The rows or photos of a part that go to one attraction."""

    found: str  # the name in the file or folder
    name: str  # empty if they are skipped for want of one
    known: bool
    rows: int = 0
    new: int = 0
    changed: int = 0  # known ones that get other details, or move


@dataclass
class PartSummary:
    """A table or a folder of photos."""

    key: str
    label: str
    kind: Literal["reviews", "photos", "details"]
    source: Source | None = None
    samples: dict[str, list[str]] = field(default_factory=dict)  # some values under every header
    columns: dict[str, tuple[str, ...]] = field(default_factory=dict)  # those that are used, by field
    fields: dict[str, bool] = field(
        default_factory=dict
    )  # all that it could fill; true if from several columns
    remembered: bool = False  # some choices are the last ones made for such a table
    attractions: list[Destination] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    problem: Note | None = None


@dataclass
class ImportSummary:
    photos: int = 0
    duplicate_photos: int = 0
    reviews: int = 0
    duplicate_reviews: int = 0
    changed: int = 0  # of the duplicates
    detail_rows: int = 0  # rows of metadata and annotation tables that found their photo
    skipped: list[Skipped] = field(default_factory=list)
    withdrawn: int = 0  # reviews that only an earlier reading of the same table gave
    parts: list[PartSummary] = field(default_factory=list)
    ids: list[int] = field(default_factory=list)  # of the imports that were stored

    def __add__(self, other: ImportSummary) -> ImportSummary:
        return ImportSummary(*(getattr(self, f.name) + getattr(other, f.name) for f in fields(self)))

    @property
    def used(self) -> int:
        return self.photos + self.duplicate_photos + self.reviews + self.duplicate_reviews + self.detail_rows

    def describe(self, *, stored: bool = True) -> str:
        parts = [
            f"{noun}: {added:,} {'imported' if stored else 'new'}, {duplicates:,} duplicate."
            for noun, added, duplicates in (
                ("Photos", self.photos, self.duplicate_photos),
                ("Reviews", self.reviews, self.duplicate_reviews),
            )
            if added or duplicates
        ]
        parts += [f"Updated or moved: {self.changed:,}."] if self.changed else []
        parts += [f"Replaced from the earlier reading: {self.withdrawn:,}."] if self.withdrawn else []
        parts += [f"Rows about photos: {self.detail_rows:,} applied."] if self.detail_rows else []
        nothing = "Nothing was imported." if stored else "There is nothing to import."
        return " ".join([*(parts or [nothing]), f"Skipped: {len(self.skipped):,}."])
