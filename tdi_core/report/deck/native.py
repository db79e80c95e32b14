"""What PowerPoint's own charts share. The order of elements is that of ECMA-376's dml-chart.xsd."""

import io
from typing import Any
from xml.sax.saxutils import quoteattr

import pandas as pd
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE, XL_TICK_MARK
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_range_abs

from tdi_core.report import cells
from tdi_core.report.deck.box import Box
from tdi_core.report.deck.canvas import Canvas, describe, element
from tdi_core.sections.section import Chart

FORMATS = {"share": "0%", "stars": "0.0", "count": "#,##0", "amount": "0.00"}
# Without it, a label that was moved gets a line to its bar. It is what Office 2013 and later write.
NO_LEADER_LINES = (
    '<c:extLst><c:ext uri="{CE6537A1-D6FC-4f65-9D91-7224C49458BB}" '
    'xmlns:c15="http://schemas.microsoft.com/office/drawing/2012/chart">'
    '<c15:showLeaderLines val="0"/></c:ext></c:extLst>'
)


class Data(CategoryChartData):
    """A row for each category. The workbook is ours, since python-pptx's makes formulas of names."""

    def __init__(self, values: pd.DataFrame, number_format: str, margins: list[pd.Series]) -> None:
        super().__init__(number_format)
        self.categories = list(values.index)
        for name, column in values.items():
            self.add_series(name, [None if pd.isna(value) else float(value) for value in column])
        self._columns = [pd.Series(values.index), *(column for _, column in values.items()), *margins]

    @property
    def xlsx_blob(self) -> bytes:
        file = io.BytesIO()
        with Workbook(file, {"in_memory": True}) as book:
            sheet, style = book.add_worksheet(), book.add_format({"num_format": self.number_format})
            sheet.set_column(0, len(self._columns), 24)
            for number, column in enumerate(self._columns):
                for row, value in enumerate([column.name, *column]):
                    cells.write(sheet, row, number, value, style)
        return file.getvalue()


def wide(chart: Chart, column: str) -> pd.DataFrame:
    """Categories by series, both in the chart's order."""
    marks = chart.marks.drop_duplicates(["category", "series"])
    table = marks.pivot(index="category", columns="series", values=column)
    return table.reindex(index=marks.category.unique(), columns=list(chart.colours)).astype(float)


