"""Bring files in through the browser, with a look at how their tables will be read."""

import tempfile
from pathlib import Path, PureWindowsPath

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pages.widgets import loading
from pages.widgets.text import plain
from tdi_core.ingest.preview import FIELDS, Preview, preview
from tdi_core.ingest.records import Source
from tdi_core.ingest.tables import SUFFIXES
from tdi_core.insights.wording import counted
from tdi_core.store.imports import ImportSummary

MAIN_FIELDS = ("text", "rating", "date", "origin", "attraction")
PREVIEWED = 8
NONE = "(none)"


def is_table(upload: UploadedFile) -> bool:
    return upload.name.lower().endswith(SUFFIXES)


def needs_attraction(upload: UploadedFile) -> bool:
    """A loose photo has no folder to name it."""
    return not is_table(upload) and not upload.name.lower().endswith(".zip")


def correct_columns(uploads: list[UploadedFile]) -> dict[str, dict[str, str]]:
    """For each table, by upload id, the columns that the user has changed."""
    tables = [upload for upload in uploads if is_table(upload)]
    if len(tables) > PREVIEWED:
        st.caption(f"The first {PREVIEWED} of {len(tables)} tables are shown.")
    return {upload.file_id: _correct(upload) for upload in tables[:PREVIEWED]}


def import_uploads(
    uploads: list[UploadedFile], columns: dict[str, dict[str, str]], attraction: str | None, source: Source
) -> ImportSummary:
    """Files with corrected columns go one by one; the rest together, so that tables find their photos."""
    workspace, summary, bar = loading.workspace(), ImportSummary(), st.progress(0.0)

    def progress(step: str, done: int, total: int) -> None:
        bar.progress(done / max(total, 1), step)

    with tempfile.TemporaryDirectory() as scratch:
        paths = {}
        for number, upload in enumerate(uploads):
            path = Path(scratch, str(number), PureWindowsPath(upload.name).name.strip(". ") or "upload")
            path.parent.mkdir()
            path.write_bytes(upload.getvalue())
            paths[upload.file_id] = path
        together = [path for key, path in paths.items() if not columns.get(key)]
        batches = [(together, {}), *(([paths[key]], chosen) for key, chosen in columns.items() if chosen)]
        for files, chosen in batches:
            summary += workspace.import_files(
                *files, attraction=attraction, source=source, columns=chosen, progress=progress
            )
    return summary


@st.cache_resource(max_entries=2 * PREVIEWED, show_spinner="Reading the table…", scope="session")
def _preview(upload: UploadedFile, columns: dict[str, str]) -> Preview:
    return preview(upload.name, upload.getvalue(), columns)


def _correct(upload: UploadedFile) -> dict[str, str]:
    guess, changed = _preview(upload, {}), {}
    with st.card(
        plain(upload.name), caption=f"{counted(guess.row_count, 'row')}. Check that these columns are right."
    ):
        if guess.headers:
            st.dataframe(pd.DataFrame(guess.rows[:4], columns=list(guess.headers)), hide_index=True)
            main, more = (
                st.grid(5, min_column_width=150),
                st.expander("More columns").grid(5, min_column_width=150),
            )
            for field in sorted(FIELDS, key=lambda field: field != "text"):
                options, guessed = [NONE, *guess.headers], guess.columns.get(field, NONE)
                label = (
                    field.replace("_dmy", " (day first)").replace("_mdy", " (month first)").replace("_", " ")
                )
                place = main if field in MAIN_FIELDS else more
                header = place.selectbox(
                    label.capitalize(), options, options.index(guessed), key=f"{upload.file_id}/{field}"
                )
                if header != guessed:
                    changed[field] = "" if header == NONE else header
        if problem := _preview(upload, changed).problem:
            st.warning(plain(problem))
    return changed
