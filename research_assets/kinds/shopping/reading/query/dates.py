"""Reads dates: days, ranges, months, seasons, and words such as "next weekend"."""

import re
from calendar import FRIDAY, MONDAY, SUNDAY, isleap, monthrange
from datetime import date, timedelta
from typing import Any

from dateutil.easter import easter  # type: ignore[import-untyped]

from research_assets.errors import BadInputError
from research_assets.kinds.shopping.reading.query.lexicon import count_of, meanings, pattern
from research_assets.text.folding import fold

MAX_STAY_DAYS = 330

_DAY = r"(?<![\w.:])(?P<day>\d\d?)(?:<day_endings>|\.)?(?![\w:])"
_YEAR = r"(?:,? (?:de )?(?P<year>20\d\d))?"
_UNTIL = r" ?<to> ?(?:<articles> )?"
# Each form's match is blanked out with "#" before the next is tried. The last two are the bare end of a range.
_DAY_FORMS = (
    r"(?P<year>20\d\d)-(?P<month>\d\d?)-(?P<day>\d\d?)",
    r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>20\d\d|\d\d)?",
    r"(?P<day>\d\d?)/(?P<month>\d\d?)(?:/(?P<year>20\d\d|\d\d))?",
    rf"{_DAY} ?(?:of |de )?(?P<month><=months>)\.?{_YEAR}",
    rf"(?P<month><=months>)\.? (?:the )?{_DAY}{_YEAR}",
    rf"{_DAY}(?={_UNTIL}#)",
    rf"(?<=#){_UNTIL}{_DAY}{_YEAR}",
)
Days = tuple[date, date]
"""The first day and the last."""

_MONTH_PARTS = {"early": (1, 10), "middle": (11, 20), "late": (21, 31), "first_week": (1, 7)}


def read_dates(typed: str, today: date, assumptions: list[str]) -> dict[str, Any]:
    """The fields that words such as "4 May for 3 nights" set."""
    length = pattern(r"(?<!\w)(\d\d?|<=numbers>)[ -](<=stay_units>)").search(fold(typed))
    stay = typed[length.start() : length.end()] if length else ""
    rest = typed.replace(stay, "")
    for link in reversed(list(pattern(r"^(?:[ ,]|<when>)+|(?:[ ,]|<when>)+$").finditer(fold(rest)))):
        rest = rest[: link.start()] + rest[link.end() :]
    period, text = ", ".join(filter(None, (rest, stay))) or None, fold(rest)
    days = _explicit_days(text, today) or _months(text, today) or _named_days(text, today) or _weekdays(text, today)
    if not days:
        return {"period": period}
    if not re.search(r"20\d\d", text) or re.search(r"\b(?:0?\d|1[012])/", text):
        spelt = " to ".join(f"{day.day} {day:%B %Y}" for day in dict.fromkeys(days))
        assumptions.append(f'"{rest}" is taken to mean {spelt}.')
    if days[1] < today:
        assumptions.append(f'"{rest}" is in the past, and is used as typed.')
    nights = count_of(length[1]) * int(meanings("stay_units")[length[2]]) if length and days[0] == days[1] else 0
    return {"period": period, "start_date": days[0], "end_date": days[1] + timedelta(days=nights)}


