"""Gather a report's content, and fill the template with it."""

import base64
from dataclasses import dataclass
from datetime import date
from typing import Any

import jinja2
import pandas as pd
import vl_convert
from sqlite_utils import Database

from tdi_core.charts import reviews as review_charts
from tdi_core.charts.pictures import data_url, mosaic
from tdi_core.charts.shares import gap_dumbbells, share_bars, share_grid
from tdi_core.errors import WorkspaceError
from tdi_core.results import gap
from tdi_core.results import photos as photo_insights
from tdi_core.results import reviews as review_insights
from tdi_core.results.findings import evidence, findings
from tdi_core.results.view import View
from tdi_core.store import attractions, pictures, readings, snapshot

MOST_ATTRACTIONS = 40


def render(db: Database, attraction: str | None) -> str:
    with db.atomic():
        data = snapshot.read(db)
        name = data.attractions[attractions.find(db, attraction)] if attraction else None
        everything = View.of(data)
        view = everything.at(name) if name else everything
        if view.summary.empty or not (len(view.photos) or len(view.official) or len(view.read)):
            raise WorkspaceError("There is nothing to report yet: run `tdi build` first.")
        parts = _Parts(db, view)
        environment = jinja2.Environment(loader=jinja2.PackageLoader(__package__, ""), autoescape=True)
        return environment.get_template("report.html").render(
            title=name or "Our destination",
            today=date.today().isoformat(),
            synthetic=bool(data.synthetic & set(view.summary.index)),
            cover=parts.picture(photo_insights.cover(view, 5), 1200, 320),
            headline=view.headline,
            findings=[
                (f.text, parts.picture(evidence(everything, f), 360, 180)) for f in findings(everything, name)
            ],
            cards_title="What visitors photograph" if name else "Attractions",
            cards=parts.categories() if name else parts.attractions(),
            photo_charts=parts.photo_charts(),
            opinions=parts.opinions(),
            review_charts=parts.review_charts(),
            credits=sorted(parts.credits),
        )


@dataclass
class _Parts:
    db: Database
    view: View

    def __post_init__(self) -> None:
        self.credits: set[str] = set()

    def picture(self, photos: pd.DataFrame, width: int, height: int) -> str | None:
        if "hash" not in photos or photos.empty:
            return None
        photos = photos.head(5 if width > 1000 else 3)
        for credit, licence in zip(photos.credit, photos.licence, strict=True):
            if pd.notna(credit):
                self.credits.add(credit if pd.isna(licence) else f"{credit} ({licence})")
        jpegs = pictures.jpegs(self.db, photos.hash, "preview")
        return data_url(mosaic([jpegs[key] for key in photos.hash], width, height))

    def categories(self) -> list[tuple[str, str, str | None]]:
        photos = self.view.photos
        return [
            (
                row.label,
                f"{row.share:.0%} of photos (likely {row.low:.0%} to {row.high:.0%})"
                if row.enough
                else f"Photos: {row.count}",
                self.picture(photos[photos.category == row.label], 440, 280),
            )
            for row in photo_insights.category_shares(photos).itertuples()
        ]

    def attractions(self) -> list[tuple[str, str, str | None]]:
        views = {name: self.view.at(name) for name in self.view.summary.index[:MOST_ATTRACTIONS]}
        return [
            (name, own.byline, self.picture(photo_insights.cover(own, 3), 440, 280))
            for name, own in views.items()
        ]

    def photo_charts(self) -> list[tuple[str, str, str]]:
        view, charts = self.view, []
        overall = (
            photo_insights.overall_shares(view.described, view.themes).query("enough and count > 0").head(12)
        )
        if len(overall):
            charts.append(
                ("Themes", "Share of visitors’ photos, with the likely range.", _image(share_bars(overall)))
            )
        grid = view.theme_shares.query("enough and label in @overall.label")
        grid = grid[grid.attraction.isin(view.summary.index[:MOST_ATTRACTIONS])]
        if grid.attraction.nunique() > 1:
            charts.append(
                ("Who is known for what", "Share of each attraction’s photos.", _image(share_grid(grid)))
            )
        table = view.memo(gap.image_gap)
        if table.p.notna().any():
            caption = f"The two mixes of themes match by {gap.congruence(table):.0%}."
            charts.append(("Our photos against visitors’", caption, _image(gap_dumbbells(table))))
        return charts

    def opinions(self) -> dict[str, list[tuple[str, int, list[str]]]]:
        sides = {"Praised": "positive", "Criticised": "negative"} if len(self.view.opinions) else {}
        return {
            title: [
                (
                    aspect,
                    len(mentions),
                    review_insights.best_quotes(mentions, lambda ids: readings.texts(self.db, ids), 2),
                )
                for aspect, mentions in review_insights.leading_aspects(self.view, polarity, 4)
            ]
            for title, polarity in sides.items()
        }

    def review_charts(self) -> list[tuple[str, str, str]]:
        view, charts = self.view, []
        aspects = view.memo(review_insights.aspect_table).query("enough")
        if len(aspects) > 1:
            caption = "Top right: often mentioned, and often as a complaint."
            charts.append(("What to fix first", caption, _image(review_charts.fix_first(aspects))))
        trend = review_insights.trend(view)[0]
        if trend.period.nunique() > 1:
            charts.append(
                (
                    "Over time",
                    "How reviews feel, by their words.",
                    _image(review_charts.sentiment_trend(trend)),
                )
            )
        return charts


def _image(chart: Any) -> str:
    """As an image, in which nothing that a name holds can run."""
    spec = (
        chart.properties(width=560)
        .configure_view(stroke=None)
        .configure_axis(gridColor="#eee", labelFontSize=12)
    )
    svg = vl_convert.vegalite_to_svg(spec.to_dict(), allowed_base_urls=[])
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()
