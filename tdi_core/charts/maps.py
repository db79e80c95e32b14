"""Maps on which similar things lie close together."""

import altair as alt
import pandas as pd

from tdi_core.charts import style
from tdi_core.charts.labels import label_layers, pixels
from tdi_core.insights.view import UNASSIGNED

TILE = 40


def photo_map(photos: pd.DataFrame, categories: list[str]) -> alt.LayerChart:
    """Thumbnails (`picture`, a data URL) framed in their category's colour. Scroll to zoom."""
    meanings = style.series([name for name in categories if name != UNASSIGNED])
    meanings |= {UNASSIGNED: style.GREY} if UNASSIGNED in categories else {}
    base = alt.Chart().encode(*_plane(TILE), tooltip=[alt.Tooltip("category:N"), alt.Tooltip("file:N")])
    colour = style.colours("category", meanings).legend(
        title=None, orient="bottom", columns=4, labelLimit=240
    )
    frames = base.mark_square(size=(TILE + 7) ** 2, opacity=1).encode(color=colour)
    pictures = base.mark_image(width=TILE, height=TILE).encode(url=alt.Url("picture:N"))
    data = photos[["x", "y", "category", "file", "picture"]]
    return alt.layer(frames.interactive(), pictures, data=data, height=640)


def bubble_map(places: pd.DataFrame, highlight: list[str] | None = None) -> alt.LayerChart:
    """Circles at x and y, sized by `photos` and labelled by `name`. With `highlight`, the rest are grey."""
    meanings = {"": style.VISITORS if highlight is None else style.GREY} | style.series(highlight or [])
    places = places.assign(chosen=places.name.isin(highlight or [])).sort_values(
        ["chosen", "photos"], ascending=False
    )
    places["colour"] = places.name.where(places.chosen, "")
    base = alt.Chart(places).encode(*_plane(90), tooltip=[alt.Tooltip("name:N"), alt.Tooltip("photos:Q")])
    circles = base.mark_circle(opacity=0.75).encode(
        order=alt.Order("chosen:O"),  # on top of a crowd
        size=alt.Size(
            "photos:Q", legend=None, scale=alt.Scale(range=[30, 800 if highlight is None else 260])
        ),
        color=style.colours("colour", meanings, legend=False),
    )
    width = 900 if highlight is None else 380
    names = label_layers(
        base, places, places.name, pixels(places.x, width), pixels(places.y, 290), len(highlight or [])
    )
    return alt.layer(circles, *names, height=500)


def _plane(padding: int) -> tuple[alt.X, alt.Y]:
    scale = alt.Scale(zero=False, padding=padding, nice=False)
    return alt.X("x:Q", axis=None, scale=scale), alt.Y("y:Q", axis=None, scale=scale)
