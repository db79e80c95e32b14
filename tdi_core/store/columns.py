"""Operations on long columns that cost by their distinct values, or by one pass over integers."""

from collections.abc import Callable, Collection

import numpy as np
import pandas as pd


def spelled(ids: pd.Series, names: pd.Series) -> pd.Series:
    """`ids.map(names)` as a categorical."""
    rows = names.index.get_indexer(ids.fillna(-1).astype(int))
    return pd.Series(pd.Categorical(names).take(rows, allow_fill=True), ids.index)


def derived(values: pd.Series, compute: Callable[[pd.Series], pd.Series]) -> pd.Series:
    """`compute(values)` as a categorical, worked out once for each distinct text. Missing stays missing."""
    distinct = values.astype("category").cat
    results = pd.Categorical(compute(pd.Series(distinct.categories, dtype=str)))
    return pd.Series(results.take(distinct.codes, allow_fill=True), values.index)


def among(ids: pd.Series | pd.Index, wanted: pd.Index) -> np.ndarray:
    """`ids.isin(wanted)` for row ids, without hashing them."""
    keys = ids.to_numpy()
    table = np.zeros(1 + max(keys.max(initial=0), wanted.to_numpy().max(initial=0)), bool)
    table[wanted] = True
    return table.take(keys)


def positions(ids: pd.Index, within: pd.Index) -> np.ndarray:
    """`within.get_indexer(ids)` for row ids, without hashing them."""
    keys = ids.to_numpy(int)
    table = np.full(1 + max(keys.max(initial=0), within.to_numpy(int).max(initial=0)), -1)
    table[within.to_numpy(int)] = np.arange(len(within))
    return table.take(keys)


def one_of(values: pd.Series, wanted: Collection[str]) -> np.ndarray:
    """`values.isin(wanted)` for a categorical, without hashing its rows."""
    return np.append(values.array.categories.isin(list(wanted)), False).take(values.array.codes)


def tally(values: pd.Series) -> pd.Series:
    """`value_counts` by plain text, without a categorical's unused values. Ties are in alphabetical order."""
    counts = values.value_counts(sort=False)
    counts = counts[counts > 0]
    return counts.set_axis(counts.index.astype(str)).sort_index().sort_values(ascending=False, kind="stable")
