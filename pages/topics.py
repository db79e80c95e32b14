"""The subjects that recur in photos across the destination."""

import pandas as pd
import streamlit as st

from pages.widgets import evidence, figures, frame, gallery, loading, sections
from pages.widgets.text import plain
from tdi_core.results.results import Results
from tdi_core.sections import of_photos
from tdi_core.sections.charts import maps


def topics_of(results: Results) -> None:
    section = of_photos.topics(results)
    if not section:
        st.info("Topics come from visitors’ photos, and there are none to show.", icon=":material/info:")
        return
    sections.cards(section, results.name)
    counts = results.shares("topics").set_index("label")["count"]
    if len(counts) > 1:
        places = results.library.topics.set_index("name").assign(photos=counts).dropna(subset="photos")
        with st.card(
            "Map of topics", caption="Related topics lie together; larger circles hold more photos."
        ):
            if clicked := figures.draw(maps.bubble_map(places.reset_index()), "Map of topics", "name"):
                evidence.show(results.evidence("topics", clicked["name"]))
    place, pictured = st.container(), results.view.summary.query("photos > 0").index
    shown = gallery.paged(pd.DataFrame(index=sorted(pictured)), "mix", gallery.ATTRACTIONS).index
    with place:
        sections.panels(results.name, of_photos.by_attraction(results, "topics", shown))
    used, note = results.library.topic_encoder()
    figures.method("How this was computed").markdown(
        f"Each photo’s annotations are encoded by {plain(loading.without_paths(used))} and grouped by "
        "k-means, with the number of topics chosen by silhouette. The map shows the topics’ centres, "
        f"projected by PCA. {plain(loading.without_paths(note or ''))}"
    )


def related_words(results: Results) -> None:
    st.header("Related words", anchor=False)
    help_text = "Find other words for it, and how reviews use them."
    word = st.text_input("A word", placeholder="ticket", max_chars=40, width=380, help=help_text).strip()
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
    evidence.listing(results.search(picked or word, whole_word=True), "related", 6)


head = frame.header()
results = frame.at_places(head, one_attraction=False)
frame.begin(head, "Topics", f"{results.title} · {results.covers}", results)
topics_of(results)
related_words(results)
