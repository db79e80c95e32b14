"""Plan a table of reviews: which attraction each row is about, and which review it is."""

import json
from collections import defaultdict

from tdi_core.importing.planned import Planned
from tdi_core.importing.same_reviews import SameReviews
from tdi_core.importing.scanning import TableFile
from tdi_core.importing.summary import UNNAMED, PartSummary
from tdi_core.ingest import marks
from tdi_core.ingest.records import Review, Skipped
from tdi_core.store.imports import Part
from tdi_core.store.ledger import Reviews, Row, Version

NO_NAME = "The row names no attraction: fill it in, or choose an attraction for such rows."
ByName = dict[str, list[tuple[Row, marks.Marks]]]  # under "", the rows that name no attraction


def add_reviews(
    same: SameReviews,
    planned: Planned,
    about: PartSummary,
    source: TableFile,
    reviews: list[Review],
    part: Part,
    earlier: set[int],
) -> list[Skipped]:
    own_marks = marks.of(reviews)
    same.load(own_marks)
    rows = list(zip(map(_said, reviews), own_marks, strict=True))
    by_name: ByName = defaultdict(list)
    for review, row in zip(reviews, rows, strict=True):
        by_name[review.attraction].append(row)
    about.remembered |= not part.names.keys().isdisjoint(by_name)
    ids = _attractions(same, planned, source, by_name, part, earlier)
    lists = {name: planned.destination(about, name or source.name, ids[name]) for name in by_name}
    placed = [
        (review.attraction, row) for review, row in zip(reviews, rows, strict=True) if ids[review.attraction]
    ]
    items = same.add([Version(part.id, ids[name], *row) for name, row in placed], earlier)
    for (name, _), item in zip(placed, items, strict=True):
        lists[name].append(item)
    return [Skipped("", NO_NAME, review.row) for review in reviews if not ids[review.attraction]]


def _attractions(
    same: SameReviews, planned: Planned, source: TableFile, by_name: ByName, part: Part, earlier: set[int]
) -> dict[str, int | None]:
    places, chosen, ids = planned.places, planned.choice(source.key).names, dict[str, int | None]()
    for found, rows in by_name.items():
        implied = found or source.name
        if name := chosen.get(implied) or planned.options.attraction:
            ids[found] = attraction = places.get(name)
            if found and implied in chosen:
                part.names[found] = attraction
        elif found:
            ids[found] = part.names[found] if places.exists(part.names.get(found)) else places.called(found)
        elif len(by_name) == 1 or source.entry.folder:
            known = places.called(implied) or places.like(implied, or_new=True)
            ids[found] = known or same.continued(rows, earlier) or places.get(implied or UNNAMED)
        else:
            ids[found] = None
    unknown = [found for found in by_name if found and not ids[found]]
    continued = [same.continued(by_name[found], set()) for found in unknown]
    for found, other in zip(unknown, continued, strict=True):  # a column may split what was one attraction
        is_alone = other and continued.count(other) == 1 and other not in ids.values()
        ids[found] = other if is_alone else places.get(found)
    return ids


def _said(review: Review) -> Row:
    said = {name: value for name in Reviews.columns if (value := getattr(review, name)) is not None}
    if links := said.pop("photo_links"):
        said["photo_links"] = json.dumps(links)
    return said
