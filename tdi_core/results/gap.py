"""The image gap: what an organisation shows against what its visitors photograph."""

import numpy as np
import pandas as pd

from tdi_core.results import statistics
from tdi_core.results.view import View


def image_gap(view: View) -> pd.DataFrame:
    """For each theme: `share` of official photos, `rest` of visitors', and `p`.

    Only attractions with both kinds of photo count: other places' photos say nothing about this gap.
    """
    needed = ["attraction", "source", "visitor"]
    official, visitors = view.official.dropna(subset="themes")[needed], view.described[needed]
    both = pd.concat(
        [
            official[official.attraction.isin(visitors.attraction.unique())],
            visitors[visitors.attraction.isin(official.attraction.unique())],
        ]
    )
    table = statistics.against_rest(both, view.themes, "source")
    table = table[table.source == "official"]
    table = table.assign(gap=table.share - table.rest, clear=statistics.passes(table.p))
    return table.sort_values("gap", ascending=False).reset_index(drop=True)


def congruence(gap: pd.DataFrame) -> float:
    """From 0 to 1: how much of the two mixes overlaps, each scaled to add up to 1."""
    return float(np.minimum(gap.share / gap.share.sum(), gap.rest / gap.rest.sum()).sum())
