import pytest

from research_assets.kinds.shopping.reading.opinions import Tally, lexicon_sentiment, tally_opinion


@pytest.mark.parametrize(
    ("sentence", "language", "sentiment"),
    [
        ("The garden is LOVELY.", "en", "positive"),
        ("The lid is flimsy.", "en", "negative"),
        ("We came by train as well.", "en", "neutral"),
        ("The sheets weren’t very clean.", "en", "negative"),
        ("No problems in two years.", "en", "positive"),
        ("No, it is excellent.", "en", "positive"),
        ("Pretty and comfortable, but noisy.", "en", "negative"),
        ("Noisy, but comfortable.", "en", "positive"),
        ("The handle is too short.", "en", "negative"),
        ("There was no kettle.", "en", "negative"),
        ("I expected a comfortable bed.", "en", "neutral"),
        ("You can't go wrong.", "en", "positive"),
        ("Das Bad war nicht sauber.", "de", "negative"),
        ("Ein schönes Haus.", "de", "positive"),
        ("Wir waren schon im Mai dort.", "de", "neutral"),
        ("Una cama incomoda.", "es", "negative"),
        ("Ce n'est pas l'idéal.", "fr", "negative"),
        ("Heerlijke soep.", "nl", "positive"),
        ("Personalen var super.", "sv", "positive"),
    ],
)
def test_the_lexicon_weighs_words_in_their_context(sentence, language, sentiment):
    assert lexicon_sentiment(sentence, language) == sentiment


def test_a_negation_that_reverses_a_word_is_not_counted_again():
    assert tally_opinion("Not clean, no towels, great view", "en") == Tally(praise=1, complaints=1, bare_negations=1)
