"""Results as tables, and tables as CSV that spreadsheets open safely."""

import io
import re
import zipfile
from pathlib import PurePosixPath
from typing import Any

import pandas as pd
from sqlite_utils import Database

from tdi_core.errors import InputError
from tdi_core.insights import statistics
from tdi_core.insights.reviews import aspect_shares, aspects_by_review
from tdi_core.insights.view import View
from tdi_core.store import imports, pictures, snapshot
from tdi_core.store.columns import tally
from tdi_core.store.snapshot import Snapshot

TABLES = ("photos", "reviews", "categories", "themes", "topics", "aspects", "imports")
SHARE = ["count", "total", "share", "low", "high"]
FORMULA = r"^(?=\s*[=+\-@]|[\t\r])"  # what a spreadsheet would run


def table(db: Database, name: str) -> pd.DataFrame:
    if name not in TABLES:
        raise InputError(f'There is no table called "{name}": choose from {", ".join(TABLES)}.')
    if name == "imports":
        return _imports(db)
    with db.atomic():
        data = snapshot.read(db)
        if name == "reviews":
            return _reviews(data, snapshot.review_details(db))
    if name == "photos":
        return _photos(data)
    view = View.of(data)
    if name == "categories":
        places = view.photos[["attraction", "visitor", "category"]].groupby("attraction")
        shares = [statistics.shares(rows, rows.category) for _, rows in places]
        rows = pd.concat(shares or [statistics.shares(view.photos, view.photos.category)])
        return _largest_first(rows[["attraction", "label", *SHARE]]).rename(columns={"label": "category"})
    if name == "themes":
        return view.theme_shares[["attraction", "label", *SHARE]].rename(columns={"label": "theme"})
    if name == "topics":
        topics = data.topics.rename(columns={"name": "topic"})[["topic", "words"]]
        count = topics.topic.map(tally(view.photos.topic)).fillna(0).astype(int)
        return topics.assign(count=count, share=count / count.sum()).reset_index(drop=True)
    return _aspects(view)


def to_csv(rows: pd.DataFrame) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    safe = rows.copy()
    for column in safe.select_dtypes(["object", "string", "category"]):
        text = safe[column].astype(str)
        safe[column] = text.where(~text.astype(object).str.contains(FORMULA, na=False), "'" + text)
    return safe.to_csv(index=False, float_format="%.6g", lineterminator="\r\n")


def to_excel_csv(rows: pd.DataFrame) -> bytes:
    """With the byte order mark by which Excel knows UTF-8."""
    return to_csv(rows).encode("utf-8-sig")


def to_zip(db: Database, photos: pd.DataFrame) -> bytes:
    """The photos' previews, with a sheet of their credits and original files."""
    stems = [re.sub(r"[^\w-]+", "_", PurePosixPath(file).stem)[:60] for file in photos.file]
    names = [f"{number:02}-{stem}.jpg" for number, stem in enumerate(stems, 1)]
    sheet = photos.assign(photo=names)[["photo", "file", "attraction", "credit", "licence", "link", "source"]]
    jpegs, buffer = pictures.jpegs(db, photos.hash, "preview"), io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("credits.csv", to_excel_csv(sheet))
        for name, key in zip(names, photos.hash, strict=True):
            archive.writestr(name, jpegs[key])
    return buffer.getvalue()


def _imports(db: Database) -> pd.DataFrame:
    rows = [
        vars(one) | dict.fromkeys(imports.COUNTS, 0) | one.counts | {"options": _spelled(one.options)}
        for one in imports.listing(db)
    ]
    return pd.DataFrame(rows, columns=["id", "date", "path", *imports.COUNTS, "platform", "options"])


def _spelled(options: dict[str, Any]) -> str:
    columns = {name: " + ".join(headers) or "none" for name, headers in options.get("columns", {}).items()}
    plain = [f"{name}: {value}" for name, value in options.items() if name != "columns"]
    return "; ".join(plain + [f"{name} column: {header}" for name, header in columns.items()])


def _photos(data: Snapshot) -> pd.DataFrame:
    photos = data.photos.assign(
        category=data.photos.category.mask(data.photos.hidden),
        copy_of=data.photos.copy_of.map(data.photos.file),
    )
    columns = "file attraction category themes topic daylight width height annotations source date origin"
    columns += " trip_type credit licence link copy_of hidden hash platform"
    return _as_text(photos[columns.split()]).sort_values(["attraction", "file", "hash"], ignore_index=True)


def _reviews(data: Snapshot, details: pd.DataFrame) -> pd.DataFrame:
    columns = (
        "attraction text rating date origin sentiment title language trip_type link file platform translation"
    )
    return _as_text(data.reviews.join(details).sort_index()[columns.split()]).reset_index(drop=True)


def _aspects(view: View) -> pd.DataFrame:
    keys = ["attraction", "label"]
    rows = statistics.shares(view.read, aspects_by_review(view)).set_index(keys)[SHARE]
    for column, polarity in (("praise", "positive"), ("complaints", "negative")):
        rows[column] = (
            aspect_shares(view, polarity).set_index(keys)["count"].reindex(rows.index, fill_value=0)
        )
    return _largest_first(rows[rows["count"] > 0].reset_index()).rename(columns={"label": "aspect"})


def _as_text(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.astype(dict.fromkeys(rows.select_dtypes("category"), str))


def _largest_first(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.sort_values(["attraction", "count"], ascending=[True, False], ignore_index=True)
