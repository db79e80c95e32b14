"""Folders in the cache that are made whole or not at all, and made again when they are damaged."""

import hashlib
import json
import shutil
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from tdi_core.errors import ModelUnavailableError

CONTENTS = "contents.json"  # each file's size, date and checksum when it was made
SCRATCH = ".scratch"
LONGEST_CONVERSION_SECONDS = 3600


class PreparationError(ModelUnavailableError):
    """A model that could not be converted or written, which is no fault of the network."""


def ensure(folder: Path, fill: Callable[[Path], None]) -> Path:
    """`fill` writes the files into the empty folder that it is given."""
    _sweep(folder.parent)
    if is_whole(folder):
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not is_whole(folder):  # another process may have been first
                _make(folder, fill)
    except OSError as error:
        raise PreparationError(
            f"Could not write the model {folder} ({error.strerror}): check your free disk space and close "
            "any other TDI, or name another folder in $TDI_CACHE."
        ) from error
    return folder


def is_whole(folder: Path) -> bool:
    try:
        contents = json.loads((folder / CONTENTS).read_bytes())
        return all(_is_unchanged(folder / name, *made) for name, made in contents.items())
    except (OSError, ValueError):
        return False


def discard(folder: Path) -> None:
    """Windows keeps a file that some process has mapped. Without its list, the rest is swept up later."""
    with suppress(OSError):
        (folder / CONTENTS).unlink()
        Path(f"{folder}.0{SCRATCH}").mkdir()
    _sweep(folder.parent)


def _make(folder: Path, fill: Callable[[Path], None]) -> None:
    # A name of its own, since the converter of a killed process may still be writing to the last one.
    with tempfile.TemporaryDirectory(SCRATCH, f"{folder.name}.", folder.parent) as scratch:
        (target := Path(scratch, "model")).mkdir()
        fill(target)
        contents = {f.name: (f.stat().st_size, f.stat().st_mtime_ns, _checksum(f)) for f in target.iterdir()}
        (target / CONTENTS).write_text(json.dumps(contents))
        if folder.exists():
            shutil.rmtree(folder)
        target.rename(folder)


def _is_unchanged(file: Path, size: int, modified: int, checksum: str) -> bool:
    """Only a file with a new date is read, since that takes most of a second."""
    now = file.stat()
    return now.st_size == size and (now.st_mtime_ns == modified or _checksum(file) == checksum)


def _checksum(file: Path) -> str:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()


def _sweep(parent: Path) -> None:
    """Delete what killed processes left. A living one holds its lock."""
    for scratch in parent.glob(f"*.*{SCRATCH}"):
        folder = parent / scratch.name.rsplit(".", 2)[0]
        with suppress(OSError), FileLock(f"{folder}.lock", timeout=0):
            if folder.exists() and not (folder / CONTENTS).exists():
                shutil.rmtree(folder)
            shutil.rmtree(scratch)
    for scratch in parent.glob(f"tmp{'[a-z0-9_]' * 8}"):  # version 0.2's, whose names tell of no lock
        with suppress(OSError):
            if time.time() > scratch.stat().st_mtime + LONGEST_CONVERSION_SECONDS:
                shutil.rmtree(scratch)
