"""One attraction's character: its photo categories, its themes and what is said of it."""

import streamlit as st

from pages.widgets import downloads, figures, frame, gallery, sections
from tdi_core.results.results import Results
from tdi_core.sections import of_photos, of_reviews, overall
from tdi_core.sections.charts import maps, quality
from tdi_core.sections.charts.pictures import data_url

MAPPED = 300  # more thumbnails than this only cover each other


def photo_map(results: Results) -> None:
    if st.toggle("Map of the photos", key="map"):
        photos = results.view.photos
        shown = results.library.photos.loc[photos.index[:MAPPED]].assign(category=photos.category)
        shown = shown.assign(picture=[data_url(gallery.picture((key,), 80, 80)) for key in shown.hash])
        st.caption(f"{len(shown):,} of {len(photos):,} photos, like beside like. Scroll to zoom.")
        figures.draw(maps.photo_map(shown, results.shares("categories").label.tolist()), "Map of the photos")


def method(results: Results) -> None:
    box = figures.method("How this was computed")
    box.markdown(
        "Photos become vectors, t-SNE lays them out and HDBSCAN finds dense groups. Twins are merged and "
        "incoherent groups dropped. A Siamese head then labels each photo by its nearest references, up to "
        "the distance at which the ROC curve is farthest from the diagonal, or farther if that would turn "
        "away more than 5% of the groups’ own photos. Copies count once."
    )
    if not box.toggle("Show the checks", key="checks"):
        return
    checks = results.library.category_checks(results.title)
    if not checks:
        box.caption("There were too few photos to test a threshold, so a typical one is used.")
        return
    box.caption("These charts are measured against the clusters themselves, not against human labels.")
    left, right = box.columns(2)
    with left:
        figures.draw(quality.roc_curve(checks["curve"], checks["chosen"]), "ROC curve")
    with right:
        figures.draw(
            quality.distance_histograms(checks["members"], checks["strangers"], checks["threshold"]),
            "Distances",
        )


head = frame.header()
results = frame.at_attraction(head)
frame.begin(head, results.title, results.covers, results)
name, library = results.name, results.library
if results.view.summary.empty:
    frame.nothing_to_show("No analysed photos or reviews to show for this attraction.")
with head.controls:
    downloads.reports(name, results.selection)
if cover := library.pictures(results.cover(5)):
    gallery.banner(cover, 1400, 330 if len(cover) > 2 else 460)
sections.headline(results.headline)
sections.findings(overall.stands_out(results), name)

if len(results.reviews):
    st.header("What visitors say", anchor=False)
    sections.panels(name, of_reviews.trend(results), of_reviews.costs(results))
    sections.panels(name, of_reviews.quotes(results, "complaints"), of_reviews.quotes(results, "praise"))
    frame.link(
        "reviews", "All about its reviews", "reviews", head.results.selection.but(attraction=results.title)
    )
if categories := of_photos.categories(results):
    sections.cards(categories, name)
    if library.needs_rediscovery(results.title):
        st.info("Many new photos fit no category. “Find categories again” on Curate may reveal new ones.")
    sections.panels(
        name,
        of_photos.themes(results),
        of_photos.image_gap(results),
        of_photos.theme_pairs(results),
        of_photos.photographed_and_praised(results),
    )
    photo_map(results)
    method(results)
