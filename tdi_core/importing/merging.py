"""Merge two attractions, keeping what both hold once and both sides' curation, and part them again."""

from sqlite_utils import Database

from tdi_core.errors import InputError
from tdi_core.importing.same_reviews import SameReviews
from tdi_core.importing.storing import save
from tdi_core.store import attractions, imports, merges
from tdi_core.store.ledger import Photos, Reviews


def merge(db: Database, name: str, other_name: str) -> None:
    attraction_id, into = (attractions.find(db, one, exactly=True) for one in (name, other_name))
    if attraction_id == into:
        raise InputError("Choose two different attractions to merge.")
    before = attractions.roots(db)
    photos, reviews = _ledgers(
        db, {key: into if root == attraction_id else root for key, root in before.items()}, into
    )
    sides = [
        [item for item, row in reviews.stored.items() if row["attraction_id"] == side]
        for side in (attraction_id, into)
    ]
    twins = SameReviews(reviews).twins(*sides)
    for item, other in twins.items():
        reviews.join(item, other)
    merges.merge(db, attraction_id, into, twins)
    save(db, photos, reviews, photos.changes(), reviews.changes())


def unmerge(db: Database, name: str) -> None:
    attraction_id, into, twins = merges.unmerge(db, name)
    roots = attractions.roots(db)
    photos, reviews = _ledgers(db, roots, attraction_id, roots[into])
    for item, other in twins.items():
        versions = reviews.versions.get(other, [])
        reviews.versions[item] = [one for one in versions if reviews.root(one.attraction) == attraction_id]
        reviews.versions[other] = [one for one in versions if reviews.root(one.attraction) != attraction_id]
    save(db, photos, reviews, photos.changes(), reviews.changes())
    merges.clear_strays(db, into)


def _ledgers(db: Database, roots: dict[int, int], *wanted: int) -> tuple[Photos, Reviews]:
    replaced = imports.replaced_parts(db)
    ledgers = Photos(db, roots, replaced), Reviews(db, roots, replaced)
    for ledger in ledgers:
        ledger.load(attraction_id=[key for key, root in roots.items() if root in wanted])
    return ledgers
