"""Breaks in time: a stretch whose reviews or photos differ from those of the three years before it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from tdi_core.results import periods
from tdi_core.results.measures import COMPLAINTS, PRAISE, SENTIMENT, STARS, THEMES, Measure
from tdi_core.results.periods import Period
from tdi_core.results.statistics import FEWEST
from tdi_core.results.view import View
from tdi_core.store.columns import positions

BASELINE = 36  # months
# Each measure's part of the 5% chance of any false change, and how many months back it is followed.
BUDGETS = {
    STARS: (0.02, 180),
    SENTIMENT: (0.01, 180),
    COMPLAINTS: (0.01, 48),
    PRAISE: (0.005, 48),
    THEMES: (0.005, 48),
}
LEAST_STARS, LEAST_RATIO = 0.3, 1.3
MOSTLY = 0.95
UNSEEN = 0.01  # a share under which a subject counts as new when it appears
WHOLE_YEAR = 1.2  # a calendar year is easier to tell of, so a stretch must be this much clearer to beat it
Items = Callable[[View], pd.DataFrame]
Stretch = tuple[int, int]  # its first and last month


@dataclass(frozen=True)
class Change:
    measure: Measure
    label: str
    attraction: str | None  # None for several together, each against its own past
    period: Period
    baseline: Period
    before: float
    now: float
    since: float | None  # where there is enough after it
    items: int
    months_ago: int  # from its end to the attraction's newest data
    p: float
    ever_before: float  # over all the time before it
    is_partial: bool  # many items are left out, as their platform has no past

    @property
    def kind(self) -> str:
        is_new = self.measure not in (STARS, SENTIMENT) and max(self.before, self.ever_before) < UNSEEN
        return "falling" if self.now < self.before else "new" if is_new else "rising"


def find(history: View, period: Period) -> list[Change]:
    """Those that overlap the period. `history` reaches back before it, and no further than its end."""
    found: list[Change] = []
    for measure in BUDGETS:
        timeline = _Timeline.of(history, measure)
        with np.errstate(divide="ignore", invalid="ignore"):
            candidates = list(timeline.changes(period)) if timeline else []
        for change in sorted(candidates, key=_clarity, reverse=True):
            if not any(_repeats(change, other) for other in found):
                found.append(change)
    return found


@dataclass(frozen=True)
class _Timeline:
    """Sums by source and by month. A source is an attraction's items on one platform."""

    measure: Measure
    labels: list[str]
    places: list[str | None]  # the attractions, and then None for all together
    members: np.ndarray  # places by sources
    firsts: (
        np.ndarray
    )  # each slot's first and last month: a slot is a month, or a year where that is all we know
    lasts: np.ndarray
    weights: np.ndarray  # sources by slots
    sums: np.ndarray  # sources by labels by slots, of values from 0 to 1
    dispersion: float  # the values' variance, as a part of what yes-or-no values would have

    @classmethod
    def of(cls, view: View, measure: Measure) -> "_Timeline | None":
        items, labels = measure.items(view), measure.labels_of(view)
        slots, source, sources, weight = view.memo(_slots, measure.items)
        if (slots >= 0).sum() < 2 * FEWEST:
            return None
        spans = view.memo(_spans, measure.items)[1]
        if labels is None:
            item, label, names, values = np.arange(len(items)), 0, [""], (items.rating.to_numpy() - 1) / 4
        else:
            labels = (
                labels[labels == "negative"].cat.remove_unused_categories()
                if measure is SENTIMENT
                else labels
            )
            item, names = positions(labels.index, items.index), list(labels.cat.categories)
            item, label, values = item[item >= 0], labels.cat.codes.to_numpy()[item >= 0], np.ones(1)
        shape, slots = (len(sources), len(names), len(spans)), slots.clip(0)  # undated items weigh nothing
        cells = (source[item] * shape[1] + label) * shape[2] + slots[item]
        sums = np.bincount(cells, weight[item] * values, np.prod(shape)).reshape(shape)
        weights = np.bincount(source * shape[2] + slots, weight, shape[0] * shape[2]).reshape(shape[::2])
        places = sorted(set(sources))
        members = np.array([sources == place for place in places] + [sources == sources] * (len(places) > 1))
        mean = values.mean()
        # Half-way to yes-or-no, since a run of one-star reviews is likelier than their variance suggests.
        dispersion = (1 + values.var() / (mean * (1 - mean))) / 2 if 0 < mean < 1 else 1
        return cls(
            measure,
            names,
            [*places, None],
            members.astype(np.float32),
            spans[:, 0],
            spans[:, 1],
            weights,
            sums,
            dispersion,
        )

    def changes(self, period: Period) -> Iterator[Change]:
        """Each source is held against its own past, so a new platform or attraction is no change."""
        alpha, reach = BUDGETS[self.measure]
        used = self.weights.any(0)
        oldest, newest = int(self.firsts[used].min()), int(self.firsts[used].max())
        stretches = _stretches(max(oldest, newest - reach), newest, period)
        now = np.array([self._within(first, last) for first, last in stretches]).T
        before = np.array([self._within(first - BASELINE, first - 1) for first, _ in stretches]).T
        size_now, size_before = self.weights @ now, self.weights @ before
        # Of each source's weight now, only as much counts as its past can speak for.
        counted = np.where(size_before >= 3, size_now, 0)
        size = self.members @ counted
        size_past = size**2 / (self.members @ np.nan_to_num(counted**2 / size_before))
        place, stretch = np.nonzero((size >= FEWEST) & (size_past >= FEWEST))
        if not len(place) or not self.labels:
            return

        def mean(slots: np.ndarray, sizes: np.ndarray) -> np.ndarray:
            sums = (self.sums.reshape(-1, len(slots)) @ slots).reshape(*self.sums.shape[:2], -1)
            sums *= np.nan_to_num(counted / sizes)[:, None]
            together = (self.members @ sums.reshape(len(sums), -1)).reshape(
                len(self.members), *sums.shape[1:]
            )
            return together[place, :, stretch] / size[place, stretch, None]

        value, past = mean(now, size_now), mean(before, size_before)
        matters = self._matters(value, past)
        if self.measure in (COMPLAINTS, PRAISE):  # a handful of mentions may all be misread
            hits = np.where(
                value > past, value * size[place, stretch, None], past * size_past[place, stretch, None]
            )
            matters &= hits >= FEWEST
        row, label = np.nonzero(matters)
        at = place[row], stretch[row]
        p = _chance(value[row, label], size[at], past[row, label], size_past[at], self.dispersion)
        for n in np.flatnonzero(p <= alpha / value.size):
            first, last = stretches[at[1][n]]
            whole = self.members[at[0][n]] > 0
            own = whole & (counted[:, at[1][n]] > 0)
            months = self.firsts[self.weights[whole].any(0)]
            outside = np.array([self._within(0, first - 1), self._within(last + 1, newest + 12)]).T
            sizes = (self.weights[own] @ outside).sum(0)
            earlier, since = map(self._scaled, (self.sums[own, label[n]] @ outside).sum(0) / sizes)
            yield Change(
                self.measure,
                self.labels[label[n]],
                self.places[at[0][n]],
                self._spanned(own, first, last),
                self._spanned(own, first - BASELINE, first - 1),
                self._scaled(past[row[n], label[n]]),
                self._scaled(value[row[n], label[n]]),
                since if sizes[1] >= FEWEST and self.places[at[0][n]] else None,
                round(size[at][n]),
                max(int(months.max()) - last, 0),
                float(p[n]),
                earlier,
                size[at][n] < MOSTLY * size_now[whole, at[1][n]].sum(),
            )

    def _within(self, first: int, last: int) -> np.ndarray:
        return ((self.firsts >= first) & (self.lasts <= last)).astype(float)

    def _spanned(self, sources: np.ndarray, first: int, last: int) -> Period:
        """Whole years stay so, once they are over. Another stretch shrinks to the months that have data."""
        held = (self._within(first, last) * self.weights[sources].any(0)) > 0
        start, end = int(self.firsts[held].min()), int(self.lasts[held].max())
        if first % 12 == 0 and last % 12 == 11:
            start, end = (
                start - start % 12,
                min(end - end % 12 + 11, int(self.lasts[self.weights.any(0)].max())),
            )
        return Period.of_months(start, end)

    def _matters(self, value: np.ndarray, past: np.ndarray) -> np.ndarray:
        if self.measure is STARS:
            return 4 * abs(value - past) >= LEAST_STARS
        ratio = np.maximum(value, past) >= LEAST_RATIO * np.minimum(value, past)
        return ratio & (abs(value - past) >= self.measure.least_gap)

    def _scaled(self, value: float) -> float:
        return float(1 + 4 * value if self.measure is STARS else value)


