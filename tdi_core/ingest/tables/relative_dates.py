"""Dates that need the day of the export: "2 weeks ago" in any language, and "7 Mar"."""

import datetime
import functools
import itertools
import re
import unicodedata

from tdi_core.ingest.cells import fold
from tdi_core.ingest.dates import parse_date
from tdi_core.ingest.languages import locales
from tdi_core.ingest.tables.words import folded, word_lists

LONGEST = 45
UNITS = ("day", "week", "month", "year")
MONTH_AND_DAY = re.compile(r"(\d\d?) ?[月월] ?(\d\d?) ?[日일]|^(\d\d?)\.(\d\d?)\.[월화수목금토일]$")
LEAP_YEAR = 2024


def is_relative(cell: str) -> bool:
    return bool(_ago(cell) or _month_and_day(cell))


def count_back(cell: str, exported: datetime.date) -> str | None:
    """Days give a day, weeks and months a month, and years a year."""
    if day := _month_and_day(cell):
        return parse_date(f"{exported.year - (day > str(exported)[5:])}-{day}")
    if not (ago := _ago(cell)):
        return None
    count, unit = ago
    if unit == "year":
        return parse_date(str(exported.year - count))
    if unit == "month":
        year, month = divmod(exported.year * 12 + exported.month - 1 - count, 12)
        return parse_date(f"{year}-{month + 1}")
    date = str(exported - datetime.timedelta(datetime.timedelta(**{f"{unit}s": count}).days))
    return date[:7] if unit == "week" else date


@functools.lru_cache(maxsize=4096)
def _ago(cell: str) -> tuple[int, str] | None:
    if len(cell) > LONGEST:
        return None
    lists, text = word_lists("values")["ago"], unicodedata.normalize("NFKC", cell)
    numbers, spelled = re.findall(r"\d+", text), re.sub(r"\d+", " ", text)
    if not fold(spelled):
        return None
    if len(numbers) == 1 and len(numbers[0]) < 4:
        match = _any_phrase().search(_without_small_words(spelled))
        return (int(numbers[0]), _phrases()[match[0]][1]) if match else None
    rest = _without_small_words(spelled)
    for days, name in enumerate(("today", "yesterday")):
        if rest in folded(lists[name]):
            return days, "day"
    # Indonesian joins its "one" to the unit: "sebulan lalu".
    return None if numbers else _phrases().get(rest) or _phrases().get(rest.removeprefix("se"))


@functools.lru_cache(maxsize=4096)
def _month_and_day(cell: str) -> str | None:
    if len(cell) > LONGEST or len(re.findall(r"\d", cell)) not in (1, 2, 3, 4) or parse_date(cell):
        return None
    if match := MONTH_AND_DAY.search(cell):
        date = parse_date("-".join([str(LEAP_YEAR), *filter(None, match.groups())]))
    else:
        date = parse_date(f"{cell} {LEAP_YEAR}") if len(cell.split()) in (2, 3) and not _ago(cell) else None
    return date[5:] if date and len(date) == 10 else None


def _without_small_words(text: str) -> str:
    lists = word_lists("values")["ago"]
    small = folded(lists["one"]) | folded(lists["noise"])
    return "".join(word for word in map(fold, text.split()) if word not in small)


@functools.cache
def _phrases() -> dict[str, tuple[int, str]]:
    """Each way to say "ago", with its unit and the count that it stands for without a number."""
    from babel.dates import TIMEDELTA_UNITS, format_timedelta

    phrases = {}
    counts = (11, 5, 3, 2, 1)  # every plural form; the Arabic for two has no digit
    for locale, (unit, seconds), width, count in itertools.product(
        reversed(locales()), TIMEDELTA_UNITS, ("short", "long"), counts
    ):
        # No larger unit is reached at this threshold, so Babel keeps to the one asked for.
        said = format_timedelta(-count * seconds, unit, 1000, True, width, locale)  # type: ignore[arg-type]
        phrase = _without_small_words(re.sub(r"\d+", " ", said))
        phrases[phrase] = (1 if re.search(r"\d", said) else count, unit)
    extra = word_lists("values")["ago"]
    return phrases | {phrase: (1, unit) for unit in UNITS for phrase in folded(extra[unit])}


@functools.cache
def _any_phrase() -> re.Pattern[str]:
    """At the start or the end of a cell: between other words, short ones turn up by chance."""
    phrases = "|".join(sorted(_phrases(), key=len, reverse=True))
    return re.compile(f"^(?:{phrases})(?=$|on|sur|auf|google|trip)|(?:{phrases})$")
