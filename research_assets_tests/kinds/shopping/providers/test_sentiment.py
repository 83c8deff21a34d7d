"""These use the real models, and download them if they are not cached."""

import json

import pytest

from research_assets.errors import BadInputError
from research_assets.kinds.shopping.providers.sentiment import is_on_side, judge_sentences, model_for, sides_of
from research_assets.providers.encoders.catalog import JUDGE, MULTILINGUAL
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.providers.encoders.weights import GRAPHS
from research_assets.schema import Opinion
from research_assets_tests.support import artifacts as a
from research_assets_tests.support.local_models import real_model


@pytest.mark.parametrize(
    ("language", "texts"),
    [
        (
            "en",
            ["Water came through the ceiling onto our bed.", "The owners treated us like royalty.", "We came in May."],
        ),
        ("de", ["Der Lüfter gab nach einer Woche den Geist auf.", "Ein herrlicher Garten!", "Wir kamen im Mai an."]),
    ],
)
def test_complaints_praise_and_narration_are_told_apart(language, texts):
    real_model(model_for(language))
    opinions = judge_sentences(texts, category="hotel", language=language)
    assert [opinion.sentiment for opinion in opinions] == ["negative", "positive", "neutral"]


@pytest.mark.parametrize(
    "text",
    [
        "You also get pre-infusion, which wets the grounds before the full pressure arrives.",
        "The rival Orsa Duo leaked all over our counter.",
        "Most cheap espresso machines make thin, sour coffee.",
        "What we didn't like",
    ],
)
def test_these_are_no_complaints_about_the_item(text):
    real_model(JUDGE)
    assert sides_of([text], "Kelvo Alto", "en", LocalModels())[0].sentiment != "negative"


def test_a_stored_remark_is_checked_for_its_side():
    real_model(JUDGE)
    remark = a.remark("The lid is flimsy and broke within a week.")
    assert [is_on_side(remark, side, "Kelvo Alto", LocalModels()) for side in ("negative", "positive")] == [True, False]
    assert not is_on_side(remark, "negative", "Kelvo Alto", None)


def test_every_spelling_of_english_goes_to_the_judge():
    assert {model_for(tag) for tag in ("en", "EN", "en-GB", "en_US", "")} == {JUDGE}


def test_odd_texts_keep_their_places():
    real_model(JUDGE)
    texts = [
        "",
        "Superb staff!",
        "12 ***",
        "Awful \ud800\x00",
        "Superb staff!",
        "It was filthy." + " " * 50_000,
    ]
    praise = Opinion(sentiment="positive", topics=["service"])
    assert judge_sentences(iter(texts), category="hotel") == [
        Opinion(sentiment="neutral"),
        praise,
        Opinion(sentiment="neutral"),
        Opinion(sentiment="negative"),
        praise,
        Opinion(sentiment="negative", topics=["cleanliness"]),
    ]


@pytest.mark.parametrize("texts", ["One sentence.", [None]])
def test_anything_but_a_list_of_strings_is_refused(texts):
    with pytest.raises(BadInputError, match="list of strings"):
        judge_sentences(texts, category="hotel")


def test_the_classifier_belongs_to_the_pinned_encoder():
    head = json.loads((GRAPHS / "multilingual.head.json").read_bytes())
    assert head["encoder"] == f"{MULTILINGUAL.repo_id}@{MULTILINGUAL.revision}"
