"""Shares, their intervals and the tests between them. Every figure on the pages comes through here.

`items` is a frame of photos or reviews by id, with a `visitor` column. `labels` maps item ids to labels,
any number to an item. One visitor's items resemble each other, so they count for less than as many others.
"""

import numpy as np
import pandas as pd
from scipy import special

ALPHA = 0.05
FEWEST = 15  # independent items; with fewer, the pages say "too few to say"
DOUBT = 2  # in visitors; `benchmarks.honesty` measures what it does to coverage
SUMS = ["count", "yy", "ym", "total", "mm", "visitors"]


def shares(items: pd.DataFrame, labels: pd.Series, by: str = "attraction") -> pd.DataFrame:
    """A row for each group and label: count, total, share, its 95% interval (low, high), and `enough`."""
    return _estimate(_sums(items, labels, by)).reset_index()


def against_rest(items: pd.DataFrame, labels: pd.Series, by: str = "attraction") -> pd.DataFrame:
    """`shares`, with `rest` (the share in all other groups together) and `p` (NaN where too few to say)."""
    sums = _sums(items, labels, by)
    own, rest = _estimate(sums), _estimate(sums.groupby("label").transform("sum") - sums)
    size = own.effective + rest.effective
    pooled = (own.share * own.effective + rest.share * rest.effective) / size
    weight = 1 / own.effective + 1 / rest.effective
    gap = ((own.share - rest.share).abs() - weight / 2).clip(lower=0)  # Yates's correction
    p = 2 * special.ndtr(-(gap / np.sqrt(pooled * (1 - pooled) * weight)).fillna(0))
    # The normal curve is too kind to rare labels, so there the exact tail has the last word.
    count, both = (own.share * own.effective).round(), (pooled * size).round()
    chance = own.effective / size
    tails = np.minimum(
        special.betainc(count, both - count + 1, chance), special.betainc(both - count, count + 1, 1 - chance)
    )
    p = np.maximum(p, (2 * tails).clip(upper=1).where(pooled < 0.05).fillna(0))
    return own.assign(rest=rest.share, p=p.where(own.enough & rest.enough)).reset_index()


def lead(items: pd.DataFrame, labels: pd.Series) -> tuple[str, float]:
    """The commonest label, and the p-value of its being no commoner than the runner-up."""
    labels = labels[labels.index.isin(items.index)].dropna()
    first, *others = labels.value_counts().index[:2]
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


def _sums(items: pd.DataFrame, labels: pd.Series, by: str) -> pd.DataFrame:
    """Sums over visitors of m (their items) and y (those with the label), which add up across groups."""
    visitor = pd.factorize(items.visitor)[0]
    visitor = np.where(visitor < 0, -1 - np.arange(len(items)), visitor)  # unknown visitors stand alone
    group, group_names = pd.factorize(items[by], sort=True)
    cluster, _ = pd.factorize(visitor * max(len(group_names), 1) + group)
    m = np.bincount(cluster)
    group_of = np.zeros(len(m), int)
    group_of[cluster] = group

    labels = labels[labels.index.isin(items.index)].dropna()
    label, label_names = pd.factorize(labels, sort=True)
    width = max(len(label_names), 1)
    pairs = pd.unique(items.index.get_indexer(labels.index) * width + label)  # a label counts once an item
    cells, y = np.unique(cluster[pairs // width] * width + pairs % width, return_counts=True)
    cell = group_of[cells // width] * width + cells % width
    size = len(group_names) * len(label_names)
    by_cell = [np.bincount(cell, weights, size) for weights in (y, y**2, y * m[cells // width])]
    by_group = [np.bincount(group_of, weights, len(group_names)) for weights in (m, m**2, None)]
    columns = by_cell + [np.repeat(values, len(label_names)) for values in by_group]
    index = pd.MultiIndex.from_product([group_names, label_names], names=[by, "label"])
    return pd.DataFrame(dict(zip(SUMS, columns, strict=True)), index, dtype=float)


def _estimate(sums: pd.DataFrame) -> pd.DataFrame:
    """Wilson's interval at the effective sample size, which comes from the variance between visitors."""
    total, share = sums.total, sums["count"] / sums.total
    scatter = sums.yy - 2 * share * sums.ym + share**2 * sums.mm
    variance = scatter / total**2 * sums.visitors / (sums.visitors - 1)
    least = total**2 / sums.mm  # if each visitor's items were all alike
    measured = (variance / (share * (1 - share))).fillna(1 / least).clip(1 / total, 1 / least)
    # A variance seen in only a few visitors is too often too small, so it is blended with the worst case.
    witnesses = np.minimum(sums["count"] ** 2 / sums.yy, (1 - share) * sums.visitors).fillna(0)
    effective = (witnesses + DOUBT) / (witnesses * measured + DOUBT / least)
    z = special.ndtri(1 - ALPHA / 2)
    centre = (share + z**2 / (2 * effective)) / (1 + z**2 / effective)
    half = z * np.sqrt(share * (1 - share) / effective + z**2 / (4 * effective**2)) / (1 + z**2 / effective)
    return pd.DataFrame(
        {
            "count": sums["count"].astype(int),
            "total": total.astype(int),
            "share": share,
            "low": np.minimum(share, (centre - half).clip(lower=0)),
            "high": np.maximum(share, (centre + half).clip(upper=1)),
            "effective": effective,
            "enough": sums.visitors >= FEWEST,
        }
    )
