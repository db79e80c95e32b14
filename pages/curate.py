"""Correct an attraction's photo categories."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import streamlit as st

from pages.widgets import frame, gallery, jobs, loading
from pages.widgets.text import plain
from tdi_core import InputError
from tdi_core.results.library import UNASSIGNED
from tdi_core.wording import counted

if TYPE_CHECKING:
    from tdi_core.photos.categories.curation import Curator

DOUBTFUL = "Most doubtful photos"


def apply(edit: Callable[["Curator"], None], then_show: str | None = None) -> None:
    try:
        with loading.workspace().curate(name) as curator:
            edit(curator)
    except InputError as error:
        st.error(plain(str(error)))
        return
    st.session_state.pop(basket, None)
    st.session_state.show_next = then_show
    st.rerun()


def category_actions(category: str, others: list[str], hidden: bool) -> None:
    with (
        st.popover("Rename", icon=":material/edit:", key=f"rename/{category}"),
        st.form("rename", border=False),
    ):
        new = st.text_input("New name", category)
        if st.form_submit_button("Save name"):
            apply(lambda curator: curator.rename(category, new), " ".join(new.split()))
    with (
        st.popover("Merge", icon=":material/merge:", disabled=not others, key=f"merge/{category}"),
        st.form("merge", border=False),
    ):
        into = st.selectbox("Merge into", others, width=300)
        if st.form_submit_button("Merge them") and into:
            apply(lambda curator: curator.merge(category, into), into)
    with (
        st.popover("Split", icon=":material/call_split:", key=f"split/{category}"),
        st.form("split", border=False),
    ):
        part = st.text_input("Name for the smaller part", f"{category} 2")
        if st.form_submit_button("Split in two"):
            apply(lambda curator: curator.split(category, part), " ".join(part.split()))
    label, icon = ("Restore", "visibility") if hidden else ("Hide", "visibility_off")
    if st.button(label, icon=f":material/{icon}:", help="A hidden category’s photos count in no share."):
        apply(lambda curator: curator.hide(category, not hidden), category)


def photo_actions(chosen: set[str], categories: list[str]) -> None:
    with (
        st.popover(
            f"Move {counted(len(chosen), 'photo')}", icon=":material/drive_file_move:", type="primary"
        ),
        st.form("move", border=False),
    ):
        to = st.selectbox(
            "To a category, or type a new name",
            [*categories, UNASSIGNED],
            index=None,
            accept_new_options=True,
            width=320,
        )
        if st.form_submit_button("Move them") and to:
            if to in (*categories, UNASSIGNED):
                apply(lambda curator: curator.move(chosen, None if to == UNASSIGNED else to))
            else:
                apply(lambda curator: curator.create(to, chosen))


def rediscovery() -> None:
    help_text = "Regroups the photos from scratch. Categories that you have edited stay as they are."
    if st.button("Find categories again", icon=":material/refresh:", help=help_text, disabled=jobs.running()):
        jobs.start("build", rediscover=[name])
        st.rerun()


head = frame.header()
name, library = frame.at_attraction(head).title, head.results.library
frame.begin(head, name, "Correct its photo categories. Every edit is kept, and can be undone.")
photos, history = library.curation(name)
if photos.empty:
    frame.nothing_to_show("This attraction has no photo categories to correct yet.")
basket, choice = f"moving/{name}", f"category/{name}"

if library.needs_rediscovery(name):
    st.info("Many new photos fit no category. “Find categories again”, below, may reveal new ones.")
counts = photos.category.astype(str).value_counts()
named = [category for category in counts.index if category != UNASSIGNED]
hidden = set(photos.category[photos.hidden])
labels = {DOUBTFUL: DOUBTFUL} | {
    category: f"{plain(category)} · {'hidden' if category in hidden else count}"
    for category, count in counts.items()
}
wanted = st.session_state.pop("show_next", None) or st.session_state.get(choice)
st.session_state[choice] = wanted if wanted in labels else DOUBTFUL
shown = (
    st.pills(
        "Category",
        list(labels),
        format_func=labels.__getitem__,
        required=True,
        key=choice,
        label_visibility="collapsed",
    )
    or DOUBTFUL
)

with st.container(horizontal=True, vertical_alignment="center"):
    if shown in named:
        category_actions(shown, [other for other in named if other != shown], shown in hidden)
    if history and st.button("Undo", icon=":material/undo:", help=plain(history[0])):
        apply(lambda curator: curator.undo())
    if chosen := set(gallery.selection(basket, photos).hash):
        photo_actions(chosen, named)
    else:
        st.caption(
            "The most doubtful come first. Tick photos to move them, or to make a new category of them."
        )

listed = photos[~photos.moved & ~photos.hidden] if shown == DOUBTFUL else photos[photos.category == shown]
page = gallery.paged(listed.sort_values(["moved", "fit"], kind="stable"), f"{name}/{shown}", 24)
gallery.strip(
    page, columns=6, min_width=140, below=lambda photo: gallery.ticked(photo, basket, plain(photo.category))
)
rediscovery()
