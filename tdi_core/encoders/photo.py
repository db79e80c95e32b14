"""Photos to vectors."""

import io
from collections.abc import Sequence

import numpy as np
from PIL import Image

from tdi_core.encoders import runtime
from tdi_core.encoders.spec import ModelSpec
from tdi_core.running.progress import Progress, silent
from tdi_core.vectors import unit


class PhotoEncoder:
    def __init__(self, spec: ModelSpec, progress: Progress = silent, *, waiting: bool = False) -> None:
        self.spec = spec
        self.run = runtime.load(spec, progress, waiting)

    def encode(self, photos: Sequence[Image.Image]) -> np.ndarray:
        """A unit vector a photo."""
        return self.encode_with_patches(photos)[0]

    def encode_with_patches(self, photos: Sequence[Image.Image]) -> tuple[np.ndarray, np.ndarray]:
        """The unit vectors, and the patch maps as (photos, patches, channels)."""
        size = (self.spec.size, self.spec.size)
        vectors, patches = self.run(np.stack([np.asarray(photo.resize(size)) for photo in photos]))
        return unit(vectors), patches


def open_jpeg(jpeg: bytes) -> Image.Image:
    """A stored preview or thumbnail."""
    return Image.open(io.BytesIO(jpeg)).convert("RGB")
