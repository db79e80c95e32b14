"""Undo an import or remove an attraction, after saying exactly what will go."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from sqlite_utils import Database

from tdi_core.importing.storing import changing, save
from tdi_core.store import attractions, edits, imports, merges, upkeep
from tdi_core.store.ledger import Photos, Reviews
from tdi_core.wording import counted, listed


@dataclass(frozen=True)
class Loss:
    """What taking something back does, or would do."""

    subject: str
    photos: int
    reviews: int
    restored: int  # photos and reviews that get their earlier details or place again
    kept: int  # those that other imports also brought
    attractions: list[str]  # that go altogether
    edits: int
    import_id: int | None = None

    def describe(self, *, done: bool = False) -> str:
        going = {"photo": self.photos, "review": self.reviews, "category edit": self.edits}
        parts = [counted(count, noun) for noun, count in going.items() if count]
        names = [f"“{name}”" for name in self.attractions]
        parts += [f"the attraction{'s' * (len(names) > 1)} {listed(names)}"] if names else []
        sentences = [f"{self.subject} delete{'d' if done else 's'} {listed(parts) or 'nothing'}."]
        sentences += [f"Put back as before: {self.restored:,}."] if self.restored else []
        sentences += [f"Kept, as another import also brought them: {self.kept:,}."] if self.kept else []
        return " ".join(sentences)


class _Withdrawal:
    def __init__(self, db: Database, without: int | None = None) -> None:
        self.db, self.roots, replaced = db, attractions.roots(db), imports.replaced_parts(db, without)
        self.ledgers = Photos(db, self.roots, replaced), Reviews(db, self.roots, replaced)

    def settle(self, subject: str, touched: list[set[int]], import_id: int | None = None) -> Loss:
        self.changes = photos, reviews = [ledger.changes() for ledger in self.ledgers]
        left = Counter(attractions.sizes(self.db))
        for _, before, after in photos + reviews:
            left.update({before["attraction_id"]: -1} if before else {})
            left.update({after["attraction_id"]: 1} if after else {})
        names = attractions.names(self.db)
        emptied = [key for key in names if left[key] <= 0 and self._is_forgotten(key)]
        return Loss(
            subject,
            photos=sum(not change.after for change in photos),
            reviews=sum(not change.after for change in reviews),
            restored=sum(
                bool(after) and _visibly(before) != _visibly(after) for _, before, after in photos + reviews
            ),
            kept=sum(
                len(
                    own
                    - {change.item for change in changes if _visibly(change.before) != _visibly(change.after)}
                )
                for own, changes in zip(touched, self.changes, strict=True)
            ),
            attractions=[names[key] for key in emptied],
            edits=sum(len(edits.history(self.db, key)) for key in emptied),
            import_id=import_id,
        )

    def _is_forgotten(self, attraction_id: int) -> bool:
        """One with edits stays while some import still names it."""
        if not edits.history(self.db, attraction_id):
            return True
        for ledger in self.ledgers:
            ledger.load(attraction_id=[key for key, root in self.roots.items() if root == attraction_id])
        versions = (version for ledger in self.ledgers for own in ledger.versions.values() for version in own)
        return all(self.roots.get(version.attraction or 0) != attraction_id for version in versions)

    def save(self) -> None:
        save(self.db, *self.ledgers, *self.changes)


def undo(db: Database, workspace: Path, import_id: int | None, dry_run: bool) -> Loss:
    record = imports.find(db, import_id)
    own, work = imports.parts(db, record.id), _Withdrawal(db, record.id)
    revived = imports.replaced_parts(db) - work.ledgers[0].replaced - own
    touched = []
    for ledger in work.ledgers:
        ledger.load(part_id=own | revived)
        touched.append(ledger.drop(lambda version: version.part in own) & ledger.stored.keys())
    loss = work.settle(f"Undoing import {record.id} ({record.path})", touched, record.id)
    if not dry_run:
        with changing(db, workspace, *work.changes):
            for attraction_id, group in attractions.groups(db).items():
                before = record.groups_before.get(str(attraction_id))
                if before and attractions.key(group) == attractions.key(record.options["group"]):
                    attractions.set_group(db, attraction_id, before)
            work.save()
            imports.delete(db, record.id)
    return loss


def remove(db: Database, workspace: Path, attraction: str, dry_run: bool) -> Loss:
    """With every trace in earlier versions, so that no undo brings it back."""
    attraction_id = attractions.find(db, attraction, exactly=True)
    work, name = _Withdrawal(db), attractions.names(db)[attraction_id]
    family = {key for key, root in work.roots.items() if root == attraction_id}
    for ledger in work.ledgers:
        ledger.load(attraction_id=family)
        ledger.forget(family)
    merged = [f"“{other}”" for other, into in merges.listing(db) if into == name]
    loss = work.settle(
        f"Removing “{name}”{f', with {listed(merged)} merged into it,' * bool(merged)}", [set(), set()]
    )
    if not dry_run:
        with changing(db, workspace, *work.changes):
            work.save()
            imports.forget_unused(db)
            if loss.photos:
                upkeep.forget_topics(db)
    return loss


def _visibly(row: dict | None) -> dict | None:
    return row and row | {"file": None}
