"""Shares and means, their intervals and the tests between them. See `tallies` for items and labels."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from tdi_core.results import tallies
from tdi_core.results.tallies import Tally

ALPHA = 0.05
Z = special.ndtri(1 - ALPHA / 2)
FEWEST = 15  # independent items; with fewer, the pages say "too few to say"
DOUBT = 2  # in visitors; `benchmarks.honesty` measures what it does to coverage
USUAL_STAR_VARIANCE = 1.0  # what a few reviews that all agree are not trusted to have disproved
RARE = 0.05  # a share under which the normal curve is too kind


class Estimate(NamedTuple):
    """Matrices of groups by labels."""

    value: np.ndarray  # a share, or mean stars
    precision: np.ndarray  # of a share, the effective sample size; of a mean, 1 / its variance
    hits: np.ndarray
    total: np.ndarray
    visitors: np.ndarray
    is_share: bool

    @property
    def enough(self) -> np.ndarray:
        return self.visitors >= FEWEST

    def mixed(self, weights: np.ndarray) -> "Estimate":
        """One row, with the groups in these proportions."""
        own = (weights / weights.sum())[:, None]
        value, inverse = (own * self.value).sum(0), (own**2 / self.precision).sum(0)
        hits, total, visitors = (values.sum(0)[None] for values in (self.hits, self.total, self.visitors))
        return Estimate(value[None], 1 / inverse[None], hits, total, visitors, self.is_share)

    @np.errstate(divide="ignore", invalid="ignore")
    def columns(self) -> dict[str, np.ndarray]:
        value, size = self.value, self.precision
        if self.is_share:  # Wilson's interval
            centre = (value + Z**2 / (2 * size)) / (1 + Z**2 / size)
            half = Z * np.sqrt(value * (1 - value) / size + Z**2 / (4 * size**2)) / (1 + Z**2 / size)
            own = {"count": self.hits.astype(int), "total": self.total.astype(int), "share": value}
            ends = {"low": (centre - half).clip(0, value), "high": (centre + half).clip(value, 1)}
        else:
            half = special.stdtrit(np.maximum(self.visitors - 1, 1), 1 - ALPHA / 2) / np.sqrt(size)
            own = {"total": self.total.astype(int), "stars": value}
            ends = {"low": (value - half).clip(1, 5), "high": (value + half).clip(1, 5)}
        return own | ends | {"enough": self.enough}


def shares(items: pd.DataFrame, labels: pd.Series, by: str | None = "attraction") -> pd.DataFrame:
    """A row for each group and label: count, total, share, its 95% interval (low, high), and `enough`."""
    return _table(items, labels, by, against_rest=False)


def against_rest(items: pd.DataFrame, labels: pd.Series, by: str = "attraction") -> pd.DataFrame:
    """`shares`, with `rest` (the share in all other groups together) and `p` (NaN where too few to say)."""
    return _table(items, labels, by, against_rest=True)


def stars(rated: pd.DataFrame, by: str | None = "attraction") -> pd.DataFrame:
    """A row for each group, as in `against_rest`, with the mean in `stars`."""
    return _table(rated, None, by, against_rest=True).drop(columns="label")


def tally_by(items: pd.DataFrame, labels: pd.Series | None, by: str | None) -> Tally:
    """Without labels, of the items' stars. Without `by`, as one group."""
    groups = pd.Categorical(items[by]) if by else pd.Categorical.from_codes(np.zeros(len(items), int), [""])
    if labels is None:
        return tallies.of_values(items, items.rating, groups)
    return tallies.of_labels(items, labels.astype("category"), groups)


