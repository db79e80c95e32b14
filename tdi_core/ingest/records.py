"""What an import yields. Dates are ISO to the precision known: 2024, 2024-05 or 2024-05-31."""

from dataclasses import dataclass, field
from typing import Literal

Source = Literal["visitor", "official"]


@dataclass(frozen=True)
class Image:
    """A photo file's content, upright and without EXIF."""

    width: int
    height: int
    preview: bytes
    thumbnail: bytes
    date: str | None


@dataclass(frozen=True)
class Photo:
    hash: str
    attraction: str
    file: str
    source: Source
    image: Image | None  # None when the workspace already holds this content
    date: str | None = None  # from a metadata table; it beats the image's own date
    visitor: str | None = None
    origin: str | None = None
    trip_type: str | None = None
    link: str | None = None
    credit: str | None = None
    licence: str | None = None
    review: str | None = None  # the id or link of the review that it came with


@dataclass(frozen=True)
class PhotoDetails:
    """A row of a metadata or annotation table."""

    table: str
    row: int
    file: str
    attraction: str | None = None
    source: Source | None = None
    date: str | None = None
    visitor: str | None = None
    origin: str | None = None
    trip_type: str | None = None
    link: str | None = None
    credit: str | None = None
    licence: str | None = None
    review: str | None = None
    annotations: tuple[str, ...] = ()


@dataclass(frozen=True)
class Review:
    attraction: str
    file: str
    text: str  # empty for a star-only review
    title: str | None = None
    rating: float | None = None  # 1 to 5
    date: str | None = None
    origin: str | None = None  # ISO 3166 alpha-2
    language: str | None = None  # ISO 639-1, where the table states it
    trip_type: str | None = None
    visitor: str | None = None  # a salted hash, never a name
    external_id: str | None = None
    link: str | None = None
    photo_links: tuple[str, ...] = ()
    translation: str | None = None  # what the export brought beside the original
    platform: str | None = None
    row: int | None = None


@dataclass(frozen=True)
class Skipped:
    file: str
    reason: str
    row: int | None = None  # None when the whole file was skipped
    location: str = field(default="", compare=False)  # the file's full path
    place: str = field(default="", compare=False)  # the attraction that it was meant for


@dataclass(frozen=True)
class Note:
    """A sentence for pages and terminals alike, so it names no option."""

    text: str
    field: str | None = None  # the field whose choice of column would settle it
    headers: tuple[str, ...] = ()  # the likely choices
