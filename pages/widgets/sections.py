"""Parts that stand on more than one page."""

from typing import Any

import pandas as pd
import streamlit as st

from pages.widgets import gallery, loading, quotes
from pages.widgets.figures import TOO_FEW, draw, panel
from pages.widgets.text import plain
from tdi_core.charts.shares import gap_dumbbells, share_bars
from tdi_core.results import gap
from tdi_core.results.findings import evidence, findings
from tdi_core.results.photos import cover, overall_shares, with_theme
from tdi_core.results.reviews import best_quotes, leading_aspects
from tdi_core.results.view import View
from tdi_core.wording import counted


def findings_list(view: View, attraction: str | None = None) -> None:
    found = view.memo(findings, attraction)
    st.header("What stands out", anchor=False)
    if not found:
        st.caption("Nothing yet. A finding appears only when there is enough data to rule out chance.")
    grid = st.grid(max(len(found), 3), min_column_width=220)
    for finding in found:
        rows = view.memo(evidence, finding)
        with grid.container(border=True, height="stretch", gap="xsmall"):
            if "hash" in rows and len(rows):
                gallery.banner(rows.head(3), 480, 230, finding.label)
            elif "start" in rows:
                for quote in best_quotes(rows, loading.texts, 1):
                    st.container(height=104, border=False, vertical_alignment="center").markdown(
                        f":primary[*“{plain(quote)}”*]"
                    )
            elif len(photos := view.at(finding.attraction or "").memo(cover, 3)):
                gallery.banner(photos, 480, 230, finding.label)
            st.markdown(plain(finding.text))
            st.space("stretch")
            label = "See the photos" if "hash" in rows else "Read the reviews"
            if st.button(
                label, key=f"finding/{finding.text}", type="tertiary", icon=":material/arrow_forward:"
            ):
                if "hash" in rows:
                    gallery.show_photos(finding.label, rows)
                elif "start" in rows:
                    quotes.show_mentions(finding.label, rows, view.reviews)
                else:
                    quotes.show_reviews(f"{finding.label.capitalize()} reviews", rows)


def theme_panel(view: View, on: Any = st) -> None:
    table = overall_shares(view.described, view.themes).query("count > 0")
    with panel(
        "Themes", "Share of visitors’ photos, with the likely range. Click a bar to see them.", table, on=on
    ):
        if table.empty or not table.enough.all():
            st.caption(TOO_FEW)
        elif clicked := draw(share_bars(table.head(12)), "Themes", "label"):
            gallery.show_photos(clicked["label"], with_theme(view, view.described, clicked["label"]))


def gap_panel(view: View) -> None:
    table = view.memo(gap.image_gap)
    if table.empty:
        return
    st.header("Your photos against visitors’", anchor=False)
    if table.p.isna().all():
        st.caption(f"{TOO_FEW} It takes at least 15 of your own photos and 15 visitors’.")
        return
    grid = st.grid(2, min_column_width=380)
    match = f"The two mixes of themes match by {gap.congruence(table):.0%}."
    with panel(
        "The image gap", match, table.rename(columns={"share": "official", "rest": "visitors"}), on=grid
    ):
        if clicked := draw(gap_dumbbells(table), "The image gap", "label"):
            gallery.show_photos(
                clicked["label"],
                with_theme(view, pd.concat([view.official, view.described]), clicked["label"]),
            )
    with grid.container():
        for title, row, photos in (
            ("You show more of", table.iloc[0], view.official),
            ("Visitors show more of", table.iloc[-1], view.described),
        ):
            caption = f"{row.share:.0%} of your photos, {row.rest:.0%} of visitors’." + (
                "" if row.clear else " This could be chance."
            )
            with panel(f"{title}: {plain(row.label)}", caption):
                gallery.strip(with_theme(view, photos, row.label, 4), columns=4, min_width=70)


def praise_and_complaints(view: View) -> None:
    grid = st.grid(2, min_column_width=320)
    for title, polarity, colour in (
        ("What visitors praise", "positive", "blue"),
        ("What they criticise", "negative", "orange"),
    ):
        with grid.card(title):
            leading = view.memo(leading_aspects, polarity, 3)
            if not leading:
                st.caption("Nothing so far.")
            for aspect, mentions in leading:
                with st.container(gap="xxsmall"):
                    label = f":{colour}[**{plain(aspect)}**] · {counted(len(mentions), 'review')}"
                    if st.button(
                        label,
                        key=f"{polarity}/{aspect}",
                        type="tertiary",
                        icon=":material/arrow_forward:",
                        icon_position="right",
                    ):
                        quotes.show_mentions(aspect, mentions, view.reviews)
                    for quote in best_quotes(mentions, loading.texts, 2):
                        st.text(f"“{quote}”")
