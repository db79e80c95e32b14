"""Shares, their intervals and the tests between them. Every figure on the pages comes through here.

`items` is a frame of photos or reviews by id, with a `visitor` column. `labels` maps item ids to labels,
any number of different ones to an item. One visitor's items resemble each other, so they count for less
than as many others.
"""

import numpy as np
import pandas as pd
from scipy import special

from tdi_core.store.columns import tally

ALPHA = 0.05
FEWEST = 15  # independent items; with fewer, the pages say "too few to say"
DOUBT = 2  # in visitors; `benchmarks.honesty` measures what it does to coverage
Columns = dict[str, np.ndarray]  # each a matrix of groups by labels


def shares(items: pd.DataFrame, labels: pd.Series, by: str = "attraction") -> pd.DataFrame:
    """A row for each group and label: count, total, share, its 95% interval (low, high), and `enough`."""
    names, sums = _sums(items, labels, by)
    return _table(names | _estimate(sums))


@np.errstate(divide="ignore", invalid="ignore")
def against_rest(items: pd.DataFrame, labels: pd.Series, by: str = "attraction") -> pd.DataFrame:
    """`shares`, with `rest` (the share in all other groups together) and `p` (NaN where too few to say)."""
    names, sums = _sums(items, labels, by)
    own, rest = _estimate(sums), _estimate({name: values.sum(0) - values for name, values in sums.items()})
    size = own["effective"] + rest["effective"]
    pooled = (own["share"] * own["effective"] + rest["share"] * rest["effective"]) / size
    weight = 1 / own["effective"] + 1 / rest["effective"]
    gap = np.maximum(abs(own["share"] - rest["share"]) - weight / 2, 0)  # Yates's correction
    p = 2 * special.ndtr(-_filled(gap / np.sqrt(pooled * (1 - pooled) * weight), 0))
    # The normal curve is too kind to rare labels, so there the exact tail has the last word.
    count, both = (own["share"] * own["effective"]).round(), (pooled * size).round()
    chance = own["effective"] / size
    tails = np.minimum(
        special.betainc(count, both - count + 1, chance), special.betainc(both - count, count + 1, 1 - chance)
    )
    p = np.fmax(p, np.where(pooled < 0.05, np.minimum(2 * tails, 1), 0))
    return _table(
        names | own | {"rest": rest["share"], "p": np.where(own["enough"] & rest["enough"], p, np.nan)}
    )


def lead(items: pd.DataFrame, labels: pd.Series) -> tuple[str, float]:
    """The commonest label, and the p-value of its being no commoner than the runner-up."""
    labels = labels[labels.index.isin(items.index)].dropna()
    first, *others = tally(labels).index[:2]
    rivals = items.loc[labels.index[labels.isin([first, *others])].unique()]
    row = shares(rivals.assign(all=0), labels, "all").set_index("label").loc[first]
    if not others or not row.enough:
        return first, np.nan
    return first, float(
        2 * special.ndtr(-max(row.share - 0.5 - 0.5 / row.effective, 0) * 2 * row.effective**0.5)
    )


def passes(p: pd.Series) -> pd.Series:
    """Holm's correction: the chance that any passing test is a fluke is at most ALPHA."""
    ordered = p.dropna().sort_values()
    passed = (ordered * np.arange(len(ordered), 0, -1) <= ALPHA).cummin()
    return passed.reindex(p.index, fill_value=False).astype(bool)


def _sums(items: pd.DataFrame, labels: pd.Series, by: str) -> tuple[Columns, Columns]:
    """The names, and sums over visitors of m (their items) and y (those with the label).

    The sums add up across groups.
    """
    visitor = items.visitor.to_numpy()
    if visitor.dtype.kind != "i":
        visitor = pd.factorize(visitor)[0]
        visitor[visitor < 0] = len(items) + np.flatnonzero(visitor < 0)  # unknown visitors stand alone
    item = (
        np.arange(len(items)) if labels.index.equals(items.index) else items.index.get_indexer(labels.index)
    )
    counted = (item >= 0) & labels.notna().to_numpy()
    group, group_names = pd.factorize(items[by], sort=True)
    label, label_names = pd.factorize(labels.array[counted], sort=True)

    # Visitor, group and label share one integer, so that one sort counts them all. Label 0 is "any".
    group_bits, label_bits = len(group_names).bit_length(), len(label_names).bit_length()
    keys = (visitor.astype(np.int64) << group_bits | group) << label_bits
    keys = np.concatenate([keys, keys[item[counted]] | label + 1])
    keys, y = np.unique(keys.astype(np.min_scalar_type(keys.max(initial=0))), return_counts=True)
    cell = keys.astype(np.int64) & (2 ** (group_bits + label_bits) - 1)
    any_label = np.flatnonzero(cell & (2**label_bits - 1) == 0)
    m = np.repeat(y[any_label], np.diff(any_label, append=len(y)))
    visitors, count, yy, ym = (
        np.bincount(cell, weights, len(group_names) << label_bits).reshape(-1, 2**label_bits)
        for weights in (None, y, y**2, y * m)
    )
    own = slice(1, 1 + len(label_names))
    sums = {"count": count[:, own], "yy": yy[:, own], "ym": ym[:, own]}
    sums |= {"total": count[:, :1], "mm": yy[:, :1], "visitors": visitors[:, :1]}
    return {by: np.asarray(group_names)[:, None], "label": np.asarray(label_names)}, sums


@np.errstate(divide="ignore", invalid="ignore")
def _estimate(sums: Columns) -> Columns:
    """Wilson's interval at the effective sample size, which comes from the variance between visitors."""
    count, total, visitors = sums["count"], sums["total"], sums["visitors"]
    share = count / total
    scatter = sums["yy"] - 2 * share * sums["ym"] + share**2 * sums["mm"]
    variance = scatter / total**2 * visitors / (visitors - 1)
    least = total**2 / sums["mm"]  # if each visitor's items were all alike
    measured = _filled(variance / (share * (1 - share)), 1 / least).clip(1 / total, 1 / least)
    # A variance seen in only a few visitors is too often too small, so it is blended with the worst case.
    witnesses = _filled(np.minimum(count**2 / sums["yy"], (1 - share) * visitors), 0)
    effective = (witnesses + DOUBT) / (witnesses * measured + DOUBT / least)
    z = special.ndtri(1 - ALPHA / 2)
    centre = (share + z**2 / (2 * effective)) / (1 + z**2 / effective)
    half = z * np.sqrt(share * (1 - share) / effective + z**2 / (4 * effective**2)) / (1 + z**2 / effective)
    return {
        "count": count.astype(int),
        "total": total.astype(int),
        "share": share,
        "low": (centre - half).clip(0, share),
        "high": (centre + half).clip(share, 1),
        "effective": effective,
        "enough": visitors >= FEWEST,
    }


def _filled(values: np.ndarray, otherwise: np.ndarray | float) -> np.ndarray:
    return np.where(np.isnan(values), otherwise, values)


def _table(columns: Columns) -> pd.DataFrame:
    full = np.broadcast_arrays(*columns.values())
    return pd.DataFrame({name: values.ravel() for name, values in zip(columns, full, strict=True)})