@np.errstate(divide="ignore", invalid="ignore")
def estimate(sums: Tally, is_share: bool = True) -> Estimate:
    """How far visitors scatter around the value says how much their items are worth."""
    value = sums.count / sums.total
    scatter = sums.count_squared - 2 * value * sums.count_by_total + value**2 * sums.total_squared
    variance = scatter / sums.total**2 * sums.visitors / (sums.visitors - 1)
    least = sums.total**2 / sums.total_squared  # the effective size if each visitor's items were all alike
    # A variance seen in only a few visitors is too often too small, so it is blended with the worst case.
    if is_share:
        measured = _filled(variance / (value * (1 - value)), 1 / least).clip(1 / sums.total, 1 / least)
        witnesses = _filled(np.minimum(sums.count**2 / sums.count_squared, (1 - value) * sums.visitors), 0)
        precision = (witnesses + DOUBT) / (witnesses * measured + DOUBT / least)
    else:
        seen = np.where(sums.visitors > 1, (sums.visitors - 1) * variance, 0)
        precision = (sums.visitors - 1 + DOUBT) / (seen + DOUBT * USUAL_STAR_VARIANCE / least)
    return Estimate(value, precision, sums.count, sums.total, sums.visitors, is_share)


@np.errstate(divide="ignore", invalid="ignore")
def chance_of_gap(own: Estimate, rest: Estimate) -> np.ndarray:
    """The two-sided p-value; NaN where either has too few visitors."""
    gap, spread = abs(own.value - rest.value), 1 / own.precision + 1 / rest.precision
    if own.is_share:
        size = own.precision + rest.precision
        pooled = (own.value * own.precision + rest.value * rest.precision) / size
        corrected = np.maximum(gap - spread / 2, 0)  # Yates's correction
        p = 2 * special.ndtr(-_filled(corrected / np.sqrt(pooled * (1 - pooled) * spread), 0))
        here, both, part = (own.value * own.precision).round(), (pooled * size).round(), own.precision / size
        tail = np.minimum(
            special.betainc(here, both - here + 1, part), special.betainc(both - here, here + 1, 1 - part)
        )
        p = np.fmax(p, np.where(pooled < RARE, np.minimum(2 * tail, 1), 0))
    else:
        # A few ratings that lack the rare low ones seem steadier than they are: the wider scatter counts.
        scatter = np.maximum(own.visitors / own.precision, rest.visitors / rest.precision)
        spread = scatter * (1 / own.visitors + 1 / rest.visitors)
        p = 2 * special.stdtr(np.minimum(own.visitors, rest.visitors) - 1, -gap / np.sqrt(spread))
    return np.where(own.enough & rest.enough, p, np.nan)


def passes(p: pd.Series) -> pd.Series:
    """Holm's correction: the chance that any passing test is a fluke is at most ALPHA."""
    ordered = p.dropna().sort_values()
    passed = (ordered * np.arange(len(ordered), 0, -1) <= ALPHA).cummin()
    return passed.reindex(p.index, fill_value=False).astype(bool)


def as_frame(columns: dict[str, np.ndarray]) -> pd.DataFrame:
    """A row for each cell of these matrices."""
    full = np.broadcast_arrays(*columns.values())
    return pd.DataFrame({name: values.ravel() for name, values in zip(columns, full, strict=True)})


def _table(items: pd.DataFrame, labels: pd.Series | None, by: str | None, against_rest: bool) -> pd.DataFrame:
    items = items[items[by].notna()] if by and items[by].hasnans else items
    sums = tally_by(items, labels, by)
    own = estimate(sums, labels is not None)
    names = {by: np.asarray(pd.Categorical(items[by]).categories)[:, None]} if by else {}
    names["label"] = np.asarray([""] if labels is None else labels.astype("category").cat.categories)
    columns = names | own.columns()
    if against_rest:
        rest = estimate(sums.pooled() - sums, own.is_share)
        columns |= {"rest": rest.value, "p": chance_of_gap(own, rest)}
    return as_frame(columns)[((sums.total > 0) & (sums.count.sum(0) > 0)).ravel()].reset_index(drop=True)


def _filled(values: np.ndarray, otherwise: np.ndarray | float) -> np.ndarray:
    return np.where(np.isnan(values), otherwise, values)
