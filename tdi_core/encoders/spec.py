"""Which pretrained network is meant, and where its converted copy is kept."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import platformdirs

from tdi_core.encoders import names

WORD_TABLE = "words.bin"
LEAST_COSINE = 0.98  # between one model's vectors, in 8 bits and in floats
RECIPE = 2  # raise it when conversion changes, so that old copies are not reused

Kind = Literal["photo", "caption", "sentence"]


@dataclass(frozen=True)
class ModelSpec:
    """`caption` is the text half of a photo-and-text model; `size` is in pixels or tokens."""

    kind: Kind
    name: str
    size: int

    @property
    def identity(self) -> str:
        """What vectors are keyed by. It changes with a hub model's revision, and with a folder's files."""
        folder = Path(self.name)
        if not folder.is_dir():
            return f"{names.join(*names.split(self.name))}@{self.size}"
        files = [(f.name, f.stat().st_size, f.stat().st_mtime_ns) for f in sorted(folder.iterdir())]
        return f"{folder.name}-{_digest(repr(files))}@{self.size}"

    @property
    def folder(self) -> Path:
        name = Path(names.split(self.name)[0]).name
        return cache_folder() / "models" / f"{name}-{self.kind}-{_digest(f'{self.identity} {RECIPE}')}"


def cache_folder() -> Path:
    return Path(os.environ.get("TDI_CACHE") or platformdirs.user_cache_path("tdi"))


def tuned_folder(name: str) -> Path:
    return cache_folder() / "models" / name


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:10]
