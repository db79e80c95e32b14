"""The fictional destination: its attractions, their views and where visitors come from."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from random import Random

from .canvas import Canvas
from .views import coast, harbour, lake, old_town, temple


@dataclass(frozen=True)
class View:
    draw: Callable[[Canvas], None]
    visitor: int
    official: int
    night: float  # share of its photos
    sunset: float = 0.25


@dataclass(frozen=True)
class Attraction:
    name: str
    key: str  # starts its file names, and names its table in the sentence banks
    views: tuple[View, ...]
    reviews: int
    moods: tuple[int, int, int]  # weights of positive, neutral and negative reviews
    peak_month: int

    def visit_date(self, rng: Random) -> date:
        month = (round(rng.gauss(self.peak_month, 2.4)) - 1) % 12 + 1
        return date(rng.choices([2023, 2024, 2025, 2026], [2, 3, 4, 4])[0], month, rng.randint(1, 28))


# Official photos favour the landmark and all but skip food and people, as brochures do.
ATTRACTIONS = (
    Attraction(
        "Gullwing Point",
        "coast",
        (
            View(coast.lighthouse, 15, 8, 0.3, 0.3),
            View(coast.sea_arch, 9, 2, 0.1, 0.35),
            View(coast.puffins, 12, 0, 0),
            View(coast.beach, 10, 0, 0),
        ),
        72,
        (76, 14, 10),
        7,
    ),
    Attraction(
        "Cloudbell Temple",
        "temple",
        (
            View(temple.pagoda, 13, 7, 0.25),
            View(temple.gate, 9, 1, 0.2),
            View(temple.garden_bridge, 10, 2, 0.17),
            View(temple.koi_pond, 9, 0, 0, 0.1),
            View(temple.tea, 9, 0, 0),
        ),
        80,
        (82, 11, 7),
        4,
    ),
    Attraction(
        "Saltmere Harbour",
        "harbour",
        (
            View(harbour.waterfront, 11, 7, 0.33),
            View(harbour.fishing_boats, 9, 1, 0.2),
            View(harbour.regatta, 7, 2, 0, 0.35),
            View(harbour.seafood, 15, 0, 0, 0.1),
            View(harbour.fish_market, 9, 0, 0, 0.1),
        ),
        84,
        (60, 21, 19),
        8,
    ),
    Attraction(
        "Lantern Quarter",
        "quarter",
        (
            View(old_town.lantern_street, 12, 7, 0.58),
            View(old_town.noodles, 14, 0, 0.4, 0.1),
            View(old_town.fireworks, 8, 2, 1, 0),
            View(old_town.dragon_parade, 9, 1, 0.4),
            View(old_town.pottery_stall, 9, 0, 0.2),
        ),
        90,
        (67, 18, 15),
        10,
    ),
    Attraction(
        "Mirrorpine Lake",
        "lake",
        (
            View(lake.reflection, 13, 7, 0.25, 0.3),
            View(lake.cable_car, 10, 3, 0.15),
            View(lake.hikers, 10, 0, 0),
            View(lake.deer, 9, 0, 0.1),
            View(lake.kayaks, 9, 0, 0),
        ),
        74,
        (70, 17, 13),
        7,
    ),
)

# Countries by language, repeated to weight them.
ORIGINS = {
    "en": ["United Kingdom"] * 4
    + ["United States"] * 4
    + ["Australia"] * 2
    + ["Canada", "India", "Netherlands"],
    "de": ["Germany"] * 4 + ["Austria", "Switzerland"],
    "fr": ["France"] * 4 + ["Belgium", "Canada"],
    "es": ["Spain"] * 3 + ["Mexico", "Argentina"],
    "ko": ["South Korea"],
    "ja": ["Japan"],
    "zh": ["China"] * 5 + ["Singapore"],
}
LANGUAGE_WEIGHTS = {"en": 60, "de": 8, "fr": 7, "es": 6, "ko": 7, "ja": 6, "zh": 6}


def choose_traveller(rng: Random) -> tuple[str, str]:
    """A language and a country that fits it."""
    language = rng.choices(list(LANGUAGE_WEIGHTS), list(LANGUAGE_WEIGHTS.values()))[0]
    return language, rng.choice(ORIGINS[language])
