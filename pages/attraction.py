"""One attraction's character: its photo categories, its themes and what is said of it."""

import numpy as np
import streamlit as st

from pages.widgets import figures, frame, gallery, loading, sections
from pages.widgets.text import plain
from tdi_core.charts import maps, quality, style
from tdi_core.charts.pictures import data_url
from tdi_core.charts.shares import dumbbells, share_bars
from tdi_core.results import photos as insights
from tdi_core.results.reviews import photographed_and_praised
from tdi_core.results.view import UNASSIGNED, View
from tdi_core.wording import counted
from tdi_core.store import categories, models

MAPPED = 300  # more thumbnails than this only cover each other


def category_cards(own: View) -> None:
    table = insights.category_shares(own.photos)
    st.header("What visitors photograph", anchor=False)
    if insights.needs_rediscovery(own.photos):
        st.info("Many new photos fit no category. “Find categories again” on Curate may reveal new ones.")
    grid = st.grid(5 if len(table) % 5 == 0 else 4, min_column_width=230)
    for row in table.itertuples():
        rows = np.flatnonzero(own.photos.category == row.label)
        with grid.container(border=True, height="stretch", gap="xsmall"):
            gallery.banner(own.photos.iloc[rows[:3]], 520, 330, row.label)
            st.subheader(
                f"{plain(row.label)}" + (f" :primary[{row.share:.0%}]" if row.enough else ""), anchor=False
            )
            likely = f"Likely {row.low:.0%} to {row.high:.0%}" if row.enough else "Too few photos for a share"
            st.caption(likely + (". These fit no category." if row.label == UNASSIGNED else ""))
            st.space("stretch")
            if st.button(
                f"See {counted(row.count, 'photo')}",
                key=f"see/{row.label}",
                type="tertiary",
                icon=":material/arrow_forward:",
            ):
                gallery.show_photos(row.label, own.photos.iloc[rows])
    figures.download(table, "Photo categories")


def more_about_photos(own: View) -> None:
    grid = st.grid(2, min_column_width=380)
    sections.theme_panel(own, grid)
    with grid.container(height="stretch"):
        pairs = own.memo(insights.theme_pairs).query("count > 1")
        if len(pairs):
            with figures.panel("Themes that appear together", "Share of photos that show both.", pairs):
                if clicked := figures.draw(share_bars(pairs.head(5)), "Theme pairs", "label"):
                    first, second = clicked["label"].split(" + ", 1)
                    gallery.show_photos(
                        clicked["label"],
                        insights.with_theme(own, insights.with_theme(own, own.described, first), second),
                    )
        if own.sentiment_shares.enough.any():
            table = own.memo(photographed_and_praised)
            with figures.panel(
                "Photographed and praised", "What the camera sees, beside what reviews praise.", table
            ):
                chart = dumbbells(
                    table,
                    ("Reviews that praise it", style.SENTIMENT["positive"]),
                    ("Photos that show it", style.VISITORS),
                )
                figures.draw(chart, "Photographed and praised")


def photo_map(own: View) -> None:
    if st.toggle("Map of the photos", key="map"):
        shown = own.photos.head(MAPPED)
        shown = shown.assign(picture=[data_url(gallery.picture((key,), 80, 80)) for key in shown.hash])
        st.caption(f"{len(shown):,} of {len(own.photos):,} photos, like beside like. Scroll to zoom.")
        figures.draw(
            maps.photo_map(shown, insights.category_shares(own.photos).label.tolist()), "Map of the photos"
        )


def method(attraction_id: int) -> None:
    box = figures.method("How this was computed")
    box.markdown(
        "Photos become vectors, t-SNE lays them out and HDBSCAN finds dense groups. Twins are merged and "
        "incoherent groups dropped. A Siamese head then labels each photo by its nearest references, up to "
        "the distance at which the ROC curve is farthest from the diagonal, or farther if that would turn "
        "away more than 5% of the groups’ own photos. Copies count once."
    )
    if not box.toggle("Show the checks", key="checks"):
        return
    with loading.workspace().open() as db:
        checks = models.info(db, categories.model_name(attraction_id)).get("validation")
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


view, name = frame.begin_at_attraction("Its character, as visitors see it.")
ids = {name: key for key, name in loading.snapshot().attractions.items()}
own = view.at(name)
cover = own.memo(insights.cover, 5)
if len(cover):
    gallery.banner(cover, 1400, 330 if len(cover) > 2 else 460, name)
elif own.reviews.empty:
    frame.nothing_to_show("No analysed photos or reviews to show for this attraction.")
figures.metrics(own.headline)
sections.findings_list(view, name)

if len(own.photos):
    category_cards(own)
    if own.theme_shares.enough.any():
        more_about_photos(own)
    photo_map(own)
    method(ids[name])
else:
    st.caption("No visitors’ photos of this attraction to show.")
sections.gap_panel(own)

st.header("What visitors say", anchor=False)
if len(own.read):
    sections.praise_and_complaints(own)
else:
    st.caption("No written reviews of this attraction to show.")
with st.container(horizontal=True):
    if len(own.reviews) and st.button("All about its reviews", icon=":material/reviews:"):
        frame.open_page("reviews", name)
    figures.report_button(name)
