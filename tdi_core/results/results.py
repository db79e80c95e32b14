"""All that can be read about one selection."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial

import numpy as np
import pandas as pd

from tdi_core.errors import InputError
from tdi_core.groups import ours_first
from tdi_core.results import changes, findings, gap, headline, periods, photos, reviews
from tdi_core.results.changes import Change
from tdi_core.results.comparison import Comparison, between
from tdi_core.results.dataset import Dataset, date_range
from tdi_core.results.evidence import Evidence
from tdi_core.results.findings import Finding, Side
from tdi_core.results.headline import Figure
from tdi_core.results.library import Library
from tdi_core.results.measures import MEASURES, Measure
from tdi_core.results.periods import Period
from tdi_core.results.selection import VISITORS, Selection
from tdi_core.results.view import Result, View, in_period, with_derived_fields
from tdi_core.store import imports
from tdi_core.store.columns import among
from tdi_core.wording import counted, listed

MOST_RIVALS = 3


class Results:
    """As the workspace was when it was asked. Each part is worked out when first read."""

    def __init__(self, dataset: Dataset, selection: Selection) -> None:
        self._dataset, self.selection = dataset, dataset.resolved(selection)
        self.attractions, self.library = dataset.attractions(self.selection), Library(dataset)
        self.attraction = self.attractions[0] if len(self.attractions) == 1 else None
        self.title = self.attraction or self.selection.place_name()

    @cached_property
    def view(self) -> View:
        return self._dataset.view(self.selection)

    def but(self, **changes: object) -> Results:
        return Results(self._dataset, self.selection.but(**changes))

    def at(self, attraction: str) -> Results:
        return self.but(attraction=attraction, group=())

    def unfiltered(self) -> Results:
        return Results(self._dataset, self.selection.places)

    def of_all_groups(self) -> Results:
        return self.but(attraction=(), group=sorted(set(self.library.groups.values())))

    def against(self, *others: Selection) -> Comparison:
        return Comparison([self, *(Results(self._dataset, other) for other in others)])

    @property
    def photos(self) -> pd.DataFrame:
        """Visitors' photos by id, the best examples first."""
        return self.library.photos.loc[self.view.photos.index]

    def every_photo(self) -> pd.Index:
        """The ids of our own photos too, and of copies, hidden ones and those that wait for a build."""
        rows = with_derived_fields(self.library.photos, self._dataset.home_country)
        own = rows.source == "official"
        view = replace(self.view, photos=rows[~own], official=rows[own], reviews=self.reviews[:0])
        view = view.at(self.attractions).of_visitors(self.selection).during(self.selection.period)
        return view.photos.index.append(view.official.index)

    @property
    def reviews(self) -> pd.DataFrame:
        """By id, without their texts."""
        return self.view.reviews

    @property
    def is_empty(self) -> bool:
        """Our own photos pass every filter, so they count only without one."""
        has_own = len(self.view.official) and not self.selection.filter_names()
        return not (len(self.view.photos) or len(self.reviews) or has_own)

    @property
    def synthetic(self) -> list[str]:
        """The attractions that hold some of the bundled sample."""
        return sorted(self._dataset.data.synthetic.intersection(self.attractions))

    @cached_property
    def covers(self) -> str:
        """How much data there is, and from when."""
        parts = []
        for noun, rows in (("review", self.view.reviews), ("photo", self.view.photos)):
            dates = date_range(rows)
            is_dated = dates and 2 * rows.date.count() >= len(rows)
            when = (
                Period(*(date[:7] for date in dates or ())).phrase()
                if is_dated
                else "mostly undated"
                if dates
                else "undated"
            )
            parts += [f"{counted(len(rows), noun)}{' ' if is_dated else ', '}{when}"] * bool(len(rows))
        return " · ".join(parts) or "No photos or reviews"

    @cached_property
    def left_out(self) -> str:
        """What a filter could not judge, for want of its field."""
        whole, said = self._dataset.view(self.selection.places), []
        some = []
        for noun, rows in (("review", whole.reviews), ("photo", whole.photos)):
            lacks = {
                VISITORS[name].lacking: rows[name].isna().to_numpy()
                for name in self.selection.visitors
                if name in rows
            }
            if any(self.selection.period):
                lacks["date" if rows.date.isna().all() else "exact date"] = np.isnan(
                    in_period(rows.date, self.selection.period)
                )
            missing = [name for name, own in lacks.items() if own.any()]
            if absent := [name for name in missing if lacks[name].all()]:
                said.append(f"The {noun}s have no {' or '.join(absent)}, so none are counted.")
            elif missing:
                count = int(np.logical_or.reduce([lacks[name] for name in missing]).sum())
                some.append(f"{counted(count, noun)} with no {' or '.join(missing)}")
        return " ".join([f"Left out: {'; '.join(some)}."] * bool(some) + said)

    @cached_property
    def periods(self) -> dict[str, Period]:
        """The usual ones, counted back from these attractions' newest reviews, or else photos."""
        whole = self._dataset.view(self.selection.places)
        dates = date_range(whole.reviews) or date_range(whole.photos)
        return periods.usual(dates[1], dates[0]) if dates else {}

    @cached_property
    def recent(self) -> Period | None:
        """What the headline's changes are of: the period up to the newest data, or the last twelve months."""
        chosen, latest = self.selection.period, next(iter(self.periods.values()), None)
        if not latest or not any(chosen):
            return latest
        end = min(chosen.end or latest.end, latest.end, key=periods.last_day)
        if not chosen.start or periods.first_day(chosen.start) > periods.last_day(end):
            return None
        overlaps = periods.last_day(Period(chosen.start, end).year_before().end) >= periods.first_day(
            chosen.start
        )
        return (
            None
            if overlaps
            else Period(periods.first_day(chosen.start)[: max(len(chosen.start), len(end))], end)
        )

    @property
    def headline(self) -> list[Figure]:
        return self._kept(Results._headline)

    @property
    def findings(self) -> list[Finding]:
        """Ranked by what a marketer would act on. A market's are what sets it apart."""
        return self._kept(Results._findings)

    @property
    def changes(self) -> list[Change]:
        return self._kept(Results._changes)

    def shares(self, measure: str, by_attraction: bool = False) -> pd.DataFrame:
        """Of categories, themes, topics, sentiment, praise or complaints; by attraction also of stars."""
        own = self._measure(measure)
        if by_attraction or own.labels is None:
            return self.view.memo(findings.by_attraction, own)
        return self.view.memo(_overall, own)

    def evidence(self, measure: str, label: str = "") -> Evidence:
        return self._measure(measure).evidence(self.view, label, self.name)

    @property
    def whose(self) -> str:
        """The chosen visitors, to follow "reviews"."""
        own = self.selection.but(daylight=(), start="", end="")  # reviews have no time of day
        if own.others:
            return f"({own.filter_names()[0].replace('Everyone but', 'leaving out')})"
        return own.named_among([own, own.places])[1] if own.visitors else ""

    @property
    def where(self) -> str:
        return " ".join(filter(None, [self.whose, self.attraction and f"at {self.attraction}"]))

    @property
    def name(self) -> str:
        return " · ".join([self.title, *self.selection.filter_names()])

    def aspects(self) -> pd.DataFrame:
        return self.view.memo(reviews.aspect_table)

    def costs(self) -> pd.DataFrame:
        return self.view.memo(reviews.costs)

    def markets(self) -> pd.DataFrame:
        return self.view.memo(reviews.markets)

    def trend(self) -> pd.DataFrame:
        return self.view.memo(reviews.trend)

    def image_gap(self) -> pd.DataFrame:
        return self.view.memo(gap.image_gap)

    def cover(self, count: int) -> pd.Index:
        """Photos that show the places' character, whoever took them."""
        own = self.view if len(self.view.photos) else self._dataset.view(self.selection.places)
        return own.memo(photos.cover, count)

    def search(self, words: str, *, whole_word: bool = False) -> Evidence:
        found = self.library.containing(words, whole_word)
        return Evidence(
            f"“{words}” · {self.name}", reviews=found[among(found.review_id, self.view.reviews.index)]
        )

    def news(self) -> tuple[int, list[Finding]]:
        """How many reviews the latest import added here, and how they differ from the earlier ones."""
        return self._kept(Results._news)

    def _kept(self, compute: Callable[[Results], Result]) -> Result:
        """With the view, which outlives this object."""
        return self.view.kept((compute, self.selection), partial(compute, self))

    def _measure(self, name: str) -> Measure:
        if name not in MEASURES:
            raise InputError(f'There is no measure called "{name}": choose from {listed(list(MEASURES))}.')
        return MEASURES[name]

    def _history(self) -> View:
        return self._dataset.view(self.selection.but(start=""))

    def _changes(self) -> list[Change]:
        return changes.find(self._history(), self.selection.period)

    def _headline(self) -> list[Figure]:
        always = self._dataset.view(self.selection.but(start="", end=""))
        if not self.recent:
            return headline.figures(self.view)
        before, is_chosen = self.recent.year_before(), any(self.selection.period)
        words = (
            f"against {{1}} {before.phrase()}"
            if is_chosen
            else f"{{}} {self.recent.phrase()}, against {{}} a year before"
        )
        return headline.figures(self.view, always.during(self.recent), always.during(before), words)

    def _findings(self) -> list[Finding]:
        selection = self.selection
        found = list(findings.of_changes(self.changes, self._history(), self.whose))
        if selection.visitors:
            return findings.ranked(
                found + self.against(selection.but(others=not selection.others)).gaps("market", 2)
            )
        side = Side(partial(getattr, self, "view"), self.name, self.where, self.attraction)
        found += [*findings.of_costs(side), *findings.of_markets(side), *findings.of_image_gap(side)]
        groups = self._dataset.data.groups
        own = sorted({groups[name] for name in self.attractions})
        peers = self.but(attraction=(), group=own) if self.attraction else self
        found += (
            findings.against_peers(peers.view, self.attractions, not self.attraction)
            if len(peers.attractions) > 1
            else []
        )
        for rival in ours_first(set(groups.values()) - set(own))[:MOST_RIVALS]:
            found += self.against(selection.but(attraction=(), group=rival)).gaps(
                "rival", 1.2, without_obvious=True
            )
        return findings.ranked(found)

    def _news(self) -> tuple[int, list[Finding]]:
        with self._dataset.open() as db:
            is_new = among(self.view.reviews.index, pd.Index(imports.latest_reviews(db), dtype=int))
        new, old = (
            replace(self.view, photos=self.view.photos[:0], reviews=self.view.reviews[own])
            for own in (is_new, ~is_new)
        )
        sides = [
            Side(lambda: new, "the new reviews", "in the latest import", self.attraction),
            Side(lambda: old, "", ""),
        ]
        return int(is_new.sum()), findings.ranked(between(sides, "before", "import", 1, True))


def _overall(view: View, measure: Measure) -> pd.DataFrame:
    return photos.overall_shares(measure.items(view), measure.labels_of(view))
