"""Turn a query's photo or words into vectors, with the encoders of the last complete build."""

import io
from collections.abc import Sequence
from functools import cache, cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from sqlite_utils import Database

from tdi_core.encoders.photo import PhotoEncoder
from tdi_core.encoders.spec import ModelSpec
from tdi_core.encoders.text import TextEncoder
from tdi_core.errors import InputError
from tdi_core.ingest import limits
from tdi_core.ingest.photos.decode import decode
from tdi_core.photos import appearance
from tdi_core.photos.descriptions import daylight
from tdi_core.running.progress import Progress
from tdi_core.settings import Settings
from tdi_core.store import models

PhotoInput = bytes | str | PathLike[str]


class QueryEncoder:
    def __init__(self, db: Database, model: models.Model, progress: Progress) -> None:
        self._settings, self._progress = Settings(**model.info["encoders"]), progress
        head = models.get(db, models.RETRIEVAL)
        self._head_arrays = head.arrays if head and head.inputs == model.info["identities"][0] else {}

    @property
    def has_attention(self) -> bool:
        return bool(self._head_arrays)

    def looks(self, photos: Sequence[Image.Image]) -> np.ndarray:
        vectors, patches = self._with_patches(photos)
        return self._head.infer(vectors, patches)[0] if self.has_attention else vectors

    def meaning(self, photo: Image.Image) -> np.ndarray:
        return _photo_encoder(self._settings.annotation, self._progress).encode([photo])[0]

    def words(self, text: str) -> np.ndarray:
        # No "a photo of" in front: English words around a query mislead it in other languages.
        return _text_encoder(self._settings.caption, self._progress).encode([text.lower()])[0]

    def is_night(self, photo: Image.Image, meaning: np.ndarray) -> bool:
        return bool(
            daylight.is_night(appearance.appearance([photo]), meaning[None], self._settings.caption)[0]
        )

    def attention(self, photo: Image.Image) -> bytes:
        mask = self._head.infer(*self._with_patches([photo]))[1][0]
        light = Image.fromarray((40 + 215 * (mask - mask.min()) / (np.ptp(mask) + 1e-9)).astype(np.uint8))
        buffer = io.BytesIO()
        Image.composite(photo, Image.new("RGB", photo.size), light.resize(photo.size)).save(buffer, "JPEG")
        return buffer.getvalue()

    def _with_patches(self, photos: Sequence[Image.Image]) -> tuple[np.ndarray, np.ndarray]:
        return _photo_encoder(self._settings.photo, self._progress).encode_with_patches(photos)

    @cached_property
    def _head(self) -> Any:
        from tdi_core.photos.retrieval.network import AttentionHead

        return AttentionHead.from_arrays(self._head_arrays)


def preview(photo: PhotoInput) -> bytes:
    """Through the same decoder as an import."""
    if isinstance(photo, bytes):
        return decode(photo).preview
    try:
        limits.check(Path(photo).stat().st_size, limits.PHOTO_BYTES, "bytes", "save a smaller copy")
        return decode(Path(photo).read_bytes()).preview
    except OSError as error:
        raise InputError(f"It cannot be read ({error.strerror}).") from error


@cache
def _photo_encoder(spec: ModelSpec, progress: Progress) -> PhotoEncoder:
    """Outlives a finder, so that an edit does not load the models again."""
    return PhotoEncoder(spec, progress, waiting=True)


@cache
def _text_encoder(spec: ModelSpec, progress: Progress) -> TextEncoder:
    return TextEncoder(spec, progress, waiting=True)
