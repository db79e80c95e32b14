"""The controls for the selection: places, period and visitors. `chosen` is what the address holds."""

import datetime
from collections.abc import Mapping, Sequence

import streamlit as st

from pages.widgets import address
from pages.widgets.text import plain
from tdi_core import Selection
from tdi_core.groups import OURS
from tdi_core.results.periods import Period, first_day, last_day
from tdi_core.results.results import Results
from tdi_core.results.selection import VISITORS

ALL_TIME = "All time"
EARLIEST = datetime.date(1990, 1, 1)


def choose_places(chosen: Selection, shown: Results, one_attraction: bool) -> None:
    groups = sorted(set(shown.library.groups.values()), key=lambda group: (group != OURS, group.casefold()))
    if len(shown.library.groups) < 2:
        return
    label = (
        "All attractions" if shown.selection == shown.selection.but(attraction=(), group=()) else shown.title
    )
    with st.popover(plain(label), icon=":material/location_on:", key="places"):
        if len(groups) > 1:
            st.multiselect(
                "Groups",
                groups,
                placeholder="Ours",
                width=320,
                format_func=lambda group: "Ours" if group == OURS else group,
                **address.showing(
                    "groups",
                    [one for one in chosen.group if one in groups],
                    lambda new: address.select(chosen.but(group=new, attraction=())),
                ),
            )
        st.multiselect(
            "Attractions" if one_attraction else "Or two or more attractions",
            sorted(shown.library.groups, key=str.casefold),
            placeholder="All",
            width=320,
            **address.showing(
                "attractions", list(chosen.attraction), lambda new: address.select(chosen.but(attraction=new))
            ),
        )


def choose_period(chosen: Selection, shown: Results) -> None:
    usual = {ALL_TIME: Period()} | shown.periods
    if len(usual) < 2 and not any(chosen.period):
        return
    name = next((name for name, period in usual.items() if period == chosen.period), None)

    def pick_days(days: Sequence[datetime.date]) -> None:
        st.session_state.first_day = days if len(days) == 1 else None
        if len(days) != 1:
            address.select(chosen.during(Period(*map(str, days))))

    ends = (first_day(chosen.start), last_day(chosen.end)) if all(chosen.period) else ()
    days = tuple(max(datetime.date.fromisoformat(end), EARLIEST) for end in ends)
    with st.popover(
        plain(chosen.period.words() if any(chosen.period) else ALL_TIME),
        icon=":material/calendar_month:",
        key="when",
    ):
        st.selectbox(
            "Period",
            list(usual),
            None,
            placeholder="Choose one",
            width=320,
            **address.showing(
                "period", name, lambda new: address.select(chosen.during(usual[new or ALL_TIME]))
            ),
        )
        st.date_input(
            "Or any range",
            min_value=EARLIEST,
            max_value=datetime.date.max,
            format="YYYY-MM-DD",
            quick_select_options=False,  # they count from today
            width=320,
            **address.showing("days", st.session_state.pop("first_day", None) or days, pick_days),
        )


def choose_visitors(chosen: Selection, choices: Mapping[str, list[str]]) -> None:
    """Only the fields that the data has are offered."""
    if not choices:
        return
    with st.popover("Visitors", icon=":material/filter_list:"):
        for name, field in VISITORS.items():
            own = list(getattr(chosen, name))

            def pick(values: list[str], name: str = name) -> None:
                address.select(chosen.but(**{name: values}))

            if options := list(dict.fromkeys([*choices.get(name, ()), *own])):
                shown = address.showing(name, own, pick)
                st.multiselect(
                    field.label, options, format_func=field.spell, placeholder="All", width=320, **shown
                )
        if "origin" in choices and "residence" not in choices:
            st.caption("Set your home country on the Data page to tell domestic from foreign.", width=320)


def explain(chosen: Selection, left_out: str) -> None:
    if names := chosen.filter_names():
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            for words in names:
                st.badge(plain(words), icon=":material/filter_list:", color="primary")
            st.button("Clear filters", type="tertiary", on_click=address.select, args=[chosen.places])
            if left_out:
                st.caption(plain(left_out))
