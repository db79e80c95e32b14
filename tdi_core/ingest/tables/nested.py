"""JSON, JSON Lines and Parquet files to flat items, with keys joined by `/` as in Apify's CSV files."""

import io
import itertools
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from tdi_core.errors import InputError
from tdi_core.ingest import limits
from tdi_core.ingest.tables.grids import cell_text, is_data
from tdi_core.ingest.tables.headers import is_known, meaning

Item = dict[str, str] | InputError  # the error stands for a line that could not be read
ROW_KEY = re.compile(r"\d|^[\w-]{16,}$")  # a number, a date or an id, rather than a field's name
PEEK = 20  # rows in which to look for a text, as many reviews have only stars
TOO_DEEP = f"It is nested more than {limits.JSON_DEPTH} levels deep, which no review export is."


def json_items(text: str) -> Iterator[Item]:
    limits.check(text.count("{") + text.count("["), 10 * limits.TABLE_ROWS, "objects and lists", "split it")
    try:
        whole = _load(text)
        limits.check(len(whole) if isinstance(whole, list) else 1, limits.TABLE_ROWS, "rows", "split it")
        items = _items(_from_arrays(whole) or whole)
        head = list(itertools.islice(items, 2))
        if len(head) == 1 and not _has_words(head[0]) and (buried := _buried(whole)):
            yield from _items(buried, 1)
        else:
            yield from itertools.chain(head, items)
    except json.JSONDecodeError as error:
        lines = [line.strip() for line in re.split("[\r\n]", text) if line.strip()]
        if lines and not (lines[0].startswith("{") and lines[0].endswith("}")):  # as JSON Lines would
            raise InputError(f"It is not valid JSON at line {error.lineno}: export it again.") from error
        limits.check(len(lines), limits.TABLE_ROWS, "rows", "split it")
        for line in lines:
            try:
                yield from _items(_load(line))
            except json.JSONDecodeError:
                yield InputError("The line is not valid JSON.")


def parquet_items(data: bytes) -> Iterator[Item]:
    import pyarrow.parquet

    file = pyarrow.parquet.ParquetFile(io.BytesIO(data))
    about = file.metadata
    limits.check(about.num_rows, limits.TABLE_ROWS, "rows", "split it")
    limits.check(about.num_rows * about.num_columns, limits.TABLE_CELLS, "cells", "split it")
    unpacked = sum(about.row_group(index).total_byte_size for index in range(about.num_row_groups))
    limits.check(unpacked, limits.TABLE_BYTES, "bytes when unpacked", "split it")
    for batch in file.iter_batches(1000):
        yield from _items(batch.to_pylist())


def _load(text: str) -> object:
    try:
        return json.loads(text, strict=False, parse_int=str)  # int() is quadratic, and cells are text anyway
    except RecursionError as error:
        raise InputError(TOO_DEEP) from error


def _items(value: object, depth: int = 0) -> Iterator[dict[str, str]]:
    """The objects that are rows, from under any wrappers. Reviews listed under a place get its fields."""
    if depth > limits.JSON_DEPTH:
        raise InputError(TOO_DEEP)
    if isinstance(value, list):
        for element in value:
            yield from _items(element, depth + 1)
    elif not isinstance(value, dict):
        yield {"value": cell_text(value)}
    elif key := _wrapper(value, depth):
        about = {name: one for name, one in value.items() if name != key and one != [] and not _rows_in(one)}
        place = dict(_leaves(about, "place", depth)) if lists_reviews(key) else {}
        for item in _items(value[key], depth + 1):
            yield place | item
    elif rows := _keyed_reviews(value) or (not depth and _keyed_rows(value)):
        yield from _items(rows, depth + 1)
    else:
        flat: dict[str, list[str]] = {}
        for name, cell in _leaves(value, "", depth):
            flat.setdefault(name, []).append(cell)
        yield {name: "\n".join(cells) for name, cells in flat.items()}


def lists_reviews(key: str) -> bool:
    """Whether a list under this key is a place's reviews, as "reviews_data" and "userReviews" are."""
    return is_known(key) and meaning(key).tags - {"person", "full", "rating"} == {"review"}


def _wrapper(value: dict[str, object], depth: int) -> str | None:
    """The key under which an object holds the rows, unless it is a row itself."""
    inner = [key for key, one in value.items() if _holds_objects(one) and "label" not in meaning(key).tags]
    empty = [key for key, one in value.items() if one == []]
    if not inner and not empty:
        return None
    own = [meaning(key).tags for key in value if key not in inner and key not in empty and is_known(key)]
    has_text = any(tags and tags <= {"text", "caption", "review"} and tags != {"review"} for tags in own)
    if not has_text and (named := list(filter(lists_reviews, inner + empty))):
        return max(named, key=lambda key: len(_rows_in(value[key])))  # "top_reviews" repeats some of them
    is_row = has_text or any(tags - {"star"} in ({"review"}, {"rating"}, {"file"}, {"photo"}) for tags in own)
    is_row = is_row or (depth > 0 and any(not tags & {"count", "other"} for tags in own))
    return inner[0] if len(inner) == 1 and depth < 2 and not is_row else None


def is_sentence(value: object) -> bool:
    return isinstance(value, str) and len(value) > 15 and (value.count(" ") > 2 or not value.isascii())


