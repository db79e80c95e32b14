"""The photos and reviews that count, narrowed to some attractions, visitors or time."""

from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from tdi_core.results.periods import Period
from tdi_core.results.selection import VISITORS, Selection
from tdi_core.store.categories import built_photos
from tdi_core.store.columns import among, derived, one_of, tally
from tdi_core.store.descriptions import SEPARATOR
from tdi_core.store.flat import VISIT
from tdi_core.store.snapshot import Snapshot

SEASONS = ("Dec–Feb", "Mar–May", "Jun–Aug", "Sep–Nov")
# No long texts, so that narrowing 100,000 photos takes milliseconds.
OF_PHOTOS = [
    "attraction",
    "visitor",
    "source",
    "category",
    "themes",
    "topic",
    "topic_fit",
    "daylight",
    *VISIT,
]
Result = TypeVar("Result")


@dataclass(frozen=True)
class _Details:
    """The whole workspace's tables with several rows to an item. A view takes its part when asked."""

    themes: pd.Series
    opinions: pd.DataFrame
    feelings: pd.DataFrame


@dataclass(frozen=True)
class View:
    """Built photos only, best examples first, without copies and without hidden categories."""

    photos: pd.DataFrame  # visitors'
    official: pd.DataFrame
    reviews: pd.DataFrame
    _details: _Details
    _results: dict[Hashable, Any] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, snapshot: Snapshot, home_country: str = "") -> "View":
        photos = built_photos(snapshot.photos)
        photos = photos[~photos.hidden].sort_values("rank", kind="stable")[OF_PHOTOS]
        photos, reviews = (with_derived_fields(rows, home_country) for rows in (photos, snapshot.reviews))
        details = _Details(_split(photos.themes), snapshot.opinions, snapshot.feelings)
        is_official = photos.source == "official"
        return cls(photos[~is_official], photos[is_official], reviews, details)

    def at(self, attractions: Collection[str]) -> "View":
        frames = (self.photos, self.official, self.reviews)
        photos, official, reviews = (_kept(rows, one_of(rows.attraction, attractions)) for rows in frames)
        return replace(self, photos=photos, official=official, reviews=reviews)

    def of_visitors(self, selection: Selection) -> "View":
        """An organisation's photos have no visitor, so only the time of day narrows them."""

        def chosen(rows: pd.DataFrame, names: Collection[str]) -> pd.DataFrame:
            fields = {name: values for name, values in selection.visitors.items() if name in names}
            match = np.logical_and.reduce([one_of(rows[name], values) for name, values in fields.items()])
            if fields and selection.others:
                match = ~match & rows[list(fields)].notna().all(axis=1).to_numpy()
            return _kept(rows, match) if fields else rows

        return replace(
            self,
            photos=chosen(self.photos, VISITORS),
            official=chosen(self.official, ["daylight"]),
            reviews=chosen(self.reviews, VISITORS.keys() - {"daylight"}),
        )

    def during(self, period: Period) -> "View":
        if not any(period):
            return self
        photos, reviews = (
            _kept(rows, in_period(rows.date, period) == 1) for rows in (self.photos, self.reviews)
        )
        return replace(self, photos=photos, reviews=reviews)

    def memo(self, compute: Callable[..., Result], *arguments: Hashable) -> Result:
        """`compute(view, *arguments)`, kept for next time: a view never changes."""
        return self.kept((compute, arguments), lambda: compute(self, *arguments))

    def kept(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        if key not in self._results:
            self._results[key] = compute()
        return self._results[key]

    @cached_property
    def described(self) -> pd.DataFrame:
        """Visitors' photos that a full build has reached."""
        return _kept(self.photos, self.photos.themes.notna().to_numpy())

    @cached_property
    def read(self) -> pd.DataFrame:
        """Reviews whose text has a sentiment."""
        return _kept(self.reviews, self.reviews.sentiment.notna().to_numpy())

    @cached_property
    def rated(self) -> pd.DataFrame:
        return _kept(self.reviews, self.reviews.rating.notna().to_numpy())

    @cached_property
    def themes(self) -> pd.Series:
        """Photo ids to themes, official photos included."""
        themes = self._details.themes
        return themes[among(themes.index, self.photos.index.append(self.official.index))]

    @cached_property
    def opinions(self) -> pd.DataFrame:
        """See `store.flat.opinions`."""
        return self._of_reviews(self._details.opinions)

    @cached_property
    def feelings(self) -> pd.DataFrame:
        return self._of_reviews(self._details.feelings)

    def _of_reviews(self, rows: pd.DataFrame) -> pd.DataFrame:
        return _kept(rows, among(rows.review_id, self.reviews.index))

    @cached_property
    def summary(self) -> pd.DataFrame:
        """By attraction, the best covered first: how many photos, official photos and reviews."""
        frames = {"photos": self.photos, "official": self.official, "reviews": self.reviews}
        table = pd.DataFrame({name: tally(rows.attraction) for name, rows in frames.items()})
        table = table.fillna(0).astype(int).sort_index()
        return table.iloc[(-table.photos - table.reviews).argsort(kind="stable")].rename_axis("attraction")


def in_period(dates: pd.Series, period: Period) -> np.ndarray:
    """For a categorical: 1 inside, 0 outside, and NaN where there is no date exact enough to tell."""
    verdicts = np.array([*map(period.holds, dates.cat.categories), None], float)
    return verdicts[dates.cat.codes]


def _kept(rows: pd.DataFrame, keep: np.ndarray) -> pd.DataFrame:
    return rows if keep.all() else rows[keep]


def with_derived_fields(items: pd.DataFrame, home_country: str) -> pd.DataFrame:
    seasons = {f"{number:02}": SEASONS[number % 12 // 3] for number in range(1, 13)}
    residences = {True: "Domestic", False: "Foreign"} if home_country else {}
    return items.assign(
        season=derived(items.date, lambda dates: dates.str[5:7].map(seasons)),
        residence=derived(items.origin, lambda origins: (origins == home_country).map(residences)),
    )


def _split(joined: pd.Series) -> pd.Series:
    """A row for each of a photo's themes."""
    joined = joined.dropna()
    shown = pd.Series(joined.cat.categories, dtype=str).str.get_dummies(SEPARATOR)
    photo, theme = np.nonzero(shown.to_numpy(bool)[joined.cat.codes])
    return pd.Series(pd.Categorical.from_codes(theme, shown.columns), joined.index[photo])
