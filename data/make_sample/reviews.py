"""Assembles reviews from the sentence banks in sentences/, one file per language."""

import tomllib
from pathlib import Path
from random import Random

from .destination import ATTRACTIONS, choose_traveller

Bank = dict[str, list[str]]
SENTENCES = Path(__file__).with_name("sentences")

# The kinds of sentence that make a review of each rating, in order.
SHAPES = {
    5: [
        "praise",
        "praise praise",
        "delighted praise",
        "praise praise delighted",
        "praise praise praise",
        "delighted praise praise",
        "praise praise praise delighted",
    ],
    4: [
        "praise praise",
        "praise pleased",
        "praise mixed pleased",
        "praise praise pleased",
        "praise praise complaint pleased",
    ],
    3: [
        "mixed",
        "mixed indifferent",
        "praise complaint indifferent",
        "indifferent mixed",
        "indifferent complaint",
    ],
    2: ["complaint", "complaint disappointed", "mixed disappointed", "complaint complaint"],
    1: ["disappointed complaint", "complaint complaint disappointed"],
}
TRIP_TYPES = {"couple": 35, "family": 27, "friends": 20, "solo": 14, "business": 4}
FIRST_VISITOR = 501  # clear of the photographers' keys


def _rating(moods: tuple[int, int, int], rng: Random) -> int:
    positive, neutral, negative = moods
    return rng.choices(
        [5, 4, 3, 2, 1], [positive * 0.6, positive * 0.4, neutral, negative * 0.6, negative * 0.4]
    )[0]


def _sentences(bank: Bank, rating: int, rng: Random) -> list[str]:
    kinds = rng.choice(SHAPES[rating]).split()
    drawn = {kind: rng.sample(bank[kind], kinds.count(kind)) for kind in dict.fromkeys(kinds)}
    return [drawn[kind].pop() for kind in kinds]


def compose_reviews(seed: int) -> list[dict[str, str]]:
    banks = {path.stem: tomllib.loads(path.read_text(encoding="utf-8")) for path in SENTENCES.glob("*.toml")}
    rng = Random(seed)
    rows: list[dict[str, str]] = []
    seen: set[frozenset[str]] = set()
    for attraction in ATTRACTIONS:
        wanted = len(rows) + attraction.reviews
        while len(rows) < wanted:
            language, origin = choose_traveller(rng)
            rating = _rating(attraction.moods, rng)
            sentences = _sentences(banks[language]["verdicts"] | banks[language][attraction.key], rating, rng)
            if frozenset(sentences) in seen:
                continue
            seen.add(frozenset(sentences))
            rows.append(
                {
                    "attraction": attraction.name,
                    "text": ("" if language in ("ja", "zh") else " ").join(sentences),
                    "rating": str(rating),
                    "date": attraction.visit_date(rng).isoformat(),
                    "origin": origin,
                    "language": language,
                    "trip_type": rng.choices(list(TRIP_TYPES), list(TRIP_TYPES.values()))[0],
                    "visitor": f"v{FIRST_VISITOR + len(rows)}",
                }
            )
    return sorted(rows, key=lambda row: row["date"])