def _keyed_rows(value: dict[str, Any]) -> list[object]:
    """The rows of an object whose keys are places, columns (as pandas writes them) or the rows' ids."""
    parts = list(value.values())
    groups = {key: part for key, part in value.items() if _reviews_in(part)}
    if all(isinstance(part, list) for part in parts) and any(map(_holds_objects, parts)):
        groups = groups or value
    elif len(groups) < 2 or _has_words(value):
        groups = {}
    if groups:  # "page_1" and "negative" are no places, nor is the only list of reviews among others
        is_named = len(groups) == len(value) or len(groups) > 1
        return [
            {"name": key, "reviews": part} if is_named and not is_known(key) else part
            for key, part in groups.items()
        ]
    if not (all(isinstance(part, list) for part in parts) or all(isinstance(part, dict) for part in parts)):
        return []
    columns = [dict(enumerate(part)) if isinstance(part, list) else part for part in parts]
    if not columns or not _are_columns(value, columns):
        return [] if any(map(is_known, value)) else [_named(key, part) for key, part in value.items()]
    limits.check(len(columns) * len(columns[0]), limits.TABLE_CELLS, "cells", "split it")
    return [
        {name: column.get(row) for name, column in zip(value, columns, strict=True)} for row in columns[0]
    ]


def _are_columns(names: Iterable[str], columns: list[dict[Any, object]]) -> bool:
    """Whether the inner keys are a table's index: numbers, or the same ids or dates under known headers."""
    if all(str(key).isdigit() for column in columns for key in column):
        return True
    index = columns[0].keys()
    is_shared = len(columns) > 1 and all(column.keys() == index for column in columns)
    return is_shared and any(map(is_known, names)) and all(ROW_KEY.search(str(key)) for key in index)


def _named(key: str, part: Any) -> object:
    """A place that holds its reviews and has no name but its key."""
    is_nameless = _holds_objects(part) and not any(
        meaning(one).tags & {"name", "title", "place"} for one in part
    )
    return {"name": key} | part if is_nameless else part


def _keyed_reviews(value: dict[str, Any]) -> list[Any]:
    """The values of an object such as {"review_0": {...}, "review_1": {...}}."""
    first = next(iter(value.values()), None)
    if not isinstance(first, dict) or not all(map(ROW_KEY.search, value)):
        return []
    rows = list(value.values())
    return rows if all(isinstance(row, dict) for row in rows) and any(map(_has_words, rows[:PEEK])) else []


def _from_arrays(whole: Any) -> list[object]:
    """Rows without keys, under "columns" as pandas' split form has them, under a first row, or bare."""
    names, rows = None, whole
    if isinstance(whole, dict):
        names, rows = whole.get("columns"), whole.get("data") or whole.get("rows") or whole.get("values")
    if not isinstance(rows, list) or not rows or not all(isinstance(row, list) for row in rows):
        return []
    if not isinstance(names, list):
        if len(rows[0]) < 2 or any(isinstance(cell, dict | list) for cell in rows[0]):
            return []
        names = list(map(cell_text, rows[0]))
        if any(map(is_known, names)) and not is_data(names, []):
            rows = rows[1:]
        else:
            names = [f"column {number}" for number in range(1, max(map(len, rows)) + 1)]
    return [dict(zip(map(cell_text, names), row, strict=False)) for row in rows]


def _buried(value: object, depth: int = 0) -> list[Any]:
    """The most reviews that stand together anywhere, for a file that would otherwise be one row."""
    if len(reviews := _reviews_in(value)) > 1 or depth > limits.JSON_DEPTH:
        return reviews
    parts = list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []
    found = [_buried(part, depth + 1) for part in parts]
    return list(itertools.chain(*found)) if isinstance(value, list) else max(found, key=len, default=[])


def _rows_in(value: object) -> list[Any]:
    return value if isinstance(value, list) else _keyed_reviews(value) if isinstance(value, dict) else []


def _reviews_in(value: object) -> list[Any]:
    rows = _rows_in(value)
    return rows if any(isinstance(row, dict) and _has_words(row) for row in rows[:PEEK]) else []


def _has_words(row: Mapping[str, object]) -> bool:
    """Whether an object has a review's text among its own fields."""
    return any(
        isinstance(cell, str) and "/" not in key and any(map(str.isalpha, cell)) and _names_text(key)
        for key, cell in row.items()
    )


def _names_text(key: str) -> bool:
    tags = meaning(key).tags - {"full", "original", "person"}
    return bool(tags) and tags <= {"text", "caption", "review", "liked"}


def _holds_objects(value: object) -> bool:
    if isinstance(value, dict):
        return bool(_keyed_reviews(value)) or any(
            isinstance(one, list | dict)
            and (key == "items" or lists_reviews(key))
            and (one == [] or _rows_in(one))
            for key, one in value.items()
        )
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _leaves(value: object, path: str, depth: int) -> Iterable[tuple[str, str]]:
    if depth > limits.JSON_DEPTH:
        raise InputError(TOO_DEEP)
    if isinstance(value, dict):
        for key, one in value.items():
            yield from _leaves(one, f"{path}/{key}" if path else key, depth + 1)
    elif isinstance(value, list):
        for one in value:
            yield from _leaves(one, path, depth + 1)
    else:
        yield path, cell_text(value)
