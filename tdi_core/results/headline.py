"""The few figures that head a page, each with its change against a year before."""

from typing import NamedTuple

import numpy as np

from tdi_core.results import statistics
from tdi_core.results.contrast import tally_of
from tdi_core.results.measures import SENTIMENT, STARS, Measure
from tdi_core.results.view import View

LEAST_NIGHT = 0.05  # a smaller share is no news


class Figure(NamedTuple):
    label: str
    value: float
    text: str
    change: float | None = None
    change_text: str = ""
    change_of: str = ""  # follows it, and says what is compared
    is_good: bool | None = None  # None where the change is neither, or may be chance
    is_of_photos: bool = False


def figures(view: View, now: View | None = None, before: View | None = None, words: str = "") -> list[Figure]:
    """Only those that there is enough data for. The change is from `before` to `now`, as `words` say."""
    found = []
    for label, name in (("Reviews", "reviews"), ("Visitors’ photos", "photos")):
        if count := len(getattr(view, name)):
            found.append(Figure(label, count, f"{count:,}", is_of_photos=name == "photos"))
            if now and before and len(getattr(before, name)) >= statistics.FEWEST:
                change = len(getattr(now, name)) / len(getattr(before, name)) - 1
                found[-1] = found[-1]._replace(
                    change=change,
                    change_text=f"{change:+.0%}",
                    change_of=words.format(*(f"{len(getattr(one, name)):,}" for one in (now, before))),
                )
    for label, measure, own in (
        ("Stars on average", STARS, ""),
        ("Positive", SENTIMENT, "positive"),
        ("Negative", SENTIMENT, "negative"),
    ):
        if estimate := _estimate(view, measure, own):
            value = estimate.value.item()
            found.append(Figure(label, value, measure.amount(value)))
            late, early = (one and _estimate(one, measure, own) for one in (now, before))
            if late and early:
                # Of the figures as they are shown, so that the three add up.
                digits = 1 if measure is STARS else 2
                change = round(late.value.item() + 1e-9, digits) - round(early.value.item() + 1e-9, digits)
                points = round(100 * change)
                text = f"{change:+.1f}" if measure is STARS else f"{points:+} point{'s' * (abs(points) != 1)}"
                is_clear = points and statistics.chance_of_gap(late, early) < statistics.ALPHA
                is_good = (change > 0) != (own == "negative") if is_clear else None
                found[-1] = found[-1]._replace(
                    change=change,
                    change_text=text if points else "No change",
                    change_of=words.format(*(measure.amount(one.value.item()) for one in (late, early))),
                    is_good=is_good,
                )
    night = (view.described.daylight == "night").mean()
    if len(view.described) >= statistics.FEWEST and night >= LEAST_NIGHT:
        found.append(Figure("Photos taken at night", night, f"{night:.0%}", is_of_photos=True))
    return found


def _estimate(view: View, measure: Measure, label: str) -> statistics.Estimate | None:
    """One figure, if enough visitors stand behind it."""
    labels = measure.labels_of(view)
    whole = statistics.estimate(view.memo(tally_of, measure, None), labels is not None)
    column = [0] if labels is None else np.flatnonzero(labels.cat.categories == label)
    if not whole.enough.item() or not len(column):
        return None
    return whole._replace(
        value=whole.value[:, column], precision=whole.precision[:, column], hits=whole.hits[:, column]
    )
