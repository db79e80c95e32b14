"""Ratings, dates, origins and languages."""

import datetime
import json

import pycountry
import pytest
from babel.dates import format_date, format_timedelta
from hypothesis import given, settings
from hypothesis import strategies as st

from tdi_core.errors import InputError
from tdi_core.ingest.cells import clean
from tdi_core.ingest.dates import parse_date, parse_dates
from tdi_core.ingest.languages import LANGUAGES, detect_language, parse_language
from tdi_core.ingest.tables.headers import meaning
from tdi_core.ingest.tables.origins import parse_origins
from tdi_core.ingest.tables.ratings import parse_ratings
from tdi_core.ingest.tables.relative_dates import count_back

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
    is_open = "." not in spelling and all(day.day <= 12 for day in dates)
    for cell, date in parse_dates(cells).items():
        assert date == cells[cell] or (is_open and date == cells[cell][:4])


@seeded
@given(days, st.integers(1, 11), st.sampled_from(LANGUAGES.split()))
def test_relative_dates_in_any_language(exported, count, language):
    def said(days, unit):
        return format_timedelta(datetime.timedelta(-days * count), unit, 1000, True, locale=language)

    assert count_back(said(1, "day"), exported) == str(exported - datetime.timedelta(count))
    assert count_back(said(7, "week"), exported) == str(exported - datetime.timedelta(7 * count))[:7]
    assert count_back(said(365, "year"), exported) == str(exported.year - count)


@pytest.mark.parametrize(
    ("cell", "date"),
    [
        ("Edited a month ago", "2023-12"),
        ("3 months ago on Google", "2023-10"),
        ("sebulan yang lalu", "2023-12"),
        ("il y a un an", "2023"),
        ("um mês atrás", "2023-12"),
        ("2달 전", "2023-11"),
        ("5 hours ago", "2024-01-15"),
        ("Reviewed yesterday", "2024-01-14"),
        ("7 Jan", "2024-01-07"),
        ("Mar 7", "2023-03-07"),
        ("6월 9일", "2023-06-09"),
        *((cell, None) for cell in ("a few weeks ago", "2 nights", "5 stars", "12 reviews", "May", "3")),
    ],
)
def test_dates_counted_from_the_export(cell, date):
    assert count_back(cell, datetime.date(2024, 1, 15)) == date


@seeded
@given(
    st.lists(st.text("ab '\"\\,[]é좋😀", min_size=1).map(str.strip).filter(bool)),
    st.sampled_from([repr, json.dumps]),
)
def test_a_printed_list_gives_its_items(items, printed):
    assert clean(printed(items)) == "\n".join(items)


@pytest.mark.parametrize(
    ("header", "tags"),
    [
        ("user.userLocation.name", "person location name"),
        ("REVIEWTEXT", "review text"),
        ("Fecha de la reseña", "date review"),
        ("评论发布时间", "review written date"),
        ("리뷰_작성일", "review written date"),
        ("Unnamed: 0", ""),
    ],
)
def test_the_words_of_headers(header, tags):
    assert meaning(header) == (set(tags.split()), 0)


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
        {
            "Sydney": "AU",
            "Cancun": "MX",
            "Kent UK": "GB",
            "München": "DE",
            "서울": "KR",
            "Dubai": "AE",
            "Nan": "TH",
            "Bali": "ID",
        },
        {
            "Cambridge": None,
            "Surrey": None,
            "Midlands": None,
            "Valencia": None,
            "North Island": None,
            "Earth": None,
            "Perth, Tayside": None,
        },
        {
            "London, KY": "US",
            "Paris, Texas": "US",
            "Lahore, Punjab": "PK",
            "Belem, PA": "BR",
            "Austin TX": "US",
        },
        {"Leeds, UK12 contributions": "GB", "Boston, Lincolnshire": "GB", "Sydney, NSW": "AU"},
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
    assert len(count_back(cell, datetime.date(2024, 1, 15)) or "") in (0, 4, 7, 10)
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
