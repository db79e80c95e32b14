"""The photos or reviews behind a figure: sorted, paged, pinned and downloaded."""

from functools import partial

import pandas as pd
import streamlit as st

from pages.widgets import downloads, gallery, loading
from pages.widgets.text import plain
from tdi_core.results.evidence import Evidence
from tdi_core.results.library import Library
from tdi_core.wording import counted

BADGES = {
    "positive": ":blue-badge[Positive]",
    "neutral": ":gray-badge[Neutral]",
    "negative": ":orange-badge[Negative]",
}
BEST = "Best examples"
ORDERS = {"Newest": ("date", False), "Fewest stars": ("rating", True), "Most stars": ("rating", False)}


def show(evidence: Evidence) -> None:
    @st.dialog(plain(evidence.title), width="large", on_dismiss="rerun")  # the page's links take up the pins
    def dialog() -> None:
        listing(evidence, "dialog", 20)

    dialog()


def listing(evidence: Evidence, key: str, size: int, first: str = BEST) -> None:
    library, is_photos = loading.library(), evidence.reviews is None
    ids = evidence.photos if evidence.reviews is None else evidence.reviews.review_id
    about = (
        (library.photos if is_photos else library.reviews).reindex(columns=["date", "rating"]).reindex(ids)
    )
    orders = [name for name, (column, _) in ORDERS.items() if about[column].notna().any()]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(counted(len(evidence), "photo" if is_photos else "review"))
        options = list(dict.fromkeys([first, *orders] if first in (BEST, *orders) else orders))
        order = (
            st.segmented_control(
                "Order",
                options,
                default=options[0],
                required=True,
                key=f"{key}/order/{options}",
                label_visibility="collapsed",
            )
            if len(options) > 1
            else first
        )
        downloads.table(partial(library.table, evidence), evidence.title, key=key)
    rows = pd.DataFrame({"photo_id": ids}) if evidence.reviews is None else evidence.reviews
    if order in ORDERS:
        column, ascending = ORDERS[order]
        rows = rows.iloc[
            about[column].reset_index(drop=True).sort_values(ascending=ascending, kind="stable").index
        ]
    page = gallery.paged(rows, f"{key}/{evidence.title}/{order}", 24 if is_photos else size)
    if is_photos:
        pins = iter(library.pictures(page.photo_id.tolist()))
        gallery.strip(
            library.photos.loc[page.photo_id],
            6,
            130,
            lambda photo: downloads.pin(next(pins).pin, f"{key}/{photo.name}"),
        )
    else:
        _reviews(library, page, key)


def _reviews(library: Library, page: pd.DataFrame, key: str) -> None:
    texts = library.texts(page.review_id)
    for row, quote in zip(page.itertuples(), library.quoted(page), strict=True):
        text, feeling = texts.get(row.review_id, ""), library.reviews.sentiment[row.review_id]
        with st.container(border=True, gap="xsmall"):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.caption(f"{BADGES.get(feeling, '')} {plain(quote.byline)}")
                if text:
                    downloads.pin(quote.pin, f"{key}/{row.review_id}")
            if "start" in page:
                before, marked, after = (
                    plain(part.replace("\n", " · "))
                    for part in (text[: row.start], text[row.start : row.stop], text[row.stop :])
                )
                st.markdown(f"{before} :primary-background[{marked}] {after}")
            elif text:
                st.text(text)
