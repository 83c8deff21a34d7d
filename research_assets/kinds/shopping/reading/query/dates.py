"""Reads the dates of a query: days, ranges, months, seasons, and words such as "next weekend"."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta

from research_assets.errors import BadInputError
from research_assets.kinds.shopping.reading.query.calendar import (
    Days,
    days_of_month,
    days_of_season,
    named_days,
    next_date,
    next_weekday,
    spell,
)
from research_assets.kinds.shopping.reading.query.draft import Draft

_DAY = r"(?<![\w.,$€£])(?P<day>\d{1,2})(?:<day_endings>|\.)?(?!\w)"
_YEAR = r"(?:,? (?:<of> )?(?P<year>20\d\d)(?! ?[\w€$£]*[€$£]| eur| usd|\w))?"
_MONTH = r"(?P<month><=months>)\.?"
_DAY_FORMS = (
    r"(?<![\w-])(?P<year>20\d\d)-(?P<month>\d\d?)-(?P<day>\d\d?)(?!\d)",
    r"(?<![\w.])(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>20\d\d|\d\d)?(?!\d)",
    r"(?<![\w/])(?P<day>\d\d?)/(?P<month>\d\d?)(?:/(?P<year>20\d\d|\d\d))?(?![\w/])",
    _DAY + r" ?(?:<of> )?" + _MONTH + _YEAR,
    _MONTH
    + " (?:the )?"
    + _DAY
    + r"(?! ?<adults|people|children|rooms|measures>| <=stay_units>|[.,]\d| ?[€$])"
    + _YEAR,
)
_UNTIL = r" ?(?:<to|and>|-) ?(?:<articles> )?"
_LENGTH = r"(?:<for> )?(?<!\w)(?P<count>\d{1,2}|<=numbers>)[ -](?P<unit><=stay_units>)"


@dataclass(frozen=True)
class Day:
    """A day as typed, perhaps without its month or year."""

    day: int
    month: int | None
    year: int | None


@dataclass(frozen=True)
class Period:
    start: int
    end: int
    days: Days
    is_guess: bool = True
    """The words could mean other days, so the report says which were taken."""


def read_dates(draft: Draft, today: date, *, is_trip: bool) -> None:
    """Outside a trip, "August", "Christmas" and "winter" are more often part of the topic than a date."""
    readers: list[Callable[[Draft, date, bool], Period | None]] = [_explicit_days, _months, _named_days]
    readers += [_weekdays, _season] if is_trip else []
    period = next((found for reader in readers if (found := reader(draft, today, is_trip))), None)
    if period:
        typed = draft.text[period.start : period.end].strip(" ,")
        draft.take(draft.back_over(period.start, "when"), period.end)
        draft.fields.update(period=typed, start_date=period.days[0], end_date=period.days[1])
        if period.is_guess:
            draft.assumptions.append(f'"{typed}" is taken to mean {spell(period.days)}.')
        if period.days[1] < today:
            draft.assumptions.append(f'"{typed}" is in the past, and is used as typed.')
    _drop_current_year(draft, today)


def read_stay_length(draft: Draft) -> None:
    """ "For 3 nights" ends a stay whose first day is known, and otherwise joins the period's words."""
    length = draft.find(_LENGTH)
    if not length or draft.word_after(length.end(), "dimensions") is not None:
        return
    nights = draft.number(length["count"]) * int(draft.meaning("stay_units", length["unit"]))
    typed = draft.text[length.start("count") : length.end()]
    draft.take(*length.span())
    fields = draft.fields
    fields["period"] = f"{fields['period']}, {typed}" if "period" in fields else typed
    if "start_date" in fields and fields["start_date"] == fields["end_date"]:
        fields["end_date"] += timedelta(days=nights)


def _explicit_days(draft: Draft, today: date, is_trip: bool) -> Period | None:
    forms = _day_forms(draft, is_trip)
    first = min(filter(None, map(draft.find, forms)), key=re.Match.start, default=None)
    if first is None:
        return None
    start, end = first.span()
    second = None
    if until := draft.at(_UNTIL, end):
        second = next(filter(None, (draft.at(form, until.end()) for form in forms)), None)
        if second is None and first.start("month") < first.start("day"):
            second = draft.at(_DAY + _YEAR, until.end())
    if second:
        end = second.end()
    elif earlier := draft.find(_DAY + _UNTIL + "$", 0, start):
        first, second, start = earlier, first, earlier.start()
    found = [first, second] if second else [first]
    if not is_trip and not second and first.start("month") < first.start("day") and not _is_announced(draft, start):
        return None
    slashed = [match for match in found if "/" in match[0]]
    month_first = any(int(match["month"]) > 12 for match in slashed)
    if slashed and not second and not first["year"] and not _is_plausible_slashed_day(draft, first):
        return None
    days = [_day(draft, match, month_first) for match in found]
    is_guess = not any(day.year for day in days) or any(int(match["day"]) <= 12 for match in slashed)
    return Period(start, end, _resolve(days[0], days[-1], today, draft.text[start:end]), is_guess)


def _day_forms(draft: Draft, is_trip: bool) -> list[str]:
    """Only the forms that could match, since compiling a pattern costs more than the rest of the reading."""
    if not draft.has_digits:
        return []
    iso, dotted, slashed, *worded = _DAY_FORMS
    return [iso, *([dotted, slashed] if is_trip else []), *(worded if draft.find("<=months>") else [])]


