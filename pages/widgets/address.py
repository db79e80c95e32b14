"""The address holds the whole selection. Controls only show it and write to it, so Back and links work."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from tdi_core import Selection
from tdi_core.results.selection import LISTS

SELECTION = (*LISTS, "from", "to", "others", "place", "year")
CARRIED = (*SELECTION, "by", "compare", "pin", "workspace")  # from page to page


def values(name: str) -> list[str]:
    return st.query_params.get_all(name)


def carried() -> dict[str, list[str]]:
    return {name: values(name) for name in CARRIED if name in st.query_params}


def selection() -> Selection:
    return Selection.from_query(carried())


def with_selection(chosen: Selection) -> dict[str, list[str]]:
    return {name: own for name, own in carried().items() if name not in SELECTION} | chosen.query()


def select(chosen: Selection) -> None:
    st.query_params.from_dict(with_selection(chosen))


def change(**changes: Sequence[str]) -> None:
    """In one step of the browser's history."""
    if len(changes) > 1:
        st.query_params.from_dict({name: own for name, own in (carried() | changes).items() if own})
    for name, own in changes.items() if len(changes) == 1 else ():
        if own:
            st.query_params[name] = own
        else:
            st.query_params.pop(name, None)


def showing(key: str, value: object, changed: Callable[[Any], None]) -> dict[str, Any]:
    """The arguments for a widget that shows `value`, and hands on what the user makes of it."""
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: changed(st.session_state[key])}
