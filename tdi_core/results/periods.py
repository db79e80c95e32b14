"""Spans of time whose ends are a year, a month or a day, and count in full."""

import calendar
import datetime
import re
from typing import NamedTuple

from tdi_core.errors import InputError

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


class Period(NamedTuple):
    start: str = ""  # empty: open
    end: str = ""

    @classmethod
    def of_months(cls, first: int, last: int) -> "Period":
        """Months are counted from year 0, as `month_number` does."""
        start, end = (f"{month // 12:04}-{month % 12 + 1:02}" for month in (first, last))
        return cls(start[:4], end[:4]) if first % 12 == 0 and last % 12 == 11 else cls(start, end)

    def holds(self, date: str) -> bool | None:
        """None where the date is not exact enough to tell."""
        start, end = first_day(self.start or "0001"), last_day(self.end or "9999")
        if last_day(date) < start or first_day(date) > end:
            return False
        return (start <= first_day(date) and last_day(date) <= end) or None

    def year_before(self) -> "Period":
        return Period(
            *(end and f"{int(end[:4]) - 1:04}{end[4:]}".replace("-02-29", "-02-28") for end in self)
        )

    def words(self) -> str:
        start, end = self
        if not (start and end):
            return f"{_spelled(start)} onwards" if start else f"up to {_spelled(end)}" if end else "all time"
        if start == end:
            return _spelled(start)
        if start[:4] == end[:4] and len(start) == len(end) > 4:
            return f"{_spelled(start)[:-5]}–{_spelled(end)}"
        return f"{_spelled(start)}–{_spelled(end)}"

    def phrase(self) -> str:
        """To follow "reviews"."""
        return f"{'in ' if all(self) else 'from ' if self.start else ''}{self.words()}"


def checked(date: object) -> str:
    """ISO, to the precision given."""
    text = str(date or "").strip().removesuffix(" 00:00:00")
    if match := re.fullmatch(r"(\d{4})(?:[-/](\d\d?)(?:[-/](\d\d?))?)?", text, re.ASCII):
        parts = [int(part) for part in match.groups() if part]
        try:
            return datetime.date(*[*parts, 1, 1][:3]).isoformat()[: 1 + 3 * len(parts)]
        except ValueError:
            pass
    if text:
        raise InputError(
            f'"{text}" is not a date: write a year, month or day, such as 2024, 2024-05 or 2024-05-31.'
        )
    return ""


def first_day(date: str) -> str:
    return f"{date}-01-01"[:10]


def last_day(date: str) -> str:
    if len(date) == len("2024-05"):
        return f"{date}-{calendar.monthrange(int(date[:4]), int(date[5:]))[1]}"
    return f"{date}-12-31"[:10]


def month_number(day: str) -> int:
    return 12 * int(day[:4]) + int(day[5:7]) - 1


def usual(newest: str, oldest: str) -> dict[str, Period]:
    """What a picker offers, counted back from the newest data."""
    last, first = month_number(last_day(newest)), month_number(first_day(oldest))
    recent = Period.of_months(last - 11, last)
    periods = {f"Last twelve months ({recent.words()})": recent}
    years = range(last // 12, max(first // 12, last // 12 - 20) - 1, -1)
    periods |= {str(year): Period(str(year), str(year)) for year in years}
    for start in range(last - last % 3, max(first - 3, last - 24), -3):
        periods[f"Q{start % 12 // 3 + 1} {start // 12}"] = Period.of_months(start, start + 2)
    months = (Period.of_months(month, month) for month in range(last, max(first - 1, last - 24), -1))
    return periods | {month.words(): month for month in months}


def _spelled(date: str) -> str:
    month = [MONTHS[int(date[5:7]) - 1]] if date[5:] else []
    return " ".join([*([str(int(date[8:]))] if date[8:] else []), *month, date[:4]])
