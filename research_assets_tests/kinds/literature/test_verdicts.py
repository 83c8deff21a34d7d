"""The shipped answerer on abstracts. None of these is among its examples."""

import pytest

from research_assets.kinds.literature.models.papers import Paper
from research_assets.kinds.literature.reading.studies import COMPARATOR, DESIGN, front_matter, study_answers
from research_assets.kinds.literature.reading.verdicts import research_answers
from research_assets.providers.encoders.catalog import ANSWERER, EMBEDDER
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading.answerer import confirms
from research_assets_tests.support.local_models import real_model

LOOP = "Do loop diuretics cause more cramps than thiazides?"
AIM = "Aim: To compare torvemide, a new loop diuretic, with thiazides."
MORE = "Torvemide caused significantly more cramps than thiazides."


@pytest.fixture(autouse=True)
def models():
    for spec in (ANSWERER, EMBEDDER):
        real_model(spec)


def answers(question, title, abstract):
    return research_answers(question, front_matter(Paper(title=title, abstract=abstract)), LocalModels())


def test_a_question_on_a_class_is_put_with_the_papers_own_drug_and_can_be_verified():
    [found] = answers(LOOP, "Torvemide for swollen ankles: a randomised trial", f"{AIM} Conclusions: {MORE}")

    assert (found.text, found.question) == ("increased", "Do Torvemide cause more cramps than thiazides?")
    assert confirms(found.question, found.excerpt, "increased", LocalModels())


def test_a_drug_that_is_not_shown_to_be_of_the_class_gives_no_answer():
    abstract = f"Aim: To compare torvemide with thiazides. Conclusions: {MORE}"

    assert answers(LOOP, "Torvemide for swollen ankles: a randomised trial", abstract) == []


@pytest.mark.parametrize(
    ("asked", "tested"),
    [("citalopram", "escitalopram"), ("vitamin D", "vitamin E"), ("cognitive behaviour therapy", "behaviour therapy")],
)
def test_a_treatment_with_a_like_name_does_not_answer(asked, tested):
    question, title = "Does {} reduce back pain?", f"{tested.capitalize()} for back pain: a randomised trial"
    abstract = f"Aim: To test it. Conclusions: Back pain was significantly lower with {tested} than with placebo."

    assert [each.text for each in answers(question.format(tested), title, abstract)] == ["decreased"]
    assert answers(question.format(asked), title, abstract) == []


def test_the_conclusion_outranks_a_result_of_other_arms():
    results = "Results: The rate of cramps did not differ significantly between the two doses of torvemide."
    found = answers(LOOP, "Torvemide for swollen ankles", f"{AIM} {results} Conclusions: {MORE}")

    assert [each.excerpt.text for each in found] == [MORE]


def test_a_change_in_both_groups_is_not_the_treatments_effect():
    abstract = "Aim: To test yoga. Results: Both groups had significantly less back pain after a year."

    assert answers("Does yoga reduce back pain?", "Yoga for back pain: a randomised trial", abstract) == []


@pytest.mark.parametrize("asked", [DESIGN, COMPARATOR])
def test_the_methods_are_not_read_from_the_findings(asked):
    abstract = (
        "Twenty adults did yoga. They kept diaries. All stayed for a year. Pain was lower in the morning than at "
        "night. A randomised, placebo-controlled trial would be the next step."
    )

    assert study_answers(asked.question, front_matter(Paper(title="Yoga", abstract=abstract)), LocalModels()) == []
