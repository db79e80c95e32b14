"""What is measured of photos and reviews, and how each measure is put into words."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter

import numpy as np
import pandas as pd

from tdi_core.results.evidence import Evidence
from tdi_core.results.view import View
from tdi_core.store.columns import among, derived
from tdi_core.wording import percent


@dataclass(frozen=True, eq=False)
class Measure:
    name: str
    noun: str
    items: Callable[[View], pd.DataFrame]
    labels: Callable[[View], pd.Series] | None  # none for stars, which are a mean and not a share
    claim: str  # about a `value` and a `label`, `where` that is
    subject: str  # what rises or falls
    title: str  # of its evidence
    least_gap: float = 0.05  # a smaller difference may be real, but nobody would act on it

    def labels_of(self, view: View) -> pd.Series | None:
        return view.memo(self.labels) if self.labels else None

    def amount(self, value: float) -> str:
        return percent(value) if self.labels else f"{value:.1f}"

    def says(self, template: str, label: str, value: float = 0, where: str = "") -> str:
        words = template.format(
            label=label, lower=_lower(label), value=self.amount(value), where=f" {where}".rstrip()
        )
        return words[:1].upper() + words[1:]

    def evidence(self, view: View, label: str, place: str = "", *, lowest: bool = True) -> Evidence:
        title, items = " · ".join(filter(None, [self.says(self.title, label), place])), self.items(view)
        if self is STARS:
            return Evidence.of_reviews(title, items.rating.sort_values(ascending=lowest, kind="stable").index)
        if self in (PRAISE, COMPLAINTS):
            opinions = view.opinions
            wanted = (opinions.aspect == label) & (opinions.polarity == POLARITIES[self.name])
            return Evidence(title, reviews=opinions.loc[wanted, ["review_id", "start", "stop"]], aspect=label)
        if self is THEMES:
            return Evidence(title, with_theme(view, items, label))
        chosen = items[(self.labels_of(view) == label).to_numpy()]  # type: ignore[union-attr]
        if self is SENTIMENT:
            return Evidence.of_reviews(
                title, chosen.index[np.argsort(-chosen.get(label, chosen.index).to_numpy())]
            )
        return Evidence(
            title, (chosen.sort_values("topic_fit", ascending=False) if self is TOPICS else chosen).index
        )


def with_theme(view: View, photos: pd.DataFrame, theme: str) -> pd.Index:
    """Those whose main theme it is come first."""
    rows = np.flatnonzero(among(photos.index, view.themes.index[view.themes == theme]))
    is_main = derived(photos.themes.iloc[rows], lambda themes: themes.str.startswith(theme)).to_numpy(bool)
    return photos.index[np.concatenate([rows[is_main], rows[~is_main]])]


def aspects(view: View, polarity: str | None = None) -> pd.Series:
    """Review ids to the aspects that they speak of, with this polarity or any."""
    opinions = view.opinions
    own = (opinions.polarity == polarity).to_numpy() if polarity else slice(None)
    return pd.Series(opinions.aspect.array[own], opinions.review_id.to_numpy()[own])


def _lower(label: str) -> str:
    return label if label[1:2].isupper() else label[:1].lower() + label[1:]


READ, DESCRIBED = attrgetter("read"), attrgetter("described")
POLARITIES = {"praise": "positive", "complaints": "negative"}
STARS = Measure(
    "stars",
    "review",
    lambda view: view.rated,
    None,
    "Reviews{where} give {value} stars",
    "Stars",
    "Ratings",
    0.2,
)
SENTIMENT = Measure(
    "sentiment",
    "review",
    READ,
    lambda view: view.read.sentiment,
    "{value} of reviews{where} are {lower}",
    "{label} reviews",
    "{label} reviews",
)
COMPLAINTS = Measure(
    "complaints",
    "review",
    READ,
    lambda view: aspects(view, "negative"),
    "{value} of reviews{where} complain about {lower}",
    "Complaints about {lower}",
    "Complaints about {lower}",
)
PRAISE = Measure(
    "praise",
    "review",
    READ,
    lambda view: aspects(view, "positive"),
    "{value} of reviews{where} praise the {lower}",
    "Praise for the {lower}",
    "Praise for the {lower}",
)
THEMES = Measure(
    "themes",
    "photo",
    DESCRIBED,
    lambda view: view.themes,
    "{value} of visitors’ photos{where} show {lower}",
    "Photos of {lower}",
    "{label}",
)
CATEGORIES = Measure(
    "categories",
    "photo",
    lambda view: view.photos,
    lambda view: view.photos.category,
    "{value} of visitors’ photos{where} show “{label}”",
    "Photos of “{label}”",
    "{label}",
)
TOPICS = Measure(
    "topics",
    "photo",
    DESCRIBED,
    lambda view: view.described.topic,
    "{value} of visitors’ photos{where} are of “{label}”",
    "Photos of “{label}”",
    "{label}",
)
MEASURES = {one.name: one for one in (STARS, SENTIMENT, COMPLAINTS, PRAISE, THEMES, CATEGORIES, TOPICS)}
COMPARED = (STARS, SENTIMENT, COMPLAINTS, PRAISE, THEMES)  # those that mean the same everywhere
