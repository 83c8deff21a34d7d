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
    tomorrow = today + timedelta(days=1)
    sunday = next_weekday(SUNDAY, today)
    easter_sunday = easter(today.year + (easter(today.year) < today))
    return {
        "today": (today, today),
        "tonight": (today, tomorrow),
        "tomorrow": (tomorrow, tomorrow),
        "weekend": (max(today, sunday - timedelta(days=2)), sunday),
        "next_weekend": _lasting(next_weekday(FRIDAY, tomorrow), 2),
        "week": (today, sunday),
        "next_week": _lasting(next_weekday(MONDAY, tomorrow), 6),
        "month": (today, days_of_month(today.month, None, today, None)[1]),
        "next_month": days_of_month(today.month % 12 + 1, None, today, None),
        "christmas": _lasting(next_date(12, 24, today), 2),
        "new_year": _lasting(next_date(12, 31, today), 1),
        "easter": _lasting(easter_sunday - timedelta(days=2), 3),
    }[name]


def _lasting(start: date, nights: int) -> Days:
    return start, start + timedelta(days=nights)
