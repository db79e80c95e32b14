"""Store a plan in one transaction, so that an import is there whole or not at all."""

import dataclasses
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path, PurePosixPath
from typing import Any

from sqlite_utils import Database

from tdi_core import bundle
from tdi_core.importing.planned import Planned
from tdi_core.importing.planning import Plan
from tdi_core.importing.summary import ImportSummary, Options
from tdi_core.ingest import files
from tdi_core.ingest.languages import detect_language
from tdi_core.ingest.records import Photo, Skipped
from tdi_core.running.progress import Progress
from tdi_core.store import attractions, database, imports, readings, upkeep
from tdi_core.store.ledger import Change, Photos, Reviews, Version, filled

ROWS_A_REPORT = 1000


def store(db: Database, workspace: Path, plan: Plan, progress: Progress) -> ImportSummary:
    _detect_languages(plan, progress)
    changes = plan.photos.changes(), plan.reviews.changes()
    summary, date = plan.counted(*changes), imports.now()
    with changing(db, workspace, *changes):
        for attraction_id, name in plan.places.new.items():
            attractions.add(db, name, attraction_id)
        for planned in plan.imports:
            summary.ids += _record(db, plan, planned, date)
        save(db, plan.photos, plan.reviews, *changes)
    return summary


@contextmanager
def changing(db: Database, workspace: Path, *changes: list[Change]) -> Iterator[None]:
    disturbs = any(map(upkeep.disturbs_a_build, changes))
    with database.exclusive(workspace) if disturbs else nullcontext(), database.writing(db):
        yield


def save(
    db: Database, photos: Photos, reviews: Reviews, photo_changes: list[Change], review_changes: list[Change]
) -> None:
    upkeep.save_photos(db, photos, photo_changes)
    upkeep.save_reviews(db, reviews, review_changes)
    if (reshuffled := upkeep.reshuffled(review_changes)) and readings.exist(db):
        from tdi_core.reviews.sentiment import decide

        readings.relabel(db, reshuffled, decide)  # a review's label depends on the attraction's others
    upkeep.collect_garbage(db)


def store_fetched(
    db: Database, records: Iterable[Photo | Skipped], path: str, options: dict[str, Any], platform: str | None
) -> ImportSummary:
    """One import that grows photo by photo, so that an interrupted download keeps what it has."""
    summary, part = ImportSummary(), imports.Part(imports.next_id(db, "parts"))
    for record in records:
        if isinstance(record, Photo) and record.image:
            imports.put_images(db, {record.hash: record.image})
        with database.writing(db):
            imports.clear_skipped(db, [record.file], [])
            if isinstance(record, Skipped):
                summary.skipped.append(record)
                imports.add_skipped(db, None, [record])
                continue
            if not summary.ids:
                summary.ids.append(imports.add(db, imports.now(), path, filled(options)))
                imports.add_part(db, summary.ids[0], part)
            is_new = _add_fetched(db, record, part.id, platform)
            summary += ImportSummary(photos=is_new, duplicate_photos=not is_new)
            imports.update(db, summary.ids[0], counts=_counts(summary), platform=platform)
    return summary


def _add_fetched(db: Database, photo: Photo, part: int, platform: str | None) -> bool:
    ledger = Photos(db, attractions.roots(db), imports.replaced_parts(db))
    attraction = attractions.lookup(db, photo.attraction) or attractions.add(db, photo.attraction)
    ledger.load(hash=[photo.hash])
    place = ledger.root(attraction), photo.source
    held = [item for item, row in ledger.stored.items() if (row["attraction_id"], row["source"]) == place]
    said = filled({name: getattr(photo, name, None) for name in Photos.columns} | {"platform": platform})
    ledger.add(held[0] if held else None, Version(part, attraction, said, (photo.hash,)))
    upkeep.save_photos(db, ledger, ledger.changes())
    return not held


def _detect_languages(plan: Plan, progress: Progress) -> None:
    """Detecting takes longer than all the rest, so a preview does without, and a known text keeps its own."""
    parts, ledger = {part.id for planned in plan.imports for part in planned.parts}, plan.reviews
    for done, versions in enumerate(ledger.versions.values(), 1):
        known = {said["text"]: said["language"] for _, _, said, _ in versions if "language" in said}
        for said in (version.said for version in versions if version.part in parts):
            if "language" not in said and (code := known.get(said["text"]) or detect_language(said["text"])):
                said["language"] = code
        if (len(ledger.versions) - done) % ROWS_A_REPORT == 0 and len(ledger.versions) > ROWS_A_REPORT:
            progress("Reading reviews", done, len(ledger.versions))


def _record(db: Database, plan: Plan, planned: Planned, date: str) -> list[int]:
    """Its id. An import that could use nothing gets none, and leaves only its reasons."""
    scan, summary, import_id = planned.scan, planned.summary, None
    if planned.parts:
        is_sample = f"{scan.path}/".startswith(f"{files.location(bundle.SAMPLE)}/")
        import_id = imports.add(
            db, date, _on_record(scan.path), _options(plan.options, planned), synthetic=is_sample
        )
        for part in planned.parts:
            imports.add_part(db, import_id, part)
        imports.update(
            db,
            import_id,
            counts=_counts(summary),
            platform=", ".join(sorted(planned.platforms)) or None,
            groups_before=_regroup(db, plan, planned),
        )
    read = [(entry.file, folder.name) for folder in scan.folders for entry, _ in folder.photos]
    read += [(table.entry.file, table.name) for table in scan.tables]
    imports.clear_skipped(db, scan.covers, [*read, *((one.file, one.place) for one in summary.skipped)])
    imports.add_skipped(db, import_id, summary.skipped)
    return [import_id] if import_id else []


def _on_record(path: str) -> str:
    """An upload's folder is gone a moment later."""
    own = PurePosixPath(path)
    if not own.is_relative_to(files.location(bundle.uploads())):
        return path
    return "Uploaded photos" if own.name == bundle.UPLOAD else own.name


def _regroup(db: Database, plan: Plan, planned: Planned) -> dict[int, str]:
    if not plan.options.group:
        return {}
    group, before = attractions.group_name(db, plan.options.group), attractions.groups(db)
    moved = {plan.photos.root(attraction) or attraction for attraction in planned.attractions}
    for attraction_id in moved:
        attractions.set_group(db, attraction_id, group)
    return {key: before[key] for key in moved if before.get(key, group) != group}


def _options(options: Options, planned: Planned) -> dict[str, Any]:
    """Those that are not the defaults. Attractions go by id in the parts, so a removed one leaves no name."""
    sources = {part.source for part in planned.summary.parts if part.attractions}
    columns = {name: list(headers) for part in planned.parts for name, headers in part.columns.items()}
    given = dataclasses.asdict(dataclasses.replace(options, choices={}))
    given |= {"source": "official" in sources and "official", "columns": columns}
    return {name: value for name, value in given.items() if value}


def _counts(summary: ImportSummary) -> dict[str, int]:
    return {name: getattr(summary, name) for name in imports.COUNTS} | {"skipped": len(summary.skipped)}
