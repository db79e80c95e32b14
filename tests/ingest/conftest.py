import http.server
import io
import threading
import zipfile

import pytest
from PIL import Image

from tdi_core import Workspace


@pytest.fixture(scope="session")
def picture():
    def make(colour="red", size=(40, 30), kind="JPEG", mode="RGB", **options):
        buffer = io.BytesIO()
        Image.new(mode, size, colour).save(buffer, kind, **options)
        return buffer.getvalue()

    return make


@pytest.fixture(scope="session")
def zipped():
    def make(files):
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return buffer.getvalue()

    return make


@pytest.fixture
def imported(tmp_path):
    """Writes files into a new folder called Town, and gives a workspace that has imported a path in it."""
    folders = (tmp_path / str(number) / "Town" for number in range(100))

    def run(files, path="", **options):
        folder = next(folders)
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        workspace = Workspace(folder.with_name("tdi.db"))
        workspace.import_files(folder / path, **options)
        return workspace

    return run


@pytest.fixture
def serve(monkeypatch):
    """Starts a loopback server whose requests go to `answer(handler)`, and gives its address."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    servers = []

    def start(answer):
        methods = {"do_GET": answer, "log_message": lambda *_: None}
        handler = type("Handler", (http.server.BaseHTTPRequestHandler,), methods)
        servers.append(server := http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        return f"http://127.0.0.1:{server.server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
