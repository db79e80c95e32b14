"""Folders, zips and tables about photos."""

import hashlib
import json
import subprocess
import sys

import pytest

from tdi_core.errors import InputError
from tdi_core.ingest import limits
from tdi_core.ingest.read import read
from tdi_core.ingest.records import PhotoDetails

REVIEWS = "text,rating\nGood,5"


@pytest.fixture
def files(picture):
    return lambda *names: {name: REVIEWS if name.endswith(".csv") else picture() for name in names}


def places(records):
    return {record.file: record.attraction for record in records}


@pytest.mark.parametrize(
    "expected",
    [
        {"Fort/day 1/a.jpg": "Fort", "Fort/any.csv": "Fort", "b.jpg": "Town", "Pier.csv": "Pier"},
        {"photos/Fort/a.jpg": "Fort", "reviews/Pier.csv": "Pier", "reviews/Fort/any.csv": "Fort"},
        {"Photos/a": "Town", "reviews_tripadvisor_2024.csv": "Town"},
    ],
)
def test_folders_and_zips_name_attractions(imported, files, zipped, expected):
    assert places(imported(files(*expected))) == expected
    assert places(imported({"Town.zip": zipped(files(*expected))}, "Town.zip")) == expected
    wrapped = {f"Town/{file}": name for file, name in expected.items()}
    assert places(imported({"x.zip": zipped(files(*wrapped))}, "x.zip")) == wrapped
    assert places(imported(files(*expected), attraction="All")) == dict.fromkeys(expected, "All")


def test_single_files_and_a_zip_in_a_folder(imported, files, zipped):
    assert places(imported(files("Fort/a.jpg"), "Fort/a.jpg")) == {"a.jpg": "Fort"}
    assert places(imported(files("Fort/Pier.csv"), "Fort/Pier.csv")) == {"Pier.csv": "Pier"}
    assert places(imported({"Fort.zip": zipped(files("a.jpg"))})) == {"Fort.zip/a.jpg": "Fort"}


def test_zip_names_in_an_unmarked_encoding(imported, files, zipped):
    archive = zipped(files("123456789/a.jpg")).replace(b"123456789", "경복궁".encode())
    assert places(imported({"x.zip": archive})) == {"x.zip/경복궁/a.jpg": "경복궁"}


def test_litter_is_passed_over_and_the_rest_explained(imported, files, zipped):
    litter = files(".hidden/a.jpg", "Thumbs.db", "tdi.db-wal", "__MACOSX/._a.jpg", "~$a.xlsx")
    bad = {"a.jpg": "text", "b.zip": "PK", "c.mov": "", "d.zip": zipped(files("../e.jpg", "/f.jpg"))}
    records = imported(litter | bad | {"notes.txt": "These are the photos from the spring"})
    assert sorted(skipped.file for skipped in records) == [
        "a.jpg",
        "b.zip",
        "c.mov",
        "d.zip",
        "d.zip",
        "notes.txt",
    ]
    assert all(skipped.reason.endswith(".") for skipped in records)


@pytest.mark.parametrize("limit", ["ZIP_ENTRIES", "ZIP_BYTES", "PHOTO_BYTES"])
def test_limits(imported, files, zipped, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    assert "the limit is 1:" in imported({"a.zip": zipped(files("a.jpg", "b.jpg"))})[0].reason


def test_a_missing_path_is_refused_at_once(tmp_path):
    with pytest.raises(InputError, match="no file or folder"):
        read([tmp_path, tmp_path / "absent"])


def test_known_photos_are_not_decoded_and_order_is_kept(imported, picture):
    photos = {f"{shade:02}.png": picture((shade, 0, 0), kind="PNG") for shade in range(20)}
    known, steps = {hashlib.sha256(photos["07.png"]).hexdigest()[:32]}, []
    records = imported(photos, known=known, progress=lambda *step: steps.append(step))
    assert [(photo.file, photo.image is None) for photo in records] == [(f, f == "07.png") for f in photos]
    assert steps[-1] == ("Reading photos", 20, 20)


def test_metadata_is_applied_to_the_photos(imported, files):
    table = (
        "file,attraction,source,date,visitor,origin,credit,licence,review\n"
        "Fort\\1.JPG,Old Fort,Official,May 2024,secret,Japan,Tourist office,CC BY 4.0,r-17\n"
        "1.jpg,Pier,,2023,,,,,\n1.jpg,Zoo,,2022,,,,,\n1.jpg,,,2021,,,,,\nearlier.jpg,,,2020,,,,,\n"
    )
    fort, pier, *rest = imported(
        files("photos/Fort/1.jpg", "photos/Pier/1.jpg") | {"photos/photos.csv": table}
    )
    assert (fort.attraction, fort.source, fort.date, fort.origin) == ("Old Fort", "official", "2024-05", "JP")
    assert (fort.credit, fort.licence, fort.review) == ("Tourist office", "CC BY 4.0", "r-17")
    assert fort.visitor and "secret" not in repr(fort)
    assert (pier.attraction, pier.source, pier.date) == ("Pier", "visitor", "2023")
    assert [record.row for record in rest] == [4, 5, 6]
    assert "Several photos" in rest[1].reason
    assert rest[2] == PhotoDetails("photos/photos.csv", 6, "earlier.jpg", date="2020")


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("a.csv", "image,labels\na.jpg,sky; stone wall"),
        ("a.csv", "filename,description,score\na.jpg,sky,0.98\na.jpg,stone wall,0.91"),
        ("a.csv", "file,label 1,label 2\na.jpg,sky,stone wall"),
        ("a.csv", "photo,tag,caption\nC:\\Trip\\Fort\\a.jpg,sky,stone wall"),
        (
            "a.jsonl",
            json.dumps(
                {"file": "a.jpg", "labelAnnotations": [{"description": "sky"}, {"description": "stone wall"}]}
            ),
        ),
    ],
)
def test_annotations_follow_the_photos(imported, files, name, table):
    _, details = imported(files("Fort/a.jpg") | {name: table})
    assert (details.file, details.attraction, details.annotations) == (
        "Fort/a.jpg",
        "Fort",
        ("sky", "stone wall"),
    )


def test_reviews_that_name_a_photo_stay_reviews(imported):
    [review] = imported({"a.csv": "text,rating,image\nGood,5,a.jpg"})
    assert (review.text, review.rating) == ("Good", 5)


def test_reading_photos_loads_no_table_library():
    heavy = "{'pandas', 'babel', 'pycountry', 'py3langid', 'pyarrow', 'chardet', 'httpx'}"
    code = f"import sys, tdi_core.ingest.read; sys.exit(bool({heavy} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
