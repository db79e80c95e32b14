"""A section's chart in Altair. Its first layer holds the marks that can be clicked."""

import altair as alt

from tdi_core.sections.charts import style
from tdi_core.sections.section import GREY, VISITORS, Chart

FORMATS = {"share": ".0%", "stars": ".1f", "count": ",d", "amount": ".2f"}


def altair(chart: Chart) -> alt.LayerChart:
    draw = {"bars": _bars, "stacked": _stacked, "opposed": _opposed, "grid": _grid, "trend": _trend}[
        chart.kind
    ]
    tips = [
        alt.Tooltip("category:N", title=" "),
        alt.Tooltip("series:N", title="  "),
        alt.Tooltip("value:Q", title="Figure", format=FORMATS[chart.unit]),
    ]
    if chart.marks.low.notna().any():
        tips += [
            alt.Tooltip(f"{end}:Q", title=title, format=FORMATS[chart.unit])
            for end, title in (("low", "Likely at least"), ("high", "Likely at most"))
        ]
    tips += [alt.Tooltip("count:Q", title="Count", format=",")] * bool(chart.marks["count"].notna().any())
    return draw(chart, alt.Chart().encode(tooltip=tips)).properties(data=chart.marks)


def _rows(chart: Chart) -> alt.Y:
    return alt.Y("category:N", sort=list(dict.fromkeys(chart.marks.category)), axis=style.NAMES)


def _axis(chart: Chart) -> alt.Axis:
    return alt.Axis(
        format=FORMATS[chart.unit], tickCount=4, title=None, tickMinStep=1 if chart.unit == "count" else 0.01
    )


def _bars(chart: Chart, base: alt.Chart) -> alt.LayerChart:
    several, marks = len(chart.colours) > 1, chart.marks
    base = base.encode(
        y=_rows(chart), **{"yOffset": alt.YOffset("series:N", sort=list(chart.colours))} if several else {}
    )
    top = 5.4 if chart.unit == "stars" else 1.18 * float(marks[["value", "high"]].max().max()) or 1
    scale = alt.Scale(domain=[1 if chart.unit == "stars" else 0, top], nice=False, clamp=True)
    axis = _axis(chart) if chart.unit != "stars" else alt.Axis(values=[1, 2, 3, 4, 5], format="d", title=None)
    bars = base.mark_bar(cornerRadiusEnd=3, size=11 if several else 18, clip=True).encode(
        x=alt.X("value:Q", axis=axis, scale=scale, stack=None), color=style.colours("series", chart.colours)
    )
    has_range = marks.high.notna().all() and not several
    figures = base.mark_text(align="left", dx=5, color=style.LABEL, fontSize=11).encode(
        x=alt.X("high:Q" if has_range else "value:Q"), text=alt.Text("value:Q", format=FORMATS[chart.unit])
    )
    whiskers = base.mark_rule(color=GREY, strokeWidth=1.5).encode(x=alt.X("low:Q"), x2=alt.X2("high:Q"))
    return alt.layer(
        bars, *[whiskers] * bool(has_range), figures, height=alt.Step(13 if several else style.ROW)
    )


def _stacked(chart: Chart, base: alt.Chart) -> alt.LayerChart:
    order = f"indexof({list(chart.colours)}, datum.series)"  # the three feelings, so nothing of the user's
    bars = (
        base.transform_calculate(order=order)
        .mark_bar()
        .encode(
            x=alt.X("value:Q", axis=_axis(chart), stack="normalize"),
            y=_rows(chart),
            color=style.colours("series", chart.colours),
            order=alt.Order("order:Q"),
        )
    )
    return alt.layer(bars, height=alt.Step(style.ROW + 4))


def _opposed(chart: Chart, base: alt.Chart) -> alt.LayerChart:
    axis = alt.Axis(labelExpr="format(abs(datum.value), ',')", tickMinStep=1, tickCount=5, title=None)
    signed = f"datum.series == '{next(iter(chart.colours))}' ? -datum.value : datum.value"
    bars = (
        base.transform_calculate(signed=signed)
        .mark_bar(size=18)
        .encode(x=alt.X("signed:Q", axis=axis), y=_rows(chart), color=style.colours("series", chart.colours))
    )
    return alt.layer(bars, height=alt.Step(style.ROW))


