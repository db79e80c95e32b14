"""Put things right: undo an import, and rename, group, merge or remove an attraction."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

import pandas as pd
import streamlit as st

from pages.widgets import jobs, loading
from pages.widgets.text import plain
from tdi_core import TdiError, WorkspaceError
from tdi_core.groups import OURS

if TYPE_CHECKING:
    from tdi_core.importing.taking_back import Loss
    from tdi_core.store.status import Status

HEADERS = {
    "id": "No.",
    "date": "When",
    "path": "File or folder",
    "photos": "New photos",
    "reviews": "New reviews",
}


def imports() -> None:
    workspace, rows = loading.workspace(), loading.workspace().export("imports").iloc[::-1]
    st.header("Imports", anchor=False)
    rows = rows.assign(duplicates=rows.duplicate_photos + rows.duplicate_reviews, date=rows.date.str[:16])
    shown = rows[[*HEADERS, "duplicates", "changed", "skipped", "platform", "options"]]
    st.dataframe(
        shown.rename(columns=lambda name: HEADERS.get(name, name.capitalize())),
        hide_index=True,
        placeholder="",
    )
    labels = {row.id: f"{row.id}. {row.path.rpartition('/')[2]}" for row in rows.itertuples()}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = _chosen("Import to undo", labels, "undoing")
        if st.button("Undo this import", icon=":material/undo:", disabled=jobs.running() or not chosen):
            loss = partial(workspace.undo, chosen, dry_run=True)
            _confirm(loss, loss(), "Undo it", partial(jobs.start, "undo", chosen))


def attractions(status: Status) -> None:
    workspace, table = loading.workspace(), status.attractions
    st.header("Attractions", anchor=False)
    st.dataframe(table.rename(columns=lambda name: name.replace("_", " ").capitalize()), hide_index=True)
    names = {name: name for name in table.attraction}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = _chosen("Attraction to change", names, "changing")
        idle = bool(name) and not jobs.running()
        with _action("Rename", "edit", name, bool(name)):
            new = st.text_input("New name", name)
            if st.form_submit_button("Save name") and _tried(lambda: workspace.rename(name, new)):
                st.session_state["changing next"] = " ".join(new.split())
                st.rerun()
        with _action("Group", "workspaces", name, bool(name)):
            group = _groups(table, name)
            if st.form_submit_button("Move it") and group and _tried(lambda: workspace.group(group, name)):
                st.rerun()
        with _action("Merge", "merge", name, idle):
            into = st.selectbox(
                "Merge into", [one for one in names if one != name], None, key=f"into/{name}", width=300
            )
            if st.form_submit_button("Merge them") and into:
                _and_build(lambda: workspace.merge(name, into))
        if st.button("Remove", icon=":material/delete:", disabled=not idle):
            loss = partial(workspace.remove, name, dry_run=True)
            _confirm(loss, loss(), "Remove for good", partial(_and_build, partial(workspace.remove, name)))
    for merged, holder in status.merged:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(f"{plain(merged)} is merged into {plain(holder)}.", width="content")
            if st.button("Undo the merge", key=f"unmerge/{merged}", type="tertiary", disabled=jobs.running()):
                _and_build(partial(workspace.unmerge, merged))


def _chosen(label: str, options: dict, key: str) -> Any:
    """Nothing is chosen for the user, so a choice that another tab has taken away falls on no other."""
    if (wanted := st.session_state.pop(f"{key} next", None)) in options:
        st.session_state[key] = wanted
    return st.selectbox(
        label, list(options), None, options.__getitem__, key=key, placeholder="Choose one", width=340
    )


@contextmanager
def _action(label: str, icon: str, name: str | None, enabled: bool) -> Iterator[None]:
    """Keyed by the attraction, so that a form is never submitted for another than it was filled in for."""
    with (
        st.popover(label, icon=f":material/{icon}:", disabled=not enabled, key=f"{label}/{name}"),
        st.form(f"{label} form/{name}", border=False),
    ):
        yield


def _groups(table: pd.DataFrame, name: str | None) -> str | None:
    return st.selectbox(
        "Choose a group, or type a new one",
        sorted({OURS, *table.group}),
        None,
        accept_new_options=True,
        key=f"to group/{name}",
        width=300,
    )


def _tried(change: Callable[[], object]) -> bool:
    try:
        change()
    except TdiError as error:
        st.error(plain(loading.without_paths(str(error))))
        return False
    return True


def _and_build(change: Callable[[], object]) -> None:
    if _tried(change) and _tried(lambda: jobs.start("build")):
        st.rerun()


@st.dialog("Are you sure?")
def _confirm(loss: Callable[[], Loss], shown: Loss, label: str, act: Callable[[], None]) -> None:
    st.markdown(f"{plain(shown.describe())} Your original files are not touched.")

    def act_as_shown() -> None:
        if loss() != shown:
            raise WorkspaceError("The workspace has changed meanwhile: close this, and look again.")
        act()

    if st.button(label, type="primary") and _tried(act_as_shown):
        st.rerun()
