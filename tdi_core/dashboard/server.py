"""What the dashboard adds to Streamlit's server: the gate, the backup's download and a warm start."""

import datetime
import gc
import shutil
import tempfile
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
from starlette.background import BackgroundTask
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from tdi_core.dashboard import gate, launch
from tdi_core.errors import TdiError
from tdi_core.workspace import Workspace

BACKUP_PATH = "/backup"


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    threading.Thread(target=_preload, daemon=True).start()
    if not st.get_option("server.headless") and not gate.is_shared():
        address = f"http://localhost:{st.get_option('server.port')}"
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    yield


def _preload() -> None:
    """Import the pages' libraries while the browser starts."""
    import tdi_core.sections.charts.drawing
    import tdi_core.sections.documents  # noqa: F401

    gc.freeze()  # or every full collection walks their objects, and a page stalls for 0.2 s


def _backup(request: Request) -> Response:
    """From disk, since `st.download_button` would hold the whole workspace in memory."""
    if request.headers[gate.ROLE_HEADER] == gate.Role.viewer:
        return gate.Refusal(403, "Only editors can take a backup", "Ask this dashboard’s owner.").page()
    workspace, folder = Workspace(launch.CURRENT.workspace), Path(tempfile.mkdtemp(prefix="tdi-"))
    clear = BackgroundTask(shutil.rmtree, folder)
    copy = folder / f"{workspace.path.stem} {datetime.date.today()}.db"
    try:
        workspace.backup(copy)
    except TdiError as error:
        response = gate.Refusal(500, "No backup was made", str(error)).page()
    else:  # photos do not compress, and trying would make the download ten times slower
        response = FileResponse(copy, filename=copy.name, headers={"Content-Encoding": "identity"})
    response.background = clear
    return response


ROUTES = [Route(BACKUP_PATH, _backup)]
MIDDLEWARE = [Middleware(gate.Gate)]