def _is_plausible_slashed_day(draft: Draft, match: re.Match[str]) -> bool:
    """ "On 14/5" is a day; "24/7" and "rated 9/10" are not."""
    return match[0] != "24/7" and _is_announced(draft, match.start())


def _is_announced(draft: Draft, position: int) -> bool:
    start = draft.word_before(position, "when")
    return start is not None and draft.rest[start:position].strip() not in ("for", "the", "fur", "para", "pour")


def _day(draft: Draft, match: re.Match[str], month_first: bool) -> Day:
    parts = match.groupdict()
    month, year = parts.get("month"), parts.get("year")
    day = int(parts["day"])
    number = None if not month else int(month if month.isdecimal() else draft.meaning("months", month))
    if month_first and number is not None:
        day, number = number, day
    return Day(day, number, 2000 + int(year) % 100 if year else None)


def _resolve(first: Day, last: Day, today: date, typed: str) -> Days:
    """Fills in what either end leaves out from the other, and the year from today."""
    first_month, last_month = first.month, last.month
    if first_month is None and last_month is not None:
        first_month = last_month if first.day <= last.day else (last_month - 2) % 12 + 1
    elif last_month is None and first_month is not None:
        last_month = first_month if first.day <= last.day else first_month % 12 + 1
    opening, closing = (first_month or 0, first.day), (last_month or 0, last.day)
    year = first.year or (last.year and last.year - (opening > closing))
    try:
        start = date(year, *opening) if year else next_date(*opening, today)
        end = date(last.year or start.year + (opening > closing), *closing)
    except ValueError:
        raise BadInputError(f'"{typed}" is not a date in the calendar. Write it like "12-19 July".') from None
    if end < start or (end - start).days > 330:
        raise BadInputError(f'"{typed}" ends before it starts, or lasts a year. Give the first day, then the last.')
    return start, end


def _months(draft: Draft, today: date, is_trip: bool) -> Period | None:
    for found in draft.find_all(r"(?P<month><=months>)"):
        match = draft.at(_MONTH + _YEAR, found.start()) or found
        part = draft.find(r"(?P<part><=month_parts>)[ -]$", 0, match.start())
        year = int(match["year"]) if match["year"] else None
        start, end = (part or match).start(), match.end()
        if not (part or year or _is_month_here(draft, match, is_trip)):
            continue
        month = int(draft.meaning("months", match["month"]))
        earliest = today
        if draft.word_before(start, "next") is not None and month == today.month:
            earliest = today + timedelta(days=31)
        days = days_of_month(month, year, earliest, part and draft.meaning("month_parts", part["part"]))
        if last := draft.at(r" ?(?:<to|and|or>|[-/]) ?" + _MONTH + _YEAR, end):
            closing = int(draft.meaning("months", last["month"]))
            if last["year"] and not year:
                days = days_of_month(month, int(last["year"]) - (month > closing), today, None)
            days, end = (days[0], days_of_month(closing, None, days[0], None)[1]), last.end()
        return Period(start, end, days, is_guess=not year or bool(part))
    return None


def _is_month_here(draft: Draft, match: re.Match[str], is_trip: bool) -> bool:
    """Not the "mar" of "Lloret de Mar", the "May" of "Cape May" or a lock called August."""
    if _is_announced(draft, match.start()):
        return match["month"] != "mar" or draft.language == "en"
    inside_name = draft.word_before(match.start(), "name_parts") is not None
    return (
        is_trip and match["month"] != "mar" and not inside_name and not draft.at(r" (?:be|have|allow)\b", match.end())
    )


def _named_days(draft: Draft, today: date, is_trip: bool) -> Period | None:
    for match in draft.find_all("<=named_days>"):
        name = draft.meaning("named_days", match[0])
        is_feast = name in ("christmas", "new_year", "easter")
        ends_phrase = draft.at(r" ?(?:$|[\0,.?!\d]|<links|at_most>)", match.end())
        if (is_trip and ends_phrase) or (not is_feast and name not in ("today", "month", "week") and ends_phrase):
            return Period(*match.span(), named_days(name, today))
    return None


def _weekdays(draft: Draft, today: date, is_trip: bool) -> Period | None:
    match = draft.find(r"(?P<first><=weekdays>)(?: ?(?:<to>|-) ?(?P<last><=weekdays>))?(?: <next>| night| evening)?")
    if not match:
        return None
    is_next = draft.word_before(match.start(), "next") is not None
    start = next_weekday(int(draft.meaning("weekdays", match["first"])), today + timedelta(days=is_next))
    end = next_weekday(int(draft.meaning("weekdays", match["last"])), start) if match["last"] else start
    return Period(*match.span(), (start, end))


def _season(draft: Draft, today: date, is_trip: bool) -> Period | None:
    match = draft.find(r"(?P<season><=seasons>)" + _YEAR)
    if not match or not (match["year"] or draft.word_before(match.start(), "when") is not None):
        return None
    year = int(match["year"]) if match["year"] else None
    return Period(*match.span(), days_of_season(int(draft.meaning("seasons", match["season"])), year, today))


def _drop_current_year(draft: Draft, today: date) -> None:
    """The year of "best laptops 2027" asks only for recent advice."""
    for match in draft.find_all(r"(?<![\w$€£.,-])\(?(20\d\d)\)?(?= ?(?:$|[\0,?]|<links|at_most>))"):
        is_amount = draft.word_before(match.start(), "at_most", "about", "budget", "to", "and") is not None
        if abs(int(match[1]) - today.year) <= 1 and not is_amount:
            draft.take(draft.back_over(match.start(), "when", "of"), match.end())
