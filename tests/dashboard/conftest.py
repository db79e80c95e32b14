import contextlib
import os
import shutil
import socket
import subprocess
import sys
import time

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from tdi_core import bundle
from tests.dashboard.steps import PATIENCE, watch_runs

expect.set_options(timeout=1000 * PATIENCE)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        chromium = os.environ.get("TDI_CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])


@pytest.fixture
def new_page(browser):
    """Opens a browser with cookies of its own. Fails the test if a page calls on any other computer."""
    pages, addresses = [], []

    def open_page():
        pages.append(page := browser.new_page(viewport={"width": 1440, "height": 2400}))
        page.set_default_timeout(1000 * PATIENCE)
        page.on("request", lambda request: addresses.append(request.url))
        watch_runs(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert [
        url for url in addresses if not url.startswith(("http://127.0.0.1", "data:", "blob:", "file:"))
    ] == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Starts a cold server and gives its address. Fails the test if the server logs a traceback."""
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    log = tmp_path / "server.log"
    with contextlib.ExitStack() as stack:

        def start(workspace, *options, plain=False, command="serve"):
            with socket.create_server(("127.0.0.1", 0)) as probe:
                port = probe.getsockname()[1]
            arguments = ["-c", "from tdi_core.cli import main; main()", command, "--port", str(port)]
            if plain:
                arguments = ["-m", "streamlit", "run", bundle.APP, f"--server.port={port}"]
            output = stack.enter_context(log.open("a"))
            environment = os.environ | {"TDI_WORKSPACE": str(workspace), "STREAMLIT_SERVER_HEADLESS": "true"}
            start.process = subprocess.Popen(
                [sys.executable, *arguments, *options],
                cwd=tmp_path,
                env=environment,
                stdout=output,
                stderr=output,
            )
            stack.enter_context(start.process)
            stack.callback(start.process.kill)
            while start.process.poll() is None:
                with contextlib.suppress(httpx.TransportError):
                    httpx.get(f"http://127.0.0.1:{port}/_stcore/health", trust_env=False)
                    return f"http://127.0.0.1:{port}"
                time.sleep(0.2)
            raise AssertionError(log.read_text())

        start.log = log
        yield start
    assert "Traceback" not in log.read_text(), log.read_text()
