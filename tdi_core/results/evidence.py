"""The photos or sentences behind a figure."""

from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from tdi_core.results.periods import Period
from tdi_core.wording import country_name


@dataclass(frozen=True)
class Evidence:
    """The best examples first."""

    title: str
    photos: pd.Index | None = None  # ids
    reviews: pd.DataFrame | None = None  # review_id, and where it is about one sentence, start and stop
    aspect: str = ""  # that the sentences speak of

    @classmethod
    def of_reviews(cls, title: str, ids: pd.Index) -> "Evidence":
        return cls(title, reviews=pd.DataFrame({"review_id": ids}))

    def __len__(self) -> int:
        return len(self.photos if self.reviews is None else self.reviews)  # type: ignore[arg-type]


class Quote(NamedTuple):
    text: str
    attraction: str
    date: str | None
    stars: float | None
    origin: str | None
    pin: str  # by which it is put into a deck

    @property
    def byline(self) -> str:
        details = [
            self.attraction,
            self.date and Period(self.date[:7], self.date[:7]).words(),
            self.stars and f"{self.stars:g} star{'s' * (self.stars != 1)}",
            self.origin and country_name(self.origin),
        ]
        return " · ".join(map(str, filter(None, details)))


class Picture(NamedTuple):
    hash: str
    attraction: str
    shows: str
    credit: str  # empty if none is known
    pin: str