def _spans(view: View, items: Items) -> tuple[np.ndarray, np.ndarray]:
    """Each distinct date's slot, and each slot's first and last month."""
    dates = items(view).date.cat.categories
    months = [
        [periods.month_number(end(date)) for end in (periods.first_day, periods.last_day)] for date in dates
    ]
    spans, slots = np.unique(np.array(months, int).reshape(-1, 2), axis=0, return_inverse=True)
    return slots.ravel(), spans


def _slots(view: View, items: Items) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each item's slot, source and weight, and each source's attraction.

    A visitor's items of one month weigh as one. So do the photos of one day where no visitor ties them.
    """
    rows = items(view)
    day, visitor = rows.date.cat.codes.to_numpy(int), rows.visitor.to_numpy()
    slots = np.append(view.memo(_spans, items)[0], -1)[day]
    platforms = len(rows.platform.cat.categories) + 1
    source, codes = pd.factorize(
        rows.attraction.cat.codes.to_numpy(int) * platforms + rows.platform.cat.codes.to_numpy(int) + 1
    )
    if "themes" in rows and len(rows):
        is_day = np.append(rows.date.cat.categories.str.len() == len("2024-05-31"), False)[day]
        visitor = np.where(is_day & (np.bincount(visitor)[visitor] == 1), -1 - day, visitor)
    visit = pd.factorize((visitor * len(codes) + source) * (slots.max(initial=0) + 2) + slots + 1)[0]
    weight = (slots >= 0) / np.bincount(visit)[visit]
    return slots, source, rows.attraction.cat.categories.to_numpy(object)[codes // platforms], weight


def _stretches(oldest: int, newest: int, period: Period) -> list[Stretch]:
    """Calendar quarters, halves, years and pairs of years; the last months; and the period itself."""
    starts = range(oldest - oldest % 12, newest + 1, 3)
    found = {(start, start + length - 1) for start in starts for length in (3, 6, 12) if start % length == 0}
    found |= {(start, start + 23) for start in starts if start % 12 == 0}
    found |= {(start, newest) for start in range(newest - 11, newest + 1)}
    if period.start:
        start = periods.month_number(periods.first_day(period.start))
        found = {stretch for stretch in found if stretch[0] >= start} | {(start, max(start, newest))}
    return sorted(found)


def _chance(
    now: np.ndarray, size: np.ndarray, past: np.ndarray, size_past: np.ndarray, dispersion: float
) -> np.ndarray:
    """By the likelihood ratio, which stays honest far into the tails, with half an item's correction."""
    now = (now - np.sign(now - past) * 0.5 / size).clip(0, 1)
    pooled = (now * size + past * size_past) / (size + size_past)
    surprise = sum(
        weight * (special.rel_entr(value, pooled) + special.rel_entr(1 - value, 1 - pooled))
        for value, weight in ((now, size), (past.clip(0, 1), size_past))
    )
    return 2 * special.ndtr(-np.sqrt(np.maximum(2 * surprise / dispersion, 0)))


def _clarity(change: Change) -> tuple[bool, float]:
    """An attraction's own change comes before the same one seen in all together."""
    is_year = len(change.period.start) == len("2024") and change.period.start == change.period.end
    return change.attraction is not None, -np.log(max(change.p, 1e-300)) * (WHOLE_YEAR if is_year else 1)


def _repeats(change: Change, other: Change) -> bool:
    """The same break seen through another stretch or measure, or the recovery from it."""
    same_subject = (change.measure, change.label) == (other.measure, other.label)
    if not same_subject and (change.measure, other.measure) != (SENTIMENT, STARS):
        return False
    if change.attraction not in (other.attraction, None):
        return False
    (first, last), (other_first, other_last) = (
        (periods.month_number(periods.first_day(one.start)), periods.month_number(periods.last_day(one.end)))
        for one in (change.period, other.period)
    )
    is_rebound = same_subject and (change.now < change.before) != (other.now < other.before)
    reach = BASELINE if is_rebound else 12
    return first <= other_last + reach and other_first <= last + (reach if is_rebound else 0)
