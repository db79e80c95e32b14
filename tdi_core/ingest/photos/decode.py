"""The one photo decoder: any supported file to upright sRGB previews."""

import contextlib
import functools
import io
import math
import warnings
from collections.abc import Iterator

import pillow_heif
from PIL import ExifTags, Image, ImageCms

from tdi_core.errors import InputError
from tdi_core.ingest import limits, records
from tdi_core.ingest.dates import parse_date

PREVIEW_SIDE = 640
THUMBNAIL_SIDE = 240
# Pillow knows many more, and hands some of them to other programs.
FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "GIF", "BMP")
# By EXIF orientation. ImageOps.exif_transpose would also rewrite the EXIF, which fails where it is damaged.
TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

pillow_heif.register_heif_opener()
# Pillow warns below our own pixel limit.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


def decode(data: bytes) -> records.Image:
    """Decode a photo by its content, whatever its name. Raises InputError with the reason."""
    with _opened(data) as image:
        return _decode(image)


def check(data: bytes) -> None:
    """Raise what `decode` would for all that a file's first bytes show."""
    with _opened(data):
        pass


@contextlib.contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    limits.check(len(data), limits.PHOTO_BYTES, "bytes", "save a smaller copy")
    try:
        image = Image.open(io.BytesIO(data), formats=FORMATS)
        limits.check(image.width * image.height, limits.PHOTO_PIXELS, "pixels", "save a smaller copy")
        yield image
    except InputError:
        raise
    except Image.DecompressionBombError as error:
        raise InputError(f"It has more than {limits.PHOTO_PIXELS:,} pixels: save a smaller copy.") from error
    except Image.UnidentifiedImageError as error:
        raise InputError("It is not a JPEG, PNG, WebP, HEIC, AVIF, TIFF, GIF or BMP photo.") from error
    except Exception as error:  # each codec fails in its own way
        raise InputError("The photo is damaged or cut short: copy or export it again.") from error


def _decode(image: Image.Image) -> records.Image:
    width, height = image.size
    scale = PREVIEW_SIDE / max(width, height)
    image.draft(None, (math.ceil(width * scale), math.ceil(height * scale)))
    image.load()  # TIFF and HEIC are upright from here on, and their orientation tag is reset
    exif = image.getexif()
    orientation = exif.get(ExifTags.Base.Orientation, 1)
    if orientation in (5, 6, 7, 8):
        width, height = height, width
    # Not DateTime, which is the day of the last edit.
    taken = exif.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.DateTimeOriginal, "")

    small = _shrunk(_eight_bit(image), PREVIEW_SIDE)
    small = _srgb(small, image.info.get("icc_profile"))
    if orientation in TURNS:
        small = small.transpose(TURNS[orientation])
    small.info = {}
    preview, thumbnail = _jpeg(small), _jpeg(_shrunk(small, THUMBNAIL_SIDE))
    return records.Image(width, height, preview, thumbnail, parse_date(str(taken)[:10].replace(":", "-")))


def _shrunk(image: Image.Image, side: int) -> Image.Image:
    if max(image.size) > side * min(image.size):  # thumbnail() would round the short side down to nothing
        return image.resize((side, 1) if image.width > image.height else (1, side), Image.Resampling.BILINEAR)
    image.thumbnail((side, side), Image.Resampling.BILINEAR)
    return image


def _eight_bit(image: Image.Image) -> Image.Image:
    """An opaque image in a mode that Pillow resamples well."""
    if image.mode.startswith("I"):  # convert() alone would clip 16-bit grey to white
        return image.convert("I").point(lambda value: value / 257).convert("L")
    if image.has_transparency_data:
        image, flat = image.convert("RGBA"), Image.new("RGB", image.size, "white")
        flat.paste(image, mask=image)
        return flat
    return image if image.mode in ("RGB", "L", "CMYK") else image.convert("RGB")


def _srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    if profile:
        with contextlib.suppress(ImageCms.PyCMSError, OSError):  # viewers ignore a broken profile too
            return _transform(profile, image.mode).apply(image)
    return image.convert("RGB")


@functools.lru_cache(maxsize=16)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform:
    # Without NOCACHE, littleCMS keeps the last pixel, and threads could not share the transform.
    return ImageCms.buildTransform(
        io.BytesIO(profile), ImageCms.createProfile("sRGB"), mode, "RGB", flags=ImageCms.Flags.NOCACHE
    )


def _jpeg(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=85)
    return buffer.getvalue()
