"""The one long job that a workspace has in the background, and its progress on every page."""

import threading
from pathlib import Path
from typing import Any

import streamlit as st

from pages.widgets import loading
from pages.widgets.text import plain
from tdi_core import WorkspaceError
from tdi_core.dashboard.background import Job

_JOBS: dict[Path, Job] = {}  # shared by all browsers, as the workspace is
_starting = threading.Lock()


def latest() -> Job | None:
    return _JOBS.get(loading.workspace().path)


def running() -> bool:
    job = latest()
    return job is not None and job.running


def start(method: str, *paths: object, **options: Any) -> None:
    with _starting:
        if running():
            raise WorkspaceError("Other work has begun in another tab: try again when it is done.")
        workspace = loading.workspace()
        _JOBS[workspace.path] = st.session_state.watched = Job(workspace, method, *paths, **options)


def watch() -> None:
    """The page is drawn again when the job ends, or when a build from elsewhere has what was waiting."""
    job = latest()
    if job and job.running:
        st.session_state.watched = job
        _progress(job, job.outcome)
    elif job and job.error and job == st.session_state.get("watched"):
        st.error(plain(loading.without_paths(job.error)), icon=":material/error:")
    elif loading.workspace().path.exists() and any(loading.library().waiting().values()):
        _await_change(loading.revision())


@st.fragment(run_every=1)
def _progress(job: Job, outcome: str) -> None:
    if not job.running or job.outcome != outcome:
        st.rerun()
    st.progress(job.done / max(job.total, 1), plain(f"{job.describe()} You can go on browsing."))


@st.fragment(run_every=3)
def _await_change(revision: str) -> None:
    if running() or loading.revision() != revision:
        st.rerun()
