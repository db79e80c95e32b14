"""Bring files in through the browser: look first, then import them as a job."""

from __future__ import annotations

import shutil
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pages.widgets import jobs, loading, preview
from pages.widgets.text import plain
from tdi_core import Choice, bundle
from tdi_core.groups import OURS
from tdi_core.importing.summary import UNNAMED, ImportSummary

if TYPE_CHECKING:
    from tdi_core.importing.scanning import Scan
    from tdi_core.store.status import Status

ABANDONED_SECONDS = 24 * 3600


@dataclass
class Draft:
    """Uploads on disk, and what has been chosen for them."""

    ids: list[str]
    folder: tempfile.TemporaryDirectory  # it goes with the browser's session, unless a job takes its files
    names: list[Path]
    scans: list[Scan]
    choices: dict[str, Choice] = field(default_factory=dict)
    shown: tuple[object, ImportSummary] | None = None


def add_files(status: Status | None) -> None:
    label = "Zips with a folder for each attraction, photos, and review files (CSV, Excel, JSON)"
    round_number = st.session_state.setdefault("uploads", 0)
    uploads = st.file_uploader(label, accept_multiple_files=True, key=f"files/{round_number}") or []
    if not uploads:
        st.session_state.pop("draft", None)
        return
    draft, attractions = _draft(uploads), status.attractions if status else None
    summary = _preview(draft)
    preview.show(summary, draft.choices, [] if attractions is None else attractions.attraction.tolist())
    unnamed = any(place.name == UNNAMED for part in summary.parts for place in part.attractions)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        group = st.selectbox(
            "Group",
            sorted({OURS, *([] if attractions is None else attractions.group)}),
            index=None,
            placeholder="As they are; new ones are ours",
            accept_new_options=True,
            help="Type a name, such as a rival destination’s, to keep its attractions apart from yours.",
            key=f"group/{round_number}",
            width=300,
        )
        ready = summary.used and not unnamed and not jobs.running()
        st.button(
            "Import and analyse", type="primary", disabled=not ready, on_click=_start, args=[draft, group]
        )
    st.caption("Say which attraction is meant, above." if unnamed else plain(summary.describe(stored=False)))


def _draft(uploads: list[UploadedFile]) -> Draft:
    ids, before = [upload.file_id for upload in uploads], st.session_state.get("draft")
    if before and before.ids == ids:
        return before
    bundle.uploads().mkdir(mode=0o700, parents=True, exist_ok=True)
    for old in bundle.uploads().iterdir():  # what a server that was killed left behind
        if old.stat().st_mtime < time.time() - ABANDONED_SECONDS:
            shutil.rmtree(old, ignore_errors=True)
    folder, names, seen = tempfile.TemporaryDirectory(dir=bundle.uploads()), [], Counter[str]()
    for upload in uploads:
        name = PureWindowsPath(upload.name).name.strip(". ") or "file"
        names.append(Path(str(seen[name.casefold()]), bundle.UPLOAD, name))
        seen[name.casefold()] += 1
        Path(folder.name, names[-1]).parent.mkdir(parents=True, exist_ok=True)
        Path(folder.name, names[-1]).write_bytes(upload.getbuffer())
    with st.spinner("Reading the files…"):
        scans = loading.workspace().scan(*(Path(folder.name, name) for name in names))
    st.session_state.draft = Draft(ids, folder, names, scans, before.choices if before else {})
    return st.session_state.draft


def _preview(draft: Draft) -> ImportSummary:
    workspace = loading.workspace()
    inputs = dict(draft.choices), workspace.path.exists() and loading.revision()
    if not draft.shown or draft.shown[0] != inputs:
        with st.spinner("Comparing with the workspace…"):
            draft.shown = inputs, workspace.preview(draft.scans, draft.choices)
    return draft.shown[1]


def _start(draft: Draft, group: str | None) -> None:
    """A callback, which no click on another page can cut short."""
    if jobs.running():
        return
    scratch = Path(tempfile.mkdtemp(dir=bundle.uploads()))
    for child in list(Path(draft.folder.name).iterdir()):
        child.rename(scratch / child.name)
    paths = [scratch / name for name in draft.names]
    jobs.start("import_files", *paths, scratch=scratch, choices=draft.choices, group=group)
    st.session_state.uploads += 1
