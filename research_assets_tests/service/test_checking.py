import pytest

from research_assets import api
from research_assets.errors import ResearchError
from research_assets.providers.encoders import local_models
from research_assets.providers.encoders.catalog import ANSWERER, JUDGE
from research_assets.providers.encoders.hub import ModelUnavailableError
from research_assets.service.checking import check_sentence
from research_assets.service.reading import results_of
from research_assets_tests.engine.test_stored_missions import stored  # noqa: F401
from research_assets_tests.support.local_models import real_model

TRIAL = "In a trial of 300 adults, the drug reduced mortality. The effect lasted for 24 months."


@pytest.mark.parametrize(
    ("source", "claim"),
    [
        (None, "It is."),
        (b"Text", "It is."),
        ("a" * 200_001, "It is."),
        ("Text", 3),
        ("Text", " ?"),
        ("Text", "a " * 61),
    ],
    ids=range(6),
)
def test_bad_input_is_a_value_error(source, claim):
    with pytest.raises(ValueError, match=r"Give the|at most"):
        api.supports(source, claim)


def test_a_missing_judge_is_an_error_and_not_a_refusal(monkeypatch):
    def missing(_spec, **_):
        raise ModelUnavailableError("It is not downloaded.")

    monkeypatch.setattr(local_models, "load_encoder", missing)
    with pytest.raises(ResearchError, match="Support cannot be checked"):
        api.supports(TRIAL, "The drug helped.")


@pytest.mark.parametrize(
    ("claim", "is_supported"),
    [
        ("The drug lowered mortality.", True),
        ("The drug increased mortality.", False),
        ("The drug lowered mortality. It also eased pain.", False),
        ("The trial had 400 adults.", False),
    ],
)
def test_a_claim_is_supported_only_if_the_source_says_it(claim, is_supported):
    real_model(JUDGE)
    assert api.supports(TRIAL, claim) is is_supported


def test_a_figure_may_be_restated_in_another_unit():
    real_model(JUDGE)
    said = [api.supports("The effect lasted for 24 months.", f"The effect lasted {n} years.") for n in ("two", "three")]
    assert said == [True, False]


@pytest.mark.parametrize(("whose", "said"), [("maternity", "18 weeks"), ("paternity", None)])
def test_a_short_answer_is_not_the_figure_of_a_neighbouring_thing(tmp_path, monkeypatch, whose, said):
    real_model(JUDGE), real_model(ANSWERER)
    monkeypatch.setenv("RESEARCH_HOME", str(tmp_path / "home"))
    (policy := tmp_path / "absence.md").write_text("# Time off\n\nStaff get 18 weeks of paid maternity leave.")
    found = api.find_answer(f"How many weeks of {whose} leave do staff get?", policy).short_answer
    assert (found.text in said) if said else found is None


@pytest.mark.parametrize(
    ("stored", "sentence", "verdict", "words"),
    [
        ("format-1-1de1b5c/demo-answers", "Lanternfish holds on to backups for 30 days.", "supported", "30 days"),
        ("format-1-1de1b5c/demo-answers", "Pinned backups are removed.", "contradicted", "never removed"),
        ("format-1-1de1b5c/demo-literature", "Street trees cool the air.", "supported", "trees"),
        ("format-1-1de1b5c/demo", "A guest found the wifi poor upstairs.", "supported", "kept dropping"),
        ("format-1-1de1b5c/demo", "The chef trained in Oslo.", "not_said", None),
    ],
    indirect=["stored"],
)
def test_a_sentence_gets_a_verdict_with_its_quote_and_source(stored, sentence, verdict, words):  # noqa: F811
    real_model(JUDGE)
    found = check_sentence(results_of(stored), sentence)
    assert found.verdict == verdict
    if cited := found.supporting or found.contradicting:
        assert words in cited.quote
        assert all((cited.source.url, cited.source.retrieved_at, cited.source.evidence))
