"""What visitors praise and criticise, in their own words."""

import pandas as pd
import streamlit as st

from pages.widgets import downloads, evidence, frame, gallery, sections
from tdi_core.results.evidence import Evidence
from tdi_core.sections import of_reviews

head = frame.header()
results = frame.at_places(head, one_attraction=True)
frame.begin(head, "Reviews", f"{results.title} · {results.covers}", results)
if results.reviews.empty:
    frame.nothing_to_show("No reviews to show.")
name = results.name
with head.controls:
    downloads.reports(name, results.selection)

sections.headline([figure for figure in results.headline if not figure.is_of_photos])
sections.panels(name, of_reviews.quotes(results, "complaints"), of_reviews.quotes(results, "praise"))
sections.panels(name, of_reviews.aspects(results), of_reviews.costs(results))
sections.panels(name, of_reviews.trend(results))
sections.panels(
    name,
    of_reviews.markets(results),
    of_reviews.stars_beside_words(results),
    of_reviews.feeling_words(results, "positive"),
    of_reviews.feeling_words(results, "negative"),
)
place, compared = (
    st.container(),
    results.shares("sentiment", by_attraction=True).query("enough").attraction.nunique(),
)
rows = gallery.paged(pd.DataFrame(index=range(compared)), "feel", gallery.ATTRACTIONS).index
with place:
    sections.panels(
        name, of_reviews.by_attraction(results, slice(rows[0], rows[-1] + 1)) if compared else None
    )

st.header("Read the reviews", anchor=False)
words = st.text_input(
    "Search the reviews", placeholder="queue", icon=":material/search:", max_chars=100, width=380
).strip()
written = results.reviews.index[results.reviews.written]
evidence.listing(results.search(words) if words else Evidence.of_reviews(name, written), "read", 6, "Newest")
