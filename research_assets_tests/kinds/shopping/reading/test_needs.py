from datetime import date

import pytest

from research_assets import api
from research_assets.kinds.shopping.reading.query.refinement import refined


@pytest.mark.parametrize(
    ("text", "topic", "constraints", "uses"),
    [
        ("kettle with a timer, tiny kitchen, we mostly brew tea", "kettle", ["timer"], ["tiny kitchen", "brew tea"]),
        ("tablet for my son learning piano, no ads", "tablet", ["no ads"], ["son learning piano"]),
        ("where can we eat in Porto, not too pricey, my dad is vegan", "restaurant", ["vegan"], ["affordable"]),
        ("Anna's bakery: best Trello alternatives", "Trello alternatives", [], ["Anna's bakery"]),
        ("Alto 3 vs Brio 2, which is better for a student?", "Alto 3 vs Brio 2", [], ["student"]),
        ("rooftop restaurant in Porto", "rooftop restaurant", [], ["rooftop"]),
        ("earbuds, need a microphone", "earbuds", ["microphone"], []),
        ("nice hotel in Porto", "nice hotel", [], []),
    ],
)
def test_uses_are_told_from_requirements(text, topic, constraints, uses):
    query = api.parse_query(text)
    assert (query.topic, query.constraints, query.uses) == (topic, constraints, uses)


@pytest.mark.parametrize(
    ("words", "budget", "constraints"),
    [
        ("actually under $300, and no fans", 300, ["16GB RAM", "touchscreen", "no fans"]),
        ("32GB RAM", 500, ["touchscreen", "32GB RAM"]),
        ("no touchscreen", 500, ["16GB RAM", "no touchscreen"]),
        ("forget the budget, don't need a touchscreen", None, ["16GB RAM"]),
    ],
)
def test_a_refinement_changes_only_what_it_names(words, budget, constraints):
    query = refined(api.parse_query("laptop under $500, 16GB RAM, touchscreen"), words, date(2027, 1, 1))
    assert (query.topic, query.budget_max, query.constraints) == ("laptop", budget, constraints)
