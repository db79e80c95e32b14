"""Narrow photos and reviews to some visitors or some time."""

from dataclasses import dataclass, fields

import numpy as np
import pandas as pd

from tdi_core.store.columns import derived, one_of

# By month, since summer is in December for half of the world.
SEASONS = ("Dec–Feb", "Mar–May", "Jun–Aug", "Sep–Nov")
FIELD_NAMES = {
    "origin": "country",
    "residence": "country",
    "language": "language",
    "season": "month",
    "year": "date",
    "trip_type": "trip type",
    "daylight": "time of day",
}


@dataclass(frozen=True)
class Segment:
    """For each field, the values to keep; none means all."""

    origin: tuple[str, ...] = ()
    residence: tuple[str, ...] = ()  # Domestic, Foreign
    language: tuple[str, ...] = ()
    season: tuple[str, ...] = ()
    year: tuple[str, ...] = ()
    trip_type: tuple[str, ...] = ()
    daylight: tuple[str, ...] = ()  # day, night; it does not apply to reviews

    def chosen(self) -> dict[str, tuple[str, ...]]:
        return {f.name: getattr(self, f.name) for f in fields(self) if getattr(self, f.name)}

    def select(self, items: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, int]]:
        """The items in the segment, and how many lack each field that it needs."""
        keep, lacking = np.ones(len(items), bool), {}
        for name, values in self.chosen().items():
            if name in items:
                keep &= one_of(items[name], values)
                lacking[FIELD_NAMES[name]] = int(items[name].isna().sum())
        return items if keep.all() else items[keep], {name: count for name, count in lacking.items() if count}


def with_segment_fields(items: pd.DataFrame, home_country: str) -> pd.DataFrame:
    seasons = {f"{number:02}": SEASONS[number % 12 // 3] for number in range(1, 13)}
    residences = {True: "Domestic", False: "Foreign"} if home_country else {}
    return items.assign(
        year=derived(items.date, lambda dates: dates.str[:4]),
        season=derived(items.date, lambda dates: dates.str[5:7].map(seasons)),
        residence=derived(items.origin, lambda origins: (origins == home_country).map(residences)),
    )
