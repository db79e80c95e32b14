"""Colours that keep their meaning on every page, and stay apart for colour-blind readers."""

import altair as alt

# Altair would check each part of a chart as it is made; the tests check whole charts. For speed too,
# channels are written `x=alt.X("share:Q")`: a bare string costs 4 ms.
alt.utils.schemapi.disable_debug_mode()

VISITORS = "#1B8A8F"
OFFICIAL = "#AA4499"
GREY = "#9AA3AD"
LABEL = "#77828C"  # readable on the light and the dark theme
SENTIMENT = {"positive": "#3B82C4", "neutral": "#B9C0C7", "negative": "#E0701F"}
# From Paul Tol's muted and light sets.
SERIES = [
    "#44AA99", "#CC6677", "#6F63C9", "#DDAA33", "#88CCEE", "#117733", "#882255", "#999933",
    "#EE8866", "#77AADD", "#FFAABB", "#BBCC33", "#332288", "#99DDFF", "#AA7744", "#225555",
]  # fmt: skip
PERCENT = alt.Axis(format=".0%", tickCount=5, title=None)
NAMES = alt.Axis(title=None, labelLimit=260, labelPadding=8, ticks=False, domain=False, labelOverlap=False)
ROW = 28  # pixels


def colours(field: str, meanings: dict[str, str], legend: bool = True) -> alt.Color:
    scale = alt.Scale(domain=list(meanings), range=list(meanings.values()))
    return alt.Color(
        f"{field}:N", scale=scale, legend=alt.Legend(title=None, orient="top") if legend else None
    )


def series(names: list[str]) -> dict[str, str]:
    return {name: SERIES[number % len(SERIES)] for number, name in enumerate(names)}


def percent_tip(field: str, title: str) -> alt.Tooltip:
    return alt.Tooltip(f"{field}:Q", title=title, format=".1%")


def share_tips() -> list[alt.Tooltip]:
    return [
        alt.Tooltip("label:N", title="What"),
        percent_tip("share", "Share"),
        percent_tip("low", "Likely at least"),
        percent_tip("high", "Likely at most"),
        alt.Tooltip("count:Q", title="Count", format=","),
    ]
