"""The destination at a glance."""

import streamlit as st

from pages.widgets import address, downloads, frame, gallery, sections
from tdi_core.sections import of_photos, of_reviews, overall
from tdi_core.sections.section import Card

head = frame.header()
results = frame.at_places(head, one_attraction=False)
is_ours = not (results.selection.attraction or results.selection.group)
frame.begin(head, "Your destination" if is_ours else results.title, results.covers, results)
summary = results.view.summary
if summary.empty:
    frame.nothing_to_show("No analysed photos or reviews to show.")
with head.controls:
    downloads.reports(results.name, results.selection)


def explore(card: Card) -> None:
    frame.link("attraction", "Explore", "arrow_forward", address.selection().but(attraction=card.title))


sections.headline(results.headline)
sections.findings(overall.stands_out(results), results.name)
sections.panels(results.name, of_reviews.trend(results), of_reviews.costs(results))
place = st.container()
shown = gallery.paged(summary, "attractions", gallery.ATTRACTIONS).index
with place:
    sections.cards(overall.attractions(results, shown), results.name, explore)
sections.panels(results.name, of_photos.by_attraction(results, "themes", shown) or of_photos.themes(results))
sections.panels(results.name, of_photos.image_gap(results), of_reviews.markets(results))
