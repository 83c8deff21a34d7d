"""A model that passed the exam may settle the judge's doubts, and gains nothing by lying."""

from types import SimpleNamespace

import pytest

from research_assets.reading.judge import Verdict
from research_assets.reading.second_opinion import MAX_DOUBTS, Doubt, second_opinions
from research_assets_tests.engine.steps import step_with
from research_assets_tests.support.servers import Server
from research_assets_tests.support.services import CompatibleModel

YES, NO, WISH, FIGURE = "Your neck gets a pad.", "Your neck is on its own.", "A headrest would be nice.", "It is 9 kg."
CHANCES = {YES: (0.05, 0.7), NO: (0.7, 0.05), WISH: (0.1, 0.3), "It is [9 kg].": (0.0, 0.7)}
JUDGE = SimpleNamespace(inference=lambda pairs: [CHANCES[s][:: -1 if ": no " in claim else 1] for s, claim in pairs])


@pytest.fixture
def opinions(new_access):
    def ask(doubts, *verdicts):
        with Server() as server:
            model = CompatibleModel(server, {})
            model.routine["claims"] = {"verdicts": list(verdicts)}
            step = step_with(new_access(llm_url=model.url, llm_model=model.MODEL), synthesis="llm", model=model.MODEL)
            return second_opinions("It", doubts, step.language_model, JUDGE), model.routine_asked.count("claims")

    return ask


@pytest.mark.parametrize(
    ("claim", "statements", "status", "quote", "index"),
    [
        ("headrest", [WISH, YES], "met", YES, 1),
        ("headrest", [NO], "not_met", "on its own", 0),
        ("under 7 kg", [FIGURE], "not_met", FIGURE, 0),
        pytest.param("headrest", [YES], "met", "It has a headrest.", None, id="an invented quote"),
        pytest.param("headrest", [YES], "met", "", None, id="no quote"),
        pytest.param("headrest", [NO], "met", NO, None, id="the judge leans the other way"),
        pytest.param("headrest", [WISH], "met", WISH, None, id="the judge leans to neither"),
        pytest.param("headrest", [WISH, YES], "met", WISH, None, id="the wrong statement"),
        pytest.param("headrest", [YES, NO], "met", YES, None, id="another statement disputes it"),
        pytest.param("under 7 kg", [FIGURE], "met", FIGURE, None, id="wrong arithmetic"),
    ],
)
def test_a_verdict_needs_a_verbatim_quote_and_the_judges_leaning(opinions, claim, statements, status, quote, index):
    (verdict,), _ = opinions([Doubt("Orla", claim, statements)], {"id": 0, "status": status, "quote": quote})
    assert verdict == (Verdict() if index is None else Verdict(status, index, by="language_model"))


def test_doubts_go_in_batches_up_to_the_cap_and_an_id_that_was_not_sent_is_ignored(opinions):
    doubts = [Doubt(f"Orla {number}", "headrest", [YES]) for number in range(MAX_DOUBTS + 5)]
    verdicts, requests = opinions(doubts, *({"id": at, "status": "met", "quote": YES} for at in range(-1, 99)))
    assert ([each.status for each in verdicts], requests) == (["met"] * MAX_DOUBTS + ["unknown"] * 5, 2)
