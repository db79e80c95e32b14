"""Tables of many shapes are read right with no choices, and read the same when their columns are replayed."""

import re
import tomllib
from collections import Counter
from pathlib import Path

import pytest

from tdi_core.ingest.records import Review
from tdi_core.ingest.tables.contents import understand
from tdi_core.ingest.tables.fields import FIELDS
from tdi_core.ingest.tables.table import read_tables

SHAPES = tomllib.loads(Path(__file__).with_name("shapes.toml").read_text("utf-8"))
CASES = Path(__file__).parents[1] / "cases"
SENTENCES = {
    "a": "The walls give a wide view of the bay and the guide was patient with us.",
    "b": "We queued for an hour and then found that the cannon room was shut.",
    "c": "A fair way to pass a morning if the weather holds.",
    "d": "Shaded paths and a small tea house made the whole afternoon easy.",
    "e": "We got lost twice because the signs had faded away in the sun.",
    "f": "The lily ponds were in bloom and the staff at the gate were kind to all of our children.",
}
CHECKED = (
    *("attraction", "text", "title", "translation", "rating", "date", "origin", "language", "trip_type"),
    *("external_id", "link", "platform"),
)


def spelled(value):
    return re.sub(r"\{([a-f])\}", lambda key: SENTENCES[key[1]], value) if isinstance(value, str) else value


def replayed(name, data):
    """What a file holds, once it is seen to hold the same with its own columns as the choice."""
    [table] = read_tables(name, data)
    contents = understand(table, name, {}, "salt")
    again = understand(table, name, dict.fromkeys(FIELDS, ()) | contents.columns, "salt")
    assert contents.problem is None
    assert (again.records, again.columns) == (contents.records, contents.columns)
    assert not any("--" in note.text for note in contents.notes)
    return contents


@pytest.mark.parametrize("name", SHAPES)
def test_shapes(name):
    shape = SHAPES[name]
    contents = replayed(name, spelled(shape["table"]).encode())
    reviews = contents.records
    assert reviews and all(isinstance(review, Review) for review in reviews)
    expected = {"text": list(SENTENCES.values())[: len(reviews)]} | shape
    for field in CHECKED:
        values = expected.get(field, "")
        values = values if isinstance(values, list) else [values] * len(reviews)
        assert [getattr(one, field) or "" for one in reviews] == list(map(spelled, values)), contents.columns
    assert len({review.visitor for review in reviews} - {None}) == shape.get("visitors", 0)
    assert [note.field for note in contents.notes] == shape.get("notes", [])


@pytest.mark.parametrize(
    ("name", "field", "values"),
    [
        ("date-retrieval.csv", "attraction", {"Harbour Fort": 3, "Fern Garden": 3}),
        ("date-retrieval.csv", "date", ["2021-01-05", "2021-01", "2020-11", "2020-10", "2020"]),
        ("text-title-taken-for-body.csv", "title", ["Fine ramparts", "Too crowded"]),
        ("text-title-taken-for-body.csv", "attraction", {"Harbour Fort": 4, "Fern Garden": 4}),
        ("attraction-nama-tempat.csv", "attraction", {"Pantai Karang Biru": 3, "Curug Tiga Batu": 3}),
        ("attraction-location-id.csv", "attraction", {"Harbour Fort": 2, "Fern Garden": 2, "Salt Museum": 2}),
        ("rating-review-rate.csv", "rating", [5, 2, 3, 4, 1, 5]),
        ("origin-wrong-country.csv", "origin", ["NZ", "NZ", "MX", "GR", "US", "GB"]),
        ("text-list-brackets.csv", "title", ["Fine ramparts", "Too crowded"]),
        ("text-list-brackets.csv", "rating", [5, 2, 3, 4, 1, 5]),
        ("trip-type-fullwidth.csv", "trip_type", {"family": 4, "couples": 2}),
        ("survey-wide-header.csv", "attraction", {"青浜 エリア": 3, "杉山 エリア": 3}),
        ("survey-wide-header.csv", "date", {"2022-05-04": 6}),
        ("survey-wide-header.csv", "origin", {"JP": 6}),
        ("instagram-caption-hashtags.json", "attraction", {"푸른해변": 3, "솔숲공원": 3}),
        ("instagram-caption-hashtags.json", "trip_type", {None: 6}),
        ("optional-rating-doubt.csv", "rating", {None: 6}),
        ("vision-wide/GCV.csv", "annotations", [("tree", "sky", "pond"), ("sky", "pond", "flower")]),
        ("vision-wide/GCV.csv", "file", ["29990000000_ab12cd34ef_z.jpg"]),
    ],
)
def test_cases(name, field, values):
    """A list gives the first rows' values, and a dict counts those of all."""
    found = [getattr(record, field) for record in case(name).records]
    assert (Counter(found) if isinstance(values, dict) else found[: len(values)]) == values


def case(name):
    return replayed(name, (CASES / name).read_bytes())


def test_inline_translations_are_kept_beside_the_original():
    reviews = case("google-translation-marker.csv").records
    assert [one.text.split()[0] for one in reviews] == ["Las", "Esperamos", "A", "Shaded", "We", "The"]
    assert [one.translation.split()[0] for one in reviews] == ["The", "We", "Un", "Tangga", "숲길이", "Die"]
    assert not any("(" in one.text + one.translation for one in reviews)


def test_both_of_bookings_boxes():
    both, one, *_ = case("booking-liked-disliked.csv").records
    assert [line[:9] for line in both.text.splitlines()] == ["The lift ", "Soft beds"]
    assert one.text == "The porter found us a taxi within two minutes on day 1"


def test_a_doubtful_rating_is_a_note():
    [note] = case("optional-rating-doubt.csv").notes
    assert note.field == "rating" and "情感等级" in note.headers
