"""Dates in any spelling to ISO, to the precision known. Nothing is counted from today."""

import datetime
import functools
import re
import unicodedata
from collections.abc import Iterable

from tdi_core.ingest.cells import fold
from tdi_core.ingest.languages import locales

LONGEST = 80
TIME = re.compile(r"T?(?<!\d)\d\d?:\d\d(:\d\d)?([.,]\d+)?( ?(Z|UTC|GMT)?[+-]\d\d:?(\d\d)?)?")
BETWEEN_WORDS = re.compile(r"[\s\d,./-]+ב?")  # Hebrew joins "in" to the month
YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
YEAR_FIRST = re.compile(r"(?<!\d)(\d{4}) ?[-/._年년] ?(\d\d?)(?!\d)(?: ?[-/._月월] ?(\d\d?)(?!\d))?")
YEAR_LAST = re.compile(r"(?<!\d)(\d\d?) ?([-/.]) ?(\d\d?) ?\2 ?(\d{4}|\d\d)(?!\d)")
MONTH_YEAR = re.compile(r"(?<![\d/.-])(\d\d?)[-/.](\d{4})(?!\d)")
VIETNAMESE = re.compile(r"(?i)(?:(\d\d?) )?th(?:án)?g (\d\d?)\D+(\d{4})")
# Web Scraper numbers its rows after the time of the scrape; Ctrip writes times as .NET does.
WRAPPED_UNIX_TIME = re.compile(r"(1\d{9})-\d+$|/Date\((1\d{12})")
KOREAN_SHORT = re.compile(r"(\d\d)(?:\.|년) ?(\d\d?)(?:\.|월) ?(\d\d?)[.일]")
SPREADSHEET_MONTH = re.compile(r"((?:\d\d?[- ])?[^\W\d]+\.?-|\d\d? [^\W\d]+\.? )(\d\d)")  # May-24, 3-Jun-16


def parse_dates(cells: Iterable[str], day_first: bool | None = None) -> dict[str, str | None]:
    """The date of each distinct cell. The whole column decides whether 03/04/2024 is March or April."""
    days = {cell: _without_time(cell) for cell in set(cells)}
    distinct = set(days.values())
    orders = {
        first > 12 for first, second in _pairs(distinct) if min(first, second) <= 12 < max(first, second)
    }
    if len(orders) == 1:
        day_first = orders.pop()
    dates = {day: parse_date(day, day_first) for day in distinct}
    return {cell: dates[day] for cell, day in days.items()}


def has_two_readings(cell: str) -> bool:
    return parse_date(cell, day_first=True) != parse_date(cell, day_first=False)


def _pairs(cells: Iterable[str]) -> list[tuple[int, int]]:
    matches = filter(None, map(YEAR_LAST.search, cells))
    return [(int(match[1]), int(match[3])) for match in matches if match[2] != "."]


def parse_date(cell: str, day_first: bool | None = None) -> str | None:
    """None where the year is unknown. Without `day_first`, 03/04/2024 is known to the year only."""
    text = _without_time(cell)
    if re.fullmatch(r"[0-9]+(\.0+)?|[0-9]{5,}\.[0-9]+", text):
        return _from_number(text.partition(".")[0])
    if match := WRAPPED_UNIX_TIME.match(text):
        return _from_number(match[1] or match[2])
    if match := YEAR_FIRST.search(text):
        return _iso(*match.groups())
    if match := KOREAN_SHORT.match(text):
        return _iso(_full_year(match[1]), match[2], match[3])
    if match := YEAR_LAST.search(text):
        first, second, year = int(match[1]), int(match[3]), _full_year(match[4])
        if match[2] == "." or max(first, second) > 12 or first == second:  # dots mean day first
            day_first = second <= 12
        if day_first is None:
            return _iso(year)
        return _iso(year, second, first) if day_first else _iso(year, first, second)
    if match := MONTH_YEAR.search(text):
        return _iso(match[2], match[1])
    if match := VIETNAMESE.search(text):
        return _iso(match[3], match[2], match[1])
    if match := SPREADSHEET_MONTH.fullmatch(text):
        text = f"{match[1]} {_full_year(match[2])}"
    return _from_words(text)


def join_date(year: str, month: str, day: str) -> str | None:
    """The date that separate columns give; the month may be a number or a name."""
    year, month, day = (part.removesuffix(".0") for part in (year, month, day))
    spelled = f"{year}-{month}-{day}" if month.isdigit() else f"{day} {month} {year}"
    return parse_date(spelled) or parse_date(year)


def _without_time(cell: str) -> str:
    return " ".join(TIME.sub(" ", unicodedata.normalize("NFKC", cell[:LONGEST])).split())


def _from_words(text: str) -> str | None:
    year = YEAR.search(text)
    if not year:
        return None
    before, after = text[: year.start()], text[year.end() :]
    # Nearest the year first: "mar. 4 juin 2024" is a Tuesday in June.
    words = [*reversed(BETWEEN_WORDS.split(before)), *BETWEEN_WORDS.split(after)]
    month = next(filter(None, (_months().get(fold(word)) for word in words if word)), None)
    days = re.findall(r"(?<!\d)\d\d?(?!\d)", before if before else after)
    return _iso(year[0], month, days[0] if month and len(days) == 1 else None)


def _from_number(digits: str) -> str | None:
    if len(digits) in (4, 6, 8, 14):
        return _iso(digits[:4], digits[4:6], digits[6:8])
    if len(digits) == 5 and 30_000 < int(digits) < 60_000:  # a spreadsheet's day count, 1982 to 2064
        return str(datetime.date(1899, 12, 30) + datetime.timedelta(int(digits)))
    if len(digits) in (10, 13, 16, 19) and digits[0] in "12":  # Unix time, from 2001
        return str(datetime.datetime.fromtimestamp(int(digits[:10]), datetime.UTC).date())
    return None


def _full_year(year: str) -> int:
    return int(year) if len(year) == 4 else int(year) + (1900 if int(year) > 68 else 2000)  # as strptime does


def _iso(year: int | str, month: int | str | None = None, day: int | str | None = None) -> str | None:
    try:
        date = datetime.date(int(year), int(month or 1), int(day or 1))
    except ValueError:
        return None
    return str(date)[: 10 if month and day else 7 if month else 4] if 1826 <= date.year < 2100 else None


@functools.cache
def _months() -> dict[str, int]:
    return {
        fold(name): number
        for locale in reversed(locales())
        for context in ("format", "stand-alone")
        for width in ("wide", "abbreviated")
        for number, name in locale.months[context][width].items()
    } | {"mrz": 3}
