"""Bring photos and reviews in, analyse them, and keep the workspace tidy."""

from functools import partial
from typing import TYPE_CHECKING

import pycountry
import streamlit as st

from pages.widgets import frame, housekeeping, jobs, loading, preview, sections, uploads
from pages.widgets.text import plain
from tdi_core import Workspace, bundle
from tdi_core.dashboard.gate import Role
from tdi_core.dashboard.server import BACKUP_PATH
from tdi_core.export import TABLES, to_excel_csv
from tdi_core.sections import overall
from tdi_core.wording import counted, country_name

if TYPE_CHECKING:
    from tdi_core.store.status import Status


def switch(to_sample: bool) -> None:
    st.session_state.clear()
    st.query_params.from_dict({"workspace": "sample" if to_sample else "own"})
    st.session_state.sample = to_sample
    sample = loading.workspace()
    if to_sample and not jobs.running() and not (sample.path.exists() and sample.status().synthetic):
        jobs.start("import_files", *bundle.SAMPLE_FILES)


def latest_news(status: "Status | None") -> None:
    job = jobs.latest()
    if job and job.outcome:
        st.success(plain(job.outcome), icon=":material/check:")
    if jobs.running() or not status:
        return
    if status.photos_waiting or status.reviews_waiting:
        waiting = f"{counted(status.photos_waiting, 'photo')} and {counted(status.reviews_waiting, 'review')}"
        if st.button(f"Analyse {waiting}", type="primary", icon=":material/play_arrow:"):
            jobs.start("build")
            st.rerun()
    elif job and not job.error and status.counts:
        frame.link("overview", "The analysis is done: see the results", "arrow_forward")
    if status.counts and (news := overall.latest_import(loading.workspace().results().of_all_groups())):
        sections.findings(news, "All attractions")


def fetch_photos() -> None:
    with st.expander("No photos yet? Fetch them from Wikimedia Commons"), st.form("commons", border=False):
        category = st.text_input("Category on Commons", placeholder="Gyeongbokgung")
        contact = st.text_input(
            "Your e-mail address or web page", help="Wikimedia asks who is downloading. It goes to them only."
        )
        if st.form_submit_button("Fetch and analyse", disabled=jobs.running()):
            jobs.start("fetch_commons", category=category, contact=contact)
            st.rerun()


def exported(workspace: Workspace, table: str) -> bytes:
    return to_excel_csv(workspace.export(table))


def home_country(workspace: Workspace) -> None:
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


def downloads(workspace: Workspace) -> None:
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
    if not loading.on_sample():
        help_text = "The whole workspace as one file, sound even while an analysis runs."
        st.link_button("Download a backup", BACKUP_PATH, help=help_text, icon=":material/backup:")


workspace = loading.workspace()
st.title("Data", anchor=False)
st.caption("Add photos and reviews. They are analysed on this computer and sent nowhere.")
status = workspace.status() if workspace.path.exists() else None
with st.container():
    latest_news(status)
if loading.on_sample():
    st.info("This is the synthetic sample. Your own data is kept apart from it.")
    st.button("Open my own workspace", type="primary", on_click=switch, args=[False])
else:
    with st.container():
        uploads.add_files(status)
    fetch_photos()
with st.container():
    preview.skipped_table(status.skipped if status else [], "Skipped")
if status and status.counts:
    if not loading.on_sample():
        housekeeping.imports()
    housekeeping.attractions(status)
    home_country(workspace)
    downloads(workspace)
if loading.role() == Role.owner and not loading.on_sample():
    st.button("See the sample", type="tertiary", icon=":material/draw:", on_click=switch, args=[True])
