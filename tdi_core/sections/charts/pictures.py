"""Photos cropped to tiles and mosaics, as JPEG bytes."""

import base64
import io
from collections.abc import Sequence

from PIL import Image, ImageOps

GUTTER = 3
# Left, top, right and bottom of each tile, as fractions of the mosaic, by the number of photos.
LAYOUTS: dict[int, list[tuple[float, float, float, float]]] = {
    1: [(0, 0, 1, 1)],
    2: [(0, 0, 0.5, 1), (0.5, 0, 1, 1)],
    3: [(0, 0, 0.64, 1), (0.64, 0, 1, 0.5), (0.64, 0.5, 1, 1)],
    4: [(0, 0, 0.4, 1), (0.4, 0, 0.7, 1), (0.7, 0, 1, 0.5), (0.7, 0.5, 1, 1)],
    5: [(0, 0, 0.32, 1), (0.32, 0, 0.52, 0.5), (0.32, 0.5, 0.52, 1), (0.52, 0, 0.78, 1), (0.78, 0, 1, 1)],
}
TOWARDS_THE_TOP = (0.5, 0.35)  # faces and spires


def mosaic(jpegs: Sequence[bytes], width: int, height: int) -> bytes:
    """One to five photos, the first the largest."""
    sheet = Image.new("RGB", (width, height), "white")
    for jpeg, box in zip(jpegs, LAYOUTS[len(jpegs)], strict=True):
        left, top = (
            round(box[0] * width) + GUTTER * (box[0] > 0),
            round(box[1] * height) + GUTTER * (box[1] > 0),
        )
        size = (round(box[2] * width) - left, round(box[3] * height) - top)
        photo = Image.open(io.BytesIO(jpeg))
        photo.draft("RGB", size)
        sheet.paste(
            ImageOps.fit(photo, size, Image.Resampling.BILINEAR, centering=TOWARDS_THE_TOP), (left, top)
        )
    buffer = io.BytesIO()
    sheet.save(buffer, "JPEG", quality=85)
    return buffer.getvalue()


def data_url(jpeg: bytes) -> str:
    return "data:image/jpeg;base64," + base64.b64encode(jpeg).decode()
