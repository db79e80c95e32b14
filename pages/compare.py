"""Two to six attractions side by side."""

import streamlit as st

from pages.widgets import figures, frame, gallery, quotes
from pages.widgets.text import plain
from tdi_core.charts import maps
from tdi_core.charts.reviews import sentiment_bars
from tdi_core.charts.shares import profile_bars
from tdi_core.results import photos as insights
from tdi_core.results.findings import differences
from tdi_core.results.reviews import aspect_shares, best_mentions

view = frame.begin("Compare", "What sets attractions apart.")
if len(view.summary) < 2:
    frame.nothing_to_show("Comparing takes at least two attractions with photos or reviews.")
names = st.multiselect(
    "Attractions to compare",
    sorted(view.summary.index, key=str.casefold),
    default=view.summary.index[:3].tolist(),
    max_selections=6,
    key="compare",
    bind="query-params",
)
if len(names) < 2:
    st.info("Choose at least two attractions.")
    st.stop()
chosen = view.at(*names)
apart = chosen.memo(differences)

grid = st.grid(len(names) if len(names) < 5 else 3, min_column_width=260)
for name in names:
    own = chosen.at(name)
    with grid.container(border=True, height="stretch"):
        st.subheader(plain(name), anchor=False)
        st.caption(own.byline)
        gallery.strip(insights.cover(own, 6), columns=3, min_width=70)
        lines = [f"- {plain(finding.text)}" for finding in apart if finding.attraction == name][:3]
        st.markdown("\n".join(lines) or ":gray[No clear difference from the others.]")

grid = st.grid(2, min_column_width=400)
themes = chosen.theme_shares.query("enough")
if len(themes):
    leading = themes.groupby("label").share.max().nlargest(8).loc[lambda most: most >= 0.03].index
    with figures.panel(
        "Theme profiles", "Share of each attraction’s photos. Click a bar to see them.", themes, on=grid
    ):
        if clicked := figures.draw(
            profile_bars(themes[themes.label.isin(leading)], names), "Theme profiles", "attraction", "label"
        ):
            photos = insights.with_theme(view, view.at(clicked["attraction"]).described, clicked["label"])
            gallery.show_photos(f"{clicked['label']} at {clicked['attraction']}", photos)

profiles = view.theme_shares.query("enough")
if profiles.attraction.nunique() > 2:
    with figures.panel(
        "Which attractions look alike", "Those close together have a similar mix of themes.", on=grid
    ):
        figures.draw(maps.bubble_map(insights.likeness_map(profiles), names), "Which attractions look alike")

sentiment = chosen.sentiment_shares.query("enough")
if len(sentiment):
    with figures.panel("How reviews feel", "From their words, not their stars.", sentiment):
        if clicked := figures.draw(
            sentiment_bars(sentiment, "attraction"), "How reviews feel", "attraction", "label"
        ):
            reviews = view.at(clicked["attraction"]).read
            quotes.show_reviews(clicked["attraction"], reviews[reviews.sentiment == clicked["label"]])
    grid = st.grid(2, min_column_width=400)
    for title, polarity in (("What is praised", "positive"), ("What is criticised", "negative")):
        table = aspect_shares(chosen, polarity).query("enough")
        leading = table.groupby("label").share.max().nlargest(7).index
        with figures.panel(title, "Share of each attraction’s reviews.", table, on=grid):
            if clicked := figures.draw(
                profile_bars(table[table.label.isin(leading)], names), title, "attraction", "label"
            ):
                mentions = best_mentions(view.at(clicked["attraction"]), clicked["label"], polarity)
                quotes.show_mentions(clicked["label"], mentions, view.reviews)

few = [name for name in names if name not in {*themes.attraction, *sentiment.attraction}]
if few:
    st.caption(f"Too few photos and reviews to chart: {plain(', '.join(few))}.")
