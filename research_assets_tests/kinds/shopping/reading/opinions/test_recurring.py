import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from research_assets.kinds.shopping.reading.opinions import recurring_topics


def test_things_named_in_several_sentences_become_topics():
    sentences = [
        "The steam wand makes silky milk.",
        "I like its powerful steam wand, less so the grinder.",
        "Steam wands are rarely this good.",
        "The grinder is slow with oily beans.",
        "The drip tray is shallow.",
    ]
    expected = [["steam wand"], ["steam wand", "grinder"], ["steam wand"], ["grinder"], []]
    assert recurring_topics(sentences, language="en") == expected


@pytest.mark.parametrize(
    "sentences",
    [
        ["The first time was a bit odd.", "The next time was a bit better."],
        ["The kettle is fine.", "I sold the electric kettle.", "The kettles are fine.", "The electric kettle is red."],
        ["We met the Duke.", "The Duke was out."],
        ["The battery is weak.", "The battery died."],
        ["The hinge is stiff.", "The hinge is stiff."],
    ],
    ids=["vague nouns", "the subject itself", "names", "listed topics", "one sentence twice"],
)
def test_these_are_no_topics(sentences):
    assert recurring_topics(sentences, language="en", ignore=["Acme Kettle"]) == [[]] * len(sentences)


def test_a_part_may_share_its_first_word_with_the_subject():
    sentences = ["The kettle lid sticks.", "The kettle lid is loose."]
    assert recurring_topics(sentences, language="en", ignore=["kettle"]) == [["kettle lid"]] * 2


@pytest.mark.parametrize(
    ("language", "sentences", "topic"),
    [
        ("de", ["Das Mahlwerk ist lahm.", "Mit dem neuen Mahlwerk geht es."], "Mahlwerk"),
        ("es", ["El depósito de agua es frágil.", "Tiene un gran depósito de agua."], "depósito de agua"),
        ("fr", ["La buse à vapeur est courte.", "J'aime la buse à vapeur."], "buse à vapeur"),
        ("nl", ["Het stoompijpje is kort.", "Een handig stoompijpje."], "stoompijpje"),
    ],
)
def test_each_language_has_its_own_shape_of_noun(language, sentences, topic):
    assert recurring_topics(sentences, language=language) == [[topic], [topic]]


WORDS = st.sampled_from(["the", "a", "der", "el", "de", "lid", "Lid", "is", "s", "good", ".", "-", "'", "*"])


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(st.lists(st.text() | st.lists(WORDS).map(" ".join)), st.sampled_from(["en", "de", "es", "xx"]))
def test_any_sentences_give_one_list_each(sentences, language):
    assert len(recurring_topics(sentences, language=language, ignore=[""])) == len(sentences)
