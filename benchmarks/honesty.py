"""Do intervals cover, and does chance alone make findings? python -m benchmarks.honesty WORKSPACE"""

import dataclasses
import sys

import numpy as np
import pandas as pd

from tdi_core import Workspace
from tdi_core.results import statistics
from tdi_core.results.findings import differences
from tdi_core.results.view import View
from tdi_core.store import snapshot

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


def false_findings(workspace: Workspace, runs: int) -> float:
    """How often two random halves of one attraction's visitors are said to differ."""
    with workspace.open() as db:
        everything = View.of(snapshot.read(db))
    random, found = np.random.default_rng(0), 0

    def halve(rows: pd.DataFrame) -> pd.DataFrame:
        visitor = pd.factorize(rows.visitor)[0]
        return rows.assign(attraction=random.choice(["A", "B"], len(rows))[visitor])

    for run in range(runs):
        view = everything.at(everything.summary.index[run % len(everything.summary)])
        halves = dataclasses.replace(view, photos=halve(view.photos), reviews=halve(view.reviews))
        found += bool(differences(halves))
    return found / runs


if __name__ == "__main__":
    for likeness in (0, 0.3, 0.7):
        print(
            f"Coverage at correlation {likeness}:",
            *(f"{coverage(share, likeness):.1%}" for share in (0.05, 0.2, 0.5)),
        )
    print(f"Random halves with a finding: {false_findings(Workspace(sys.argv[1]), 600):.1%}")
