"""Photos on a page. Each leads to itself in full, with more like it."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.widgets import loading
from pages.widgets.text import plain
from tdi_core.charts.pictures import mosaic
from tdi_core.wording import counted
from tdi_core.store import pictures

ATTRACTIONS = 16  # to a page of cards or a chart
TILE, SMALL_TILE = (320, 240), (160, 120)


@lru_cache(maxsize=1500)  # Streamlit's own cache takes longer to hash the arguments than to draw a tile
def picture(hashes: tuple[str, ...], width: int, height: int) -> bytes:
    """Keyed on content, so it outlives revisions."""
    with loading.workspace().open() as db:
        jpegs = pictures.jpegs(db, hashes, "preview" if width > SMALL_TILE[0] else "thumbnail")
    return mosaic([jpegs[key] for key in hashes], width, height)


def banner(photos: pd.DataFrame, width: int, height: int, alt: str) -> None:
    st.image(picture(tuple(photos.hash), width, height), width="stretch", alt=alt)


def _tile(photo: pd.Series, size: tuple[int, int], on: DeltaGenerator) -> None:
    alt = photo.annotations if isinstance(photo.annotations, str) else photo.attraction
    link = f"/search?like={photo.hash}{'&workspace=sample' * loading.on_sample()}"
    on.image(picture((photo.hash,), *size), width="stretch", link=link, alt=alt)


def strip(
    photos: pd.DataFrame,
    columns: int = 6,
    min_width: int = 100,
    below: Callable[[pd.Series], object] | None = None,
) -> None:
    grid = st.grid(columns, min_column_width=min_width, gap="xsmall")
    for _, photo in photos.iterrows():
        cell = grid.container(gap="xxsmall") if below else grid
        _tile(photo, SMALL_TILE if min_width <= 70 else TILE, cell)
        if below:
            with cell:
                below(photo)


def paged(rows: pd.DataFrame, key: str, size: int) -> pd.DataFrame:
    """The rows of the page that the reader has turned to."""
    pages = -(-len(rows) // size)
    page = st.pagination(pages, key=f"{key}/{pages}") if pages > 1 else 1
    return rows.iloc[(page - 1) * size : page * size]


def paged_attractions(table: pd.DataFrame, order: Sequence[str], key: str) -> pd.DataFrame:
    """A chart's rows for one page of attractions, in the given order."""
    page = paged(pd.DataFrame({"attraction": order}), key, ATTRACTIONS)
    return page.merge(table, on="attraction")


def ticked(photo: pd.Series, key: str, label: str = "Select") -> None:
    """A tick box whose state outlives the turning of pages."""
    chosen: set[str] = st.session_state.setdefault(key, set())
    box = f"{key}/{photo.name}/{photo.hash in chosen}"
    st.checkbox(
        label,
        photo.hash in chosen,
        key=box,
        on_change=chosen.symmetric_difference_update,
        args=[{photo.hash}],
    )


def selection(key: str, photos: pd.DataFrame) -> pd.DataFrame:
    """Those that are ticked."""
    return photos[photos.hash.isin(st.session_state.get(key, ()))]


def show_photos(title: str, photos: pd.DataFrame) -> None:
    @st.dialog(plain(title), width="large")
    def dialog() -> None:
        st.caption(f"{counted(len(photos), 'photo')}. Click one to see it in full, with more like it.")
        strip(paged(photos, f"photos/{title}", 30), columns=6, min_width=130)

    dialog()
