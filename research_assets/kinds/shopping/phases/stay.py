"""The dates and party that a hotel is priced for, with what had to be assumed."""

import re
from calendar import FRIDAY, SATURDAY
from datetime import date, timedelta
from urllib.parse import urlencode

from research_assets.kinds.shopping.models import ParsedQuery, Stay, Task
from research_assets.kinds.shopping.reading.categories import traits_of
from research_assets.kinds.shopping.reading.query.dates import next_weekday
from research_assets.kinds.shopping.reading.word_lists import word_pattern
from research_assets.rendering.wording import days

_WEEK = timedelta(days=7)
_CHILD_AGE = 8


def stay_for(task: Task, today: date) -> Stay | None:
    parsed = task.parsed
    if not traits_of(parsed.category).priced_by_stay:
        return None
    check_in, check_out, assumed = _dates(parsed, task.created_at.date(), today)
    if not parsed.adults:
        assumed.append("No number of adults was given, so two are assumed.")
    ages = list(parsed.child_ages)
    if parsed.children is None and not ages and word_pattern("planning", "family").search(parsed.topic):
        ages = [_CHILD_AGE] * 2
        assumed.append(f"A family is taken to have two children aged {_CHILD_AGE}.")
    elif (missing := (parsed.children or 0) - len(ages)) > 0:
        ages += [_CHILD_AGE] * missing
        assumed.append(f"Children whose age was not given are taken to be {_CHILD_AGE}.")
    adults, rooms = parsed.adults or 2, parsed.rooms or 1
    return Stay(
        check_in=check_in, check_out=check_out, adults=adults, child_ages=ages, rooms=rooms, assumptions=assumed
    )


def check_price_url(name: str, location: str | None, stay: Stay) -> str:
    query = {
        "ss": f"{name}, {location}" if location else name,
        "checkin": stay.check_in,
        "checkout": stay.check_out,
        "group_adults": stay.adults,
        "group_children": len(stay.child_ages),
        "age": stay.child_ages,
        "no_rooms": stay.rooms,
    }
    return f"https://www.booking.com/searchresults.html?{urlencode(query, doseq=True)}"


def _dates(parsed: ParsedQuery, asked_on: date, today: date) -> tuple[date, date, list[str]]:
    start, end = parsed.start_date, parsed.end_date
    if start is None:
        # Counted from the day of asking, so that refreshes price the same nights until those have passed.
        check_in = next_weekday(FRIDAY, asked_on + 4 * _WEEK)
        check_in = check_in if check_in >= today else next_weekday(FRIDAY, today + 4 * _WEEK)
        check_out, why = check_in + timedelta(days=2), "No dates were given"
    elif end is None or end == start:
        check_in, check_out, why = start, start + timedelta(days=1), "No length of stay was given"
    elif not _is_a_stretch_of_the_year(start, end, parsed.period):
        return start, end, []
    else:
        earliest = start + _WEEK if end - start > 3 * _WEEK else start
        check_in = min(next_weekday(SATURDAY, max(earliest, today)), end)
        check_out, why = check_in + _WEEK, "No exact dates were given"
    return check_in, check_out, [f"{why}, so {days(check_in, check_out)} is assumed."]


def _is_a_stretch_of_the_year(start: date, end: date, period: str | None) -> bool:
    """Such as "July" or "late summer", as opposed to the days of arrival and departure."""
    whole_months = start.day == 1 and (end + timedelta(days=1)).day == 1
    no_day_named = period is not None and not re.search(r"(?<!\d)\d{1,2}(?!\d)", period)
    return whole_months or (no_day_named and end - start > _WEEK)
