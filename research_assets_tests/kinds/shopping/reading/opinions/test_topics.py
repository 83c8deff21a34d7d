import pytest

from research_assets.kinds.shopping.reading.opinions import listed_topics


@pytest.mark.parametrize(
    ("sentence", "category", "language", "topics"),
    [
        ("Spotless rooms, rude staff, dirty towels.", "hotel", "en", ["cleanliness", "room", "service"]),
        ("Room service was first rate.", "hotel", "en", ["service"]),
        ("The salmon was overpriced.", "restaurant", "en", ["food", "price"]),
        ("The battery outlasts the screen.", "laptop", "en", ["battery", "display"]),
        ("The battery outlasts the screen.", "hotel", "en", []),
        ("The API needs a subscription.", "software", "en", ["integrations", "price"]),
        ("They came on time.", "service", "en", ["punctuality"]),
        ("Das Doppelzimmer und das Frühstücksbuffet", "hotel", "de", ["room", "food"]),
        ("Die Bedienung ist gut.", "restaurant", "de", ["service"]),
        ("Die Bedienung ist gut.", "product", "de", ["usability"]),
        ("Buena ubicacion y piscina", "hotel", "es", ["location", "facilities"]),
        ("L'accueil et la salle de bains", "hotel", "fr", ["service", "room"]),
        ("Het hoofdgerecht was duur.", "restaurant", "nl", ["food", "price"]),
    ],
)
def test_topics_suit_the_category_and_language(sentence, category, language, topics):
    assert listed_topics(sentence, category=category, language=language) == topics
