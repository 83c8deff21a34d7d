"""The topics of each category, found by keywords."""

from research_assets.kinds.shopping.reading.opinions.vocabulary import tokens_of, vocabulary


def _own_lists(*topics: str) -> dict[str, str]:
    return {topic: topic for topic in topics}


# For each category: a list of data/topics.toml, and the topic that its words show there.
_TOPIC_OF_LIST = {
    "hotel": {
        **_own_lists("price", "service", "location", "food", "room", "cleanliness", "facilities", "ambience"),
        "rates": "price",
        "surroundings": "location",
        "view": "location",
        "hotel_dining": "food",
    },
    "restaurant": {
        **_own_lists("price", "service", "location", "food", "drinks", "cleanliness", "ambience"),
        "waiting": "service",
        "view": "location",
        "dishes": "food",
        "dining_room": "ambience",
    },
    "product": {
        **_own_lists("price", "quality", "reliability", "performance", "usability", "setup", "design", "size"),
        **_own_lists("battery", "display", "sound", "noise", "comfort", "connectivity", "maintenance", "software"),
        **_own_lists("features", "support", "delivery"),
    },
    "software": {
        **_own_lists("price", "usability", "setup", "features", "integrations", "performance", "reliability"),
        **_own_lists("security", "support"),
        "subscription": "price",
    },
    "service": {
        **_own_lists("price", "service", "punctuality", "communication", "reliability", "support", "delivery"),
        "rates": "price",
        "subscription": "price",
        "waiting": "punctuality",
        "workmanship": "quality",
    },
}
_ALL_LISTS = tuple(sorted({name for lists in _TOPIC_OF_LIST.values() for name in lists}))


def listed_topics(sentence: str, *, category: str, language: str) -> list[str]:
    """The category's topics that the sentence touches, in its order. An unknown category counts as a product."""
    topic_of = _TOPIC_OF_LIST.get(category, _TOPIC_OF_LIST["product"])
    phrases = vocabulary("topics", (*topic_of, "idioms"), language).scan(tokens_of(sentence))
    return list(dict.fromkeys(topic_of[name] for _, names in phrases for name in names if name in topic_of))


def is_listed_keyword(phrase: str, language: str) -> bool:
    """Whether the whole phrase is a keyword of some category's topic."""
    found = list(vocabulary("topics", _ALL_LISTS, language).scan(tokens_of(phrase)))
    return len(found) == 1 and bool(found[0][1])
