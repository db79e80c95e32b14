"""The workspace's contents, cached until its revision changes."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from tdi_core import Workspace, bundle
from tdi_core.dashboard import launch
from tdi_core.dashboard.gate import ROLE_HEADER, Role
from tdi_core.results.reviews import reviews_with
from tdi_core.results.segments import Segment
from tdi_core.results.view import View
from tdi_core.store import facts, readings
from tdi_core.store import snapshot as snapshots
from tdi_core.store.status import Status

SEGMENTS = 6  # filtered views kept; each takes up to 40 MB at 100,000 photos


def role() -> Role:
    return Role(st.context.headers.get(ROLE_HEADER, Role.viewer))


def workspace() -> Workspace:
    path = bundle.sample_workspace() if on_sample() else launch.CURRENT.workspace
    return Workspace(path, read_only=role() == Role.viewer)


def on_sample() -> bool:
    return role() == Role.owner and st.session_state.get("sample", False)


def choose_workspace() -> None:
    """Each tab shows the sample or the user's own data. Its address says which, unless that is the usual."""
    own = Workspace(launch.CURRENT.workspace)
    usual = launch.CURRENT.sample_first and not (own.path.exists() and own.status().has_own_data)
    asked = {"sample": True, "own": False}.get(st.query_params.get("workspace", ""))
    st.session_state.sample = st.session_state.get("sample", usual) if asked is None else asked
    if on_sample() != usual:
        st.query_params["workspace"] = "sample" if on_sample() else "own"


def without_paths(message: str) -> str:
    """Those whom the dashboard is shared with learn nothing of this computer's folders."""
    if role() == Role.owner:
        return message
    return re.sub(r"(?<!\w)([A-Za-z]:)?[/\\]\S+", "…", message.replace(str(workspace().path), "The file"))


def revision() -> str:
    with workspace().open() as db:
        return facts.get(db, "revision")


def snapshot() -> snapshots.Snapshot:
    return _contents(revision()).snapshot


def within(segment: Segment) -> View:
    contents = _contents(revision())
    return contents.within(segment) if segment.chosen() else contents.everything


def waiting() -> dict[str, int]:
    return _contents(revision()).waiting


@st.cache_resource(max_entries=1, show_spinner=False)
def status(current_revision: str) -> Status:
    return workspace().status()


def texts(review_ids: Iterable[int]) -> dict[int, str]:
    with workspace().open() as db:
        return readings.texts(db, review_ids)


@st.cache_resource(max_entries=16, show_spinner=False)
def containing(current_revision: str, words: str, whole_word: bool) -> pd.Index:
    with workspace().open() as db:
        return reviews_with(readings.all_texts(db, words), words, whole_word)


@st.cache_resource(max_entries=1, show_spinner="Getting ready…")
def finder(current_revision: str) -> Any:
    return workspace().finder()


@dataclass(frozen=True)
class _Contents:
    snapshot: snapshots.Snapshot
    everything: View
    within: Callable[[Segment], View]
    waiting: dict[str, int]


@st.cache_resource(max_entries=1, show_spinner="Opening the workspace…")
def _contents(current_revision: str) -> _Contents:
    with workspace().open() as db:
        data = snapshots.read(db)
    view = View.of(data, workspace().settings().home_country)
    return _Contents(data, view, lru_cache(SEGMENTS)(view.within), data.waiting())


@st.cache_resource(max_entries=16, show_spinner=False)
def related_words(current_revision: str, word: str) -> list[str]:
    return workspace().related_words(word)


@st.cache_resource(max_entries=50, show_spinner="Looking…", scope="session")
def classified(current_revision: str, upload: UploadedFile) -> Any:
    return finder(current_revision).classify(upload.getvalue())
