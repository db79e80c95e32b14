"""The two-column tables with which users extend the vocabulary and the aspects."""

from pathlib import Path

from tdi_core.errors import InputError
from tdi_core.ingest.tables.columns import find_header
from tdi_core.ingest.tables.table import read_tables


def read_pairs(path: Path, first: str, second: str) -> list[tuple[str, str]]:
    """Any row that cannot be used stops the reading, so that no entry goes missing unnoticed."""
    try:
        table = read_tables(path.name, path.read_bytes())[0]
    except OSError as error:
        raise InputError(f"Cannot read {path}: check its name.") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    left, right = find_header(table, first), find_header(table, second)
    if not left or not right:
        raise InputError(f'{path} needs the columns "{first}" and "{second}".')
    pairs = [
        (" ".join(a.split()), " ".join(b.split()))
        for a, b in zip(table.columns[left], table.columns[right], strict=True)
    ]
    faulty = [
        *table.broken,
        *(number for number, pair in zip(table.numbers, pairs, strict=True) if not all(pair)),
    ]
    if faulty:
        raise InputError(f'Row {min(faulty)} of {path} needs one "{first}" and one "{second}".')
    return pairs
