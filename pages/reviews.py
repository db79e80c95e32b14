"""What visitors praise and criticise, in their own words."""

import streamlit as st

from pages.widgets import figures, frame, gallery, quotes, sections
from tdi_core.charts import reviews as charts
from tdi_core.results import reviews as insights
from tdi_core.results.view import View


def aspects_of(view: View) -> None:
    aspects = view.memo(insights.aspect_table)
    if aspects.empty:
        return
    grid = st.grid(2, min_column_width=400)
    with figures.panel("Praise and complaints", "Click a bar to read the reviews.", aspects, on=grid):
        if clicked := figures.draw(charts.aspect_bars(aspects), "Praise and complaints", "label", "side"):
            polarity = "positive" if clicked["side"] == "praise" else "negative"
            quotes.show_mentions(
                clicked["label"], insights.best_mentions(view, clicked["label"], polarity), view.reviews
            )
    with figures.panel("What to fix first", "Top right: often mentioned, and often as a complaint.", on=grid):
        if aspects.enough.sum() < 2:
            st.caption(figures.TOO_FEW)
        elif clicked := figures.draw(charts.fix_first(aspects[aspects.enough]), "What to fix first", "label"):
            quotes.show_mentions(
                clicked["label"], insights.best_mentions(view, clicked["label"], "negative"), view.reviews
            )


def moods_of(view: View) -> None:
    grid = st.grid(2, min_column_width=400)
    trend, periods = view.memo(insights.trend)
    if trend.period.nunique() > 1:
        undated = view.read.date.isna().sum()
        caption = "Periods with too few reviews are left out" + (
            f", as are {undated:,} undated." if undated else "."
        )
        with figures.panel("Over time", caption, trend, on=grid):
            if clicked := figures.draw(charts.sentiment_trend(trend), "Over time", "period", "label"):
                found = view.read[(periods == clicked["period"]) & (view.read.sentiment == clicked["label"])]
                quotes.show_reviews(clicked["period"], found)
    if view.read.rating.notna().any():
        table, agreement = view.memo(insights.stars_against_text)
        caption = f"They agree in {agreement:.0%} of reviews. The words are read without the stars."
        with figures.panel("Stars beside words", caption, table, on=grid):
            if clicked := figures.draw(
                charts.sentiment_bars(table.iloc[::-1], "stars"), "Stars", "stars", "label"
            ):
                found = view.read[
                    (insights.stars(view.read) == clicked["stars"])
                    & (view.read.sentiment == clicked["label"])
                ]
                quotes.show_reviews(clicked["stars"], found)
    counts = view.memo(insights.feeling_counts)
    for title, polarity in (("Words of delight", "positive"), ("Words of displeasure", "negative")):
        words = counts[counts.polarity == polarity]
        if len(words):
            with figures.panel(title, "The words of feeling that visitors use most.", words, on=grid):
                if clicked := figures.draw(charts.feeling_bars(words.head(10)), title, "word"):
                    used = view.feelings.review_id[view.feelings.word == clicked["word"]].unique()
                    quotes.show_reviews(clicked["word"], view.reviews.loc[used])


everywhere = frame.begin("Reviews", "What visitors praise and criticise, in their own words.")
if everywhere.reviews.empty:
    frame.nothing_to_show("No reviews to show.")
reviewed = everywhere.summary.query("reviews > 0").index.tolist()
name = frame.choose_attraction(reviewed, everywhere=True)
view = everywhere.at(name) if name else everywhere

figures.metrics(insights.headline(view))
if view.read.empty:
    st.info("These reviews have no analysed text.", icon=":material/info:")
    st.stop()
sections.praise_and_complaints(view)
aspects_of(view)
moods_of(view)
shares = view.sentiment_shares.query("enough")
if shares.attraction.nunique() > 1:
    with figures.panel(
        "By attraction", "The most criticised first." + figures.left_out(view.sentiment_shares), shares
    ):
        negative = shares.share.where(shares.label == "negative", 0).groupby(shares.attraction).sum()
        order = negative.sort_values(ascending=False, kind="stable").index
        chart = charts.sentiment_bars(gallery.paged_attractions(shares, order, "feel"), "attraction")
        if clicked := figures.draw(chart, "By attraction", "attraction", "label"):
            found = view.at(clicked["attraction"]).read
            quotes.show_reviews(clicked["attraction"], found[found.sentiment == clicked["label"]])

st.header("Read the reviews", anchor=False)
words = st.text_input(
    "Search the reviews", placeholder="queue", icon=":material/search:", max_chars=100, width=380
).strip()
if words:
    quotes.search_results(view, words, "found")
else:
    quotes.review_list(view.memo(insights.latest), "latest")
