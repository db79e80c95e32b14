"""JSON, JSON Lines and Parquet files to flat items, with keys joined by `/` as in Apify's CSV files."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from tdi_core.errors import InputError
from tdi_core.ingest import limits
from tdi_core.ingest.tables.grids import cell_text
from tdi_core.ingest.tables.headers import is_known, meaning

Item = dict[str, str] | InputError  # the error stands for a line that could not be read
TOO_DEEP = f"It is nested more than {limits.JSON_DEPTH} levels deep, which no review export is."


def json_items(text: str) -> Iterator[Item]:
    limits.check(text.count("{") + text.count("["), 10 * limits.TABLE_ROWS, "objects and lists", "split it")
    try:
        whole = _load(text)
        limits.check(len(whole) if isinstance(whole, list) else 1, limits.TABLE_ROWS, "rows", "split it")
        yield from _items(whole)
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
        about = {name: one for name, one in value.items() if not isinstance(one, list) and name != key}
        place = dict(_leaves(about, "place", depth)) if lists_reviews(key) else {}
        for item in _items(value[key], depth + 1):
            yield place | item
    elif not depth and (rows := _keyed_rows(value)):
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
    if not has_text and (key := next(filter(lists_reviews, inner + empty), None)):
        return key
    is_row = has_text or any(tags - {"star"} in ({"review"}, {"rating"}, {"file"}, {"photo"}) for tags in own)
    is_row = is_row or (depth > 0 and any(not tags & {"count", "other"} for tags in own))
    return inner[0] if len(inner) == 1 and depth < 2 and not is_row else None


def _keyed_rows(value: dict[str, Any]) -> list[object]:
    """The rows of an object whose keys are places, columns (as pandas writes them) or the rows' ids."""
    parts = list(value.values())
    if all(isinstance(part, list) for part in parts) and any(map(_holds_objects, parts)):
        return [{"name": place, "reviews": reviews} for place, reviews in value.items()]
    if not (all(isinstance(part, list) for part in parts) or all(isinstance(part, dict) for part in parts)):
        return []
    columns = [dict(enumerate(part)) if isinstance(part, list) else part for part in parts]
    if not columns or not all(str(key).isdigit() for column in columns for key in column):
        return [] if any(map(is_known, value)) else parts
    limits.check(len(columns) * len(columns[0]), limits.TABLE_CELLS, "cells", "split it")
    return [
        {name: column.get(row) for name, column in zip(value, columns, strict=True)} for row in columns[0]
    ]


def _holds_objects(value: object) -> bool:
    if isinstance(value, dict):
        return any(
            isinstance(one, list) and (key == "items" or lists_reviews(key)) for key, one in value.items()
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
