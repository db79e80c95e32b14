"""The destination at a glance."""

import streamlit as st

from pages.widgets import figures, frame, gallery, sections
from pages.widgets.text import plain
from tdi_core.charts.shares import share_grid
from tdi_core.results.findings import findings
from tdi_core.results.photos import cover, with_theme

view = frame.begin("Your destination", "What visitors photograph and say, attraction by attraction.")
summary = view.summary
if summary.empty:
    frame.nothing_to_show("No analysed photos or reviews to show.")
figures.metrics({"Attractions": f"{len(summary):,}"} | view.headline)
if view.memo(findings, None):
    sections.findings_list(view)

st.header("Attractions", anchor=False)
with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
    page = gallery.paged(summary, "attractions", gallery.ATTRACTIONS)
    if len(page) < len(summary):
        wanted = st.selectbox(
            "Find an attraction",
            sorted(summary.index, key=str.casefold),
            index=None,
            placeholder="Find an attraction",
            label_visibility="collapsed",
            icon=":material/search:",
            width=300,
        )
        if wanted:
            frame.open_page("attraction", wanted)
grid = st.grid(5 if len(page) % 5 == 0 else 4, min_column_width=230)
for name in page.index:
    photos = view.at(name).memo(cover, 3)
    with grid.container(border=True, height="stretch", gap="xsmall"):
        if len(photos):
            gallery.banner(photos, 520, 330, name)
        st.subheader(plain(name), anchor=False)
        st.caption(view.at(name).byline)
        st.space("stretch")
        if st.button("Explore", key=f"open/{name}", type="tertiary", icon=":material/arrow_forward:"):
            frame.open_page("attraction", name)

themes = view.theme_shares[view.theme_shares.enough & view.theme_shares.attraction.isin(page.index)]
if themes.attraction.nunique() > 1:
    common = themes.groupby("label").share.max().nlargest(14).loc[lambda most: most >= 0.05].index
    caption = "Share of each attraction’s photos that show a theme. Click a cell to see them."
    caption += " These are the attractions above; the download has all." if len(page) < len(summary) else ""
    with figures.panel(
        "Who is known for what", caption + figures.left_out(view.theme_shares), view.theme_shares
    ):
        clicked = figures.draw(share_grid(themes[themes.label.isin(common)]), "Themes", "attraction", "label")
    if clicked:
        photos = with_theme(view, view.at(clicked["attraction"]).described, clicked["label"])
        gallery.show_photos(f"{clicked['label']} at {clicked['attraction']}", photos)
elif len(view.described):
    sections.theme_panel(view)

sections.gap_panel(view)
figures.report_button()
