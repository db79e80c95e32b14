"""Get a model's files from a folder, the local hub cache or the Hugging Face hub."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from tdi_core.encoders import folders, names
from tdi_core.encoders.spec import cache_folder, tuned_folder
from tdi_core.errors import ModelUnavailableError

WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")  # in order of preference
SIDE_FILES = ["*.json", "*.txt", "*.model"]
ANSWER_SECONDS = 20
OPTIONAL_ANSWER_SECONDS = 4  # every build asks for a topic encoder that it lacks
STALL_SECONDS = 30
PAUSE_SECONDS = 3600  # after an optional model's download has stalled
FAILED, STALLED = 1, 3  # how `fetch` exits
# Xet downloads write in lumps too large to tell a slow line from a dead one.
FETCH_ENVIRONMENT = {"HF_HUB_DISABLE_XET": "1", "HF_HUB_VERBOSITY": "error"}


def download(name: str, *, optional: bool = False) -> Path:
    """The folder that holds the model. The hub is asked only for one that this computer lacks.

    Little time is spent on an `optional` model, which the caller can do without.
    """
    if Path(name).is_dir():
        if not Path(name, "config.json").exists():
            raise ModelUnavailableError(f"The folder {name} holds no model: it has no config.json.")
        return Path(name)
    if names.is_tuned(name):
        if not folders.is_whole(tuned_folder(name)):
            raise ModelUnavailableError("The fine-tuned encoder has left the cache: run the command again.")
        return tuned_folder(name)
    repository, revision = names.split(name)
    if folder := _cached(repository, revision):
        return folder
    _fetch(repository, revision, optional)
    if folder := _cached(repository, revision):
        return folder
    raise ModelUnavailableError(
        f"The model {repository} has no PyTorch weights: choose another with `tdi settings`."
    )


def pin(name: str, *, optional: bool = False) -> str:
    """A name that always means the same files: those that this computer has, or else gets now."""
    if names.is_pinned(name):
        return name
    return names.join(names.split(name)[0], download(name, optional=optional).name)


def _cached(repository: str, revision: str | None) -> Path | None:
    from huggingface_hub import snapshot_download

    for weights in WEIGHTS:
        with suppress(OSError, ValueError):  # absent or incomplete; not a hub name
            wanted = [*SIDE_FILES, weights]
            folder = Path(
                snapshot_download(repository, revision=revision, allow_patterns=wanted, local_files_only=True)
            )
            if any(folder.glob(weights)):
                return folder
    return None


def _fetch(repository: str, revision: str | None, optional: bool) -> None:
    """The hub client draws its own progress bars."""
    stalled = cache_folder() / f"{Path(repository).name}.stalled"
    if optional and stalled.exists() and time.time() < stalled.stat().st_mtime + PAUSE_SECONDS:
        status = STALLED
    else:
        seconds = OPTIONAL_ANSWER_SECONDS if optional else ANSWER_SECONDS, STALL_SECONDS
        command = [sys.executable, "-m", "tdi_core.encoders.fetch", repository, revision or ""]
        status = subprocess.call([*command, *map(str, seconds)], env=os.environ | FETCH_ENVIRONMENT)
        if optional and status == STALLED:
            with suppress(OSError):
                stalled.parent.mkdir(parents=True, exist_ok=True)
                stalled.touch()
    if status == STALLED:
        raise ModelUnavailableError(
            f"The download of the model {repository} stalled: check your connection to huggingface.co and "
            "run the command again."
        )
    if status:
        raise ModelUnavailableError(
            f"Could not download the model {repository}: check its name, your connection to huggingface.co "
            "and your free disk space, or copy it to a folder and name that folder with `tdi settings`."
        )
