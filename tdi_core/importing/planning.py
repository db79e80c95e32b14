"""Work out in memory all that some imports would change. A preview and the import itself share this."""

import itertools
from collections.abc import Mapping, Sequence
from functools import cached_property

from sqlite_utils import Database

from tdi_core.errors import InputError
from tdi_core.importing import plan_photos, plan_reviews
from tdi_core.importing.photo_rows import Known, PhotoFiles
from tdi_core.importing.places import Places
from tdi_core.importing.planned import Planned
from tdi_core.importing.same_reviews import SameReviews
from tdi_core.importing.scanning import Scan, TableFile
from tdi_core.importing.summary import ImportSummary, Options, PartSummary
from tdi_core.ingest.records import PhotoDetails, Review, Skipped
from tdi_core.ingest.tables.columns import find_header, listed
from tdi_core.ingest.tables.fields import FIELDS, PHOTO_ONLY, REVIEW_ONLY, SEVERAL
from tdi_core.ingest.tables.table import Table
from tdi_core.store import imports
from tdi_core.store.ledger import Change, Photos, Reviews

SAMPLES = 3
LITERAL = "exported"  # the one field that may be given as a value in place of a header


class Plan:
    def __init__(self, db: Database, scans: Sequence[Scan], options: Options, salt: str) -> None:
        _check_headers([source.table for scan in scans for source in scan.tables], options.columns)
        self.db, self.options, self.salt, self.places = db, options, salt, Places(db)
        self.replaced, part_ids = imports.replaced_parts(db), itertools.count(imports.next_id(db, "parts"))
        self.photos = Photos(db, self.places.roots, self.replaced)
        self.reviews = Reviews(db, self.places.roots, self.replaced)
        self.imports = [
            Planned(scan, options, self.places, part_ids, ImportSummary(skipped=list(scan.skipped)))
            for scan in scans
        ]
        self._same = SameReviews(self.reviews)
        self._added = plan_photos.add_folders(self.photos, self.imports)
        for planned in self.imports:
            for source in planned.scan.tables:
                self._add_table(planned, source)

    def counted(self, photos: list[Change], reviews: list[Change]) -> ImportSummary:
        """Fill in each import's counts from the ledgers' changes, and add them up."""
        changes = {"photos": photos, "reviews": reviews}
        new = {kind: {one.item for one in own if not one.before} for kind, own in changes.items()}
        changed = {
            kind: {one.item for one in own if one.before and one.after} for kind, own in changes.items()
        }
        for planned in self.imports:
            for about, destination, items in planned.items:
                kind, distinct = "reviews" if about.kind == "reviews" else "photos", set(items)
                destination.rows, destination.changed = len(items), len(changed[kind] & distinct)
                changed[kind] -= distinct
                counts = {"detail_rows": len(items)}
                if about.kind != "details":
                    destination.new = len(new[kind] & distinct)
                    new[kind] -= distinct
                    counts = {kind: destination.new, f"duplicate_{kind}": len(items) - destination.new}
                for name, count in (counts | {"changed": destination.changed}).items():
                    setattr(planned.summary, name, getattr(planned.summary, name) + count)
        withdrawn = sum(not one.after and bool(self.reviews.versions[one.item]) for one in reviews)
        return sum((planned.summary for planned in self.imports), ImportSummary(withdrawn=withdrawn))

    @cached_property
    def _files(self) -> PhotoFiles:
        return PhotoFiles(self._added, map(Known._make, imports.photo_files(self.db)))

    def _add_table(self, planned: Planned, source: TableFile) -> None:
        choice, table = planned.choice(source.key), source.table
        last_columns, last_names = imports.remembered(self.db, source.layout)
        chosen, kept = _chosen_columns(table, {**self.options.columns, **choice.columns}, last_columns)
        contents = source.contents(kept | chosen, self.salt)
        foreign = REVIEW_ONLY if "file" in contents.columns else PHOTO_ONLY
        about = PartSummary(
            source.key,
            source.label,
            "details" if "file" in contents.columns else "reviews",
            samples={
                h: list(itertools.islice(filter(None, cells), SAMPLES)) for h, cells in table.columns.items()
            },
            columns=contents.columns,
            fields={name: name in SEVERAL for name in FIELDS if name == "file" or name not in foreign},
            remembered=bool(kept),
            notes=list(contents.notes),
            problem=contents.problem,
        )
        planned.summary.parts.append(about)
        if choice.leave_out:
            return
        skipped = [record for record in contents.records if isinstance(record, Skipped)]
        if len(skipped) < len(contents.records):  # a reading that gives nothing replaces none
            part = imports.Part(
                next(planned.part_ids), source.content, source.layout, kept | chosen, last_names
            )
            earlier = imports.with_content(self.db, source.content)
            self.replaced |= earlier
            for ledger in (self.photos, self.reviews):
                ledger.load(part_id=earlier)
            if reviews := [record for record in contents.records if isinstance(record, Review)]:
                skipped += plan_reviews.add_reviews(
                    self._same, planned, about, source, reviews, part, earlier
                )
            else:
                rows = [record for record in contents.records if isinstance(record, PhotoDetails)]
                skipped += plan_photos.add_details(
                    self.photos, self._files, planned, about, source, rows, part
                )
            planned.parts += [part] if about.attractions else []
            planned.platforms |= {contents.platform} if contents.platform else set()
        skipped += [Skipped("", contents.problem.text)] if contents.problem else []
        sheet, entry = f'Sheet "{table.sheet}": ' if table.sheet else "", source.entry
        place = about.attractions[0].name if len(about.attractions) == 1 else source.name
        planned.summary.skipped += [
            Skipped(entry.file, sheet + one.reason, one.row, entry.location, place) for one in skipped
        ]


def _chosen_columns(
    table: Table, given: Mapping[str, Sequence[str]], last: dict[str, list[str]]
) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """Those given now that apply to this table, and those of last time that they leave standing."""
    chosen = {
        name: list(headers)
        for name, headers in given.items()
        if name == LITERAL or all(find_header(table, header) for header in headers)
    }
    taken = {None, *(find_header(table, header) for headers in chosen.values() for header in headers)}
    return chosen, {
        name: headers
        for name, headers in last.items()
        if name not in chosen and taken.isdisjoint(find_header(table, header) for header in headers)
    }


def _check_headers(tables: list[Table], columns: Mapping[str, Sequence[str]]) -> None:
    """A column may be meant for only some of the files, but one that fits none is a typing error."""
    for name, headers in columns.items():
        for header in headers if tables and name != LITERAL else ():
            if not any(find_header(table, header) for table in tables):
                seen = dict.fromkeys(known for table in tables for known in table.columns)
                raise InputError(f'No table has a column "{header}": use one of {listed(seen)}.')
