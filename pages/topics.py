"""The subjects that recur in photos across the destination."""

import numpy as np
import streamlit as st

from pages.widgets import figures, frame, gallery, loading, quotes
from pages.widgets.text import plain
from tdi_core.charts import maps
from tdi_core.charts.shares import share_grid
from tdi_core.results import statistics
from tdi_core.results.photos import by_topic_fit, overall_shares
from tdi_core.results.view import View
from tdi_core.wording import counted
from tdi_core.store.descriptions import SEPARATOR, fallback_note


def topics_of(view: View) -> None:
    photos = view.memo(by_topic_fit)
    if photos.empty:
        st.info(
            "Topics come from visitors’ photos, and there are no analysed ones to show.",
            icon=":material/info:",
        )
        return
    topics = loading.snapshot().topics.set_index("name")
    shares = overall_shares(photos, photos.topic)
    page, grid = gallery.paged(shares, "topics", 12), st.grid(2, min_column_width=460)
    for row in page.itertuples():
        rows = np.flatnonzero(photos.topic == row.label)
        card = grid.card(
            plain(row.label),
            caption=plain(topics.words[row.label].replace(SEPARATOR, " · ")),
        )
        if card.header_extras.button(
            f"{row.share:.0%} · {counted(row.count, 'photo')}", key=f"topic/{row.label}"
        ):
            gallery.show_photos(row.label, photos.iloc[rows])
        with card:
            gallery.strip(photos.iloc[rows[:5]], columns=5, min_width=60)

    if len(shares) > 1:
        places = (
            topics.assign(photos=shares.set_index("label")["count"]).dropna(subset="photos").reset_index()
        )
        with figures.panel(
            "Map of topics", "Related topics lie together; larger circles hold more photos.", shares
        ):
            if clicked := figures.draw(maps.bubble_map(places), "Map of topics", "name"):
                gallery.show_photos(clicked["name"], photos[photos.topic == clicked["name"]])
    mix = statistics.shares(photos, photos.topic)
    if mix.enough.any():
        shown = mix[mix.enough]
        with figures.panel(
            "Each attraction’s mix", "Share of its photos in each topic." + figures.left_out(mix), mix
        ):
            shown = gallery.paged_attractions(shown, sorted(shown.attraction.unique()), "mix")
            if clicked := figures.draw(share_grid(shown), "Topic mix", "attraction", "label"):
                members = photos[
                    (photos.topic == clicked["label"]) & (photos.attraction == clicked["attraction"])
                ]
                gallery.show_photos(clicked["label"], members)

    encoder = loading.snapshot().topic_encoder
    if note := fallback_note(encoder):
        st.caption(plain(loading.without_paths(note)))
    used = plain(loading.without_paths(encoder["used"]))
    st.expander("How this was computed", icon=":material/function:").markdown(
        f"Each photo’s annotations are encoded by {used} and grouped by k-means, with the number of topics "
        "chosen by silhouette. The map shows the topics’ centres, projected by PCA."
    )


def related_words(view: View) -> None:
    st.header("Related words", anchor=False)
    word = st.text_input(
        "A word",
        placeholder="ticket",
        max_chars=40,
        width=380,
        help="Find other words for it, and how reviews use them.",
    ).strip()
    if not word:
        return
    with st.spinner("Looking for related words…"):
        related = loading.related_words(loading.revision(), word)
    picked = st.pills(
        "Related",
        [word, *related],
        default=word,
        required=True,
        format_func=plain,
        label_visibility="collapsed",
    )
    quotes.search_results(view, picked or word, "related", whole_word=True)


view = frame.begin("Topics", "The subjects that recur in visitors’ photos, across all attractions.")
topics_of(view)
related_words(view)
