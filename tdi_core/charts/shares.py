"""Charts of shares. Each takes a table from `insights.statistics`."""

import altair as alt
import pandas as pd

from tdi_core.charts import style


def share_bars(table: pd.DataFrame, colour: str = style.VISITORS) -> alt.LayerChart:
    """In the table's order, with a whisker for the likely range."""
    base = alt.Chart(table).encode(
        y=alt.Y("label:N", sort=None, axis=style.NAMES), tooltip=style.share_tips()
    )
    scale = alt.Scale(domain=[0, table.high.max() * 1.15], nice=False)
    bars = base.mark_bar(color=colour, cornerRadiusEnd=3, size=18).encode(
        alt.X("share:Q", axis=style.PERCENT, scale=scale)
    )
    whiskers = base.mark_rule(color=style.GREY, strokeWidth=1.5).encode(x=alt.X("low:Q"), x2=alt.X2("high:Q"))
    figures = base.mark_text(align="left", dx=5, color=style.LABEL).encode(
        x=alt.X("high:Q"), text=alt.Text("share:Q", format=".0%")
    )
    return alt.layer(bars, whiskers, figures, height=alt.Step(style.ROW))


def share_grid(table: pd.DataFrame, by_size: bool = True) -> alt.LayerChart:
    """A heat map of attractions against labels: the commonest label first, or else by name."""
    order = table.groupby("label").share.sum().sort_values(ascending=False).index.tolist()
    order = order if by_size else sorted(order)
    axis = alt.Axis(
        title=None,
        orient="top",
        labelAngle=-40,
        labelLimit=170,
        labelOverlap=False,
        ticks=False,
        domain=False,
    )
    base = alt.Chart(table).encode(
        x=alt.X("label:N", sort=order, axis=axis, scale=alt.Scale(paddingInner=0.04)),
        y=alt.Y("attraction:N", axis=style.NAMES, scale=alt.Scale(paddingInner=0.1)),
        tooltip=[alt.Tooltip("attraction:N", title="Where"), *style.share_tips()],
    )
    shades = alt.Scale(
        domain=[0, 0.05, 0.4, 1], range=["#1B8A8F14", "#CDE9E7", "#3FA7A8", "#0F5F64"], interpolate="rgb"
    )
    cells = base.mark_rect(cornerRadius=4).encode(color=alt.Color("share:Q", scale=shades, legend=None))
    figures = (
        base.transform_filter("datum.share >= 0.05")
        .mark_text(fontSize=12)
        .encode(
            text=alt.Text("share:Q", format=".0%"),
            color=alt.ColorValue("#10282A", condition={"test": "datum.share > 0.45", "value": "white"}),
        )
    )
    return alt.layer(cells, figures, height=alt.Step(style.ROW))


def profile_bars(table: pd.DataFrame, names: list[str]) -> alt.Chart:
    """A bar for each attraction beside each label."""
    order = table.groupby("label").share.max().sort_values(ascending=False).index.tolist()
    return (
        alt.Chart(table, height={"step": max(8, 26 // table.attraction.nunique())})
        .mark_bar(cornerRadiusEnd=2)
        .encode(
            x=alt.X("share:Q", axis=style.PERCENT),
            y=alt.Y("label:N", sort=order, axis=style.NAMES),
            yOffset=alt.YOffset("attraction:N", sort=names),
            color=style.colours(
                "attraction", {k: v for k, v in style.series(names).items() if k in set(table.attraction)}
            ).legend(title=None, orient="bottom", columns=2, labelLimit=130),
            tooltip=[alt.Tooltip("attraction:N", title="Where"), *style.share_tips()],
        )
    )


def dumbbells(table: pd.DataFrame, share: tuple[str, str], rest: tuple[str, str]) -> alt.LayerChart:
    """`share` against `rest` for each label; each is given as its name and colour."""
    y = alt.Y("label:N", sort=table.label.tolist(), axis=style.NAMES)
    line = (
        alt.Chart(table)
        .mark_rule(color=style.GREY, strokeWidth=2)
        .encode(y=y, x=alt.X("share:Q"), x2=alt.X2("rest:Q"))
    )
    ends = table.melt("label", ["share", "rest"], "who").replace(
        {"who": {"share": share[0], "rest": rest[0]}}
    )
    dots = (
        alt.Chart(ends)
        .mark_point(size=170, opacity=1, filled=True)
        .encode(
            y=y,
            x=alt.X("value:Q", axis=style.PERCENT),
            color=style.colours("who", dict([rest, share])),
            shape=alt.Shape(
                "who:N", scale=alt.Scale(domain=[rest[0], share[0]], range=["circle", "diamond"]), title=None
            ),
            tooltip=[
                alt.Tooltip("label:N", title="What"),
                alt.Tooltip("who:N", title="In"),
                style.percent_tip("value", "Share"),
            ],
        )
    )
    return alt.layer(line, dots, height=alt.Step(style.ROW))


def gap_dumbbells(gap: pd.DataFrame) -> alt.LayerChart:
    shown = gap[gap[["share", "rest"]].max(axis=1) >= 0.04]
    return dumbbells(shown, ("Your own photos", style.OFFICIAL), ("Visitors’ photos", style.VISITORS))
