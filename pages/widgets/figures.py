"""Charts that can be clicked, tables that can be taken away, and headline figures."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.widgets import loading
from tdi_core.export import to_excel_csv
from tdi_core.wording import counted

TOO_FEW = "Too few to say."


@contextmanager
def panel(title: str, caption: str, table: pd.DataFrame | None = None, *, on: Any = st) -> Iterator[None]:
    """A titled card, on the page or in a grid, with its table as a download."""
    card = on.card(title, caption=caption)
    if table is not None:
        with card.header_extras:
            download(table, title, ":material/download:")
    with card:
        yield


def method(title: str) -> DeltaGenerator:
    """A box that the browser opens by itself.

    With `on_change="rerun"`, a run that is still under way sends the old state back and undoes a click.
    So what is slow to draw goes behind a toggle, whose state only the browser sets.
    """
    return st.expander(title, icon=":material/function:", key=title)


def download(table: pd.DataFrame, name: str, label: str = ":material/download: Download for Excel") -> None:
    tidy = table.drop(columns=["effective", "enough"], errors="ignore")
    st.download_button(
        label,
        lambda: to_excel_csv(tidy),
        f"{name}.csv",
        "text/csv",
        key=f"download/{name}",
        help="Download these figures for Excel",
        on_click="ignore",
        type="tertiary",
    )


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

    marks = spec["layer"][0] if "layer" in spec else spec
    marks["params"] = [{"name": "mark", "select": {"type": "point", "fields": list(fields)}}]
    st.vega_lite_chart(spec, width="stretch", key=widget, on_select=remember, selection_mode="mark", alt=key)
    return st.session_state.pop(f"{key}/clicked", None)


def left_out(table: pd.DataFrame) -> str:
    """The end of a caption for a chart of the attractions that have enough data."""
    count = table.attraction[~table.enough].nunique()
    return f" Too few to say for {counted(count, 'attraction')}." if count else ""


def metrics(figures: dict[str, str]) -> None:
    grid = st.grid(max(len(figures), 4), min_column_width=140)
    for label, value in figures.items():
        grid.metric(label, value, border=True)


def report_button(attraction: str | None = None) -> None:
    workspace = loading.workspace()
    st.download_button(
        "Download report",
        lambda: workspace.report(attraction),
        "report.html",
        "text/html",
        help="One file about all visitors, whatever the filters. It opens offline and prints well.",
        on_click="ignore",
        icon=":material/description:",
    )
