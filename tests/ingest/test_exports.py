"""Known exports."""

import json
from collections import Counter

import pandas as pd
import pytest

from tdi_core.ingest.cells import to_text
from tdi_core.ingest.records import Review
from tdi_core.ingest.tables.contents import understand
from tdi_core.ingest.tables.table import read_tables

PHOTOS = ("https://example.org/1.jpg", "https://example.org/2.jpg")
LONG = "The walls are worth the climb on a clear day"
TRIPADVISOR = {
    "title": "Windy",
    "text": LONG,
    "rating": 4,
    "publishedDate": "2024-04-20",
    "travelDate": "2024-03",
    "url": "https://example.org/review/1",
    "tripType": "COUPLES",
    "user": {"userId": "secret", "name": "secret", "userLocation": {"name": "Chatham, New Jersey"}},
    "ownerResponse": {"text": "Thank you for your kind words"},
    "placeInfo": {"name": "Fort", "rating": 3.2},
}
GOOGLE = {
    "title": "Fort",
    "name": "secret",
    "stars": 4,
    "rating": None,
    "text": "Hoch<br>und windig",
    "publishedAtDate": "2024-03-04T20:38:42.060Z",
    "originalLanguage": "de",
    "language": "en",
    "countryCode": "CH",
    "reviewImageUrls/0": PHOTOS[0],
    "reviewImageUrls/1": PHOTOS[1],
}
PLACE = {"name": "Fort", "rating": 3.2, "reviews": 155, "country": "Spain"}
OUTSCRAPER = {
    "author_title": "secret",
    "review_text": LONG,
    "review_rating": 4,
    "review_datetime_utc": "03/04/2024 10:00:00",
    "review_img_urls": ", ".join(PHOTOS),
}


def read(files, salt="salt"):
    return [
        record
        for name, data in files.items()
        for table in read_tables(name, data.encode() if isinstance(data, str) else data)
        for record in understand(table, name, {}, salt).records
    ]


def fields(review, *names):
    assert "secret" not in repr(review) and review.visitor
    return tuple(getattr(review, name) for name in ("attraction", "rating", "date", "origin", *names))


def forms(item):
    return {"a.json": json.dumps([item]), "b.csv": pd.json_normalize([item], sep="/").to_csv(index=False)}


def test_tripadvisor():
    reviews = read(forms(TRIPADVISOR) | {"c.json": json.dumps([TRIPADVISOR | {"id": "912345678"}])})
    assert [fields(review, "text", "title", "trip_type") for review in reviews] == 3 * [
        ("Fort", 4, "2024-03", "US", LONG, "Windy", "couples")
    ]


def test_google_maps():
    assert [fields(review, "text", "language", "photo_links") for review in read(forms(GOOGLE))] == 2 * [
        ("Fort", 4, "2024-03-04", None, "Hoch\nund windig", "de", PHOTOS)
    ]


def test_outscraper():
    nested = [PLACE | {"reviews_data": [OUTSCRAPER]}, PLACE | {"name": "Pier", "reviews_data": []}]
    reviews = read(forms(PLACE | OUTSCRAPER) | {"c.json": json.dumps(nested)})
    assert [fields(review, "photo_links") for review in reviews] == 3 * [
        ("Fort", 4, "2024-03-04", None, PHOTOS)
    ]


def test_takeout():
    comments = [
        "(Translated by Google) Nice\n\n(Original)\nSchön",
        "Schön\n\n(Translated by Google)\nNice",
        None,
    ]
    common = {
        "starRating": "FIVE",
        "createTime": "2024-03-04T10:00:00Z",
        "reviewer": {"displayName": "secret"},
    }
    files = {
        f"reviews-AB{n}x.json": json.dumps(
            {"reviews": [common | {"name": f"accounts/1/reviews/{n}", "comment": text}]}
        )
        for n, text in enumerate(comments)
    }
    reviews = read(files)
    assert [fields(one, "text") for one in reviews] == [
        ("", 5, "2024-03-04", None, t) for t in ("Schön", "Schön", "")
    ]
    assert [review.translation for review in reviews] == ["Nice", "Nice", None]


def test_visitors_depend_on_the_salt():
    [one], [other] = (read({"a.csv": "text,user\nGood,a"}, salt=salt) for salt in "xy")
    assert one.visitor != other.visitor


@pytest.mark.parametrize(
    ("name", "rows", "five_stars", "dated", "top_origin"),
    [
        ("Borobudur.csv", 4164, 2854, 4164, "ID"),
        ("Merlion Park.csv", 5051, 2072, 5051, "IN"),
        ("Arc de Triomphe.csv", 4300, 2585, 0, None),
        ("象鼻山.csv", 2999, 2108, 2999, "CN"),
        ("disneyland.csv", 3997, 2202, 3997, "US"),
        ("canada/Gas Town.csv", 2515, 915, 2464, "US"),
        ("Gyeongbokgung", 3282, 2280, 3243, None),
        ("apify-tripadvisor-gambia.json", 1317, 367, 1316, "GB"),
        ("apify-google-maps.json", 40, 28, 40, None),
    ],
)
def test_real_exports(real_data, name, rows, five_stars, dated, top_origin):
    path = real_data / "reviews/exports" / name
    records = read({file.name: file.read_bytes() for file in (path.iterdir() if path.is_dir() else [path])})
    reviews = [record for record in records if isinstance(record, Review)]
    origins = Counter(review.origin for review in reviews if review.origin)
    assert len(records) == rows
    assert sum(review.rating == 5 for review in reviews) == five_stars
    assert sum(bool(review.date) for review in reviews) == dated
    assert max(origins, key=origins.get, default=None) == top_origin


def test_real_windows_files_keep_their_characters(real_data):
    for path in (real_data / "reviews/exports/canada").iterdir():
        assert to_text(path.read_bytes()) == path.read_bytes().decode("cp1252")
