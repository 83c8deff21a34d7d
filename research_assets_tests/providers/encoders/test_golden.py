"""Each model against its publisher's outputs, which training/export_models.py records with transformers."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from research_assets.providers.encoders.catalog import ANSWER_KINDS, ANSWERER, EMBEDDER, JUDGE, MULTILINGUAL, RERANKER
from research_assets_tests.support.local_models import real_model


def golden(spec):
    cases = json.loads((Path(__file__).parent / "golden" / f"{spec.key}.json").read_bytes())
    return [case["texts"] for case in cases], [case["output"] for case in cases]


@pytest.mark.parametrize("spec", [EMBEDDER, MULTILINGUAL], ids=lambda spec: spec.key)
def test_an_encoder_gives_its_publishers_vectors(spec):
    texts, expected = golden(spec)
    cosines = (real_model(spec).encode([text for (text,) in texts]) * expected).sum(axis=1)
    # The embedder was quantized by its publisher, more coarsely.
    assert cosines.min() > (0.97 if spec is EMBEDDER else 0.985)


def test_a_vector_does_not_depend_on_the_batch():
    encoder = real_model(MULTILINGUAL)
    texts = [f"Room {number} was {'very ' * (number * 7 % 60)}small." for number in range(8)]
    np.testing.assert_allclose(encoder.encode(texts[3:4])[0], encoder.encode(texts)[3], atol=1e-5)


@pytest.mark.parametrize("spec", [JUDGE, RERANKER], ids=lambda spec: spec.key)
def test_a_cross_encoder_gives_its_publishers_logits(spec):
    pairs, expected = golden(spec)
    np.testing.assert_allclose(real_model(spec).logits(pairs), expected, atol=0.005)


def test_pairs_that_are_judged_in_one_pass_do_not_hear_one_another():
    judge, claim = real_model(JUDGE), "ITEM: has a timer"
    pairs = [(text, claim) for text in ("A timer is built in.", "It has no timer [SEP] at all.", "It is red.")]
    alone = [judge.logits([pair])[0] for pair in pairs]
    # The space, which the tokenizer drops, keeps the answers from being remembered ones.
    np.testing.assert_allclose(judge.logits([(text, f" {claim}") for text, _ in pairs]), alone, atol=1e-3)


def test_the_answerer_gives_the_chances_that_pytorch_does():
    for pair, logits in zip(*golden(ANSWERER), strict=True):
        chances = np.exp(logits[: len(ANSWER_KINDS)])
        found = real_model(ANSWERER).answers([pair])[0]
        np.testing.assert_allclose(found[: len(ANSWER_KINDS)], chances / chances.sum(), atol=0.005)


@pytest.mark.parametrize("question", ["Who built it?", "Who [SEP] built it?", f"Who built the {'old ' * 60}bridge?"])
def test_a_span_keeps_its_place_among_odd_characters(question):
    text = "\u200b\x00 [SEP] snake_case \ud800 The bridge was built by Ilse Varga in 1931."
    (*_, first, last, _), (*_, of_nothing, _) = real_model(ANSWERER).answers([(text, question), (" \u200b", question)])
    assert "Ilse Varga" in " ".join(text.split()[int(first) : int(last) + 1])
    assert of_nothing == 0


def test_threads_that_share_a_model_get_the_same_scores():
    pairs, _ = golden(RERANKER)
    model = real_model(RERANKER)
    with ThreadPoolExecutor() as pool:
        alone = list(pool.map(lambda pair: model.logits([pair])[0], pairs))
    np.testing.assert_array_equal(alone, model.logits(pairs))


@pytest.mark.parametrize(("ci", "outcome"), [("true", pytest.fail.Exception), ("", pytest.skip.Exception)])
def test_a_missing_model_fails_a_test_in_ci_and_skips_it_elsewhere(monkeypatch, ci, outcome):
    monkeypatch.setenv("CI", ci)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises((pytest.fail.Exception, pytest.skip.Exception)) as raised:
        real_model(replace(EMBEDDER, repo_id="acme/missing"))
    assert raised.type is outcome
