"""Known exports, and what makes two rows the same review."""

import json
from collections import Counter

import pandas as pd
import pytest

from tdi_core.ingest.cells import to_text
from tdi_core.ingest.read import read
from tdi_core.ingest.records import Review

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


def fields(review, *names):
    assert "secret" not in repr(review) and review.visitor
    return tuple(getattr(review, name) for name in ("attraction", "rating", "date", "origin", *names))


def forms(item):
    return {"a.json": json.dumps([item]), "b.csv": pd.json_normalize([item], sep="/").to_csv(index=False)}


def test_tripadvisor(imported):
    reviews = imported(forms(TRIPADVISOR) | {"c.json": json.dumps([TRIPADVISOR | {"id": "912345678"}])})
    assert [fields(review, "text", "title", "trip_type") for review in reviews] == 3 * [
        ("Fort", 4, "2024-03", "US", LONG, "Windy", "couples")
    ]
    assert len({review.key for review in reviews}) == 1


def test_google_maps(imported):
    assert [fields(review, "text", "language", "photo_links") for review in imported(forms(GOOGLE))] == 2 * [
        ("Fort", 4, "2024-03-04", None, "Hoch\nund windig", "de", PHOTOS)
    ]


def test_outscraper(imported):
    nested = [PLACE | {"reviews_data": [OUTSCRAPER]}, PLACE | {"name": "Pier", "reviews_data": []}]
    reviews = imported(forms(PLACE | OUTSCRAPER) | {"c.json": json.dumps(nested)})
    assert [fields(review, "photo_links") for review in reviews] == 3 * [
        ("Fort", 4, "2024-03-04", None, PHOTOS)
    ]


def test_takeout(imported, zipped):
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
    reviews = imported({"Fort.zip": zipped(files)}, "Fort.zip")
    assert [fields(one, "text") for one in reviews] == [
        ("Fort", 5, "2024-03-04", None, t) for t in ("Schön", "Schön", "")
    ]
    assert len({review.key for review in reviews}) == 3


@pytest.mark.parametrize(
    ("first", "second", "distinct"),
    [
        (f"text\nGreat!\nGreat!\n{LONG}\n{LONG}", f"text\n{LONG}\nGreat!\nAnother", 4),
        ("text,user\nGreat!,a\nGreat!,a", "text,user\nGreat!,b\nGreat!,a", 2),
        (f"id,text\n1,{LONG}\n2,Great!", f"id,text\n1,Another\n2,{LONG}", 3),
        ("id,text\nabcdefgh,Great!", "id,text\nabcdefgh,Great! (edited)\nijklmnop,Great!", 2),
        ("url,text\nhttps://example.org/fort,Good\nhttps://example.org/fort,Bad", "text\nBad", 2),
    ],
)
def test_overlapping_exports_share_keys(imported, first, second, distinct):
    reviews = imported({"a.csv": first, "b.csv": second}, attraction="Fort")
    assert len({review.key for review in reviews}) == distinct


def test_keys_depend_on_the_salt(imported):
    [one], [other] = (imported({"a.csv": "text,user\nGood,a"}, salt=salt) for salt in "xy")
    assert one.key != other.key and one.visitor != other.visitor


@pytest.mark.parametrize(
    ("name", "rows", "distinct", "five_stars", "dated", "top_origin"),
    [
        ("Borobudur.csv", 4164, 4148, 2854, 4164, "ID"),
        ("Merlion Park.csv", 5051, 5051, 2072, 5045, "IN"),
        ("Arc de Triomphe.csv", 4300, 4300, 2585, 0, None),
        ("象鼻山.csv", 2999, 1329, 2108, 2999, "CN"),
        ("disneyland.csv", 3997, 3997, 2202, 3997, "US"),
        ("canada/Gas Town.csv", 2515, 2515, 915, 2464, "US"),
        ("Gyeongbokgung", 3282, 3282, 2280, 3243, None),
        ("apify-tripadvisor-gambia.json", 1317, 1316, 367, 1316, "GB"),
        ("apify-google-maps.json", 40, 40, 28, 40, None),
    ],
)
def test_real_exports(real_data, name, rows, distinct, five_stars, dated, top_origin):
    records = list(read([real_data / "reviews/exports" / name]))
    reviews = [record for record in records if isinstance(record, Review)]
    origins = Counter(review.origin for review in reviews if review.origin)
    assert len(records) == rows
    assert len({(review.attraction, review.key) for review in reviews}) == distinct
    assert sum(review.rating == 5 for review in reviews) == five_stars
    assert sum(bool(review.date) for review in reviews) == dated
    assert max(origins, key=origins.get, default=None) == top_origin


def test_real_windows_files_keep_their_characters(real_data):
    for path in (real_data / "reviews/exports/canada").iterdir():
        assert to_text(path.read_bytes()) == path.read_bytes().decode("cp1252")
