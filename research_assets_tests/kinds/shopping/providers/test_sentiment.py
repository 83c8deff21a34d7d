"""These use the real models, and download them if they are not cached."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files

import numpy as np
import pytest

from research_assets.errors import BadInputError
from research_assets.kinds.shopping.models.page import Opinion
from research_assets.kinds.shopping.providers.sentiment import (
    SentimentJudge,
    judge_sentences,
    load_judge,
    model_is_downloaded,
)
from research_assets.kinds.shopping.providers.sentiment.judge import encoder_for
from research_assets.providers.encoders.catalog import ENGLISH, MULTILINGUAL
from research_assets.providers.encoders.loading import load_encoder
from research_assets_tests.support.local_models import real_model


def real_judge(language):
    real_model(encoder_for(language))
    return load_judge(language)


def sentiments(judge, texts, language="en"):
    return [opinion.sentiment for opinion in judge.judge(texts, category="hotel", language=language)]


def test_the_model_understands_what_the_lexicon_cannot():
    texts = ["Water came through the ceiling onto our bed.", "The owners treated us like royalty.", "We came in May."]
    assert sentiments(SentimentJudge(), texts) == ["neutral"] * 3
    assert sentiments(real_judge("en"), texts) == ["negative", "positive", "neutral"]


def test_other_languages_get_the_multilingual_model():
    judge = real_judge("de")
    texts = ["Der Lüfter gab nach einer Woche den Geist auf.", "Ein herrlicher Garten!", "Wir kamen im Mai an."]
    assert judge.name == MULTILINGUAL.repo_id
    assert sentiments(judge, texts, "de") == ["negative", "positive", "neutral"]


def test_the_english_model_leaves_other_languages_to_the_lexicon():
    assert sentiments(real_judge("en"), ["Sucio y ruidoso.", "Muy limpio."], "es") == ["negative", "positive"]


def test_threads_and_spellings_of_a_language_share_one_encoder():
    with ThreadPoolExecutor() as pool:
        judges = list(pool.map(real_judge, ["en", "EN", "en-GB", "en_US"]))
    assert {judge.classifier._encoder for judge in judges} == {load_encoder(ENGLISH, download=False)}
    assert judges[0].name == ENGLISH.repo_id
    assert model_is_downloaded("en")


def test_a_vector_does_not_depend_on_the_batch():
    encoder = real_model(ENGLISH)
    texts = [f"Room {number} was {'very ' * (number * 7 % 60)}small." for number in range(32)]
    together = encoder.encode(texts)
    for index in (0, 8, 31):
        np.testing.assert_allclose(encoder.encode([texts[index]])[0], together[index], atol=1e-5)


def test_odd_texts_keep_their_places():
    texts = ["", "Superb staff!", "12 ***", "Awful \ud800\x00", "Superb staff!", "Filthy. " * 5000]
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


@pytest.mark.parametrize("spec", [ENGLISH, MULTILINGUAL], ids=lambda spec: spec.key)
def test_the_weights_belong_to_the_pinned_encoder(spec):
    weights = files("research_assets.kinds.shopping.providers.sentiment") / "weights" / f"{spec.key}.json"
    assert json.loads(weights.read_text())["encoder"] == f"{spec.repo_id}@{spec.revision}"


def test_asking_whether_the_model_is_there_imports_nothing_heavy():
    code = (
        "import sys; from research_assets.kinds.shopping.providers.sentiment import model_is_downloaded as ask;"
        "ask('en');"
        "print(*{'numpy', 'tokenizers', 'huggingface_hub.file_download'} & set(sys.modules), end='')"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == ""
