import os

from huggingface_hub import constants
from playwright.sync_api import expect

from tdi_core import Workspace, bundle
from tdi_core.encoders.spec import cache_folder


def test_no_device_id_is_written(built_sample, page, server, tdi, scenes, tmp_path, monkeypatch):
    """ONNX Runtime and Streamlit each keep one in the home folder when their telemetry is on."""
    monkeypatch.setenv("TDI_CACHE", str(cache_folder()))
    monkeypatch.setenv("HF_HUB_CACHE", constants.HF_HUB_CACHE)
    # This process has the opt-outs from importing TDI, and a CI service would count as one.
    for name in list(os.environ):
        if name in ("CI", "DO_NOT_TRACK", "GITHUB_ACTIONS", "HF_HOME") or "TELEMETRY" in name:
            monkeypatch.delenv(name)
    (home := tmp_path / "home").mkdir()
    for name in ("HOME", "USERPROFILE", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(home))
    for kind in ("CACHE", "CONFIG", "DATA", "STATE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(home / kind))

    path, photos, reviews = tmp_path / "tdi.db", scenes("Gullwing Point")[:4], tmp_path / "reviews.csv"
    reviews.write_bytes(b"".join((bundle.SAMPLE / "reviews.csv").read_bytes().splitlines(True)[:5]))
    tdi("import", *photos, reviews, "-w", path)
    Workspace(path).configure(topic_encoder=built_sample.settings().topic_encoder)
    tdi("build", "-w", path)
    assert "Gullwing Point" in tdi("classify", photos[0], "-w", path).stdout
    page.goto(server(path))
    expect(page.get_by_role("heading").first).to_be_visible()

    assert [file for file in home.rglob("*") if file.is_file()] == []
