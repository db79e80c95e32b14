"""How a column's values group the rows, whatever they mean.

`texts` shows which rows are repeats: an author who was scraped ten times still wrote once.
"""

import itertools
from collections import Counter
from collections.abc import Sequence

from tdi_core.ingest.tables.profiles import Column

FEWEST_ROWS = 20  # in fewer, runs and repeats come about by chance
# The part of the rows that repeat the row above, beyond chance. With two reviews a place it is a half, and
# less where a scraper fetched several places at once. Authors' names come to a few in a hundred at most.
IN_RUNS = 0.25
NEARLY_ALWAYS = 0.8  # filled; a scraped page's banners and buttons add rows that have nothing in most columns


def sizes(column: Column, texts: Sequence[str]) -> Counter[str]:
    """How many different rows have each value."""
    return Counter(_of_distinct_rows(column, texts))


def repeats(column: Column, texts: Sequence[str]) -> bool:
    counts = sizes(column, texts)
    return 2 * len(counts) <= counts.total()


def is_grouped(column: Column, texts: Sequence[str]) -> bool:
    return sorts_rows(column, texts) or comes_in_runs(column, texts)


def sorts_rows(column: Column, texts: Sequence[str]) -> bool:
    """Whether equal values come in blocks, as when one place was scraped after another."""
    cells = _of_distinct_rows(column, texts)
    blocks = sum(1 for _ in itertools.groupby(cells))
    return column.filled > NEARLY_ALWAYS and 2 * blocks <= len(cells) and blocks <= 1.5 * len(set(cells))


def comes_in_runs(column: Column, texts: Sequence[str]) -> bool:
    """Whether a row repeats the one above far more often than shuffled rows would."""
    if column.filled <= NEARLY_ALWAYS or len(cells := _of_distinct_rows(column, texts)) < FEWEST_ROWS:
        return False
    repeated = sum(a == b for a, b in itertools.pairwise(cells)) / len(cells)
    by_chance = sum((count / len(cells)) ** 2 for count in Counter(cells).values())
    return repeated > by_chance + IN_RUNS


def follows(column: Column, keys: Sequence[str]) -> bool:
    """Whether a column has one value for each key, as a place's town and average have."""
    pairs = {pair for pair in zip(keys, column.cells, strict=False) if pair[1]}
    pairs = {pair for pair in pairs if pair[0]} or pairs  # rows without a key may be any place's
    return len(pairs) <= 1.1 * len({key for key, _ in pairs})  # an average may move during a scrape


def is_fixed_by(column: Column, keys: Sequence[str]) -> bool:
    """Whether it follows keys that recur often enough for that to be no chance."""
    counts = Counter(itertools.compress(keys, column.cells))
    return counts.total() - len(counts) >= max(3, len(counts) / 2) and follows(column, keys)


def agrees_within(column: Column, keys: Sequence[str]) -> bool:
    """Whether the rows that share a key nearly always share a value, however many keys come only once."""
    pairs = [pair for pair in zip(keys, column.cells, strict=False) if all(pair)]
    distinct = len(dict(pairs))
    repeated, differing = len(pairs) - distinct, len(set(pairs)) - distinct
    return repeated >= FEWEST_ROWS and 20 * differing <= min(repeated, distinct)


def _of_distinct_rows(column: Column, texts: Sequence[str]) -> list[str]:
    rows = zip(column.cells, texts or itertools.repeat(""), strict=False)
    return [
        cell
        for cell, _ in dict.fromkeys((cell, text or row) for row, (cell, text) in enumerate(rows))
        if cell
    ]
