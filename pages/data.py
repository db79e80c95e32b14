"""Bring photos and reviews in, analyse them, and keep the workspace tidy."""

from dataclasses import asdict
from functools import partial
from pathlib import Path

import pandas as pd
import pycountry
import streamlit as st

from pages.widgets import figures, jobs, loading, uploads
from pages.widgets.text import country_name, plain
from tdi_core import Workspace, bundle
from tdi_core.dashboard import launch
from tdi_core.dashboard.server import BACKUP_PATH
from tdi_core.export import TABLES, to_excel_csv
from tdi_core.insights.wording import counted
from tdi_core.store.status import Status


def add_files(names: list[str]) -> None:
    round_number = st.session_state.get("imports", 0)
    label = "Zips with a folder for each attraction, photos, and review files (CSV, Excel, JSON)"
    files = st.file_uploader(label, accept_multiple_files=True, key=f"files/{round_number}") or []
    if not files:
        return
    columns = uploads.correct_columns(files)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        placeholder = "Named by folder, column or file"
        attraction = st.selectbox(
            "Attraction (choose or type one)",
            names,
            index=None,
            placeholder=placeholder,
            accept_new_options=True,
            width=340,
        )
        official = st.toggle(
            "These are our own photos",
            help="They are compared with visitors’ photos, and never counted among them.",
        )
    unnamed = not attraction and any(map(uploads.needs_attraction, files))
    if unnamed:
        st.caption("Say which attraction the loose photos show.")
    if st.button("Import and analyse", type="primary", disabled=unnamed or jobs.running()):
        summary = uploads.import_uploads(files, columns, attraction, "official" if official else "visitor")
        st.session_state.update(imports=round_number + 1, imported=summary.describe())
        jobs.start("build")


def leave_the_sample() -> None:
    own = Path("tdi.db").resolve()
    st.info(f"This is the synthetic sample. Your own data is kept apart from it, in {plain(str(own))}.")
    if st.button("Open my own workspace", type="primary", disabled=jobs.running()):
        launch.CURRENT.workspace = own
        st.rerun()


def fetch_photos() -> None:
    with st.expander("No photos yet? Fetch them from Wikimedia Commons"), st.form("commons", border=False):
        category = st.text_input("Category on Commons", placeholder="Gyeongbokgung")
        contact = st.text_input(
            "Your e-mail address or web page", help="Wikimedia asks who is downloading. It goes to them only."
        )
        if st.form_submit_button("Fetch and analyse", disabled=jobs.running()):
            jobs.start("fetch_commons", category=category, contact=contact)


@st.dialog("Remove this attraction?")
def confirm_removal(name: str) -> None:
    st.markdown(
        f"The photos, reviews and edits of **{plain(name)}** will be deleted from the workspace "
        "for good. Your original files are not touched."
    )
    if st.button("Remove for good", type="primary"):
        st.session_state.remove = name
        st.rerun()


def manage(workspace: Workspace, names: list[str]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Attraction to change", names, width=340)
        with (
            st.popover("Rename", icon=":material/edit:", key=f"rename/{name}"),
            st.form("rename", border=False),
        ):
            new = st.text_input("New name", name)
            if st.form_submit_button("Save name"):
                workspace.rename(name, new)
                st.rerun()
        others = [other for other in names if other != name]
        with (
            st.popover(
                "Merge", icon=":material/merge:", disabled=not others or jobs.running(), key=f"merge/{name}"
            ),
            st.form("merge", border=False),
        ):
            into = st.selectbox("Merge into", others, width=300)
            if st.form_submit_button("Merge for good") and into:
                workspace.merge(name, into)
                jobs.start("build")
        if st.button("Remove", icon=":material/delete:", disabled=jobs.running()):
            confirm_removal(name)


def exported(workspace: Workspace, table: str) -> bytes:
    return to_excel_csv(workspace.export(table))


def contents(workspace: Workspace, status: Status) -> None:
    st.header("In this workspace", anchor=False)
    st.dataframe(
        status.attractions.rename(columns=lambda name: name.replace("_", " ").capitalize()), hide_index=True
    )
    manage(workspace, status.attractions.attraction.tolist())
    home = workspace.settings().home_country or None
    codes = sorted((country.alpha_2 for country in pycountry.countries), key=country_name)
    help_text = "It lets you filter domestic and foreign visitors."
    chosen = st.selectbox(
        "Your home country",
        codes,
        codes.index(home) if home else None,
        country_name,
        help=help_text,
        width=340,
    )
    if chosen != home:
        workspace.configure(home_country=chosen)
        st.rerun()
    st.header("Download", anchor=False)
    with st.container(horizontal=True):
        for table in TABLES:
            st.download_button(
                table.capitalize(),
                partial(exported, workspace, table),
                f"{table}.csv",
                "text/csv",
                on_click="ignore",
                icon=":material/download:",
            )
    st.link_button(
        "Download a backup",
        BACKUP_PATH,
        help="The whole workspace as one file, sound even while an analysis runs.",
        icon=":material/backup:",
    )


workspace = loading.workspace()
st.title("Data", anchor=False)
st.caption("Add photos and reviews. They are analysed on this computer and sent nowhere.")
if removed := st.session_state.pop("remove", None):
    workspace.remove(removed)
    jobs.start("build")
status = loading.status(loading.revision()) if workspace.path.exists() else None
if news := st.session_state.get("imported"):
    st.success(news, icon=":material/check:")
jobs.watch()
if status and (status.photos_waiting or status.reviews_waiting) and not jobs.running():
    waiting = f"{counted(status.photos_waiting, 'photo')} and {counted(status.reviews_waiting, 'review')}"
    if st.button(f"Analyse {waiting}", type="primary", icon=":material/play_arrow:"):
        jobs.start("build")
elif status and news and not jobs.running():
    st.page_link(
        "pages/overview.py", label="The analysis is done: see the results", icon=":material/arrow_forward:"
    )

if status and status.synthetic and workspace.path == bundle.sample_workspace().resolve():
    leave_the_sample()
else:
    add_files(status.attractions.attraction.tolist() if status else [])
    fetch_photos()
if status and status.skipped:
    skipped = pd.DataFrame(map(asdict, status.skipped))[["file", "row", "reason"]].astype({"row": "Int64"})
    with st.expander(f"Skipped: {len(skipped):,}", icon=":material/warning:"):
        st.dataframe(skipped, hide_index=True, placeholder="")
        figures.download(skipped, "Skipped")
if status and len(status.attractions):
    contents(workspace, status)