def _explicit_days(text: str, today: date) -> Days | None:
    """Fills in what either end leaves out from the other, and the year from today."""
    found, rest = list[re.Match[str]](), text
    for form in map(pattern, _DAY_FORMS):
        found += form.finditer(rest)
        rest = form.sub(lambda match: "#" * len(match[0]), rest)
    if not found:
        return None
    is_month_first = any("/" in match[0] and int(match["month"]) > 12 for match in found)
    ends = min(found, key=re.Match.start), max(found, key=re.Match.start)
    (year, month, day), (last_year, last_month, last_day) = (_numbers(end, is_month_first) for end in ends)
    month = month or (last_month if day <= last_day else (last_month - 2) % 12 + 1)
    last_month = last_month or (month if day <= last_day else month % 12 + 1)
    spans_new_year = (month, day) > (last_month, last_day)
    year = year or (last_year and last_year - spans_new_year)
    try:
        start = date(year, month, day) if year else _next_date(month, day, today)
        end = date(last_year or start.year + spans_new_year, last_month, last_day)
    except ValueError:
        raise BadInputError(f'"{text}" is not a date in the calendar. Write it like "12-19 July".') from None
    if not 0 <= (end - start).days <= MAX_STAY_DAYS:
        raise BadInputError(f'"{text}" ends before it starts, or lasts a year. Give the first day, then the last.')
    return start, end


def _numbers(match: re.Match[str], is_month_first: bool) -> tuple[int, int, int]:
    """The year, month and day, with 0 for what is not said."""
    parts = (match.groupdict().get(name) or "0" for name in ("year", "month", "day"))
    year, month, day = (int(meanings("months").get(part, part)) for part in parts)
    return year and 2000 + year % 100, *((day, month) if is_month_first and month else (month, day))


def _months(text: str, today: date) -> Days | None:
    """Months or parts of them, or a season, which is three whole months as in the northern hemisphere."""
    year = max(map(int, re.findall(r"20\d\d", text)), default=0)
    if found := pattern(r"(?:(<=month_parts>)(?: of| de| in)?[ -])?(<=months>)").findall(text):
        (part, first), (last_part, last) = (
            (meanings("month_parts").get(part), int(meanings("months")[month])) for part, month in (found[0], found[-1])
        )
        earliest = today + timedelta(days=31 if first == today.month and pattern("<next>").search(text) else 0)
        start = _days_of_month(first, year and year - (first > last), earliest, part)[0]
        return start, _days_of_month(last, 0, start, last_part)[1]
    if season := pattern("<=seasons>").search(text):
        first = int(meanings("seasons")[season[0]])
        end = _days_of_month((first + 1) % 12 + 1, year and year + (first == 12), today)[1]
        return date(end.year - (first == 12), first, 1), end
    return None


def _weekdays(text: str, today: date) -> Days | None:
    if not (weekdays := [int(meanings("weekdays")[day]) for day in pattern("<=weekdays>").findall(text)]):
        return None
    start = next_weekday(weekdays[0], today + timedelta(days=bool(pattern("<next>").search(text))))
    return start, next_weekday(weekdays[-1], start)


def _next_date(month: int, day: int, today: date) -> date:
    year = today.year + ((month, day) < (today.month, today.day))
    while (month, day) == (2, 29) and not isleap(year):
        year += 1
    return date(year, month, day)


def next_weekday(weekday: int, earliest: date) -> date:
    return earliest + timedelta(days=(weekday - earliest.weekday()) % 7)


def _days_of_month(month: int, year: int, today: date, part: str | None = None) -> Days:
    """With 0 for the year, the first such month, or part of it, that is not yet over."""
    length = monthrange(year or today.year, month)[1]
    first, last = (length - 6, length) if part == "last_week" else _MONTH_PARTS.get(part or "", (1, length))
    days = date(year or today.year, month, first), date(year or today.year, month, min(last, length))
    return days if year or days[1] >= today else _days_of_month(month, today.year + 1, today, part)


def _named_days(text: str, today: date) -> Days | None:
    if not (named := pattern("<=named_days>").search(text)):
        return None
    tomorrow, until_sunday = today + timedelta(days=1), SUNDAY - today.weekday()
    next_first, next_last = _days_of_month(today.month % 12 + 1, 0, today)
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
        "christmas": (_next_date(12, 24, today), 2),
        "new_year": (_next_date(12, 31, today), 1),
        "easter": (easter_sunday - timedelta(days=2), 3),
    }[meanings("named_days")[named[0]]]
    return start, start + timedelta(days=nights)
