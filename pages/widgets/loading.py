"""The workspace's contents, cached until its revision changes."""

import re
from collections.abc import Iterable
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from tdi_core import Workspace
from tdi_core.insights.reviews import sentences_with
from tdi_core.insights.segments import Segment
from tdi_core.insights.view import View
from tdi_core.serve import is_loopback
from tdi_core.store import facts, readings
from tdi_core.store import snapshot as snapshots


def workspace() -> Workspace:
    """Read-only whenever other computers can reach the dashboard."""
    return Workspace(read_only=not is_loopback(st.get_option("server.address")))


def without_paths(message: str) -> str:
    """Those whom the dashboard is shared with learn nothing of this computer's folders."""
    if not workspace().read_only:
        return message
    return re.sub(r"(?<!\w)([A-Za-z]:)?[/\\]\S+", "…", message.replace(str(workspace().path), "The file"))


def revision() -> str:
    with workspace().open() as db:
        return facts.get(db, "revision")


def snapshot() -> snapshots.Snapshot:
    return _contents(revision())[0]


def within(segment: Segment) -> View:
    return _within(revision(), tuple(segment.chosen().items()))


def waiting() -> dict[str, int]:
    return _contents(revision())[2]


def texts(review_ids: Iterable[int]) -> dict[int, str]:
    with workspace().open() as db:
        return readings.texts(db, review_ids)


@st.cache_resource(max_entries=16, show_spinner=False)
def containing(current_revision: str, words: str, whole_word: bool) -> pd.DataFrame:
    with workspace().open() as db:
        return sentences_with(readings.all_texts(db), words, whole_word)


@st.cache_resource(max_entries=1, show_spinner="Getting ready…")
def finder(current_revision: str) -> Any:
    return workspace().finder()


@st.cache_resource(max_entries=1, show_spinner="Opening the workspace…")
def _contents(current_revision: str) -> tuple[snapshots.Snapshot, View, dict[str, int]]:
    with workspace().open() as db:
        data = snapshots.read(db)
    status = workspace().status()
    view = View.of(data, workspace().settings().home_country)
    return data, view, {"photo": status.photos_waiting, "review": status.reviews_waiting}


@st.cache_resource(max_entries=4, show_spinner=False)
def _within(current_revision: str, chosen: tuple[tuple[str, tuple[str, ...]], ...]) -> View:
    view = _contents(current_revision)[1]
    return view.within(Segment(**dict(chosen))) if chosen else view


@st.cache_resource(max_entries=16, show_spinner=False)
def related_words(current_revision: str, word: str) -> list[str]:
    return workspace().related_words(word)


@st.cache_resource(max_entries=50, show_spinner="Looking…", scope="session")
def classified(current_revision: str, upload: UploadedFile) -> Any:
    return finder(current_revision).classify(upload.getvalue())
