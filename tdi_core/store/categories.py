"""Categories as they stand: what was computed, with what a person decided laid over it."""

import pandas as pd
from sqlite_utils import Database

from tdi_core.store.database import AMONG, as_list, frame, insert

UNASSIGNED = "Other photos"
PLACEMENT = ["photo_id", "category_id", "copy_of", "late", "fit", "rank", "x", "y"]


def model_name(attraction_id: int) -> str:
    """Under which an attraction's Siamese head and threshold are stored."""
    return f"categories/{attraction_id}"


def table(db: Database, attraction_id: int | None = None) -> pd.DataFrame:
    """By id: attraction_id, name, hidden, curated, and `counts_as`, the category it was merged into."""
    rows = {
        row["id"]: row | {"hidden": False, "counts_as": row["id"], "curated": False}
        for row in db.query(f"SELECT * FROM categories {_only(attraction_id)}")
    }
    edits = "SELECT category_edits.* FROM category_edits JOIN categories ON id = category_id"
    for edit in db.query(f"{edits} {_only(attraction_id)} ORDER BY edit_id"):
        row = rows[edit["category_id"]]
        row["curated"] = True
        if edit["name"] is not None:
            row["name"] = edit["name"]
        if edit["hidden"] is not None:
            row["hidden"] = bool(edit["hidden"])
        if edit["merged_into"] is not None:
            for other in rows.values():
                if other["counts_as"] == row["id"]:
                    other["counts_as"] = edit["merged_into"]
    types = {"id": int, "attraction_id": int, "name": str, "hidden": bool, "counts_as": int, "curated": bool}
    return pd.DataFrame(rows.values(), columns=list(types)).astype(types).set_index("id")


def placed(db: Database, attraction_id: int | None = None) -> pd.DataFrame:
    """Photos by id, in content order, each with its place."""
    return with_edits(db, computed(db, attraction_id), attraction_id)


def computed(db: Database, attraction_id: int | None = None) -> pd.DataFrame:
    """Photos by id, in content order, each where a build put it."""
    photos = frame(
        db,
        f"""SELECT id, photos.attraction_id, hash, source, width, height, photo_id IS NOT NULL AS placed,
            category_id AS computed, copy_of, coalesce(late, 0) AS late, fit, rank, x, y
        FROM photos JOIN images USING (hash) LEFT JOIN placements
            ON photo_id = id AND placements.attraction_id = photos.attraction_id
        {_only(attraction_id, "photos")} ORDER BY hash, source""",
    )
    types = {"id": int, "placed": bool, "late": bool, "computed": "Int64", "copy_of": "Int64"}
    return photos.astype(types | dict.fromkeys(["fit", "rank", "x", "y"], float)).set_index("id")


def with_edits(db: Database, photos: pd.DataFrame, attraction_id: int | None = None) -> pd.DataFrame:
    """`filed_under` is a photo's category before merges; a copy follows the photo that counts for it."""
    photos = photos.copy(deep=False)
    edits = """SELECT photos.id, category_id FROM photo_edits JOIN edits ON edits.id = edit_id
        JOIN photos USING (attraction_id, hash)"""
    moves = dict(db.execute(f"{edits} {_only(attraction_id, 'edits')} ORDER BY edit_id"))
    counted = photos.copy_of.fillna(photos.index.to_series())
    photos["moved"] = counted.isin(list(moves)).astype(bool)
    moved_to = counted.map(pd.Series(moves, dtype="Int64"))
    photos["filed_under"] = moved_to.where(photos.moved, counted.map(photos.computed)).astype("Int64")
    categories = table(db, attraction_id)
    photos["category_id"] = photos.filed_under.map(categories.counts_as).astype("Int64")
    photos["hidden"] = photos.category_id.isin(categories.index[categories.hidden]).astype(bool)
    photos["category"] = photos.category_id.map(_distinct_names(categories, photos.category_id))
    return photos


def built_photos(photos: pd.DataFrame) -> pd.DataFrame:
    """Those that a build has placed, without copies. Each has a category, if only UNASSIGNED."""
    photos = photos[photos.placed & photos.copy_of.isna()]
    names = sorted({*photos.category.cat.categories, UNASSIGNED})
    return photos.assign(category=photos.category.cat.set_categories(names).fillna(UNASSIGNED))


def needs_rediscovery(photos: pd.DataFrame) -> bool:
    """Whether so many later photos fit no category that they probably hold a new one."""
    strays = (photos.late & photos.category_id.isna() & ~photos.moved).sum()
    return bool(strays >= 10 and strays >= 0.2 * photos.late.sum())


def add(db: Database, attraction_id: int, name: str) -> int:
    sql = "INSERT INTO categories (attraction_id, name) VALUES (?, ?) RETURNING id"
    return db.execute(sql, [attraction_id, name]).fetchone()[0]


def put(db: Database, attraction_id: int, placements: pd.DataFrame, names: dict[int, str]) -> None:
    """Publish placements and computed names. A negative category id stands for a new category.

    Whatever a person has curated stays as it is, even if they did so while this was being computed.
    """
    categories, before = table(db, attraction_id), placed(db, attraction_id)
    curated = categories.index[categories.curated]
    ids = {}
    for category_id, name in names.items():
        if category_id < 0:
            ids[category_id] = add(db, attraction_id, name)
        elif category_id not in curated:
            db.execute("UPDATE categories SET name = ? WHERE id = ?", [name, category_id])
    kept = before.computed.where(before.computed.isin(curated)).reindex(placements.index)
    placements = placements.assign(category_id=kept.fillna(placements.category_id.replace(ids)))
    insert(
        db,
        "placements",
        placements.reset_index(names="photo_id")[PLACEMENT].assign(attraction_id=attraction_id),
    )


def release(db: Database, category_ids: list[int]) -> None:
    """Leave the photos that a build put in these categories unassigned."""
    sql = f"UPDATE placements SET category_id = NULL WHERE category_id {AMONG}"
    db.execute(sql, [as_list(category_ids)])


def _only(attraction_id: int | None, table: str = "categories") -> str:
    return "" if attraction_id is None else f"WHERE {table}.attraction_id = {attraction_id:d}"


def _distinct_names(categories: pd.DataFrame, in_use: pd.Series) -> pd.Series:
    """Merging two attractions can bring two categories of one name together."""
    shown = categories[categories.index.isin(in_use.dropna().unique())]
    repeat = shown.groupby(["attraction_id", "name"]).cumcount()
    return shown.name.where(repeat == 0, shown.name + " (" + (repeat + 1).astype(str) + ")")
