"""One measure in several views, each against the others together."""

import functools
import operator
from collections.abc import Sequence

import numpy as np
import pandas as pd

from tdi_core.results import statistics
from tdi_core.results.measures import Measure
from tdi_core.results.tallies import Tally
from tdi_core.results.view import View

FEWEST_AT_A_PLACE = 3  # of each side's items, for an attraction to take part


def contrast(views: Sequence[View], measure: Measure, *, within_attractions: bool) -> pd.DataFrame:
    """`statistics.against_rest` with a `side` for each view, and the figure in `value`.

    `within_attractions` gives every side the same mix of attractions, so that only taste can differ.
    """
    by = "attraction" if within_attractions else None
    sums = [view.memo(tally_of, measure, by) for view in views]
    labels = measure.labels_of(views[0])
    return of_tallies(sums, [""] if labels is None else list(labels.cat.categories), labels is not None)


@np.errstate(divide="ignore", invalid="ignore")
def of_tallies(sums: Sequence[Tally], labels: Sequence[str], is_share: bool) -> pd.DataFrame:
    """Tallies' groups are weighted by the harmonic mean of the sides' sizes, which makes a test keenest."""
    sides = [number for number, own in enumerate(sums) if own.visitors.sum() >= statistics.FEWEST]
    sizes = np.array([sums[side].total[:, 0] for side in sides]).reshape(len(sides), len(sums[0].total))
    shared = sizes.min(0, initial=np.inf if sides else 0) >= FEWEST_AT_A_PLACE
    tables = []
    for side in sides if shared.any() else ():
        weights = 1 / (1 / sizes[:, shared]).sum(0)
        rest = functools.reduce(operator.add, (sums[other] for other in sides)) - sums[side]
        own, others = (
            statistics.estimate(one.of_groups(shared), is_share).mixed(weights) for one in (sums[side], rest)
        )
        columns = {
            "side": np.array(side),
            "label": np.array(labels, object),
            "value": own.value,
        } | own.columns()
        tables.append(
            statistics.as_frame(columns | {"rest": others.value, "p": statistics.chance_of_gap(own, others)})
        )
    if not tables:
        return pd.DataFrame(
            columns=["side", "label", "value", "total", "low", "high", "enough", "rest", "p"], dtype=float
        ).astype({"label": str, "enough": bool})
    table = pd.concat(tables, ignore_index=True)
    return table[table.enough & (table.value.groupby(table.label).transform("max") > 0)]


def tally_of(view: View, measure: Measure, by: str | None) -> Tally:
    return statistics.tally_by(measure.items(view), measure.labels_of(view), by)
