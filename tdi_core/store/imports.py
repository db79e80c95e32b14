"""Store imported records, and account for each."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields
from itertools import islice
from typing import Any

from sqlite_utils import Database

from tdi_core.ingest.records import Photo, PhotoDetails, Record, Review, Skipped
from tdi_core.store import attractions
from tdi_core.store.database import writing

DETAILS = ("date", "visitor", "origin", "trip_type", "link", "credit", "licence", "review")
REVIEW_FIELDS = [f.name for f in fields(Review) if f.name not in ("attraction", "photo_links")]


@dataclass
class ImportSummary:
    photos: int = 0
    duplicate_photos: int = 0
    reviews: int = 0
    duplicate_reviews: int = 0
    detail_rows: int = 0  # rows of metadata and annotation tables that found their photo
    skipped: list[Skipped] = field(default_factory=list)

    def __add__(self, other: "ImportSummary") -> "ImportSummary":
        return ImportSummary(*(getattr(self, f.name) + getattr(other, f.name) for f in fields(self)))

    @property
    def used(self) -> int:
        return self.photos + self.duplicate_photos + self.reviews + self.duplicate_reviews + self.detail_rows

    def describe(self) -> str:
        parts = [
            f"{noun}: {added:,} imported, {duplicates:,} duplicate."
            for noun, added, duplicates in (
                ("Photos", self.photos, self.duplicate_photos),
                ("Reviews", self.reviews, self.duplicate_reviews),
            )
            if added or duplicates
        ]
        parts += [f"Rows about photos: {self.detail_rows:,} applied."] if self.detail_rows else []
        return " ".join([*(parts or ["Nothing was imported."]), f"Skipped: {len(self.skipped):,}."])


def add(db: Database, records: Iterable[Record], batch_size: int = 200) -> ImportSummary:
    """Commit batch by batch, so that an interrupted import keeps what it has read."""
    importer, stream = _Importer(db), iter(records)
    while batch := list(islice(stream, batch_size)):
        with writing(db):
            for record in batch:
                importer.add(record)
    with writing(db):
        _inherit_from_reviews(db)
    return importer.summary


def known_hashes(db: Database) -> set[str]:
    return {row[0] for row in db.execute("SELECT hash FROM images")}


def known_links(db: Database) -> set[str]:
    return {row[0] for row in db.execute("SELECT link FROM photos WHERE link IS NOT NULL")}


def reviews_with_photo_links(db: Database) -> Iterator[Review]:
    rows = db.query(
        f"""SELECT {", ".join(REVIEW_FIELDS)}, photo_links, name AS attraction
        FROM reviews JOIN attractions ON attractions.id = attraction_id WHERE photo_links != '[]'"""
    )
    for row in list(rows):
        row["photo_links"] = tuple(json.loads(row["photo_links"]))
        yield Review(**row)


class _Importer:
    def __init__(self, db: Database) -> None:
        self.db = db
        self.summary = ImportSummary()
        self.attraction_ids: dict[str, int] = {}
        self.files_seen: set[str] = set()
        self.by_file_name: dict[str, list[dict[str, Any]]] | None = None

    def add(self, record: Record) -> None:
        file = record.table if isinstance(record, PhotoDetails) else record.file
        if file not in self.files_seen:  # this reading of the file replaces an earlier one's complaints
            self.files_seen.add(file)
            self.db.execute("DELETE FROM skipped WHERE file = ?", [file])
        match record:
            case Photo():
                self._photo(record)
            case Review():
                self._review(record)
            case PhotoDetails():
                self._details(record)
            case Skipped():
                self._skip(record)

    def _photo(self, photo: Photo) -> None:
        if image := photo.image:
            size = [photo.hash, image.width, image.height, image.date]
            self.db.execute("INSERT OR IGNORE INTO images VALUES (?, ?, ?, ?)", size)
            pictures = [photo.hash, image.thumbnail, image.preview]
            self.db.execute("INSERT OR IGNORE INTO previews VALUES (?, ?, ?)", pictures)
        identity = [self._attraction(photo.attraction), photo.hash, photo.source]
        added = self.db.execute(
            "INSERT OR IGNORE INTO photos (attraction_id, hash, source, file) VALUES (?, ?, ?, ?)",
            [*identity, photo.file],
        ).rowcount
        self._update(photo, "attraction_id = ? AND hash = ? AND source = ?", identity)
        self.summary.photos += added
        self.summary.duplicate_photos += 1 - added

    def _review(self, review: Review) -> None:
        values = [getattr(review, name) for name in REVIEW_FIELDS]
        added = self.db.execute(
            f"""INSERT OR IGNORE INTO reviews (attraction_id, photo_links, {", ".join(REVIEW_FIELDS)})
            VALUES (?, ?{", ?" * len(values)})""",
            [self._attraction(review.attraction), json.dumps(review.photo_links), *values],
        ).rowcount
        self.summary.reviews += added
        self.summary.duplicate_reviews += 1 - added

    def _details(self, row: PhotoDetails) -> None:
        photos = self._photos_named(row)
        if len({photo["hash"] for photo in photos}) != 1:
            problem = "Several photos are" if photos else "No photo is"
            advice = "add its folder to the name" if photos else "import the photo first"
            self._skip(Skipped(row.table, f'{problem} called "{row.file}": {advice}.', row.row))
            return
        for photo in photos:
            self._update(row, "id = ?", [photo["id"]])
            if row.source:
                self.db.execute(
                    "UPDATE OR IGNORE photos SET source = ? WHERE id = ?", [row.source, photo["id"]]
                )
        if row.annotations:
            given = [photos[0]["hash"], json.dumps(row.annotations)]
            self.db.execute("INSERT OR REPLACE INTO given_annotations VALUES (?, ?)", given)
        self.summary.detail_rows += 1

    def _photos_named(self, row: PhotoDetails) -> list[dict[str, Any]]:
        """The stored photos whose path ends like the row's, or the other way round."""
        if self.by_file_name is None:
            self.by_file_name = defaultdict(list)
            for photo in self.db.query("SELECT id, hash, file, attraction_id FROM photos"):
                self.by_file_name[_parts(photo["file"])[0]].append(photo)
        wanted = _parts(row.file)
        photos = [
            photo
            for photo in self.by_file_name[wanted[0]]
            if all(ours == theirs for ours, theirs in zip(_parts(photo["file"]), wanted, strict=False))
        ]
        if len(photos) > 1 and row.attraction:
            attraction_id = attractions.lookup(self.db, row.attraction)
            return [photo for photo in photos if photo["attraction_id"] == attraction_id] or photos
        return photos

    def _update(self, record: Photo | PhotoDetails, where: str, parameters: list[Any]) -> None:
        stated = {name: getattr(record, name) for name in DETAILS if getattr(record, name)}
        if stated:
            changes = ", ".join(f"{name} = ?" for name in stated)
            self.db.execute(f"UPDATE photos SET {changes} WHERE {where}", [*stated.values(), *parameters])

    def _skip(self, skipped: Skipped) -> None:
        self.db.execute("INSERT INTO skipped VALUES (?, ?, ?)", [skipped.file, skipped.row, skipped.reason])
        self.summary.skipped.append(skipped)

    def _attraction(self, name: str) -> int:
        if name not in self.attraction_ids:
            self.attraction_ids[name] = attractions.find_or_add(self.db, name)
        return self.attraction_ids[name]


def _parts(file: str) -> list[str]:
    return file.replace("\\", "/").casefold().split("/")[::-1]


def _inherit_from_reviews(db: Database) -> None:
    """A photo takes from its review whatever neither a table nor its EXIF has said."""
    citing = defaultdict(list)  # no index leads from a photo to its review, so a join would be quadratic
    for photo_id, *review in db.execute("SELECT id, attraction_id, review FROM photos WHERE review NOT NULL"):
        citing[tuple(review)].append(photo_id)
    for column in ("external_id", "link") if citing else ():
        reviews = db.execute(
            f"""SELECT attraction_id, {column}, visitor, origin, language, trip_type, date FROM reviews
            WHERE {column} IN (SELECT review FROM photos)"""
        )
        db.conn.executemany(
            """UPDATE photos SET visitor = coalesce(visitor, ?), origin = coalesce(origin, ?),
                language = coalesce(language, ?), trip_type = coalesce(trip_type, ?),
                date = coalesce(date, (SELECT date FROM images WHERE hash = photos.hash), ?)
            WHERE id = ?""",
            [(*review[2:], photo_id) for review in reviews for photo_id in citing[review[:2]]],
        )
