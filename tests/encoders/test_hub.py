import socket

import pytest

from tdi_core import ModelUnavailableError
from tdi_core.encoders import hub

NAME = "example/model"
FILES = {"config.json": b"{}", "model.safetensors": bytes(2**20), "pytorch_model.bin": b"unwanted"}


def test_a_model_is_downloaded_once_and_tells_nothing_of_this_computer(stand_in, empty_hub_cache):
    empty_hub_cache()
    commit = stand_in.publish(FILES)
    folder = hub.download(NAME)
    assert sorted(file.name for file in folder.iterdir()) == ["config.json", "model.safetensors"]
    assert all(NAME in path and "torch" not in agent for path, agent in stand_in.requests)
    stand_in.requests.clear()
    assert hub.download(NAME) == hub.download(f"{NAME}#{commit}") == folder
    assert hub.pin(NAME) == f"{NAME}#{commit}"
    assert stand_in.requests == []


def test_older_weights_are_taken_if_there_are_no_others(stand_in, empty_hub_cache):
    empty_hub_cache()
    stand_in.publish({"config.json": b"{}", "pytorch_model.bin": b"weights"})
    assert (hub.download(NAME) / "pytorch_model.bin").read_bytes() == b"weights"


@pytest.mark.parametrize("fault", ["closed", 403, 503, "hangs"])
def test_a_hub_that_gives_nothing_is_one_sentence(stand_in, monkeypatch, fault):
    monkeypatch.setattr(hub, "ANSWER_SECONDS", 0.5)
    stand_in.fault = fault
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        if fault == "closed":
            monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(ModelUnavailableError, match=f"^Could not download the model {NAME}: check"):
            hub.download(NAME)


def test_a_build_with_its_models_cached_falls_back_from_a_silent_hub(sample, stand_in, tdi, scenes):
    stand_in.fault = "hangs"
    sample.configure(topic_encoder=NAME)
    done = tdi("build", "-w", sample.path, timeout=300)
    assert f"{NAME} could not be had" in done.stdout + done.stderr
    tdi("classify", scenes("Gullwing Point")[0], "-w", sample.path, timeout=300)
    assert {path for path, _ in stand_in.requests} <= {f"/api/models/{NAME}"}


def test_a_stalled_download_ends_and_leaves_no_part(stand_in, empty_hub_cache, monkeypatch):
    monkeypatch.setattr(hub, "STALL_SECONDS", 2)
    monkeypatch.setattr(hub, "OPTIONAL_ANSWER_SECONDS", 60)
    cache = empty_hub_cache()
    stand_in.publish(FILES)
    stand_in.fault = "stalls"
    for _ in ("it stalls", "it is not tried again so soon"):
        stand_in.requests.clear()
        with pytest.raises(ModelUnavailableError, match=f"download of the model {NAME} stalled"):
            hub.download(NAME, optional=True)
    assert stand_in.requests == []
    assert list(cache.rglob("*.incomplete")) == []

    stand_in.fault = "dawdles"  # a mirror that is slow to begin a file has not stalled
    monkeypatch.setattr(hub, "PAUSE_SECONDS", -1)
    assert (hub.download(NAME, optional=True) / "model.safetensors").stat().st_size == 2**20
