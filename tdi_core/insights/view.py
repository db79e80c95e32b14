"""The photos and reviews that count, for one segment of visitors."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from tdi_core.insights import statistics
from tdi_core.insights.segments import Segment, with_segment_fields
from tdi_core.insights.wording import counted
from tdi_core.store.columns import among, one_of, tally
from tdi_core.store.descriptions import SEPARATOR
from tdi_core.store.snapshot import Snapshot

UNASSIGNED = "Other photos"
REMEMBERED = 100
UNUSED = ["placed", "computed", "copy_of", "filed_under", "hidden", "fit", "topic_id", "width", "height"]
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
    lacking: dict[str, dict[str, int]]  # photos and reviews left out for want of a field
    _details: _Details
    _results: dict[Hashable, Any] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, snapshot: Snapshot, home_country: str = "") -> "View":
        photos = built_photos(snapshot.photos)
        photos = photos[~photos.hidden].drop(columns=UNUSED).sort_values("rank", kind="stable")
        photos = with_segment_fields(photos, home_country)
        reviews = with_segment_fields(snapshot.reviews, home_country)
        opinions = snapshot.opinions.assign(visitor=snapshot.opinions.review_id.map(reviews.visitor))
        details = _Details(_split(photos.themes), opinions, snapshot.feelings)
        is_official = photos.source == "official"
        return cls(photos[~is_official], photos[is_official], reviews, {}, details)

    def within(self, segment: Segment) -> "View":
        """An organisation's photos have no visitor, so only the time of day narrows them."""
        photos, photos_lacking = segment.select(self.photos)
        reviews, reviews_lacking = segment.select(self.reviews)
        official, _ = Segment(daylight=segment.daylight).select(self.official)
        return View(
            photos, official, reviews, {"photo": photos_lacking, "review": reviews_lacking}, self._details
        )

    def memo(self, compute: Callable[..., Result], *arguments: Hashable) -> Result:
        """`compute(view, *arguments)`, kept for next time: a view never changes."""
        key, results = (compute, arguments), self._results
        result = results[key] if key in results else compute(self, *arguments)
        results[key] = result
        for oldest in list(results)[:-REMEMBERED]:
            results.pop(oldest, None)
        return result

    def at(self, *attractions: str) -> "View":
        return self.memo(View._at, *attractions)

    def _at(self, *attractions: str) -> "View":
        frames = (self.photos, self.official, self.reviews)
        photos, official, reviews = (rows[one_of(rows.attraction, attractions)] for rows in frames)
        return View(photos, official, reviews, self.lacking, self._details)

    @cached_property
    def described(self) -> pd.DataFrame:
        """Visitors' photos that a full build has reached."""
        return _having(self.photos, "themes")

    @cached_property
    def read(self) -> pd.DataFrame:
        """Reviews whose text has a sentiment."""
        return _having(self.reviews, "sentiment")

    @cached_property
    def themes(self) -> pd.Series:
        """Photo ids to themes, official photos included."""
        themes = self._details.themes
        return themes[among(themes.index, self.photos.index.append(self.official.index))]

    @cached_property
    def opinions(self) -> pd.DataFrame:
        """See `store.flat.opinions`. Each has its review's visitor."""
        return self._of_reviews(self._details.opinions)

    @cached_property
    def feelings(self) -> pd.DataFrame:
        return self._of_reviews(self._details.feelings)

    def _of_reviews(self, rows: pd.DataFrame) -> pd.DataFrame:
        return rows[among(rows.review_id, self.reviews.index)].reset_index(drop=True)

    @cached_property
    def theme_shares(self) -> pd.DataFrame:
        return statistics.against_rest(self.described, self.themes)

    @cached_property
    def daylight_shares(self) -> pd.DataFrame:
        return statistics.against_rest(self.described, self.described.daylight)

    @cached_property
    def sentiment_shares(self) -> pd.DataFrame:
        return statistics.against_rest(self.read, self.read.sentiment)

    @cached_property
    def segment_choices(self) -> dict[str, list[str]]:
        """The values of each segment field that has any: years in order, the others commonest first."""
        choices = {}
        for name in (f.name for f in fields(Segment)):
            tallies = [tally(rows[name]) for rows in (self.photos, self.reviews) if name in rows]
            counts = pd.concat(tallies).groupby(level=0).sum().sort_values(ascending=False, kind="stable")
            choices[name] = (counts.sort_index() if name == "year" else counts).index.tolist()
        return {name: values for name, values in choices.items() if values}

    @cached_property
    def headline(self) -> dict[str, str]:
        """The figures that there is enough data for."""
        figures = {}
        if len(self.photos):
            figures["Visitors’ photos"] = f"{len(self.photos):,}"
        if len(self.described) >= statistics.FEWEST:
            figures["Taken at night"] = f"{(self.described.daylight == 'night').mean():.0%}"
        if len(self.reviews):
            figures["Reviews"] = f"{len(self.reviews):,}"
        if self._positive:
            figures["Positive"] = self._positive
        if self.reviews.rating.notna().any():
            figures["Stars on average"] = f"{self.reviews.rating.mean():.1f}"
        return figures

    @cached_property
    def _positive(self) -> str | None:
        enough = len(self.read) >= statistics.FEWEST
        return f"{(self.read.sentiment == 'positive').mean():.0%}" if enough else None

    @cached_property
    def byline(self) -> str:
        counts = {
            "photo": len(self.photos),
            "official photo": len(self.official),
            "review": len(self.reviews),
        }
        parts = [counted(count, noun) for noun, count in counts.items() if count]
        parts += [f"{self._positive} positive"] if self._positive else []
        return " · ".join(part.replace(" ", "\N{NO-BREAK SPACE}") for part in parts)

    @cached_property
    def summary(self) -> pd.DataFrame:
        """By attraction, the best covered first: how many photos, official photos and reviews."""
        counts = {
            name: tally(rows.attraction)
            for name, rows in (
                ("photos", self.photos),
                ("official", self.official),
                ("reviews", self.reviews),
            )
        }
        table = pd.DataFrame(counts).fillna(0).astype(int).sort_index()
        return table.iloc[(-table.photos - table.reviews).argsort(kind="stable")].rename_axis("attraction")


def built_photos(photos: pd.DataFrame) -> pd.DataFrame:
    """Those that a build has placed, without copies. Each has a category, if only UNASSIGNED."""
    photos = photos[photos.placed & photos.copy_of.isna()]
    names = sorted({*photos.category.cat.categories, UNASSIGNED})
    return photos.assign(category=photos.category.cat.set_categories(names).fillna(UNASSIGNED))


def _having(rows: pd.DataFrame, column: str) -> pd.DataFrame:
    return rows[rows[column].notna()] if rows[column].hasnans else rows


def _split(joined: pd.Series) -> pd.Series:
    """A row for each of a photo's themes."""
    joined = joined.dropna()
    shown = pd.Series(joined.cat.categories, dtype=str).str.get_dummies(SEPARATOR)
    photo, theme = np.nonzero(shown.to_numpy(bool)[joined.cat.codes])
    return pd.Series(pd.Categorical.from_codes(theme, shown.columns), joined.index[photo])
