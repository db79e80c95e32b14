"""Ratings, dates, origins and languages."""

import datetime

import pycountry
import pytest
from babel.dates import format_date
from hypothesis import given, settings
from hypothesis import strategies as st

from tdi_core.errors import InputError
from tdi_core.ingest.dates import parse_date, parse_dates
from tdi_core.ingest.languages import LANGUAGES, detect_language, parse_language
from tdi_core.ingest.origins import parse_origins
from tdi_core.ingest.ratings import parse_ratings

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
days = st.dates(datetime.date(2002, 1, 1), datetime.date(2035, 12, 31))
CODES = {country.alpha_2 for country in pycountry.countries}
SPELLED_STARS = ["{}", "{}.0", "{},0", "{}0", "{}.0 of 5 bubbles", '["{}"]', "별표 {}개", "{}/5", "5개 중 {}"]


@seeded
@given(st.lists(st.integers(1, 5)), st.sampled_from(SPELLED_STARS))
def test_ratings_in_any_spelling(stars, spelling):
    cells = [spelling.format(star) for star in (*stars, 4, 5)]
    assert list(map(parse_ratings(cells).get, cells)) == [*stars, 4, 5]


@pytest.mark.parametrize(
    ("cells", "ratings"),
    [
        (["FIVE", "two", "★★★☆☆", "", "0"], [5, 2, 3, None, None]),
        (["10", "4", "7"], [5, 2, 3.5]),
        (["10", "50"], [1, 5]),
        (["100", "20", "90"], [5, 1, 4.5]),
        (["5", "4", "3", "5", "55"], [5, 4, 3, 5, None]),
    ],
)
def test_the_column_decides_the_scale(cells, ratings):
    assert list(map(parse_ratings(cells).get, cells)) == ratings


@pytest.mark.parametrize("cells", [["5", "4", "50", "40"], ["0", "1"], ["120", "3400"]])
def test_ratings_on_no_scale_are_refused(cells):
    with pytest.raises(InputError):
        parse_ratings(cells)


@pytest.mark.parametrize(
    ("cell", "date"),
    [
        ("Written December 31, 2015", "2015-12-31"),
        ("Reviewed 3 June 2016", "2016-06-03"),
        ("May 2024 • Family", "2024-05"),
        ("2019-4", "2019-04"),
        ("04/2019", "2019-04"),
        ("2025.06.09.", "2025-06-09"),
        ("25.6.9.", "2025-06-09"),
        ("mar. 4 juin 2024", "2024-06-04"),
        ("Tue Mar 05 10:00:00 +0000 2024", "2024-03-05"),
        ("2026-03-09T20:38:42.060Z", "2026-03-09"),
        ("May-24", "2024-05"),
        ("3-Jun-16", "2016-06-03"),
        ("45443", "2024-05-31"),
        ("1717156800000", "2024-05-31"),
        ("2019", "2019"),
        *((cell, None) for cell in ("2 weeks ago", "7 Mar", "Mar 7", "6월 9일", "missing", "2024-02-30")),
    ],
)
def test_dates(cell, date):
    assert parse_date(cell) == date


@seeded
@given(days, st.sampled_from(LANGUAGES.split()))
def test_dates_in_any_language(day, language):
    assert parse_date(format_date(day, "long", language)) == str(day)


@seeded
@given(st.lists(days), st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d-%m-%y", "%m/%d/%Y 10:30", "%d.%m.%Y"]))
def test_day_and_month_are_never_swapped(dates, spelling):
    cells = {day.strftime(spelling): str(day) for day in dates}
    try:
        assert parse_dates(cells) == cells
    except InputError:
        assert "." not in spelling and all(day.day <= 12 for day in dates)


@pytest.mark.parametrize(
    "column",
    [
        {
            "Manila, Philippines": "PH",
            "Ontario": "CA",
            "Breda, The Netherlands": "NL",
            "2 contributions": None,
        },
        {"Chatham, New Jersey": "US", "St Helier, Jersey": "JE", "London, UK": "GB", "Windsor": None},
        {"Atlanta, Georgia": "US", "Tbilisi, Georgia": "GE", "Georgia": None},
        {"Georgia": "GE", "Deutschland": "DE", "Korea, Republic of": "KR", "Trinidad and Tobago": "TT"},
        {"Fresno, CA": "US", "Austin, TX": "US", "Porto Alegre, RS": "BR", "Perth, WA": "AU", "PA": "US"},
        {"Toronto, CA": "CA", "Madrid, ES": "ES", "Paris, FR": "FR"},
        {"CA": "CA", "de": "DE", "ID": "ID", "KOR": "KR"},
        {
            "广西": "CN",
            "中国香港": "HK",
            "未知": None,
            "일본": "JP",
            "Toronto Canada": "CA",
            "South America": None,
        },
    ],
)
def test_origins(column):
    assert parse_origins(column) == column


@seeded
@given(st.sampled_from(list(pycountry.countries)), st.sampled_from([str, str.upper, str.lower]))
def test_every_country_by_name_and_by_code(country, case):
    for cell in (case(country.name), country.alpha_2, country.alpha_3):
        assert parse_origins([cell]) == {cell: country.alpha_2}


@seeded
@given(st.text() | st.text("0123456789-/.:, 년월May"))
def test_any_text_gives_a_valid_value_or_none(cell):
    date = parse_date(cell)
    assert date is None or datetime.date.fromisoformat(f"{date}-01-01"[:10])
    assert parse_origins([cell])[cell] in {None, "XK", *CODES}
    assert 1 <= (parse_ratings([*"54345", cell])[cell] or 1) <= 5


def test_languages():
    assert list(map(parse_language, ["ko-KR", "zhCN", "French", "Deutsch", "?"])) == [
        "ko",
        "zh",
        "fr",
        "de",
        None,
    ]
    assert list(map(detect_language, ["La vue est magnifique le soir", "좋아요", "👍"])) == ["fr", "ko", None]
