"""Maps on which similar things lie close together."""

import altair as alt
import pandas as pd

from tdi_core.sections.charts import style
from tdi_core.sections.charts.labels import label_layers, pixels
from tdi_core.sections.section import GREY, VISITORS, series_colours
from tdi_core.store.categories import UNASSIGNED

TILE = 40
NARROWEST = 200  # pixels that the points span on a phone: names that are apart there are apart anywhere


def photo_map(photos: pd.DataFrame, categories: list[str]) -> alt.LayerChart:
    """Thumbnails (`picture`, a data URL) framed in their category's colour. Scroll to zoom."""
    meanings = series_colours([name for name in categories if name != UNASSIGNED])
    meanings |= {UNASSIGNED: GREY} if UNASSIGNED in categories else {}
    base = alt.Chart().encode(*_plane(TILE), tooltip=[alt.Tooltip("category:N"), alt.Tooltip("file:N")])
    colour = style.colours("category", meanings)
    frames = base.mark_square(size=(TILE + 7) ** 2, opacity=1).encode(color=colour)
    pictures = base.mark_image(width=TILE, height=TILE).encode(url=alt.Url("picture:N"))
    data = photos[["x", "y", "category", "file", "picture"]]
    return alt.layer(frames.interactive(), pictures, data=data, height=640)


def bubble_map(places: pd.DataFrame, highlight: list[str] | None = None) -> alt.LayerChart:
    """Circles at x and y, sized by `photos` and labelled by `name`. With `highlight`, the rest are grey."""
    meanings = {"": VISITORS if highlight is None else GREY} | series_colours(highlight or [])
    places = places.assign(chosen=places.name.isin(highlight or [])).sort_values(
        ["chosen", "photos"], ascending=False
    )
    places["colour"] = places.name.where(places.chosen, "")
    base = alt.Chart(places).encode(*_plane(55), tooltip=[alt.Tooltip("name:N"), alt.Tooltip("photos:Q")])
    circles = base.mark_circle(opacity=0.75).encode(
        order=alt.Order("chosen:O"),  # on top of a crowd
        size=alt.Size(
            "photos:Q", legend=None, scale=alt.Scale(range=[30, 800 if highlight is None else 260])
        ),
        color=style.colours("colour", meanings, legend=False),
    )
    names = label_layers(
        base, places, places.name, pixels(places.x, NARROWEST), pixels(places.y, 370), len(highlight or [])
    )
    return alt.layer(circles, *names, height=500)


def _plane(padding: int) -> tuple[alt.X, alt.Y]:
    scale = alt.Scale(zero=False, padding=padding, nice=False)
    return alt.X("x:Q", axis=None, scale=scale), alt.Y("y:Q", axis=None, scale=scale)
