"""Charts that can be clicked, and the box that explains a method."""

from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator


def method(title: str) -> DeltaGenerator:
    """A box that the browser opens by itself.

    With `on_change="rerun"`, a run that is still under way sends the old state back and undoes a click.
    So what is slow to draw goes behind a toggle, whose state only the browser sets.
    """
    return st.expander(title, icon=":material/function:", key=title)


def draw(chart: Any, key: str, *fields: str) -> dict[str, Any] | None:
    """With `fields`, the mark that has just been clicked, once."""
    # `st.altair_chart` would check the specification on every run, which takes longer than making it.
    config = {"view": {"stroke": None}, "mark": {"cursor": "pointer" if fields else "default"}}
    spec = chart.to_dict(validate=False) | {"config": config}
    if not fields:
        st.vega_lite_chart(spec, width="stretch", alt=key)
        return None
    # A new key after each click clears the selection, so that the same mark can be clicked again.
    widget = f"{key}/{st.session_state.get(f'{key}/clicks', 0)}"

    def remember() -> None:
        st.session_state[f"{key}/clicked"] = next(
            iter(st.session_state[widget].selection.get("mark") or []), None
        )
        st.session_state[f"{key}/clicks"] = st.session_state.get(f"{key}/clicks", 0) + 1

    spec["layer"][0]["params"] = [{"name": "mark", "select": {"type": "point", "fields": list(fields)}}]
    st.vega_lite_chart(spec, width="stretch", key=widget, on_select=remember, selection_mode="mark", alt=key)
    return st.session_state.pop(f"{key}/clicked", None)