def add(
    canvas: Canvas,
    box: Box,
    plot: Box,
    kind: XL_CHART_TYPE,
    values: pd.DataFrame,
    number_format: str,
    size: float,
    alt_text: str,
    ranges: tuple[pd.DataFrame, pd.DataFrame] | None = None,
) -> Any:
    """The marks fill `plot`. `ranges` are the lows and highs of the first series, as many as they have."""
    margins = []
    for number in range(ranges[0].shape[1] if ranges else 0):
        value, low, high = (table.iloc[:, number] for table in (values, *(ranges or ())))
        margins += [
            (high - value).clip(lower=0).rename(f"{value.name}: likely up to this much more"),
            (value - low).clip(lower=0).rename(f"{value.name}: likely up to this much less"),
        ]
    frame = canvas.slide.shapes.add_chart(kind, *canvas.emu(*box), Data(values, number_format, margins))
    describe(frame, alt_text)
    chart = frame.chart
    chart.has_title = chart.has_legend = False
    space = chart._chartSpace
    canvas.set_font(chart.font, size, "ink")
    # Left unsaid, a chart has round corners, and with some themes a fill and a frame.
    if space.find("{*}roundedCorners") is None:
        space.insert(len(space.findall("{*}date1904")), element('<c:roundedCorners val="0"/>'))
    space.chart.addnext(element("<c:spPr><a:noFill/><a:ln><a:noFill/></a:ln></c:spPr>"))
    area = space.chart.plotArea
    for old in area.findall("{*}layout"):
        area.remove(old)
    area.insert(0, placed(plot, box, '<c:layoutTarget val="inner"/>'))
    for axis in (chart.category_axis, chart.value_axis):
        axis.has_major_gridlines, axis.major_tick_mark = False, XL_TICK_MARK.NONE
        outline(canvas, axis, "rule")
    for number, series in enumerate(list(chart.series)[: len(margins) // 2]):
        ends = [_reference(margins[at], 1 + values.shape[1] + at) for at in (2 * number, 2 * number + 1)]
        direction = '<c:errDir val="y"/>' * (kind == XL_CHART_TYPE.LINE_MARKERS)
        series._element.find("{*}cat").addprevious(
            element(
                f'<c:errBars>{direction}<c:errBarType val="both"/><c:errValType val="cust"/>'
                f'<c:noEndCap val="1"/><c:plus>{ends[0]}</c:plus><c:minus>{ends[1]}</c:minus>'
                f'<c:spPr><a:ln w="9525">{canvas.colour("ink").fill}</a:ln></c:spPr></c:errBars>'
            )
        )
    return chart


def placed(part: Box, box: Box, target: str = "") -> Any:
    left, top = (part.left - box.left) / box.width, (part.top - box.top) / box.height
    return element(
        f'<c:layout><c:manualLayout>{target}<c:xMode val="edge"/><c:yMode val="edge"/>'
        f'<c:x val="{left:.4f}"/><c:y val="{top:.4f}"/><c:w val="{part.width / box.width:.4f}"/>'
        f'<c:h val="{part.height / box.height:.4f}"/></c:manualLayout></c:layout>'
    )


def paint(canvas: Canvas, owner: Any, colour: str) -> None:
    owner.format.fill.solid()
    _recolour(canvas, owner.format._element.spPr, colour)


def outline(canvas: Canvas, owner: Any, colour: str, width: float = 0.75) -> None:
    line = owner.format.line
    line.fill.solid()
    line.width = canvas.emu(width)[0]
    _recolour(canvas, line._ln, colour)


def label(
    canvas: Canvas,
    series: Any,
    number_format: str,
    size: float,
    position: str = "outEnd",
    colour: str = "ink",
    shifts: pd.Series | None = None,
) -> None:
    """Shows each value. `shifts` move them to the right, by fractions of the chart's width."""
    shown = "".join(
        f'<c:show{part} val="{int(part == "Val")}"/>'
        for part in ("LegendKey", "Val", "CatName", "SerName", "Percent", "BubbleSize")
    )
    style = (
        f'<c:numFmt formatCode={quoteattr(number_format)} sourceLinked="0"/>'
        "<c:spPr><a:noFill/><a:ln><a:noFill/></a:ln></c:spPr>"
        f'<c:txPr><a:bodyPr wrap="none"/><a:lstStyle/><a:p><a:pPr><a:defRPr sz="{canvas.hundredths(size)}">'
        f'{canvas.colour(colour).fill}</a:defRPr></a:pPr><a:endParaRPr lang="en-US"/></a:p></c:txPr>'
        f'<c:dLblPos val="{position}"/>{shown}'
    )
    moved = "".join(
        f'<c:dLbl><c:idx val="{number}"/><c:layout><c:manualLayout><c:x val="{shift:.4f}"/><c:y val="0"/>'
        f"</c:manualLayout></c:layout>{style}</c:dLbl>"
        for number, shift in enumerate(() if shifts is None else shifts)
        if shift > 0
    )
    series._element.xpath("c:errBars | c:cat")[0].addprevious(
        element(f"<c:dLbls>{moved}{style}{NO_LEADER_LINES}</c:dLbls>")
    )


def _recolour(canvas: Canvas, parent: Any, colour: str) -> None:
    parent.replace(parent.find("{*}solidFill"), element(canvas.colour(colour).fill))


def _reference(values: pd.Series, column: int) -> str:
    points = "".join(
        f'<c:pt idx="{number}"><c:v>{value:.6f}</c:v></c:pt>' for number, value in enumerate(values.fillna(0))
    )
    return (
        f"<c:numRef><c:f>Sheet1!{xl_range_abs(1, column, len(values), column)}</c:f><c:numCache>"
        f'<c:formatCode>General</c:formatCode><c:ptCount val="{len(values)}"/>{points}'
        "</c:numCache></c:numRef>"
    )
