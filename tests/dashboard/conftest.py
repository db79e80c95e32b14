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

expect.set_options(timeout=90_000)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        chromium = os.environ.get("TDI_CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])


@pytest.fixture
def page(browser):
    """Fails the test if the page calls on any other computer."""
    page, addresses = browser.new_page(viewport={"width": 1440, "height": 2400}), []
    page.set_default_timeout(90_000)
    page.on("request", lambda request: addresses.append(request.url))
    yield page
    page.close()
    assert [
        url for url in addresses if not url.startswith(("http://127.0.0.1", "data:", "blob:", "file:"))
    ] == []


@pytest.fixture
def server(tmp_path):
    """Starts a cold server and gives its address. Fails the test if the server logs a traceback."""
    log = tmp_path / "server.log"
    with contextlib.ExitStack() as stack:

        def start(workspace, *options, plain=False):
            with socket.create_server(("127.0.0.1", 0)) as probe:
                port = probe.getsockname()[1]
            command = ["-c", "from tdi_core.cli import main; main()", "serve", "--port", str(port), *options]
            if plain:
                command = [
                    "-m",
                    "streamlit",
                    "run",
                    bundle.APP,
                    f"--server.port={port}",
                    "--server.headless=true",
                ]
            output, environment = (
                stack.enter_context(log.open("w")),
                os.environ | {"TDI_WORKSPACE": str(workspace)},
            )
            start.process = subprocess.Popen(
                [sys.executable, *command], cwd=tmp_path, env=environment, stdout=output, stderr=output
            )
            stack.enter_context(start.process)
            stack.callback(start.process.kill)
            for _ in range(300):
                with contextlib.suppress(httpx.TransportError):
                    httpx.get(f"http://127.0.0.1:{port}/_stcore/health", trust_env=False)
                    return f"http://127.0.0.1:{port}"
                time.sleep(0.2)
            raise AssertionError(log.read_text())

        yield start
    assert "Traceback" not in log.read_text(), log.read_text()
