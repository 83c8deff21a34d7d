import pytest

from research_assets.kinds.shopping.reading.roundups.roles import similarities, sounds_like


@pytest.mark.parametrize(
    ("name", "role"),
    [
        ("Norvane Dome X3", "thing"),
        ("Trattoria Belvedo", "thing"),
        ("Margaret Olsen", "person"),
        ("North Harbour Road", "place"),
        ("Choosing Your Options", "label"),
        ("Wichtige Hinweise", "label"),
    ],
)
def test_a_name_that_was_never_seen_gets_its_role(name, role):
    found = sounds_like(name)
    assert max(found, key=found.get) == f"sounds_like_a_{role}"


def test_the_sentence_with_words_like_the_kind_is_the_nearest():
    found = similarities(
        "restaurant", ["Orla rents out boats", "Pomar is a bistro with a short menu", "Tejo sells maps"]
    )
    assert max(found) == found[1]
