"""The record of imports: what each was, which of its parts still count, and what it skipped."""

import datetime
import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from sqlite_utils import Database

from tdi_core.errors import InputError
from tdi_core.ingest.records import Image, Review, Skipped
from tdi_core.store import attractions
from tdi_core.store.database import AMONG, as_list, writing

COUNTS = ("photos", "reviews", "duplicate_photos", "duplicate_reviews", "changed", "detail_rows", "skipped")


@dataclass(frozen=True)
class Import:
    id: int
    date: str | None
    path: str
    options: dict[str, Any]
    platform: str | None
    counts: dict[str, int]
    groups_before: dict[str, str]
    synthetic: bool


@dataclass(frozen=True)
class Part:
    id: int
    content: str | None = None
    layout: str | None = None
    columns: dict[str, list[str]] = field(default_factory=dict)
    names: dict[str, int] = field(default_factory=dict)


def listing(db: Database) -> list[Import]:
    """The oldest first."""
    rows = db.query("SELECT * FROM imports ORDER BY id")
    nested = ("options", "counts", "groups_before")
    return [Import(**row | {name: json.loads(row[name]) for name in nested}) for row in rows]


def find(db: Database, import_id: int | None) -> Import:
    """By default the latest."""
    found = [one for one in listing(db) if import_id in (None, one.id)]
    if not found:
        raise InputError(f"There is no import {'to undo' if import_id is None else f'number {import_id}'}.")
    return found[-1]


def now() -> str:
    """Exact enough to tell one command's imports from the next one's."""
    return datetime.datetime.now().isoformat(" ", "milliseconds")


def add(db: Database, date: str, path: str, options: Mapping[str, Any], *, synthetic: bool = False) -> int:
    sql = "INSERT INTO imports (date, path, options, synthetic) VALUES (?, ?, ?, ?) RETURNING id"
    return db.execute(sql, [date, path, json.dumps(options, ensure_ascii=False), synthetic]).fetchone()[0]


def update(db: Database, import_id: int, **values: Any) -> None:
    stored = {name: json.dumps(v) if isinstance(v, dict) else v for name, v in values.items()}
    db.table("imports").update(import_id, stored)


def delete(db: Database, import_id: int) -> None:
    db.execute("DELETE FROM imports WHERE id = ?", [import_id])


def forget_unused(db: Database) -> None:
    """The imports that hold nothing any more, and the choices of attractions that are gone."""
    db.execute(
        """DELETE FROM parts WHERE NOT EXISTS (SELECT 1 FROM photo_versions WHERE part_id = id)
        AND NOT EXISTS (SELECT 1 FROM review_versions WHERE part_id = id)"""
    )
    db.execute("DELETE FROM imports WHERE id NOT IN (SELECT import_id FROM parts)")
    db.execute(
        """UPDATE parts SET names = (SELECT json_group_object(key, value) FROM json_each(names)
        WHERE value IN (SELECT id FROM attractions)) WHERE names != '{}'"""
    )


def add_part(db: Database, import_id: int, part: Part) -> None:
    chosen = [json.dumps(one, ensure_ascii=False) for one in (part.columns, part.names)]
    db.execute(
        "INSERT INTO parts VALUES (?, ?, ?, ?, ?, ?)",
        [part.id, import_id, part.content, part.layout, *chosen],
    )


def parts(db: Database, import_id: int) -> set[int]:
    return {row[0] for row in db.execute("SELECT id FROM parts WHERE import_id = ?", [import_id])}


def with_content(db: Database, content: str) -> set[int]:
    return {row[0] for row in db.execute("SELECT id FROM parts WHERE content = ?", [content])}


def replaced_parts(db: Database, without: int | None = None) -> set[int]:
    """The tables that a later import read again, were the import `without` undone."""
    rows = db.execute(
        """SELECT id FROM (SELECT id, import_id < max(import_id) OVER (PARTITION BY content) AS replaced
        FROM parts WHERE content NOT NULL AND import_id IS NOT ?) WHERE replaced""",
        [without],
    )
    return {row[0] for row in rows}


