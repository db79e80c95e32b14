"""A field takes a column only on evidence from its values, and what is passed over in doubt has a note."""

import random

import pandas as pd
import pytest

from tdi_core.ingest.cells import review_text
from tdi_core.ingest.tables.contents import understand
from tdi_core.ingest.tables.headers import meaning
from tdi_core.ingest.tables.origins import parse_origins
from tdi_core.ingest.tables.table import read_tables

COUNT = 60
TEXTS = [
    f"We walked the walls for {n} minutes and the great view of the bay was worth it." for n in range(COUNT)
]
HANDLES = [f"{'walk' * (1 + n % 4)}{chr(97 + n % 26)}{chr(97 + n // 26)}" for n in range(COUNT)]
WORDS = ["Walls", "Great", "View", "Bay", "Walked", "Worth", "Minutes", "The"]
TITLES = [f"{first} {second}" for first in WORDS for second in WORDS][:COUNT]
HOTELS = [f"{name} Inn" for name in ("Alder", "Birch", "Cedar") for _ in range(20)]
PLAIN_NAMES = [f"Zu {a}{b}ora" for a in "BDLMN" for b in "aeio" for _ in range(3)]
# One account wrote every other ten posts.
POSTERS = ["saltmuseum" if n // 10 % 2 else handle for n, handle in enumerate(HANDLES)]
SHOWN_AS = ["Salt Museum" if handle == "saltmuseum" else handle.title() for handle in POSTERS]


def read(columns, **chosen):
    [table] = read_tables("a.csv", pd.DataFrame({"text": TEXTS} | columns).to_csv(index=False).encode())
    return understand(table, "a.csv", chosen, "salt")


def noted(found):
    return [(note.field, *note.headers) for note in found.notes]


@pytest.mark.parametrize(
    ("columns", "notes"),
    [
        ({"Name": SHOWN_AS, "Handle": POSTERS}, []),
        ({"Name": PLAIN_NAMES, "Handle": [name.replace(" ", "") for name in PLAIN_NAMES]}, []),
        ({"Name": SHOWN_AS}, []),
        ({"place to leave a bike": ["racks", "", "", "", "none nearby", ""] * 10}, []),
        ({"hotel wing": ["east", "west", "north"] * 20}, [("attraction", "hotel wing")]),
        ({"hotel": ["Alder Inn", "", "", "", "Birch Inn", ""] * 10}, [("attraction", "hotel")]),
        ({"xq": PLAIN_NAMES}, [("attraction", "xq")]),
        ({"xq": [390_000 + n // 3 * 17 for n in range(COUNT)]}, [("attraction", "xq")]),
        ({"id": [n // 3 for n in range(COUNT)], "author": [HANDLES[n // 3] for n in range(COUNT)]}, []),
    ],
)
def test_too_little_evidence_of_places(columns, notes):
    found = read(columns)
    assert "attraction" not in found.columns and "id" not in found.columns
    assert len(found.records) == COUNT and noted(found) == notes


@pytest.mark.parametrize(
    "columns",
    [
        {"name": random.Random(0).sample(HOTELS, COUNT)},
        {"name": PLAIN_NAMES, "author": HANDLES},
        {"name": PLAIN_NAMES, "average": [4 + n // 3 / 100 for n in range(COUNT)]},
    ],
)
def test_names_that_are_borne_out_are_places(columns):
    found = read(columns)
    assert [one.attraction for one in found.records] == columns["name"] and not found.notes


def test_an_id_in_runs_is_the_places():
    found = read({"id": [700 + n // 3 for n in range(COUNT)], "author": HANDLES})
    assert len({one.attraction for one in found.records}) == 20
    assert "id" not in found.columns and noted(found) == [("attraction", "id")]


@pytest.mark.parametrize("header", ["autor_endereco", "评论地区", "address", "xq"])
def test_homes_among_tallies(header):
    found = read({header: ["Lyon, France", "0", "12 contributions", "", "Osaka, Japan", "3 条分享"] * 10})
    assert [one.origin for one in found.records] == ["FR", None, None, None, "JP", None] * 10
    assert not found.notes


def test_bare_towns_under_any_header():
    found = read({"xq": ["Jakarta", "Nairobi", "Osaka", "Munich", "Chicago"] * 12})
    assert [one.origin for one in found.records] == ["ID", "KE", "JP", "DE", "US"] * 12


def test_an_attractions_own_country_is_no_origin():
    hotels = [f"Inn {n // 2}" for n in range(600)]
    countries = [("Japan", "Kenya", "Peru")[n // 2 % 3] for n in range(600)]
    found = read({"text": TEXTS * 10, "hotel": hotels, "country": countries})
    assert "origin" not in found.columns and not found.notes


@pytest.mark.parametrize(
    "countries",
    [
        {
            "法国里昂": "FR",
            "印度尼西亚泗水": "ID",
            "英国Dudley": "GB",
            "俄亥俄哥伦布": "US",
            "上海外滩酒店": None,
        },
        {"Recife, PE": "BR", "Niterói, RJ": "BR", "Pomerode Velha, SC": "BR", "Vila Pequena, PR": "BR"},
    ],
)
def test_origins(countries):
    assert parse_origins(countries) == countries


def test_a_reviews_level_is_its_rating():
    assert [one.rating for one in read({"评价等级": [5, 4, 2] * 20}).records] == [5, 4, 2] * 20


def test_stock_titles_beside_two_boxes():
    titles = ["Good" if n % 3 else title for n, title in enumerate(TITLES)]
    found = read({"text": [""] * COUNT, "Content": titles, "Positive": TEXTS, "Negative": TEXTS[::-1]})
    assert [one.title for one in found.records] == titles


def test_names_and_titles_under_class_names():
    found = read({"qXz": [f"{handle} of kent" for handle in HANDLES], "zQx": TITLES})
    assert (found.columns["visitor"], found.columns["title"]) == (("qXz",), ("zQx",))
    assert noted(found) == [("visitor", "qXz")]


@pytest.mark.parametrize(
    ("columns", "note"),
    [
        ({"title": random.Random(0).sample(PLAIN_NAMES, COUNT)}, ("title", "title")),
        ({"level": [5, 4, 5, 2] * 15}, ("rating", "level")),
        ({"xq": [2019, 2022, 2021] * 20}, ("date", "xq")),
        ({"status": ["2024-05-01", "2023-01-02"] * 30}, ("date", "status")),
        ({"xq": ["2024-05-01", "2023-01-02"] * 30, "qx": ["2020-05-01", "2021-01-02"] * 30}, ("date", "qx")),
        ({"user_city": ["Upper Fernby", "Saltwick"] * 30}, ("origin", "user_city")),
        ({"category": ["Japan", "Kenya", "Peru"] * 20}, ("origin", "category")),
        ({"country": ["Japan"] * 30 + ["Kenya"] * 30}, ("origin", "country")),
        ({"xq": [f"{title} at dusk" if n % 2 else "" for n, title in enumerate(TITLES)]}, ("title", "xq")),
        (
            {
                "comment": [
                    f"Bring water, as the kiosk on terrace {n} was shut all day." for n in range(COUNT)
                ]
            },
            ("text", "comment"),
        ),
    ],
)
def test_doubts_have_notes(columns, note):
    assert note in noted(read(columns))


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("A fine view. Translated by Google ・ See original (Malay)", "A fine view."),
        ("A fine view and … Traducido por Google", "A fine view and …"),
        (
            "The menu was Translated by Google and it showed.",
            "The menu was Translated by Google and it showed.",
        ),
    ],
)
def test_googles_footer(cell, text):
    assert review_text(cell) == text


@pytest.mark.parametrize(
    ("header", "tags"),
    [
        ("nome_do_local", "place name"),
        ("Yorum Tarihi", "review date"),
        ("Имя автора", "name person"),
        ("اسم الفندق", "name place"),
        ("ชื่อโรงแรม", "name place"),
        ("Tên khách hàng", "name person"),
        ("分數", "rating"),
    ],
)
def test_headers_in_other_languages(header, tags):
    assert meaning(header) == (set(tags.split()), 0)


STARS = [5, 4, 5, 3, 5, 2] * 10
MIXED_HOTELS = ["Alder Inn", "Birch Inn", "Cedar Inn"] * 20


@pytest.mark.parametrize("columns", [{}, {"hotel": HOTELS}])
def test_an_average_that_varies_within_a_place_is_the_rating(columns):
    found = read(columns | {"averageScore": [f"{stars}分 不错" for stars in STARS]})
    assert [one.rating for one in found.records] == STARS and not found.notes


@pytest.mark.parametrize(
    "columns",
    [
        {"averageScore": [4] * COUNT},
        {"averageScore": [4] * 30 + [5] * 30},
        {"averageScore": [4.5, 4, 3.5] * 20},
        {"averageScore": [5, 4, 3] * 20, "hotel": MIXED_HOTELS},
        {"averageScore": [5, 4, 3] * 20, "hotel": [""] * 6 + MIXED_HOTELS[6:]},
        {"averageScore": [5, 4, 3] * 20, "xq": MIXED_HOTELS},
        {"averageScore": STARS, "rating": STARS[::-1]},
        {"user_average_stars": STARS},
    ],
)
def test_other_averages_stay_unused(columns):
    assert read(columns).columns.get("rating", ("rating",)) == ("rating",)


def test_many_small_places_keep_their_country():
    numbers = [n % 100 for n in range(140)]
    names = [f"Casa {n}" if row % 14 else "" for row, n in enumerate(numbers)]
    columns = {
        "text": [f"{TEXTS[0]} Day {row}." for row in range(140)],
        "reviewed_location_name": names,
        "country": [("Chile", "Peru", "Spain")[n % 3] for n in numbers],
    }
    found = read(columns)
    assert [one.attraction for one in found.records] == names
    assert "origin" not in found.columns and not found.notes
    assert "origin" not in read(columns, attraction=[]).columns
    assert (
        "origin"
        in read(columns | {"country": [("Chile", "Peru", "Spain")[row % 3] for row in range(140)]}).columns
    )


def test_years_and_months_written_as_floats():
    found = read({"month_of_visit": [3, None, 11] * 20, "year_of_visit": [2025, None, 2019] * 20})
    assert [one.date for one in found.records] == ["2025-03", None, "2019-11"] * 20 and not found.notes


@pytest.mark.parametrize(("cells", "notes"), [([True], 0), ([True, False], 0), (["open", "shut"], 1)])
def test_flags_are_no_ratings(cells, notes):
    found = read({"canRate": cells * (COUNT // len(cells))})
    assert "rating" not in found.columns and len(found.notes) == notes
