import pytest

from research_assets import api
from research_assets.kinds.shopping.reading.query.amounts import is_a_price_limit


@pytest.mark.parametrize(
    ("text", "topic", "constraints", "uses"),
    [
        ("kettle with a timer, tiny kitchen, we mostly brew tea", "kettle", ["timer"], ["tiny kitchen", "brew tea"]),
        ("tablet for my son learning piano, no ads", "tablet", ["no ads"], ["learning piano"]),
        ("where can we eat in Porto, not too pricey, my dad is vegan", "restaurant", ["vegan"], ["affordable"]),
        ("Anna's bakery: best Trello alternatives", "Trello alternatives", [], []),
        ("Alto 3 vs Brio 2, which is better for a student?", "Alto 3 vs Brio 2 for a student", [], ["student"]),
        ("rooftop restaurant in Porto", "rooftop restaurant", [], ["rooftop"]),
        ("earbuds, need a microphone", "earbuds", ["microphone"], []),
        ("nice hotel in Porto", "hotel", [], []),
    ],
)
def test_uses_are_told_from_requirements(text, topic, constraints, uses):
    query = api.parse_query(text)
    assert (query.topic, query.constraints, query.uses) == (topic, constraints, uses)


@pytest.mark.parametrize(
    ("must", "expected"),
    [("less than 350 GBP", True), ("under $40", True), ("under 5 pounds", False), ("fees under $5", False)],
)
def test_a_price_limit_that_was_marked_as_a_must_have_is_the_budget(must, expected):
    assert is_a_price_limit(must) is expected


@pytest.mark.parametrize("number", range(1, 21))
def test_an_unknown_name_in_a_comparison_is_kept_whole(number):
    names = [f"Vela Uno {number}00", f"Orbe Due {number}50"]
    query = api.parse_query(" vs ".join(names))
    assert (query.named_items, query.budget_max) == (names, None)
