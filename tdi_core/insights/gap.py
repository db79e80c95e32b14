"""The image gap: what an organisation shows against what its visitors photograph."""

import numpy as np
import pandas as pd

from tdi_core.insights import statistics
from tdi_core.insights.view import View


def image_gap(view: View, by: str = "theme") -> pd.DataFrame:
    """For each theme or category: `share` of official photos, `rest` of visitors', and `p`.

    Only attractions with both kinds of photo count: other places' photos say nothing about this gap.
    """
    official, visitors = view.official.dropna(subset="themes"), view.described
    both = pd.concat(
        [
            official[official.attraction.isin(visitors.attraction)],
            visitors[visitors.attraction.isin(official.attraction)],
        ]
    )
    table = statistics.against_rest(both, view.themes if by == "theme" else both.category, "source")
    table = table[table.source == "official"]
    table = table.assign(gap=table.share - table.rest, clear=statistics.passes(table.p))
    return table.sort_values("gap", ascending=False).reset_index(drop=True)


def congruence(gap: pd.DataFrame) -> float:
    """From 0 to 1: how much of the two mixes overlaps, each scaled to add up to 1."""
    return float(np.minimum(gap.share / gap.share.sum(), gap.rest / gap.rest.sum()).sum())
