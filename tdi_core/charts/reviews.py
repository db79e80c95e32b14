"""Charts of what visitors say."""

import altair as alt
import pandas as pd

from tdi_core.charts import style
from tdi_core.charts.labels import label_layers, pixels


def sentiment_bars(table: pd.DataFrame, by: str) -> alt.Chart:
    """One full-width bar for each group."""
    y = alt.Y(f"{by}:N", sort=None, axis=style.NAMES)
    return (
        _stacked(table, by)
        .encode(x=alt.X("share:Q", axis=style.PERCENT, stack="normalize"), y=y)
        .properties(height=alt.Step(style.ROW + 4))
    )


def sentiment_trend(table: pd.DataFrame) -> alt.Chart:
    x = alt.X("period:O", title=None, axis=alt.Axis(labelAngle=0, labelOverlap=True))
    return (
        _stacked(table, "period")
        .encode(x=x, y=alt.Y("share:Q", axis=style.PERCENT, stack="normalize"))
        .properties(height=260)
    )


def aspect_bars(aspects: pd.DataFrame) -> alt.Chart:
    """Complaints to the left, praise to the right."""
    sides = aspects.melt("label", ["praise", "complaints"], "side", "reviews")
    sides["signed"] = sides.reviews.where(sides.side == "praise", -sides.reviews)
    meanings = {"complaints": style.SENTIMENT["negative"], "praise": style.SENTIMENT["positive"]}
    return (
        alt.Chart(sides, height=alt.Step(style.ROW))
        .mark_bar(size=18)
        .encode(
            x=alt.X(
                "signed:Q",
                title="Reviews",
                axis=alt.Axis(labelExpr="format(abs(datum.value), ',')", tickMinStep=1, tickCount=6),
            ),
            y=alt.Y("label:N", sort=aspects.label.tolist(), axis=style.NAMES),
            color=style.colours("side", meanings),
            tooltip=[
                alt.Tooltip("label:N", title="Subject"),
                alt.Tooltip("side:N"),
                alt.Tooltip("reviews:Q", format=","),
            ],
        )
    )


def fix_first(aspects: pd.DataFrame) -> alt.LayerChart:
    """How often each aspect comes up against how often it is criticised: top right is first in line."""
    base = alt.Chart(aspects).encode(
        x=alt.X(
            "share:Q",
            title="Reviews that mention it",
            axis=alt.Axis(format=".0%", tickCount=5),
            scale=alt.Scale(type="sqrt", padding=50, zero=False, nice=False),
        ),
        y=alt.Y(
            "criticised:Q",
            title="Of those, complaints",
            axis=alt.Axis(format=".0%", tickCount=5),
            scale=alt.Scale(domain=[0, aspects.criticised.max() * 1.15 + 0.02]),
        ),
        tooltip=[
            alt.Tooltip("label:N", title="Subject"),
            style.percent_tip("share", "Mentioned in"),
            style.percent_tip("criticised", "Complaints"),
        ],
    )
    size = alt.Size("complaints:Q", legend=None, scale=alt.Scale(range=[40, 420]))
    dots = base.mark_circle(color=style.SENTIMENT["negative"], opacity=0.85).encode(size=size)
    names = label_layers(
        base, aspects, aspects.label, pixels(aspects.share**0.5, 380), pixels(aspects.criticised, 300)
    )
    return alt.layer(dots, *names, height=450)


def feeling_bars(counts: pd.DataFrame) -> alt.Chart:
    return (
        alt.Chart(counts, height=alt.Step(22))
        .mark_bar(cornerRadiusEnd=3)
        .encode(
            x=alt.X("count:Q", title="Reviews", axis=alt.Axis(tickMinStep=1, tickCount=5)),
            y=alt.Y("word:N", sort=None, axis=style.NAMES),
            color=style.colours("polarity", style.SENTIMENT, legend=False),
            tooltip=[alt.Tooltip("word:N"), alt.Tooltip("count:Q", title="reviews")],
        )
    )


def _stacked(table: pd.DataFrame, by: str) -> alt.Chart:
    order = table.label.map({name: number for number, name in enumerate(style.SENTIMENT)})
    return (
        alt.Chart(table.assign(order=order))
        .mark_bar()
        .encode(
            color=style.colours("label", style.SENTIMENT),
            order=alt.Order("order:Q"),
            tooltip=[alt.Tooltip(f"{by}:N", title=by.capitalize()), *style.share_tips()],
        )
    )
