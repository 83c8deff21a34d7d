"""Reads dates: days, ranges, months, seasons, and words such as "next weekend"."""

import re
from datetime import date, timedelta
from typing import Any

from research_assets.errors import BadInputError
from research_assets.kinds.shopping.reading.query import calendar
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


def read_dates(typed: str, today: date, assumptions: list[str]) -> dict[str, Any]:
    """The fields that words such as "4 May for 3 nights" set."""
    length = pattern(r"(?<!\w)(\d\d?|<=numbers>)[ -](<=stay_units>)").search(fold(typed))
    stay = typed[length.start() : length.end()] if length else ""
    rest = typed.replace(stay, "")
    for link in reversed(list(pattern(r"^(?:[ ,]|<when>)+|(?:[ ,]|<when>)+$").finditer(fold(rest)))):
        rest = rest[: link.start()] + rest[link.end() :]
    period, text = ", ".join(filter(None, (rest, stay))) or None, fold(rest)
    if not (days := _explicit_days(text, today) or _months(text, today) or _named_days(text, today)):
        return {"period": period}
    if not re.search(r"20\d\d", text) or re.search(r"\b(?:0?\d|1[012])/", text):
        spelt = " to ".join(f"{day.day} {day:%B %Y}" for day in dict.fromkeys(days))
        assumptions.append(f'"{rest}" is taken to mean {spelt}.')
    if days[1] < today:
        assumptions.append(f'"{rest}" is in the past, and is used as typed.')
    nights = count_of(length[1]) * int(meanings("stay_units")[length[2]]) if length and days[0] == days[1] else 0
    return {"period": period, "start_date": days[0], "end_date": days[1] + timedelta(days=nights)}


def _explicit_days(text: str, today: date) -> calendar.Days | None:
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
        start = date(year, month, day) if year else calendar.next_date(month, day, today)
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


def _months(text: str, today: date) -> calendar.Days | None:
    if not (found := pattern(r"(?:(<=month_parts>)(?: of| de| in)?[ -])?(<=months>)").findall(text)):
        return None
    (part, first), (last_part, last) = (
        (meanings("month_parts").get(part), int(meanings("months")[month])) for part, month in (found[0], found[-1])
    )
    years = [int(year) for year in re.findall(r"20\d\d", text)]
    earliest = today + timedelta(days=31 if first == today.month and pattern("<next>").search(text) else 0)
    start = calendar.days_of_month(first, years[-1] - (first > last) if years else None, earliest, part)[0]
    return start, calendar.days_of_month(last, None, start, last_part)[1]


def _named_days(text: str, today: date) -> calendar.Days | None:
    if named := pattern("<=named_days>").search(text):
        return calendar.named_days(meanings("named_days")[named[0]], today)
    if weekdays := [int(meanings("weekdays")[day]) for day in pattern("<=weekdays>").findall(text)]:
        start = calendar.next_weekday(weekdays[0], today + timedelta(days=bool(pattern("<next>").search(text))))
        return start, calendar.next_weekday(weekdays[-1], start)
    season = pattern("(?P<season><=seasons>)" + _YEAR).search(text)
    return season and calendar.days_of_season(int(meanings("seasons")[season[1]]), int(season[2] or 0), today)
