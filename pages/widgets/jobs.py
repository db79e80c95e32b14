"""The one long job that the dashboard runs in the background, and its progress."""

from typing import Any

import streamlit as st

from pages.widgets import loading
from pages.widgets.text import plain
from tdi_core.dashboard.background import Job


@st.cache_resource
def _latest() -> dict[str, Job]:
    """Shared by all browsers, as the workspace is."""
    return {}


def running() -> bool:
    job = _latest().get("job")
    return job is not None and job.running


def start(method: str, **arguments: Any) -> None:
    _latest()["job"] = Job(loading.workspace(), method, arguments)
    st.rerun()


def watch() -> None:
    job = _latest().get("job")
    if job and job.running:
        _progress(job)
    elif job and job.error:
        st.error(plain(loading.without_paths(job.error)), icon=":material/error:")


@st.fragment(run_every=1)
def _progress(job: Job) -> None:
    if not job.running:
        st.rerun()
    st.progress(job.done / max(job.total, 1), plain(job.describe()))
    st.caption("You can go on browsing; the new results appear when this is done.")
