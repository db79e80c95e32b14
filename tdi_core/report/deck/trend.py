"""A line with its ranges and gaps, above a chart of the volume. They line up by their plot areas."""

import math

import pandas as pd
from pptx.enum.chart import XL_CHART_TYPE, XL_MARKER_STYLE, XL_TICK_LABEL_POSITION

from tdi_core.report.deck import native
from tdi_core.report.deck.box import Box
from tdi_core.report.deck.canvas import Canvas
from tdi_core.report.deck.fitting import SMALLEST
from tdi_core.sections.section import GREY, Chart

SIZE = 11
TILT = -45 * 60_000  # DrawingML counts angles in 60,000ths of a degree
AXIS = 44  # room for the figures on the left


def draw(canvas: Canvas, box: Box, chart: Chart, alt_text: str) -> None:
    upper, lower = box.split(box.height * 0.7)
    marks = chart.marks.set_index("category")
    _line(canvas, upper, chart, marks, alt_text)
    _volume(canvas, lower, marks["count"])


def _line(canvas: Canvas, box: Box, chart: Chart, marks: pd.DataFrame, alt_text: str) -> None:
    (name, colour), code = next(iter(chart.colours.items())), native.FORMATS[chart.unit]
    sure = marks[["value", "low", "high"]].where(marks.enough, axis=0)
    values = pd.DataFrame({name: sure.value, "Too few to say": marks.value.mask(marks.enough)})
    plot, ranges = box.inset(AXIS, 10, AXIS / 2, 10), (sure[["low"]], sure[["high"]])
    drawn = native.add(
        canvas,
        box,
        plot,
        XL_CHART_TYPE.LINE_MARKERS,
        values.dropna(axis=1, how="all"),
        code,
        SIZE,
        alt_text,
        ranges,
    )
    ends = pd.concat([marks.value, sure.low, sure.high])
    step = 0.5 if chart.unit == "stars" else 0.05 if ends.max() <= 0.4 else 0.2
    most = max(math.ceil(ends.max() / step - 1e-9) * step, step + (chart.unit == "stars"))
    axis = drawn.value_axis
    axis.minimum_scale = min(math.floor(ends.min() / step) * step, most - step)
    axis.maximum_scale, axis.major_unit, axis.has_major_gridlines = most, step, True
    axis.tick_labels.number_format, axis.tick_labels.number_format_is_linked = code, False
    axis.format.line.fill.background()
    native.outline(canvas, axis.major_gridlines, "rule", 0.5)
    drawn.category_axis.tick_label_position = XL_TICK_LABEL_POSITION.NONE
    for number, series in enumerate(drawn.series):
        series.smooth, series.marker.style, series.marker.size = False, XL_MARKER_STYLE.CIRCLE, 8
        native.outline(canvas, series.marker, GREY if number else colour, 1.25)
        if number:
            series.format.line.fill.background()
            series.marker.format.fill.background()
        else:
            native.outline(canvas, series, colour, 2.25)
            native.paint(canvas, series.marker, colour)


def _volume(canvas: Canvas, box: Box, counts: pd.Series) -> None:
    slot = (box.width - 1.5 * AXIS) / len(counts)
    widest = max(canvas.ruler.width(name, 1) for name in counts.index)
    size = max(min((slot - 4) // widest, SIZE), SMALLEST)
    is_tilted = widest * size > slot - 4
    plot = box.inset(AXIS, 2, AXIS / 2, widest * size * 0.71 + 18 if is_tilted else 26)
    code = native.FORMATS["count"]
    alt_text = "The number behind each point of the line above"
    drawn = native.add(
        canvas, box, plot, XL_CHART_TYPE.COLUMN_CLUSTERED, counts.to_frame("Number"), code, SIZE, alt_text
    )
    axis = drawn.value_axis
    axis.minimum_scale, axis.maximum_scale = 0, float(counts.max()) * 1.4
    drawn.plots[0].gap_width, drawn.plots[0].vary_by_categories = 35, False
    native.paint(canvas, drawn.series[0], GREY)
    if canvas.ruler.width(f"{counts.max():,}", 9) < slot:
        axis.visible = False
        native.label(canvas, drawn.series[0], code, 9, colour="muted")
    else:
        axis.major_unit = float(counts.max())
        axis.tick_labels.number_format, axis.tick_labels.number_format_is_linked = code, False
    periods = drawn.category_axis
    canvas.set_font(periods.tick_labels.font, size, "ink")
    periods._element.txPr.find("{*}bodyPr").attrib.update({"rot": str(TILT * is_tilted), "vert": "horz"})