def _grid(chart: Chart, base: alt.Chart) -> alt.LayerChart:
    """Shaded by opacity, so that the smallest shares fade into a light page and a dark one alike."""
    axis = alt.Axis(
        title=None,
        orient="top",
        labelAngle=-45,
        labelLimit=150,
        labelOverlap=False,
        ticks=False,
        domain=False,
    )
    base = base.encode(
        x=alt.X("series:N", sort=list(chart.colours), axis=axis, scale=alt.Scale(paddingInner=0.04)),
        y=_rows(chart).scale(paddingInner=0.1),
    )
    shades = alt.Scale(domain=[0, 0.05, 0.5, 1], range=[0.04, 0.14, 0.55, 0.75])
    cells = base.mark_rect(cornerRadius=4, color=VISITORS).encode(
        opacity=alt.Opacity("value:Q", scale=shades, legend=None)
    )
    figures = (
        base.transform_filter("datum.value >= 0.05")
        .mark_text(color="currentColor", fontSize=alt.expr("bandwidth('x') < 26 ? 0 : 12"))
        .encode(text=alt.Text("value:Q", format=".0%"))
    )
    return alt.layer(cells, figures, height=alt.Step(style.ROW))


def _trend(chart: Chart, base: alt.Chart) -> alt.LayerChart:
    """The volume stands in the lowest fifth, under the line."""
    marks, colour = chart.marks, next(iter(chart.colours.values()))
    base = base.encode(
        x=alt.X(
            "category:O",
            sort=None,
            axis=alt.Axis(title=None, labelAngle=0, labelOverlap=True, labelSeparation=8),
        )
    )
    sure = marks[marks.enough]
    low, high = min(sure.low.min(), marks.value.min()), max(sure.high.max(), marks.value.max())
    ticks = (
        [step / 2 for step in range(2, 11)]
        if chart.unit == "stars"
        else [step / 20 * (1 + (high > 0.4)) for step in range(21)]
    )
    low, high = (
        max(tick for tick in ticks if tick <= low),
        min(tick for tick in ticks if tick >= high and tick > low - 1e-9),
    )
    high += (ticks[1] - ticks[0]) * (high == low)
    scale = alt.Scale(domain=[low - (high - low) * 0.4, high], nice=False, zero=False)
    axis = alt.Axis(
        title=None, format=FORMATS[chart.unit], values=[tick for tick in ticks if low <= tick <= high]
    )
    sized = base.transform_calculate(
        floor=f"{low - (high - low) * 0.4}",
        volume=f"datum.floor + datum.count / {marks['count'].max()} * {(high - low) * 0.28}",
        sure="datum.enough ? datum.value : null",
    )
    volume = sized.mark_bar(color=GREY, opacity=0.55).encode(
        y=alt.Y("volume:Q", scale=scale, axis=axis), y2=alt.Y2("floor:Q")
    )
    counts = sized.mark_text(
        dy=-7, color=style.LABEL, fontSize=alt.expr("bandwidth('x') < 24 ? 0 : 10")
    ).encode(
        y=alt.Y("volume:Q"), text=alt.Text("count:Q", format="~s" if marks["count"].max() > 9999 else ",")
    )
    ranges = (
        base.transform_filter("datum.enough")
        .mark_rule(color=colour, opacity=0.3, strokeWidth=7, strokeCap="round")
        .encode(y=alt.Y("low:Q"), y2=alt.Y2("high:Q"))
    )
    line = sized.mark_line(color=colour, invalid="break-paths-show-domains").encode(y=alt.Y("sure:Q"))
    points = (
        base.transform_filter("isValid(datum.value)")
        .mark_point(size=70, stroke=colour, opacity=1)
        .encode(
            y=alt.Y("value:Q"),
            fill=alt.condition("datum.enough", alt.value(colour), alt.value("transparent")),
        )
    )
    return alt.layer(volume, counts, ranges, line, points, height=320)
