"""Google's Takeouts."""

import json
from pathlib import Path

from tdi_core.ingest.files import walk
from tdi_core.ingest.takeouts import understood

LONG_NAME = "a_photo_with_a_name_that_goes_on_for_far_too_long"


def entries(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return understood(list(walk(folder)))


def sidecar(day):
    return {"title": "any", "photoTakenTime": {"timestamp": str(1_714_564_800 + 86_400 * (day - 1))}}


def test_a_business_profile(tmp_path):
    files = {
        "data.json": {"name": "accounts/1"},
        "location-1/data.json": {"name": "locations/1", "title": "Harbour Fort"},
        "location-1/reviews.json": {"reviews": []},
        "location-1/reviews-ABx.json": {"reviews": []},
        "location-1/localPost-1/data.json": {"summary": "Come and see us this summer"},
        "location-1/media-1.jpg": b"",
        "location-2/data.json": b"{damaged",
        "location-2/additionalData.json": {"locationName": "Cafe"},
        "location-2/reviews.json": {"reviews": []},
        "location-3/data.json": {"title": "Cafe"},
        "location-3/reviews.json": {"reviews": []},
        "location-4/reviews.json": {"reviews": []},
    }
    found = entries(tmp_path, {f"Takeout/Google Business Profile/account-1/{k}": v for k, v in files.items()})
    assert {one.file.partition("account-1/")[2]: (one.folder, one.source) for one in found} == {
        "location-1/reviews.json": ("Harbour Fort", None),
        "location-1/reviews-ABx.json": ("Harbour Fort", None),
        "location-1/media-1.jpg": ("Harbour Fort", "official"),
        "location-2/reviews.json": ("Cafe (2)", None),
        "location-3/reviews.json": ("Cafe (3)", None),
        "location-4/reviews.json": ("location-4", None),
    }


def test_sidecars_date_their_photos(tmp_path):
    sidecars = {
        "a.jpg": "a.jpg.supplemental-metadata.json",
        "a(1).jpg": "a.jpg.supplemental-metadata(1).json",
        "ab.jpg": "ab.jpg.suppl.json",
        "c.HEIC": "c.HEIC.json",
        "d(1).jpg": "d(1).jpg.json",
        "e.jpg": "e.json",
        f"{LONG_NAME[:47]}.jpg": f"{LONG_NAME[:46]}.json",
    }
    files = dict.fromkeys([*sidecars, "a-edited.jpg", "abc.jpg"], b"") | {"metadata.json": {"title": "Fort"}}
    files |= {name: sidecar(day) for day, name in enumerate(sidecars.values(), 1)}
    found = entries(tmp_path, {f"Takeout/Google Photos/Fort/{name}": one for name, one in files.items()})
    dates = {name: f"2024-05-0{day}" for day, name in enumerate(sidecars, 1)}
    assert {Path(one.file).name: one.date for one in found} == dates | {
        "a-edited.jpg": "2024-05-01",
        "abc.jpg": None,
    }
    assert {one.folder for one in found} == {"Fort"}


def test_a_sidecar_in_another_zip(tmp_path, zipped):
    photo = "Takeout/Google Photos/Fort/a.jpg"
    parts = {"1.zip": zipped({photo: b""}), "2.zip": zipped({f"{photo}.json": json.dumps(sidecar(3))})}
    assert [one.date for one in entries(tmp_path, parts)] == ["2024-05-03"]


def test_the_case_of_five_photos():
    found = understood(list(walk(Path(__file__).parents[1] / "cases/takeout-sidecars")))
    assert [(one.folder, one.date) for one in found] == [
        ("Harbour Fort", f"2019-06-{n}") for n in range(23, 28)
    ]


def test_other_files_pass_unchanged(tmp_path):
    files = {
        "location-1/data.json": [{"text": "Good"}],
        "one.json": {"title": "Hi", "text": "Good"},
        "b.json": b"[",
    }
    assert [(one.file, one.source) for one in entries(tmp_path, files)] == [
        (name, None) for name in sorted(files)
    ]
