"""Take away what is on the page: as a deck, a workbook or a web page, or one table for Excel."""

import re
from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from pages.widgets import address, loading
from pages.widgets.text import plain
from tdi_core import Selection, TdiError
from tdi_core.export import to_excel_csv
from tdi_core.wording import counted

KINDS = {"pptx": ("PowerPoint", "slideshow"), "xlsx": ("Excel", "table"), "html": ("Web page", "description")}
MOST_PINS = 24


def reports(name: str, *selections: Selection) -> None:
    pins = address.values("pin")
    make = partial(loading.workspace().document, pins=pins)
    with st.popover("Download", icon=":material/download:", type="primary"):
        buttons = st.container(gap="xsmall", width=320)
        with st.container(horizontal=True, vertical_alignment="center", width=320):
            st.caption(
                f"With {counted(len(pins), 'pin')}."
                if pins
                else "To add a photo or quote, open the evidence behind a figure and pin it."
            )
            if pins:
                st.button("Unpin all", type="tertiary", on_click=address.change, kwargs={"pin": []})
        template = _template(lambda own: make("pptx", *selections, template=own))
        for kind, (label, icon) in KINDS.items():
            buttons.download_button(
                label,
                partial(make, kind, *selections, template=template if kind == "pptx" else None),
                f"{_file_name(name)}.{kind}",
                icon=f":material/{icon}:",
                on_click="ignore",
                width="stretch",
            )


def table(
    rows: pd.DataFrame | Callable[[], pd.DataFrame],
    name: str,
    label: str = "Download for Excel",
    key: str = "",
) -> None:
    st.download_button(
        label,
        lambda: to_excel_csv(rows() if callable(rows) else rows),
        f"{_file_name(name)}.csv",
        "text/csv",
        key=f"download/{key or name}",
        help=None if label else "Download these figures for Excel",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def pin(name: str, key: str) -> None:
    pins = address.values("pin")

    def toggle(is_on: bool) -> None:
        others = [other for other in address.values("pin") if other != name]
        address.change(pin=others + [name] * is_on)

    is_full = len(pins) >= MOST_PINS and name not in pins
    st.checkbox("Pin to the report", disabled=is_full, **address.showing(f"pin/{key}", name in pins, toggle))


def _template(try_out: Callable[[bytes], object]) -> bytes | None:
    """Kept from page to page, once a deck has been made with it."""
    if kept := st.session_state.get("template"):
        with st.container(horizontal=True, vertical_alignment="center", width=320):
            st.caption(f"Slides look like {plain(kept[0])}.")
            st.button("Remove", type="tertiary", on_click=st.session_state.pop, args=["template"])
        return kept[1]
    if upload := st.file_uploader(
        "Your own template for the slides", ["pptx", "potx"], max_upload_size=100, width=320
    ):
        try:
            try_out(upload.getvalue())
        except TdiError as error:
            st.error(plain(str(error)), width=320)
        else:
            st.session_state.template = upload.name, upload.getvalue()
            st.rerun()
    return None


def _file_name(name: str) -> str:
    return " ".join(re.sub(r"[^\w–-]+", " ", name.replace("·", "-")).split())[:120] or "TDI"
