"""What stands around every page: navigation, the heading and the notices."""

from pathlib import Path
from typing import NamedTuple, NoReturn

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.widgets import address, filters, jobs, loading
from pages.widgets.text import plain
from tdi_core import InputError, Selection, TdiError
from tdi_core.dashboard.gate import Role
from tdi_core.results.results import Results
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


class Header(NamedTuple):
    heading: DeltaGenerator
    controls: DeltaGenerator
    results: Results  # of all that the address holds


def navigate() -> None:
    """With links of our own, since Streamlit's would drop the selection from the address."""
    st.set_page_config(page_icon=LOGO, layout="wide")
    loading.choose_workspace()
    shown = [name for name in PAGES if name not in CHANGING or not loading.workspace().read_only]
    pages = [
        st.Page(f"pages/{name}.py", title=name.capitalize(), icon=f":material/{PAGES[name]}:")
        for name in shown
    ]
    page = st.navigation(pages, position="hidden")
    st.set_page_config(page_title=f"{page.title} · TDI")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="pages"):
        st.image(LOGO, width=32, alt="TDI")
        for other in pages:
            st.page_link(other, query_params=address.carried())
        if st.user.get("is_logged_in") and loading.role() != Role.owner:
            st.button("Sign out", on_click=st.logout, type="tertiary", icon=":material/logout:")
    try:
        with st.container():
            jobs.watch()
        page.run()
    except TdiError as error:
        st.error(plain(loading.without_paths(str(error))), icon=":material/error:")


def header() -> Header:
    workspace = loading.workspace()
    if not workspace.path.exists() or not loading.library().groups:
        _welcome()
    try:
        results = workspace.results(address.selection())
    except InputError as error:
        st.warning(f"This link cannot be followed. {plain(str(error))}", icon=":material/link_off:")
        st.button("Show everything", on_click=address.select, args=[Selection()])
        st.stop()
    row = st.container(horizontal=True, vertical_alignment="bottom")
    return Header(
        row.container(gap=None), row.container(horizontal=True, width="content", gap="xsmall"), results
    )


def at_attraction(head: Header) -> Results:
    """For a page about one attraction: the first that is chosen, or else the best covered."""
    results, names = head.results, sorted(head.results.library.groups, key=str.casefold)
    usual = results.unfiltered().view.summary.index
    name = next(iter([*results.selection.attraction, *usual, *names]))

    def choose(other: str) -> None:
        address.select(results.selection.but(attraction=other))

    head.controls.selectbox(
        "Attraction",
        names,
        label_visibility="collapsed",
        icon=":material/location_on:",
        width=260,
        **address.showing("attraction", name, choose),
    )
    return results.at(name)


def at_places(head: Header, *, one_attraction: bool) -> Results:
    """The chosen attractions, or else the group. Without `one_attraction`, a single one is passed over."""
    results, chosen = head.results, head.results.selection
    narrows = len(chosen.attraction) > (0 if one_attraction else 1)
    shown = results.but(group=()) if narrows else results.but(attraction=())
    if not shown.attractions:  # every attraction has been put in a named group
        shown = shown.of_all_groups()
    with head.controls:
        filters.choose_places(chosen, shown, one_attraction)
    return shown


def begin(head: Header, title: str, lead: str, results: Results | None = None) -> None:
    """The heading. With the `results` that the page shows, also their filters and what they cover."""
    head.heading.title(plain(title), anchor=False)
    head.heading.caption(plain(lead))
    if results:
        with head.controls:
            filters.choose_period(head.results.selection, results)
            filters.choose_visitors(head.results.selection, results.library.choices)
    with st.container(gap="xsmall"):
        _notices(results or head.results.of_all_groups())
        if results:
            filters.explain(head.results.selection, results.left_out)


def link(page: str, label: str, icon: str, selection: Selection | None = None) -> None:
    query = address.with_selection(selection) if selection else address.carried()
    st.page_link(f"pages/{page}.py", label=label, icon=f":material/{icon}:", query_params=query)


def nothing_to_show(message: str) -> NoReturn:
    chosen = address.selection()
    if chosen.visitors or any(chosen.period):
        st.info("None match these filters.", icon=":material/info:")
    else:
        st.info(message, icon=":material/info:")
        _link_to_data("Add photos or reviews")
    st.stop()


def _link_to_data(label: str) -> None:
    if not loading.workspace().read_only:
        link("data", label, "upload")


def _welcome() -> NoReturn:
    st.title("Welcome to TDI", anchor=False)
    st.markdown(
        "See what visitors photograph and say at your attractions. To begin, bring **photos**, in a folder "
        "for each attraction, and **reviews**, as spreadsheets or exports. Either will do alone."
    )
    _link_to_data("Add photos and reviews")
    st.stop()


def _notices(results: Results) -> None:
    if invented := results.synthetic:
        which = "" if len(invented) == len(results.attractions) else f" ({plain(listed(invented))})"
        st.badge(
            f"Synthetic sample{which}: drawn scenes and invented reviews",
            icon=":material/draw:",
            color="orange",
        )
    waiting = [counted(count, noun) for noun, count in results.library.waiting().items() if count]
    if waiting and not jobs.running():
        st.info(f"Not analysed yet: {' and '.join(waiting)}.")
        _link_to_data("Analyse them on the Data page")
