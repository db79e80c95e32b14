"""Which workspace a tab shows and what its visitor may do, and what is too slow to ask for twice."""

import re
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from tdi_core import Workspace, bundle
from tdi_core.dashboard import launch
from tdi_core.dashboard.gate import ROLE_HEADER, Role
from tdi_core.results.library import Library


def role() -> Role:
    return Role(st.context.headers.get(ROLE_HEADER, Role.viewer))


def workspace() -> Workspace:
    path = bundle.sample_workspace() if on_sample() else launch.CURRENT.workspace
    return Workspace(path, read_only=role() == Role.viewer)


def on_sample() -> bool:
    return role() == Role.owner and st.session_state.get("sample", False)


def choose_workspace() -> None:
    """Each tab shows the sample or the user's own data, as its address says."""
    if asked := st.query_params.get("workspace"):
        st.session_state.sample = asked == "sample"
    elif not launch.CURRENT.sample_first:
        st.session_state.sample = False
    else:
        own = Workspace(launch.CURRENT.workspace)
        st.session_state.sample = not (own.path.exists() and own.status().has_own_data)


def without_paths(message: str) -> str:
    """Those whom the dashboard is shared with learn nothing of this computer's folders."""
    if role() == Role.owner:
        return message
    return re.sub(r"(?<!\w)([A-Za-z]:)?[/\\]\S+", "…", message.replace(str(workspace().path), "The file"))


def library() -> Library:
    return workspace().results().library


def revision() -> str:
    return workspace().revision()


@st.cache_resource(max_entries=1, show_spinner="Getting ready…")
def finder(current_revision: str) -> Any:
    return workspace().finder()


@st.cache_resource(max_entries=16, show_spinner=False)
def related_words(current_revision: str, word: str) -> list[str]:
    return workspace().related_words(word)


@st.cache_resource(max_entries=50, show_spinner="Looking…", scope="session")
def classified(current_revision: str, upload: UploadedFile) -> Any:
    return finder(current_revision).classify(upload.getvalue())
