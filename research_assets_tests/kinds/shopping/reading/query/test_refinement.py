from datetime import date

import pytest

from research_assets.errors import BadInputError
from research_assets.kinds.shopping.reading.query.parser import parse_query
from research_assets.kinds.shopping.reading.query.refinement import refined

LAPTOP = "laptop under $500, 16GB RAM, touchscreen"


def refine(query, words, price=None):
    return refined(parse_query(query, today=date(2027, 1, 1)), words, date(2027, 1, 1), price)


@pytest.mark.parametrize(
    ("words", "budget", "constraints"),
    [
        ("actually under $300, and no fans", 300, ["16GB RAM", "touchscreen", "no fans"]),
        ("32GB RAM", 500, ["touchscreen", "32GB RAM"]),
        ("make that at least 24 GB of RAM", 500, ["touchscreen", "at least 24 GB of RAM"]),
        ("512GB SSD", 500, ["16GB RAM", "touchscreen", "512GB SSD"]),
        ("no touchscreen", 500, ["16GB RAM", "no touchscreen"]),
        ("forget the budget, don't need a touchscreen", None, ["16GB RAM"]),
    ],
)
def test_a_refinement_changes_only_what_it_names(words, budget, constraints):
    query, notes = refine(LAPTOP, words)
    assert (query.topic, query.budget_max, query.budget_currency) == ("laptop", budget, "USD")
    assert (query.constraints, notes) == (constraints, [])


def test_a_need_restated_in_another_unit_is_replaced():
    assert refine("tent under 5 lbs", "under 1.8 kg")[0].constraints == ["under 1.8 kg"]


def test_a_replaced_need_leaves_the_topic():
    query, _ = refine("50 inch TV", "make it 75 inch")
    assert (query.topic, query.constraints) == ("TV", ["75 inch"])


def test_new_dates_replace_the_old_and_the_rest_of_the_stay_is_kept():
    query, _ = refine("hotel in Graz 3-7 June for 2 adults", "make it 10-12 July")
    assert (query.start_date, query.end_date) == (date(2027, 7, 10), date(2027, 7, 12))
    assert (query.location, query.adults) == ("Graz", 2)


@pytest.mark.parametrize(
    ("price", "budget", "reason"), [(449.99, 449, "the pick's 449.99 USD"), (None, 400, "80%"), (620, 400, "80%")]
)
def test_cheaper_is_a_budget_below_the_pick_or_else_the_budget(price, budget, reason):
    query, (note,) = refine(LAPTOP, "anything cheaper?", price)
    assert (query.budget_max, query.constraints) == (budget, ["16GB RAM", "touchscreen"])
    assert reason in note


def test_cheaper_with_nothing_to_go_by_asks_for_a_figure():
    with pytest.raises(BadInputError, match="Cheaper than what"):
        refine("laptop", "a little cheaper")


def test_words_that_are_not_understood_are_named_and_become_no_need():
    query, notes = refine(LAPTOP, "under $350, you know how it is")
    assert (query.budget_max, query.constraints) == (350, ["16GB RAM", "touchscreen"])
    assert notes == ["Not understood, and left out: “you know how it is”."]
