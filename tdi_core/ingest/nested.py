"""JSON, JSON Lines and Parquet files to flat items, with keys joined by `/` as in Apify's CSV files."""

import io
import json
import re
from collections.abc import Iterable, Iterator

from tdi_core.errors import InputError
from tdi_core.ingest import limits
from tdi_core.ingest.cells import fold
from tdi_core.ingest.fields import KNOWN, NAMES
from tdi_core.ingest.grids import cell_text

Item = dict[str, str] | InputError  # the error stands for a line that could not be read
REVIEW_LISTS = ("reviews", "reviews_data", "user_reviews", "userreviews")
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
        about = {name: one for name, one in value.items() if isinstance(one, str)}
        place = {f"place/{name}": one for name, one in about.items() if key.lower() in REVIEW_LISTS}
        for item in _items(value[key], depth + 1):
            yield place | item
    else:
        flat: dict[str, list[str]] = {}
        for name, cell in _leaves(value, "", depth):
            flat.setdefault(name, []).append(cell)
        yield {name: "\n".join(cells) for name, cells in flat.items()}


def _wrapper(value: dict[str, object], depth: int) -> str | None:
    """The key under which an object holds the rows, unless it is a row itself."""
    inner = [key for key, one in value.items() if _holds_objects(one) and fold(key) not in NAMES["labels"]]
    for key, one in value.items():
        if key.lower() in REVIEW_LISTS and (key in inner or one == []):
            return key
    if depth > 1 or not inner:
        return None
    own = {fold(key) for key in value if key not in inner}
    if own & {*NAMES["text"], *NAMES["rating"], *NAMES["file"]} - {"description"} or (depth and own & KNOWN):
        return None
    return inner[0] if len(inner) == 1 else None


def _holds_objects(value: object) -> bool:
    if isinstance(value, dict):
        return any(key in value for key in (*REVIEW_LISTS, "items"))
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
