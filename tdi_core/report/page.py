"""One self-contained HTML page that opens offline and prints well."""

import base64
from datetime import date

import jinja2
import vl_convert

from tdi_core.report import text
from tdi_core.results.evidence import Picture
from tdi_core.sections.charts import drawing
from tdi_core.sections.charts.pictures import LAYOUTS, data_url, mosaic
from tdi_core.sections.section import Chart, Document

CHART_WIDTH = 600  # pixels, which leaves room for the names on a printed page


def render(document: Document) -> bytes:
    def photos(pictures: list[Picture], width: int, height: int) -> dict[str, str] | None:
        jpegs = document.jpegs([picture.hash for picture in pictures])
        shown = [picture for picture in pictures if picture.hash in jpegs][: max(LAYOUTS)]
        if not shown:
            return None
        return {
            "url": data_url(mosaic([jpegs[picture.hash] for picture in shown], width, height)),
            "alt": "; ".join(dict.fromkeys(map(text.description, shown))),
            "credit": text.credit_line(shown),
        }

    environment = jinja2.Environment(loader=jinja2.PackageLoader(__package__, ""), autoescape=True)
    page = environment.get_template("page.html").render(
        document=document, today=date.today().isoformat(), method=text.METHOD, photos=photos, image=_image
    )
    return "\n".join(map(text.printable, page.split("\n"))).encode()


def _image(chart: Chart) -> str:
    """As an image, in which nothing that a name holds can run."""
    spec = (
        drawing.altair(text.printable_chart(chart))
        .properties(width=CHART_WIDTH)
        .configure_view(stroke=None)
        .configure_axis(gridColor="#eee", labelFontSize=12, labelColor="#46535d")
        .configure_legend(labelFontSize=12)
    )
    svg = vl_convert.vegalite_to_svg(spec.to_dict(validate=False), allowed_base_urls=[])
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()
