"""Photos on a page. Each leads to itself in full, with more like it."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from urllib.parse import urlencode

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.widgets import address, loading
from tdi_core.results.evidence import Picture
from tdi_core.sections.charts.pictures import mosaic

ATTRACTIONS = 16  # to a page of cards or a chart
TILE, SMALL_TILE = (320, 240), (160, 120)


@lru_cache(maxsize=1500)  # Streamlit's own cache takes longer to hash the arguments than to draw a tile
def picture(hashes: tuple[str, ...], width: int, height: int) -> bytes:
    """Keyed on content, so it outlives revisions."""
    jpegs = loading.library().jpegs(hashes, "preview" if width > SMALL_TILE[0] else "thumbnail")
    return mosaic([jpegs[key] for key in hashes], width, height)


def banner(pictures: Sequence[Picture], width: int, height: int) -> None:
    st.image(
        picture(tuple(one.hash for one in pictures), width, height), width="stretch", alt=pictures[0].shows
    )


def _tile(photo: pd.Series, size: tuple[int, int], on: DeltaGenerator) -> None:
    alt = photo.annotations if isinstance(photo.annotations, str) else photo.attraction
    link = f"/search?{urlencode({'like': photo.hash} | address.carried(), doseq=True)}"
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
