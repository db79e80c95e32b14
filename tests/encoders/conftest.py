import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants


class StandInHub(ThreadingHTTPServer):
    """Serves what is published, under any name. `fault` is a status, "hangs", "stalls" or "dawdles"."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.commits, self.requests, self.fault, self.closing = {}, [], None, threading.Event()

    def publish(self, files):
        self.main = hashlib.sha1(repr(files).encode()).hexdigest()
        self.commits[self.main] = files
        return self.main


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, parts = self.server, self.path.partition("?")[0].split("/")
        hub.requests.append((self.path, self.headers["User-Agent"]))
        if hub.fault == "hangs":
            hub.closing.wait()
        elif isinstance(hub.fault, int):
            self.send_error(hub.fault)
        else:
            commit = next((part for part in parts if part in hub.commits), hub.main)
            files = hub.commits[commit]
            if "resolve" in parts:
                self.answer(files[parts[-1]], commit, hub.fault if parts[-1].startswith("model") else None)
            elif "tree" in parts:
                tree = [{"type": "file", "path": n, "size": len(files[n]), "oid": commit} for n in files]
                self.answer(json.dumps(tree).encode(), commit)
            else:
                info = {
                    "id": "/".join(parts[3:5]),
                    "sha": commit,
                    "siblings": [{"rfilename": n} for n in files],
                }
                self.answer(json.dumps(info).encode(), commit)

    do_HEAD = do_GET

    def answer(self, body, commit, fault=None):
        if fault == "dawdles" and self.command == "GET":
            self.server.closing.wait(3)
        self.send_response(200)
        self.send_header("Content-Length", len(body))
        self.send_header("ETag", hashlib.sha1(body).hexdigest())
        self.send_header("X-Repo-Commit", commit)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[: len(body) // 2] if fault == "stalls" else body)
            if fault == "stalls":
                self.server.closing.wait()

    def log_message(self, *_):
        pass


@pytest.fixture
def empty_hub_cache(tmp_path_factory, monkeypatch):
    def switch():
        folder = tmp_path_factory.mktemp("hub")
        monkeypatch.setenv("HF_HUB_CACHE", str(folder))
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(folder))
        return folder

    return switch


@pytest.fixture
def stand_in(own_cache, monkeypatch):
    """The hub from now on. The client's own time limits are too long to be of any help."""
    with StandInHub() as hub:
        threading.Thread(target=hub.serve_forever, args=[0.05], daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        for name in ("HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"):
            monkeypatch.setenv(name, "100000")
        yield hub
        hub.closing.set()
        hub.shutdown()
