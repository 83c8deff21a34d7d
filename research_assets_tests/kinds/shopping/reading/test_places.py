import pytest

from research_assets.kinds.shopping.reading.places import names_place


@pytest.mark.parametrize(
    ("text", "location", "named"),
    [
        ("Where to stay in MALAGA", "Málaga", True),
        ("A week on Majorca", "Mallorca", True),
        ("A week on Menorca", "Mallorca", False),
        ("Lisbon: the most central stays", "central Lisbon", True),
        ("Hotels in Romeoville", "Rome", False),
        ("Main Street, Paris, TX", "Paris, Texas", True),
        ("Hotels in Paris, France", "Paris, Texas", False),
        ("The best hotels in York, England", "New York", False),
        ("The best hotels in Australia", "Austria", False),
        ("Hotel Alba, Rua Nova 4, 1100 Lisbon", "Lisbon, Portugal", True),
        ("", "Rome", False),
        ("Anything", ",", True),
    ],
)
def test_a_place_is_known_under_other_spellings_but_not_confused_with_another(text, location, named):
    assert names_place(text, location) is named
