"""Maps on which similar things lie close together."""

import altair as alt
import pandas as pd

from tdi_core.charts import style
from tdi_core.insights.view import UNASSIGNED

TILE = 40


def photo_map(photos: pd.DataFrame, categories: list[str]) -> alt.LayerChart:
    """Thumbnails (`picture`, a data URL) framed in their category's colour. Scroll to zoom."""
    meanings = style.series([name for name in categories if name != UNASSIGNED])
    meanings |= {UNASSIGNED: style.GREY} if UNASSIGNED in categories else {}
    base = alt.Chart().encode(*_plane(TILE), tooltip=["category:N", "file:N"])
    colour = style.colours("category", meanings).legend(
        title=None, orient="bottom", columns=4, labelLimit=240
    )
    frames = base.mark_square(size=(TILE + 7) ** 2, opacity=1).encode(color=colour)
    pictures = base.mark_image(width=TILE, height=TILE).encode(url="picture:N")
    data = photos[["x", "y", "category", "file", "picture"]]
    return alt.layer(frames.interactive(), pictures, data=data, height=640)


def bubble_map(places: pd.DataFrame, highlight: list[str] | None = None) -> alt.LayerChart:
    """Circles at x and y, sized by `photos` and labelled by `name`. With `highlight`, the rest are grey."""
    meanings = dict.fromkeys(places.name, style.VISITORS if highlight is None else style.GREY)
    base = alt.Chart(places).encode(*_plane(75), tooltip=["name:N", "photos:Q"])
    circles = base.mark_circle(opacity=0.7).encode(
        size=alt.Size(
            "photos:Q", legend=None, scale=alt.Scale(range=[40, 1100 if highlight is None else 400])
        ),
        color=style.colours("name", meanings | style.series(highlight or []), legend=False),
    )
    first = places.assign(chosen=places.name.isin(highlight or [])).sort_values(
        ["chosen", "photos"], ascending=False
    )
    names = (
        base.properties(data=_uncrowded(first))
        .mark_text(dy=-22, color=style.LABEL, limit=150)
        .encode(text="name:N")
    )
    return alt.layer(circles, names, height=420)


def _plane(padding: int) -> tuple[alt.X, alt.Y]:
    scale = alt.Scale(zero=False, padding=padding, nice=False)
    return alt.X("x:Q", axis=None, scale=scale), alt.Y("y:Q", axis=None, scale=scale)


def _uncrowded(places: pd.DataFrame) -> pd.DataFrame:
    """Those whose label would not cover an earlier one's; the others keep their tooltip."""
    x, y = (places[axis].to_numpy() / (places[axis].max() - places[axis].min() or 1) for axis in "xy")
    kept: list[int] = []
    for row in range(len(places)):
        if all(abs(x[row] - x[other]) > 0.24 or abs(y[row] - y[other]) > 0.055 for other in kept):
            kept.append(row)
    return places.iloc[kept]
