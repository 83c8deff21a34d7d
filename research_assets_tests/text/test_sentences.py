import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from research_assets.text.sentences import guess_language, split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["The pool was warm.", "Was it clean?", "Yes!"],
        ["It costs $1,299.99.", "We rate it 4.5 out of 5.", "Buy it."],
        ["Dr. Okafor met us at St. Anne's, approx. 2 km away.", "We walked."],
        ["Rates were 9. 6% and 14.7% (P = 0. 02).", "It ended in 2019.", "25 patients stayed."],
        ["It is our No. 1 pick.", "The rest lag behind."],
        ['She said "never again."', "We agreed."],
        ["Das Zimmer im 3. Stock war z.B. sehr hell.", "Es kostete ca. 90 Euro."],
        ["Muy bonito.", "¿Volveríamos?", "¡Claro!"],
        ["the room was tiny.", "the staff were kind"],
        ["It was... fine, I suppose."],
        ["1. Acme Brewer at shop.example.com"],
        ["The U.S. shop sells the Acme S.", "It is smaller."],
    ],
)
def test_text_is_cut_at_sentence_ends_only(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_a_line_break_ends_a_sentence_and_wordless_lines_are_dropped():
    assert split_sentences("Quiet rooms\n\n***\n  Slow lift  ") == ["Quiet rooms", "Slow lift"]


def test_a_line_that_is_only_a_price_is_kept():
    assert split_sentences("Acme Brewer\n$499") == ["Acme Brewer", "$499"]


def test_a_missing_space_after_the_stop_still_ends_the_sentence():
    assert split_sentences("Great pool.The bar was shut.") == ["Great pool.", "The bar was shut."]


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(st.text() | st.text(alphabet='aB1 .!?\n"。'))
def test_sentences_are_verbatim_and_in_order(text):
    position = 0
    for sentence in split_sentences(text):
        position = text.find(sentence, position)
        assert position >= 0
        position += len(sentence)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("The room was clean and the staff were kind.", "en"),
        ("Das Zimmer war sauber und das Personal sehr nett.", "de"),
        ("La habitación estaba limpia y el personal es muy amable.", "es"),
        ("La chambre était propre et le personnel très aimable.", "fr"),
        ("De kamer was schoon en het personeel erg aardig.", "nl"),
        ("La camera era pulita e il personale molto gentile.", "it"),
        ("O quarto estava limpo e os funcionários são muito simpáticos.", "pt"),
    ],
)
@pytest.mark.parametrize("default", ["en", "de"])
def test_function_words_give_the_language_away(text, language, default):
    assert guess_language(text, default) == language


@pytest.mark.parametrize("text", ["", "Top!", "La Palma is lovely", "Hotel de la Plage", "Casa del Mar y Sol"])
def test_without_clear_signs_the_default_language_stands(text):
    assert guess_language(text) == "en"
    assert guess_language(text, default="sv") == "sv"
