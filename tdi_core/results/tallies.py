"""The sums from which every share and mean is estimated.

`items` is a frame of photos or reviews by id, with a number for each one's `visitor`. `labels` maps item ids
to labels, any number of different ones to an item. One visitor's items resemble each other, so the sums are
taken visitor by visitor. Tallies of different items add up.
"""

import operator
from collections.abc import Callable
from dataclasses import dataclass, fields

import numpy as np
import pandas as pd

from tdi_core.store.columns import positions


@dataclass(frozen=True)
class Tally:
    """Matrices of groups by labels; those that do not depend on the label have one column."""

    visitors: np.ndarray
    total: np.ndarray  # of items
    count: np.ndarray  # of those with the label; for a mean, the sum of their values
    total_squared: np.ndarray  # each visitor's total, squared, and summed over visitors
    count_squared: np.ndarray
    count_by_total: np.ndarray

    def __add__(self, other: "Tally") -> "Tally":
        return self._each(operator.add, other)

    def __sub__(self, other: "Tally") -> "Tally":
        return self._each(operator.sub, other)

    def pooled(self) -> "Tally":
        return self._each(lambda sums: sums.sum(0, keepdims=True))

    def of_groups(self, chosen: np.ndarray) -> "Tally":
        return self._each(lambda sums: sums[chosen])

    def _each(self, combine: Callable[..., np.ndarray], *others: "Tally") -> "Tally":
        return Tally(*(combine(*(getattr(one, f.name) for one in (self, *others))) for f in fields(self)))


def of_labels(items: pd.DataFrame, labels: pd.Series, groups: pd.Categorical) -> Tally:
    """A row for each of the groups' categories, and a column for each of the labels'."""
    item, label = positions(labels.index, items.index), labels.cat.codes.to_numpy()
    counted = (item >= 0) & (label >= 0)
    return _tally(items, groups, item[counted], label[counted], len(labels.cat.categories), None)


def of_values(items: pd.DataFrame, values: pd.Series, groups: pd.Categorical) -> Tally:
    return _tally(items, groups, np.arange(len(items)), np.zeros(len(items), int), 1, values.to_numpy())


def _tally(
    items: pd.DataFrame,
    groups: pd.Categorical,
    item: np.ndarray,
    label: np.ndarray,
    width: int,
    values: np.ndarray | None,
) -> Tally:
    height = len(groups.categories)
    # A visit is one visitor's items in one group, and a share is those of them that have one label.
    visit, visits = pd.factorize(items.visitor.to_numpy() * height + groups.codes)
    group, total = visits % max(height, 1), np.bincount(visit)
    if len(visits) == len(items):  # as with most reviews, and there is nothing to add up
        own_visit, own_label, count = item, label, np.ones(len(item)) if values is None else values
    else:
        share, shares = pd.factorize(visit[item] * width + label)
        (own_visit, own_label), count = np.divmod(shares, max(width, 1)), np.bincount(share, values)
    cell = group[own_visit] * width + own_label

    def by_group(weights: np.ndarray | None) -> np.ndarray:
        return np.bincount(group, weights, height)[:, None].astype(float)

    def by_cell(weights: np.ndarray) -> np.ndarray:
        return np.bincount(cell, weights, height * width).reshape(height, width).astype(float)

    return Tally(
        visitors=by_group(None),
        total=by_group(total),
        count=by_cell(count),
        total_squared=by_group(total**2),
        count_squared=by_cell(count**2),
        count_by_total=by_cell(count * total[own_visit]),
    )
