"""What stands around every page: navigation, the heading and the notices."""

import contextlib
from pathlib import Path
from typing import NoReturn

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.errors import StreamlitAPIException

from pages.widgets import jobs, loading
from pages.widgets.filters import choose_segment, explain
from pages.widgets.text import plain
from tdi_core import TdiError
from tdi_core.dashboard.gate import Role
from tdi_core.results.segments import Segment
from tdi_core.results.view import View
from tdi_core.wording import counted, listed

LOGO = str(Path(__file__).with_name("logo.svg"))
PAGES = {
    "overview": "travel_explore",
    "attraction": "photo_library",
    "compare": "compare_arrows",
    "topics": "bubble_chart",
    "reviews": "reviews",
    "search": "search",
    "classify": "add_a_photo",
    "curate": "edit",
    "data": "database",
}
CHANGING = ("curate", "data")


def navigate() -> None:
    st.set_page_config(page_icon=LOGO, layout="wide")
    st.logo(LOGO, size="large")
    shown = [name for name in PAGES if name not in CHANGING or not loading.workspace().read_only]
    pages = [
        st.Page(f"pages/{name}.py", title=name.capitalize(), icon=f":material/{PAGES[name]}:")
        for name in shown
    ]
    page = st.navigation(pages, position="top")
    st.set_page_config(page_title=f"{page.title} · TDI")
    try:
        loading.choose_workspace()
        with st.container():
            jobs.watch()
        page.run()
    except TdiError as error:
        st.error(plain(loading.without_paths(str(error))), icon=":material/error:")
    if st.user.get("is_logged_in") and loading.role() != Role.owner:
        st.button("Sign out", on_click=st.logout, type="tertiary", icon=":material/logout:")


def begin(title: str, lead: str, *, filters: bool = True) -> View:
    """Draw the heading, and return the photos and reviews of the chosen visitors."""
    heading, controls = _header()
    return _open(heading, controls if filters else None, title, lead)


def begin_at_attraction(lead: str, *, filters: bool = True) -> tuple[View, str]:
    """`begin` for a page that is about one attraction, and is headed by its name."""
    heading, controls = _header()
    with controls:
        name = choose_attraction(list(loading.snapshot().attractions.values())) or ""
    return _open(heading, controls if filters else None, plain(name), lead, name), name


def _header() -> tuple[DeltaGenerator, DeltaGenerator]:
    if not loading.workspace().path.exists() or not loading.snapshot().attractions:
        _welcome()
    row = st.container(horizontal=True, vertical_alignment="bottom")
    return row.container(gap=None), row.container(horizontal=True, width="content")


def _open(
    heading: DeltaGenerator,
    controls: DeltaGenerator | None,
    title: str,
    lead: str,
    attraction: str | None = None,
) -> View:
    heading.title(title, anchor=False)
    heading.caption(lead)
    segment = Segment()
    if controls:
        with controls:
            segment = choose_segment(loading.within(segment))
    view = loading.within(segment)
    _notices(attraction)
    explain(segment, view)
    return view


def choose_attraction(names: list[str], *, everywhere: bool = False) -> str | None:
    """The choice is kept in the address, and from page to page."""
    key = "place" if everywhere else "attraction"
    if opening := st.session_state.pop("opening", None):
        st.session_state[key] = opening
    return st.selectbox(
        "Attraction",
        sorted(names, key=str.casefold),
        index=None if everywhere else 0,
        placeholder="All attractions",
        key=key,
        bind="query-params",
        label_visibility="collapsed",
        icon=":material/location_on:",
        width=300,
    )


def open_page(name: str, attraction: str) -> None:
    st.session_state.opening = attraction
    with contextlib.suppress(StreamlitAPIException):  # a parameter that is still bound follows its widget
        st.switch_page(
            f"pages/{name}.py", query_params={"place" if name == "reviews" else "attraction": attraction}
        )
    st.switch_page(f"pages/{name}.py")


def nothing_to_show(message: str) -> NoReturn:
    st.info(message, icon=":material/info:")
    _link_to_data("Add photos or reviews")
    st.stop()


def _link_to_data(label: str) -> None:
    if not loading.workspace().read_only:
        st.page_link("pages/data.py", label=label, icon=":material/upload:")


def _welcome() -> NoReturn:
    st.title("Welcome to TDI", anchor=False)
    st.markdown(
        "See what visitors photograph and say at your attractions. To begin, bring **photos**, in a folder "
        "for each attraction, and **reviews**, as spreadsheets or exports. Either will do alone."
    )
    _link_to_data("Add photos and reviews")
    st.stop()


def _notices(attraction: str | None) -> None:
    data = loading.snapshot()
    if invented := sorted(data.synthetic & {attraction} if attraction else data.synthetic):
        which = (
            "" if attraction or len(invented) == len(data.attractions) else f" ({plain(listed(invented))})"
        )
        st.badge(
            f"Synthetic sample{which}: drawn scenes and invented reviews",
            icon=":material/draw:",
            color="orange",
        )
    waiting = [counted(count, noun) for noun, count in loading.waiting().items() if count]
    if waiting and not jobs.running():
        st.info(f"Not analysed yet: {' and '.join(waiting)}.")
        _link_to_data("Analyse them on the Data page")
