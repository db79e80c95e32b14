"""Results as tables, and tables as CSV that spreadsheets open safely."""

import io
import re
import zipfile
from pathlib import PurePosixPath
from typing import Any

import pandas as pd

from tdi_core.errors import InputError
from tdi_core.results import statistics
from tdi_core.results.library import Library
from tdi_core.results.measures import aspects
from tdi_core.results.results import Results
from tdi_core.store import imports
from tdi_core.store.columns import tally

TABLES = ("photos", "reviews", "categories", "themes", "topics", "aspects", "imports")
SHARE = ["count", "total", "share", "low", "high"]
FORMULA = r"^(?=\s*[=+\-@]|[\t\r])"  # what a spreadsheet would run


def table(results: Results, name: str) -> pd.DataFrame:
    if name not in TABLES:
        raise InputError(f'There is no table called "{name}": choose from {", ".join(TABLES)}.')
    view = results.view
    if name in ("photos", "reviews", "imports"):
        return {"photos": _photos, "reviews": _reviews, "imports": _imports}[name](results)
    if name == "categories":
        places = view.photos[["attraction", "visitor", "category"]].groupby("attraction")
        shares = [statistics.shares(rows, rows.category) for _, rows in places]
        rows = pd.concat(shares or [statistics.shares(view.photos, view.photos.category)])
        return _largest_first(rows[["attraction", "label", *SHARE]]).rename(columns={"label": "category"})
    if name == "themes":
        return results.shares("themes", True)[["attraction", "label", *SHARE]].rename(
            columns={"label": "theme"}
        )
    if name == "topics":
        topics = results.library.topics.rename(columns={"name": "topic"})[["topic", "words"]]
        count = topics.topic.map(tally(view.photos.topic)).fillna(0).astype(int)
        return topics.assign(count=count, share=count / count.sum()).reset_index(drop=True)
    return _aspects(results)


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


def to_zip(library: Library, photos: pd.DataFrame) -> bytes:
    """The photos' previews, with a sheet of their credits and original files."""
    stems = [re.sub(r"[^\w-]+", "_", PurePosixPath(file).stem)[:60] for file in photos.file]
    names = [f"{number:02}-{stem}.jpg" for number, stem in enumerate(stems, 1)]
    sheet = photos.assign(photo=names)[["photo", "file", "attraction", "credit", "licence", "link", "source"]]
    jpegs, buffer = library.jpegs(photos.hash), io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("credits.csv", to_excel_csv(sheet))
        for name, key in zip(names, photos.hash, strict=True):
            archive.writestr(name, jpegs[key])
    return buffer.getvalue()


def _imports(results: Results) -> pd.DataFrame:
    rows = [
        vars(one) | dict.fromkeys(imports.COUNTS, 0) | one.counts | {"options": _spelled(one.options)}
        for one in results.library.imports()
    ]
    return pd.DataFrame(rows, columns=["id", "date", "path", *imports.COUNTS, "platform", "options"])


def _spelled(options: dict[str, Any]) -> str:
    columns = {name: " + ".join(headers) or "none" for name, headers in options.get("columns", {}).items()}
    plain = [f"{name}: {value}" for name, value in options.items() if name != "columns"]
    return "; ".join(plain + [f"{name} column: {header}" for name, header in columns.items()])


def _photos(results: Results) -> pd.DataFrame:
    """With those that count in no share: copies, hidden ones and those that wait for a build."""
    everything = results.library.photos
    photos = everything.loc[results.every_photo()]
    photos = photos.assign(
        category=photos.category.mask(photos.hidden), copy_of=photos.copy_of.map(everything.file)
    )
    columns = "file attraction category themes topic daylight width height annotations source date origin"
    columns += " trip_type credit licence link copy_of hidden hash platform"
    return _as_text(photos[columns.split()]).sort_values(["attraction", "file", "hash"], ignore_index=True)


def _reviews(results: Results) -> pd.DataFrame:
    columns = (
        "attraction text rating date origin sentiment title language trip_type link file platform translation"
    )
    rows = results.reviews.join(results.library.review_details())
    return _as_text(rows.sort_index()[columns.split()]).reset_index(drop=True)


def _aspects(results: Results) -> pd.DataFrame:
    keys, view = ["attraction", "label"], results.view
    rows = statistics.shares(view.read, aspects(view)).set_index(keys)[SHARE]
    for side in ("praise", "complaints"):
        rows[side] = results.shares(side, True).set_index(keys)["count"].reindex(rows.index, fill_value=0)
    return _largest_first(rows[rows["count"] > 0].reset_index()).rename(columns={"label": "aspect"})


def _as_text(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.astype(dict.fromkeys(rows.select_dtypes("category"), str))


def _largest_first(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.sort_values(["attraction", "count"], ascending=[True, False], ignore_index=True)
