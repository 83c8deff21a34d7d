from datetime import date
from urllib.parse import parse_qs, urlsplit

import pytest

from research_assets.kinds.shopping.phases.stay import check_price_url, stay_for
from research_assets_tests.support import artifacts as a


def stay(today=a.TODAY, **parsed):
    return stay_for(a.task(**parsed), today)


def test_what_the_query_states_is_taken_without_assumptions():
    found = stay(start_date=date(2027, 7, 3), end_date=date(2027, 7, 8), adults=3, children=1, child_ages=[4], rooms=2)
    assert (found.nights, found.adults, found.child_ages, found.rooms, found.assumptions) == (5, 3, [4], 2, [])


@pytest.mark.parametrize(
    ("start", "end", "check_in", "nights", "why"),
    [
        (date(2027, 7, 1), date(2027, 7, 31), date(2027, 7, 10), 7, "No exact dates"),
        (date(2027, 7, 5), None, date(2027, 7, 5), 1, "No length of stay"),
        (None, None, date(2027, 4, 9), 2, "No dates"),
    ],
)
def test_assumed_dates_are_stated(start, end, check_in, nights, why):
    found = stay(start_date=start, end_date=end)
    assert (found.check_in, found.nights) == (check_in, nights)
    assert found.assumptions[0].startswith(why)


def test_refreshes_price_the_same_nights_until_those_have_passed():
    assert stay(today=date(2027, 4, 9)).check_in == date(2027, 4, 9)
    assert stay(today=date(2027, 4, 10)).check_in == date(2027, 5, 14)


@pytest.mark.parametrize(
    ("parsed", "ages"),
    [({}, [8, 8]), ({"children": 0}, []), ({"topic": "spa hotel"}, []), ({"children": 2, "child_ages": [3]}, [3, 8])],
)
def test_children_are_assumed_only_where_the_query_is_silent(parsed, ages):
    assert stay(**parsed).child_ages == ages


def test_only_hotels_have_a_stay():
    assert stay(category="restaurant") is None


def test_the_check_link_carries_the_name_dates_and_party():
    found = stay(start_date=date(2027, 7, 3), end_date=date(2027, 7, 8), child_ages=[4, 9])
    assert parse_qs(urlsplit(check_price_url("Sol & Mar #1", "Sóller", found)).query) == {
        "ss": ["Sol & Mar #1, Sóller"],
        "checkin": ["2027-07-03"],
        "checkout": ["2027-07-08"],
        "group_adults": ["2"],
        "group_children": ["2"],
        "age": ["4", "9"],
        "no_rooms": ["1"],
    }


def test_a_long_stay_with_exact_dates_is_kept():
    assert stay(start_date=date(2027, 7, 3), end_date=date(2027, 7, 31)).nights == 28
