"""Download a model. It runs in its own process, which can be ended when the hub falls silent.

The hub client would wait for ever: it sets no time limit on some requests, and none can stop its threads.
"""

import os
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from pathlib import Path

from huggingface_hub import constants, model_info, snapshot_download

from tdi_core.encoders.hub import FAILED, SIDE_FILES, STALLED, WEIGHTS

UNFINISHED = ".incomplete"
CHUNK_BYTES = 2**16  # the client's 10 MB would make a slow line look stalled


def fetch(repository: str, revision: str | None, answered: threading.Event) -> None:
    model_info(repository, revision=revision)
    answered.set()
    download = partial(snapshot_download, repository, revision=revision)
    download(allow_patterns=SIDE_FILES)  # first, so that a folder with weights is complete
    for weights in WEIGHTS:
        if any(Path(download(allow_patterns=weights)).glob(weights)):
            return


def watch(repository: str, revision: str | None, answer_seconds: float, stall_seconds: float) -> int:
    """Fetch for as long as bytes keep coming, and give the exit status."""
    blobs = Path(constants.HF_HUB_CACHE, f"models--{repository.replace('/', '--')}", "blobs")
    before = sizes = _sizes(blobs)
    answered, heard = threading.Event(), time.monotonic()
    job = ThreadPoolExecutor(1).submit(fetch, repository, revision, answered)
    with suppress(KeyboardInterrupt):
        while not wait([job], 0.1).done:
            if (now := _sizes(blobs)) != sizes:
                sizes, heard = now, time.monotonic()
            silence = time.monotonic() - heard
            if not answered.is_set() and silence > answer_seconds:
                return FAILED
            half_way = any(size > before.get(f, 0) for f, size in sizes.items() if f.suffix == UNFINISHED)
            # A mirror may need minutes to begin a file, which its users say in the client's own setting.
            if silence > max(stall_seconds, 0 if half_way else constants.HF_HUB_DOWNLOAD_TIMEOUT):
                break
        else:
            return FAILED if job.exception() else 0
    for file in set(blobs.glob(f"*{UNFINISHED}")) - set(before):  # the client resumes none of them
        with suppress(OSError):
            file.unlink()
    return STALLED


def _sizes(folder: Path) -> dict[Path, int]:
    sizes = {}
    for file in folder.glob("*"):
        with suppress(OSError):  # it was finished and renamed just now
            sizes[file] = file.stat().st_size
    return sizes


if __name__ == "__main__":
    constants.DOWNLOAD_CHUNK_SIZE = CHUNK_BYTES
    if status := watch(sys.argv[1], sys.argv[2] or None, float(sys.argv[3]), float(sys.argv[4])):
        os._exit(status)  # an ordinary exit would wait for the client's threads
