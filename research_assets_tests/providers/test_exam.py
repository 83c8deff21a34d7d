"""A language model is used only for what it passed in the exam."""

import shutil

import pytest
from pydantic import BaseModel

from research_assets.engine.doctor import _narrative
from research_assets.providers.asking import Instructions
from research_assets.providers.exam import SKILLS
from research_assets_tests.engine.steps import step_with
from research_assets_tests.support.servers import Response, Server
from research_assets_tests.support.services import RIGHT_ANSWERS, CompatibleModel


class Ok(BaseModel):
    ok: bool


@pytest.fixture
def model():
    with Server() as server:
        yield CompatibleModel(server, {"ok": True})


@pytest.fixture
def access(new_access, model):
    return lambda **more: new_access(**{"llm_url": model.url, "llm_model": model.MODEL} | more)


def used_for(access):
    """The skills for which the model gives a reply, and the gaps."""
    step = step_with(access, synthesis="llm", model=CompatibleModel.MODEL)
    used = [skill for skill in SKILLS if step.language_model.ask(skill, Instructions("Go.", Ok, skill=skill), skill)]
    return used, step.completeness()["gaps"]


def forget_the_mission(run_dir):
    shutil.rmtree(run_dir.evidence)


@pytest.mark.parametrize(
    ("wrong", "skill"),
    [
        ({"reading_1": "my fan broke last night ugh. want one with a remote"}, "reading a query"),
        ({"verdicts_1": "not_met: without paying a monthly fee"}, "verdicts with quotes"),
        ({"verdicts_2": "not_met: No dogs are allowed."}, "verdicts with quotes"),
        ({"verdicts_3": "met: The rival Tavi is waterproof."}, "verdicts with quotes"),
        ({"screening_1": "2, 4"}, "screening papers"),
        ({"naming_1": ["Brano K2", "Tessel Duo", "Wyn Mini"]}, "naming items"),
        ({"writing_1": "BANANA"}, "writing"),
        ({"writing_2": None}, "writing"),
    ],
)
def test_a_wrong_answer_costs_its_skill_and_no_other(access, model, wrong, skill):
    model.routine["exam"] = RIGHT_ANSWERS | wrong
    used, (gap,) = used_for(access())
    assert (used, len(model.asked)) == ([each for each in SKILLS if each != skill], 4)
    assert (gap.what, f"failed the exam in {skill}" in gap.reason, gap.retryable) == (skill, True, False)


def test_a_model_that_may_not_screen_gets_no_batch_and_leaves_one_gap(access, model):
    model.routine["exam"] = {}
    step = step_with(access(), synthesis="llm", model=model.MODEL)
    asking = Instructions("Screen.", Ok, skill="screening papers")
    assert list(step.language_model.ask_in_batches("The screening", asking, [1, 2], list)) == [([1, 2], None)]
    step.language_model.note_unanswered("The screening", 2, 2)
    assert (model.asked, len(step.completeness()["gaps"])) == ([], 1)


def test_the_exam_is_sat_once_for_all_missions_and_a_replay_needs_no_cache(access, model, run_dir):
    model.routine["exam"] = RIGHT_ANSWERS | {"writing_2": "$19"}
    first = used_for(access())
    assert used_for(access(replaying=True)) == first

    forget_the_mission(run_dir)
    second = access()
    assert used_for(second) == first
    shutil.rmtree(second.settings.cache_dir)
    assert used_for(access(replaying=True)) == used_for(access()) == first
    assert model.routine_asked == ["exam"]


def test_the_same_name_on_another_server_sits_the_exam_itself(access, run_dir):
    assert used_for(access()) == (list(SKILLS), [])
    forget_the_mission(run_dir)
    with Server() as server:
        other = CompatibleModel(server, {"ok": True})
        other.routine["exam"] = {}
        assert used_for(access(llm_url=other.url))[0] == []


def test_an_outage_fails_no_exam_and_a_resume_sits_it(access, model):
    model.fault = Response.of_json({"error": "No such model."}, 404)
    used, gaps = used_for(access())
    assert (used, {(gap.retryable, "no such model" in gap.reason) for gap in gaps}) == ([], {(True, True)})
    model.fault = None
    assert used_for(access()) == (list(SKILLS), [])


def test_doctor_examines_anew_and_missions_go_by_its_result(access, model, run_dir):
    assert _narrative(access()).state == "ok"
    forget_the_mission(run_dir)
    model.routine["exam"] = RIGHT_ANSWERS | {"naming_2": "Aerolux"}
    diagnosis = _narrative(access())
    assert (diagnosis.state, "It is not used for naming items." in str(diagnosis)) == ("warning", True)

    forget_the_mission(run_dir)
    assert "naming items" not in used_for(access())[0]
    assert model.routine_asked == ["exam", "exam"]
