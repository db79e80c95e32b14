"""Do intervals cover, and does chance alone make findings? python -m benchmarks.honesty WORKSPACE"""

import sys
from dataclasses import replace

import numpy as np
import pandas as pd

from tdi_core import Workspace
from tdi_core.results import changes, statistics
from tdi_core.results.comparison import between
from tdi_core.results.findings import Side
from tdi_core.results.periods import Period
from tdi_core.results.results import Results

RUNS, VISITORS = 2000, 60


def coverage(share: float, likeness: float) -> float:
    """Visitors take four photos on average, which are correlated by `likeness`."""
    random = np.random.default_rng(0)
    visitor = np.repeat(np.arange(RUNS * VISITORS), random.geometric(0.25, RUNS * VISITORS))
    weight = 1 / max(likeness, 1e-9) - 1
    taste = random.beta(share * weight, (1 - share) * weight, RUNS * VISITORS)
    photos = pd.DataFrame({"attraction": visitor // VISITORS, "visitor": visitor})
    table = statistics.shares(
        photos, pd.Series("shown", np.flatnonzero(random.random(len(photos)) < taste[visitor]))
    )
    return float(((table.low <= share) & (share <= table.high)).mean())


def false_findings(results: Results, runs: int) -> float:
    """How often two random halves of one attraction's visitors are said to differ."""
    random, found, names = np.random.default_rng(0), 0, results.view.summary.index
    for run in range(runs):
        view = results.at(names[run % len(names)]).view
        photos, reviews = (
            random.random(rows.visitor.to_numpy().max(initial=0) + 1)[rows.visitor] < 0.5
            for rows in (view.photos, view.reviews)
        )
        halves = [
            replace(view, photos=view.photos[photos == side], reviews=view.reviews[reviews == side])
            for side in (True, False)
        ]
        found += bool(between([Side(lambda half=half: half, "", "") for half in halves], "", "", 1, True))
    return found / runs


def false_changes(results: Results, runs: int) -> float:
    """How often any change is reported once the dates are shuffled."""
    random, view = np.random.default_rng(0), results.view

    def shuffled(rows: pd.DataFrame) -> pd.DataFrame:
        return rows.assign(date=rows.date.array[random.permutation(len(rows))])

    views = (replace(view, photos=shuffled(view.photos), reviews=shuffled(view.reviews)) for _ in range(runs))
    return sum(bool(changes.find(one, Period())) for one in views) / runs


if __name__ == "__main__":
    for likeness in (0, 0.3, 0.7):
        print(
            f"Coverage at correlation {likeness}:",
            *(f"{coverage(share, likeness):.1%}" for share in (0.05, 0.2, 0.5)),
        )
    everything = Workspace(sys.argv[1]).results().of_all_groups()
    print(f"Random halves with a finding: {false_findings(everything, 600):.1%}")
    for own in (everything, everything.at(everything.view.summary.index[0])):
        print(f"Shuffled dates with a change, {own.title}: {false_changes(own, 500):.1%}")
