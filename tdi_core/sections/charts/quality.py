"""Charts that show how far the models can be trusted."""

import altair as alt
import numpy as np
import pandas as pd

from tdi_core.sections.charts import style
from tdi_core.sections.section import GREY, VISITORS


def roc_curve(curve: dict[str, list[float]], chosen: dict[str, float]) -> alt.LayerChart:
    x = alt.X("fpr:Q", title="Strangers let in (FPR)", axis=alt.Axis(format=".0%"))
    y = alt.Y("tpr:Q", title="Members labelled rightly (TPR)", axis=alt.Axis(format=".0%"))
    diagonal = alt.Chart(pd.DataFrame({"fpr": [0, 1], "tpr": [0, 1]})).mark_line(
        color=GREY, strokeDash=[4, 4]
    )
    line = alt.Chart(pd.DataFrame(curve)).mark_line(color=VISITORS)
    point = alt.Chart(pd.DataFrame([chosen])).mark_point(color=style.LABEL, size=140, filled=True, opacity=1)
    return alt.layer(*(layer.encode(x=x, y=y) for layer in (diagonal, line, point)), height=300)


def distance_histograms(members: list[float], strangers: list[float], threshold: float) -> alt.LayerChart:
    meanings = {"Held-back members": VISITORS, "Strangers": GREY}
    edges = np.histogram_bin_edges([*members, *strangers], 24)
    bins = pd.concat(
        pd.DataFrame(
            {
                "start": edges[:-1],
                "stop": edges[1:],
                "share": np.histogram(values, edges)[0] / len(values),
                "who": who,
            }
        )
        for who, values in zip(meanings, (members, strangers), strict=True)
    )
    bars = (
        alt.Chart(bins)
        .mark_rect(opacity=0.65)
        .encode(
            x=alt.X("start:Q", title="Distance to the nearest references"),
            x2=alt.X2("stop:Q"),
            y=alt.Y("share:Q", axis=alt.Axis(format=".0%", tickCount=5, title=None)),
            y2=alt.datum(0),
            color=style.colours("who", meanings),
        )
    )
    rule = (
        alt.Chart(pd.DataFrame({"start": [threshold]}))
        .mark_rule(color=style.LABEL, strokeWidth=2)
        .encode(x=alt.X("start:Q"))
    )
    return alt.layer(bars, rule, height=300)
