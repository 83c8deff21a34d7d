import pytest

from research_assets.service.asking import kind_for


@pytest.mark.parametrize(
    ("query", "kind"),
    [
        ("which laptop should I get for college?", "shopping"),
        ("where can we sleep near Lake Bled in May?", "shopping"),
        ("quiet kettle", "shopping"),
        ("", "shopping"),
        ("How does road noise affect birdsong?", "literature"),
        ("What methods reduce bias in speech recognition?", "literature"),
        ("more like 10.1234/abcd.5", "literature"),
        ("How do I change the port that the server listens on?", "answers"),
        ("what does my contract say about overtime", "answers"),
    ],
)
def test_the_wording_chooses_the_kind(query, kind):
    assert kind_for(query).name == kind
