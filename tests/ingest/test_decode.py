import io

import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageOps

from tdi_core.errors import InputError
from tdi_core.ingest import limits
from tdi_core.ingest.photos.decode import decode


def pixels(jpeg):
    return np.asarray(Image.open(io.BytesIO(jpeg)), dtype=float)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP", "HEIF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_photos_are_turned_upright_once(kind, orientation):
    stored, exif, buffer = Image.new("RGB", (80, 40), "blue"), Image.Exif(), io.BytesIO()
    stored.paste("red", (0, 0, 32, 16))
    exif[274] = orientation
    stored.info["exif"] = exif.tobytes()
    upright = ImageOps.exif_transpose(stored)
    stored.save(buffer, kind, exif=exif.tobytes())

    image = decode(buffer.getvalue())

    assert (image.width, image.height) == upright.size
    assert np.abs(pixels(image.preview) - np.asarray(upright)).mean() < 10


@pytest.mark.parametrize(
    ("taken", "date"), [("2019:07:04 10:00:00", "2019-07-04"), ("0000:00:00 00:00:00", None)]
)
def test_previews_are_small_and_keep_only_the_date(picture, taken, date):
    exif = Image.Exif()
    exif.get_ifd(0x8769)[0x9003] = taken
    image = decode(picture(size=(2000, 1000), exif=exif, comment="private"))
    assert (image.width, image.height, image.date) == (2000, 1000, date)
    for jpeg, size in ((image.preview, (640, 320)), (image.thumbnail, (240, 120))):
        assert Image.open(io.BytesIO(jpeg)).size == size
        assert b"Exif" not in jpeg and b"private" not in jpeg


@pytest.mark.parametrize(
    ("mode", "kind", "colour", "seen"),
    [
        ("I;16", "PNG", 32896, (128, 128, 128)),
        ("RGBA", "PNG", (0, 0, 0, 0), (255, 255, 255)),
        ("CMYK", "JPEG", (0, 255, 255, 0), (255, 0, 0)),
        ("P", "GIF", (0, 0, 255), (0, 0, 255)),
    ],
)
def test_colours(picture, mode, kind, colour, seen):
    assert pixels(decode(picture(colour, kind=kind, mode=mode)).preview)[5, 5] == pytest.approx(seen, abs=3)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "GIF", "BMP", "AVIF"])
@pytest.mark.parametrize(
    ("size", "preview", "thumbnail"),
    [
        ((3000, 2), (640, 1), (240, 1)),
        ((1, 16000), (1, 640), (1, 240)),
        ((3200, 10), (640, 2), (240, 1)),
        ((1, 1), (1, 1), (1, 1)),
    ],
)
def test_extreme_shapes_are_read(picture, kind, size, preview, thumbnail):
    image = decode(picture(size=size, kind=kind))
    assert (image.width, image.height) == size
    assert [Image.open(io.BytesIO(jpeg)).size for jpeg in (image.preview, image.thumbnail)] == [
        preview,
        thumbnail,
    ]
    assert pixels(image.thumbnail)[0, 0] == pytest.approx((255, 0, 0), abs=5)


def test_libheif_has_the_fix_of_cve_2026_84383():
    assert tuple(map(int, pillow_heif.libheif_version().split("."))) >= (1, 23, 2)


def test_refusals_give_the_reason(picture, monkeypatch):
    with pytest.raises(InputError, match="not a JPEG"):
        decode(b"<html>")
    with pytest.raises(InputError, match="cut short"):
        decode(picture(size=(900, 900))[:2000])
    monkeypatch.setattr(limits, "PHOTO_PIXELS", 1000)
    with pytest.raises(InputError, match="1,200 pixels and the limit is 1,000"):
        decode(picture())


def test_real_formats(real_data):
    images = {path.name: decode(path.read_bytes()) for path in (real_data / "photos/formats").glob("*/*")}
    assert (images["arrow.heic"].width, images["arrow.heic"].height) == (3024, 4032)
    assert images["DSCN0010.jpg"].date == "2008-10-22"
    pairs = [("kimono.avif", "kimono.rotate90.avif")]
    for first, second in pairs + [("Landscape_1.jpg", f"Landscape_{turn}.jpg") for turn in range(2, 9)]:
        assert np.abs(pixels(images[first].thumbnail) - pixels(images[second].thumbnail)).mean() < 5
