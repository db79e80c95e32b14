"""The three kinds of chart whose bars run across."""

import math
from typing import Any

import pandas as pd
from pptx.enum.chart import XL_CHART_TYPE, XL_LEGEND_POSITION, XL_TICK_LABEL_POSITION

from tdi_core.report.deck import native
from tdi_core.report.deck.box import Box
from tdi_core.report.deck.canvas import Canvas
from tdi_core.report.deck.fitting import CJK_LINE, SMALLEST
from tdi_core.report.deck.palette import LARGE_TEXT, WHITE, contrast
from tdi_core.sections.section import Chart

TALLEST_ROW = 96
NAMES = 0.38  # the most of the width that they may take
FIGURE = 46  # room for the label at the end of a bar
LEGEND_SIZE, LEGEND_LINE, LEGEND_KEY = 11, 18, 34
MOST_RANGED = 3  # series; with more, the ranges hide the bars
NARROWEST_LABELLED = 24


def plain(canvas: Canvas, box: Box, chart: Chart, alt_text: str) -> None:
    values, low, high = (native.wide(chart, column) for column in ("value", "low", "high"))
    code, has_ranges = (
        native.FORMATS[chart.unit],
        high.notna().any(axis=None) and len(chart.colours) <= MOST_RANGED,
    )
    drawn, frame, plot = _add(canvas, box, chart, values, code, alt_text, (low, high) if has_ranges else None)
    ends = high.fillna(values) if has_ranges else values
    least = 1 if chart.unit == "stars" else 0
    most = 5 if chart.unit == "stars" else float(ends.max(axis=None)) or 1
    span = (most - least) * plot.width / (plot.width - FIGURE)
    drawn.value_axis.minimum_scale, drawn.value_axis.maximum_scale = least, least + span
    drawn.plots[0].overlap, drawn.plots[0].gap_width = 0, 40 + 10 * values.shape[1]
    thickness = plot.height / len(values) / (values.shape[1] * 1.1 + 0.4)
    for series, name in zip(drawn.series, values, strict=True):
        past_range = ((ends[name] - values[name]) / span * plot.width + 2) / frame.width
        native.label(canvas, series, code, min(max(thickness * 0.85, SMALLEST), 13), shifts=past_range)


def stacked(canvas: Canvas, box: Box, chart: Chart, alt_text: str) -> None:
    """A part too narrow for its figure has none, except the last, whose figures stand after the bars."""
    values = native.wide(chart, "value")
    drawn, frame, plot = _add(canvas, box, chart, values, "0%", alt_text, kind=XL_CHART_TYPE.BAR_STACKED)
    whole = plot.width - FIGURE
    drawn.value_axis.minimum_scale, drawn.value_axis.maximum_scale = 0, plot.width / whole
    *inner, last = drawn.series
    for series, colour in zip(inner, chart.colours.values(), strict=False):
        is_deep = contrast(canvas.layout.theme.rgb(colour), WHITE) >= LARGE_TEXT
        code = f'[<{NARROWEST_LABELLED / whole:.3f}]"";0%'
        native.label(canvas, series, code, 11, "ctr", "#FFFFFF" if is_deep else "#000000")
    native.label(canvas, last, "0%", 12, "inBase", shifts=values.iloc[:, -1] * whole / frame.width)


def opposed(canvas: Canvas, box: Box, chart: Chart, alt_text: str) -> None:
    values, code = native.wide(chart, "value"), native.FORMATS[chart.unit]
    left, right = values.max().fillna(0)
    unsigned = f"{code};{code};"
    drawn, _, plot = _add(canvas, box, chart, values * [-1, 1], unsigned, alt_text)
    room = (left + right or 1) * FIGURE / (plot.width - 2 * FIGURE)
    drawn.value_axis.minimum_scale, drawn.value_axis.maximum_scale = -left - room, right + room
    drawn.plots[0].overlap = 100
    for series in drawn.series:
        native.label(canvas, series, unsigned, 11)


def _add(
    canvas: Canvas,
    box: Box,
    chart: Chart,
    values: pd.DataFrame,
    number_format: str,
    alt_text: str,
    ranges: tuple[pd.DataFrame, pd.DataFrame] | None = None,
    kind: XL_CHART_TYPE = XL_CHART_TYPE.BAR_CLUSTERED,
) -> tuple[Any, Box, Box]:
    """The chart, the part of the box that it takes, and the part that its bars take."""
    ruler, has_legend = canvas.ruler, len(chart.colours) > 1
    series = [ruler.label(name, LEGEND_SIZE, box.width / 2 - LEGEND_KEY - 4) for name in values]
    entry = max(ruler.width(name, LEGEND_SIZE) for name in series) + LEGEND_KEY
    across = min(max(int(box.width // entry), 1), len(series))
    legend = Box(
        box.left, box.top, entry * across, (math.ceil(len(series) / across) * LEGEND_LINE + 4) * has_legend
    )
    row = min((box.height - legend.height - 4) / len(values), TALLEST_ROW)
    box = box._replace(height=legend.height + row * len(values) + 4)

    widest = max(ruler.width(name, 1) for name in values.index)
    size = max(min(13, row / CJK_LINE, max(box.width * NAMES / widest, 10)) // 1, SMALLEST)
    room = min(widest * size + 2, box.width * NAMES)
    lines = min(max(int(row / (size * CJK_LINE)), 1), 3)
    names = [ruler.label(name, size, room, lines) for name in values.index]
    plot = box.inset(room + 16, legend.height + 2, 4, 2)

    values = values.set_axis(names).set_axis(series, axis=1)
    if ranges:
        ranges = ranges[0].set_axis(names), ranges[1].set_axis(names)
    drawn = native.add(canvas, box, plot, kind, values, number_format, size, alt_text, ranges)
    drawn.value_axis.visible = False
    drawn.category_axis.reverse_order = True
    drawn.category_axis.tick_label_position = XL_TICK_LABEL_POSITION.LOW
    drawn.plots[0].gap_width, drawn.plots[0].vary_by_categories = 50, False
    for own, colour in zip(drawn.series, chart.colours.values(), strict=True):
        own.invert_if_negative = False
        native.paint(canvas, own, colour)
    if has_legend:
        drawn.has_legend = True
        drawn.legend.position, drawn.legend.include_in_layout = XL_LEGEND_POSITION.TOP, False
        canvas.set_font(drawn.legend.font, LEGEND_SIZE, "ink")
        place = legend._replace(left=min(plot.left, box.right - legend.width))
        drawn.legend._element.find("{*}legendPos").addnext(native.placed(place, box))
    return drawn, box, plot
