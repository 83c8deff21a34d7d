"""Turns months, seasons and named days into dates, counting from today."""

from calendar import FRIDAY, MONDAY, SUNDAY, isleap, monthrange
from datetime import date, timedelta

from dateutil.easter import easter  # type: ignore[import-untyped]

Days = tuple[date, date]
"""The first day and the last."""

_MONTH_PARTS = {"early": (1, 10), "middle": (11, 20), "late": (21, 31), "first_week": (1, 7)}


def next_date(month: int, day: int, today: date) -> date:
    year = today.year + ((month, day) < (today.month, today.day))
    while (month, day) == (2, 29) and not isleap(year):
        year += 1
    return date(year, month, day)


def next_weekday(weekday: int, earliest: date) -> date:
    return earliest + timedelta(days=(weekday - earliest.weekday()) % 7)


def days_of_month(month: int, year: int | None, today: date, part: str | None) -> Days:
    """Without a year, the first such month, or part of it, that is not yet over."""

    def in_year(year: int) -> Days:
        length = monthrange(year, month)[1]
        first, last = (length - 6, length) if part == "last_week" else _MONTH_PARTS.get(part or "", (1, length))
        return date(year, month, first), date(year, month, min(last, length))

    return in_year(year or today.year + (in_year(today.year)[1] < today))


def days_of_season(first_month: int, year: int | None, today: date) -> Days:
    """Three whole months, as in the northern hemisphere."""
    end = days_of_month((first_month + 1) % 12 + 1, year and year + (first_month == 12), today, None)[1]
    return date(end.year - (first_month == 12), first_month, 1), end


def named_days(name: str, today: date) -> Days:
    tomorrow, until_sunday = today + timedelta(days=1), SUNDAY - today.weekday()
    next_first, next_last = days_of_month(today.month % 12 + 1, None, today, None)
    easter_sunday = easter(today.year + (easter(today.year) < today))
    start, nights = {
        "today": (today, 0),
        "tonight": (today, 1),
        "tomorrow": (tomorrow, 0),
        "weekend": (today + timedelta(days=max(until_sunday - 2, 0)), min(until_sunday, 2)),
        "next_weekend": (next_weekday(FRIDAY, tomorrow), 2),
        "week": (today, until_sunday),
        "next_week": (next_weekday(MONDAY, tomorrow), 6),
        "month": (today, (next_first - tomorrow).days),
        "next_month": (next_first, next_last.day - 1),
        "christmas": (next_date(12, 24, today), 2),
        "new_year": (next_date(12, 31, today), 1),
        "easter": (easter_sunday - timedelta(days=2), 3),
    }[name]
    return start, start + timedelta(days=nights)
