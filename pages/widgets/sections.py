"""Sections on a page. What they say is defined in `tdi_core.sections`."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

import streamlit as st

from pages.widgets import downloads, evidence, figures, gallery
from pages.widgets.text import plain
from tdi_core.results.evidence import Quote
from tdi_core.results.headline import Figure
from tdi_core.sections.charts.drawing import altair
from tdi_core.sections.section import Card, Section


def headline(shown: Sequence[Figure]) -> None:
    grid = st.grid(max(len(shown), 4), min_column_width=150)
    for figure in shown:
        is_up = (figure.change or 0) > 0
        colour: Literal["off", "normal", "inverse"] = (
            "off" if figure.is_good is None else "normal" if figure.is_good == is_up else "inverse"
        )
        with grid.container(border=True, height="stretch", gap=None):
            st.metric(figure.label, figure.text, figure.change_text or None, colour, delta_arrow="off")
            if figure.change_text:
                st.caption(figure.change_of)


def panels(name: str, *sections: Section | None) -> None:
    """Charts, two abreast. `name` says what is selected, for the downloads."""
    present = [section for section in sections if section]
    grid = st.grid(min(len(present), 2), min_column_width=400) if present else None
    for section in present:
        with _card(section, name, grid):
            if section.chart:
                clicked = figures.draw(
                    altair(section.chart), section.title, *["category", "series"] * bool(section.evidence)
                )
                st.caption(plain(section.caption))
                if clicked and section.evidence:
                    evidence.show(section.evidence(clicked["category"], clicked["series"]))
            for card in section.cards:
                with st.container(gap="xxsmall"):
                    _opener(section, card, f"**{plain(card.title)}** · {plain(card.text)}")
                    for quote in card.quotes:
                        _quote(quote)


def findings(section: Section, name: str) -> None:
    _heading(section, name)
    if section.sentence not in [card.text for card in section.cards]:
        st.caption(plain(section.sentence))
    grid = st.grid(3, min_column_width=260)
    for card in section.cards:
        with grid.container(border=True, height="stretch", gap="xsmall"):
            st.badge(card.title, color="primary")
            st.markdown(f"**{plain(card.text)}**")
            if card.pictures:
                gallery.banner(card.pictures, 480, 200)
            for quote in card.quotes:
                _quote(quote, 150)
            st.space("stretch")
            _opener(section, card, "See the evidence")


def cards(section: Section, name: str, below: Callable[[Card], None] | None = None) -> None:
    """Each with its photos, if it has any."""
    _heading(section, name)
    own = section.cards
    columns = 5 if len(own) % 5 == 0 else 4 if len(own) > 3 else max(len(own), 3)
    grids = {
        pictured: st.grid(columns, min_column_width=230) for pictured in (True, False)
    }  # none looks blank
    for card in own:
        grid = grids[bool(card.pictures)]
        with grid.container(border=True, height="stretch", gap="xsmall"):
            if card.pictures:
                gallery.banner(card.pictures[:3], 520, 330)
            st.subheader(plain(card.title), anchor=False)
            st.caption(plain(card.text))
            st.space("stretch")
            if below:
                below(card)
            else:
                _opener(section, card, "See the photos")


def _heading(section: Section, name: str) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.header(section.title, anchor=False)
        if len(section.table):
            downloads.table(section.table, f"{section.title} - {name}", "", section.title)


def _card(section: Section, name: str, on: Any) -> Any:
    card = on.card(section.title)
    card.caption(plain(section.sentence))  # a card's own caption is cut after two lines
    if len(section.table):
        with card.header_extras:
            downloads.table(section.table, f"{section.title} - {name}", "", section.title)
    return card


def _opener(section: Section, card: Card, label: str) -> None:
    key = f"open/{section.title}/{card.title}/{card.text}"
    if card.evidence and st.button(
        label, key=key, type="tertiary", icon=":material/arrow_forward:", icon_position="right"
    ):
        evidence.show(card.evidence())


def _quote(quote: Quote, longest: int = 300) -> None:
    words = quote.text if len(quote.text) <= longest else f"{quote.text[:longest].rsplit(' ', 1)[0]}…"
    st.markdown(f"“{plain(words)}”  \n:small[:gray[{plain(quote.byline)}]]")
