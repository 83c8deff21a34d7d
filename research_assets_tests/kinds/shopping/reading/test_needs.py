import pytest

from research_assets import api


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