def remembered(db: Database, layout: str) -> tuple[dict[str, list[str]], dict[str, int]]:
    """The columns and attractions last chosen for a table with these headers."""
    sql = "SELECT columns, names FROM parts WHERE layout = ? ORDER BY id DESC LIMIT 1"
    columns, names = db.execute(sql, [layout]).fetchone() or ("{}", "{}")
    return json.loads(columns), json.loads(names)


def next_id(db: Database, table: str) -> int:
    return 1 + (db.execute("SELECT seq FROM sqlite_sequence WHERE name = ?", [table]).fetchone() or [0])[0]


def synthetic_attractions(db: Database) -> set[int]:
    sample = "SELECT parts.id FROM parts JOIN imports ON imports.id = import_id WHERE synthetic"
    sql = " UNION ".join(
        f"""SELECT {kind}s.attraction_id FROM {kind}_versions JOIN {kind}s ON id = item_id
        WHERE part_id IN ({sample})"""
        for kind in ("photo", "review")
    )
    return {row[0] for row in db.execute(sql)}


def latest_reviews(db: Database) -> list[int]:
    """Those that the latest import of reviews was the first to bring, with the others of its command."""
    rows = db.execute(
        """WITH latest AS (SELECT parts.id FROM parts JOIN imports ON imports.id = import_id WHERE date = (
            SELECT max(date) FROM imports WHERE json_extract(counts, '$.reviews') > 0))
        SELECT DISTINCT item_id FROM review_versions AS own WHERE part_id IN latest AND NOT EXISTS (
            SELECT 1 FROM review_versions WHERE item_id = own.item_id
            AND part_id < (SELECT min(id) FROM latest))"""
    )
    return [row[0] for row in rows]


def put_images(db: Database, images: Mapping[str, Image]) -> None:
    """Ahead of the photos that show them, so that an interrupted import need not decode them again."""
    with writing(db, visible=False):
        for key, image in images.items():
            size = [key, image.width, image.height, image.date]
            db.execute("INSERT OR IGNORE INTO images VALUES (?, ?, ?, ?)", size)
            db.execute(
                "INSERT OR IGNORE INTO previews VALUES (?, ?, ?)", [key, image.thumbnail, image.preview]
            )


def known_hashes(db: Database) -> set[str]:
    return {row[0] for row in db.execute("SELECT hash FROM images")}


def known_links(db: Database) -> set[str]:
    return {row[0] for row in db.execute("SELECT link FROM photos WHERE link IS NOT NULL")}


def photo_files(db: Database) -> Iterable[tuple[int, str, str, int]]:
    return db.execute("SELECT id, file, hash, attraction_id FROM photos")


def reviews_with_photo_links(db: Database) -> Iterator[Review]:
    rows = db.query(
        """SELECT name AS attraction, file, text, date, visitor, origin, trip_type, external_id, link,
            photo_links
        FROM reviews JOIN attractions ON attractions.id = attraction_id WHERE photo_links NOT NULL"""
    )
    for row in list(rows):
        row["photo_links"] = tuple(json.loads(row["photo_links"]))
        yield Review(**row)


def add_skipped(db: Database, import_id: int | None, skipped: Iterable[Skipped]) -> None:
    rows = [
        (one.file, one.row, one.reason, import_id, one.location or one.file, attractions.key(one.place))
        for one in skipped
    ]
    db.conn.executemany("INSERT INTO skipped VALUES (?, ?, ?, ?, ?, ?)", rows)


def clear_skipped(db: Database, paths: Iterable[str], files: Iterable[tuple[str, str]]) -> None:
    """What lay under paths that are read again, or is one of these files of these attractions."""
    read = {(PurePosixPath(file).name, attractions.key(place)) for file, place in files}
    names, folders = {name for name, _ in read}, tuple(f"{path}/" for path in paths)
    settled = [
        row
        for row, file, location, place in db.execute("SELECT rowid, file, location, place FROM skipped")
        if f"{location}/".startswith(folders)
        or ((PurePosixPath(file).name, place) in read if place else PurePosixPath(file).name in names)
    ]
    db.execute(f"DELETE FROM skipped WHERE rowid {AMONG}", [as_list(settled)])
