"""The visitor filters, which hold across pages and live in the address."""

from collections.abc import Callable

import streamlit as st

from pages.widgets.text import country_name, language_name, plain
from tdi_core.results.segments import Segment
from tdi_core.results.view import View
from tdi_core.wording import counted

FILTERS: dict[str, tuple[str, Callable[[str], str]]] = {
    "residence": ("Domestic or foreign", str),
    "origin": ("Country", country_name),
    "language": ("Language", language_name),
    "trip_type": ("Trip type", str.capitalize),
    "year": ("Year", str),
    "season": ("Season", str),
    "daylight": ("Day or night (photos)", str.capitalize),
}


def choose_segment(everything: View) -> Segment:
    """Only the fields that the data has are offered."""
    choices, chosen = everything.segment_choices, {}
    if choices:
        with st.popover("Filter visitors", icon=":material/filter_list:"):
            for name, (label, spell) in FILTERS.items():
                if name in choices:
                    values = st.multiselect(
                        label,
                        choices[name],
                        format_func=spell,
                        key=name,
                        bind="query-params",
                        placeholder="All",
                        width=320,
                    )
                    chosen[name] = tuple(values)
            if "origin" in choices and "residence" not in choices:
                st.caption("Set your home country on the Data page to tell domestic from foreign.", width=320)
    return Segment(**chosen)


def describe(segment: Segment) -> list[str]:
    return [", ".join(map(FILTERS[name][1], values)) for name, values in segment.chosen().items()]


def explain(segment: Segment, view: View) -> None:
    if not segment.chosen():
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        for words in describe(segment):
            st.badge(plain(words), icon=":material/filter_list:", color="primary")
        st.button("Clear filters", type="tertiary", on_click=_clear, args=[segment])
    lacking = [
        f"{counted(count, noun)} with no {field}"
        for noun, fields in view.lacking.items()
        for field, count in fields.items()
    ]
    if lacking:
        st.caption(f"Left out: {'; '.join(lacking)}.")


def _clear(segment: Segment) -> None:
    for name in segment.chosen():
        st.session_state[name] = []
