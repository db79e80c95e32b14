"""Plain sentences about the data. Each has passed a test, corrected for all the tests made with it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from tdi_core.insights import statistics
from tdi_core.insights.gap import image_gap
from tdi_core.insights.photos import with_theme
from tdi_core.insights.reviews import aspect_verdicts, best_mentions
from tdi_core.insights.view import UNASSIGNED, View

MOST = 5
LEAST_GAP = 0.05  # a smaller difference may be real, but nobody would act on it
Kind = Literal[
    "theme", "daylight", "sentiment", "category", "criticised", "praised", "overshown", "undershown"
]


@dataclass(frozen=True)
class Finding:
    text: str
    kind: Kind
    attraction: str | None  # None for the whole destination
    label: str
    p: float
    size: float  # the difference in shares, by which findings are ranked


def findings(view: View, attraction: str | None = None) -> list[Finding]:
    """Up to five about one attraction or the destination, the strongest of each kind first."""
    own = view.at(attraction) if attraction else view
    candidates = [
        *_against_peers(view, attraction, not attraction),
        *_aspects(own, attraction),
        *_gaps(own, attraction),
    ]
    if attraction:
        candidates += _leading_category(own, attraction)
    left = _passing(candidates)
    chosen: list[Finding] = []
    while left and len(chosen) < MOST:
        best = max(left, key=lambda finding: _news(finding, chosen, attraction is None))
        chosen.append(best)
        left.remove(best)
    return chosen


def differences(view: View) -> list[Finding]:
    """All that sets any attraction apart from the others in the view, the strongest first."""
    return _passing(list(_against_peers(view, None, named=False)))


def evidence(view: View, finding: Finding) -> pd.DataFrame:
    """The photos (with `hash`), mentions (with `start`) or reviews behind a finding."""
    own = view.at(finding.attraction) if finding.attraction else view
    match finding.kind:
        case "theme" | "undershown":
            return with_theme(own, own.photos, finding.label)
        case "overshown":
            return with_theme(own, own.official, finding.label)
        case "daylight" | "category":
            return own.photos[own.photos[finding.kind] == finding.label]
        case "sentiment":
            return own.read[own.read.sentiment == finding.label].sort_values(finding.label, ascending=False)
        case "criticised" | "praised":
            return best_mentions(
                own, finding.label, "negative" if finding.kind == "criticised" else "positive"
            )


def _passing(candidates: list[Finding]) -> list[Finding]:
    passed = statistics.passes(pd.Series([finding.p for finding in candidates], dtype=float))
    found = [f for f, ok in zip(candidates, passed, strict=True) if ok and f.size >= LEAST_GAP]
    return sorted(found, key=lambda finding: -finding.size)


def _news(finding: Finding, chosen: list[Finding], spread: bool) -> tuple[int, float]:
    repeats = sum(
        (other.kind == finding.kind)
        + (other.label == finding.label)
        + (spread and other.attraction == finding.attraction)
        for other in chosen
    )
    return -repeats, finding.size


def _against_peers(view: View, attraction: str | None, named: bool) -> Iterator[Finding]:
    daylight = view.daylight_shares
    tables: dict[Kind, tuple[pd.DataFrame, str]] = {
        "theme": (view.theme_shares, "{label} is in {share:.0%} of photos {where}"),
        "daylight": (daylight[daylight.label == "night"], "{share:.0%} of photos {where} are taken at night"),
        "sentiment": (
            view.sentiment_shares.query("label != 'neutral'"),
            "{share:.0%} of reviews {where} are {label}",
        ),
    }
    for kind, (table, opening) in tables.items():
        for row in (
            (table[table.attraction == attraction] if attraction else table).dropna(subset="p").itertuples()
        ):
            where = f"at {row.attraction}" if named else "here"
            label = f"“{row.label}”" if kind == "theme" else row.label
            start = opening.format(label=label, share=row.share, where=where)
            text = f"{start}, {_versus(row.share, row.rest)}."
            yield Finding(text, kind, row.attraction, row.label, row.p, row.share - row.rest)


def _versus(share: float, rest: float) -> str:
    if rest >= 0.02 and share >= 1.5 * rest:
        return f"{share / rest:.1f} times the share at the other attractions"
    return f"against {_percent(rest)} at the other attractions"


def _percent(share: float) -> str:
    return "under 1%" if 0 < share < 0.01 else f"{share:.0%}"


def _aspects(view: View, attraction: str | None) -> Iterator[Finding]:
    for row in view.memo(aspect_verdicts).reset_index(names="label").itertuples():
        ending = f"of the {row.reviews:,} reviews that mention {row.label.lower()}"
        text = (
            f"{row.criticised:.0%} {ending} complain, against {row.others_criticised:.0%} for other subjects."
        )
        yield Finding(
            text,
            "criticised",
            attraction,
            row.label,
            row.p_criticised,
            row.criticised - row.others_criticised,
        )
        text = f"{row.praised:.0%} {ending} praise it, against {row.others_praised:.0%} for other subjects."
        yield Finding(text, "praised", attraction, row.label, row.p_praised, row.praised - row.others_praised)


def _gaps(view: View, attraction: str | None) -> Iterator[Finding]:
    for row in view.memo(image_gap).itertuples():
        ours, theirs = (
            f"{_percent(row.share)} of your own photos",
            f"{_percent(row.rest)} of visitors’ photos",
        )
        more, less = (ours, theirs) if row.gap > 0 else (theirs, ours)
        kind: Kind = "overshown" if row.gap > 0 else "undershown"
        yield Finding(
            f"“{row.label}” is in {more}, but {less}.", kind, attraction, row.label, row.p, abs(row.gap)
        )


def _leading_category(view: View, attraction: str) -> Iterator[Finding]:
    named = view.photos.category[view.photos.category != UNASSIGNED]
    if len(named):
        label, p = statistics.lead(view.photos, named)
        share = (view.photos.category == label).mean()
        text = f"“{label}” is what visitors photograph most: {share:.0%} of their photos."
        yield Finding(text, "category", attraction, label, p, share)
