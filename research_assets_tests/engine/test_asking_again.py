import pytest

from research_assets.engine.creation import task_for_query
from research_assets.engine.kind import Amendment
from research_assets.engine.lifecycle import open_mission
from research_assets.registry import kind_named
from research_assets.service import running
from research_assets.service.reading import results_of
from research_assets.settings import Settings
from research_assets.store.queue import QueuedChange, enqueue, new_ticket

QUERY = "espresso machine under $500"


@pytest.fixture
def ask(tmp_path):
    def ask_and_change(query=QUERY, kind="shopping", mission_id=None, **change):
        settings = Settings(home=tmp_path)
        task = task_for_query(kind_named(kind), query, settings, mission_id=mission_id)
        run_dir = running.create(task, settings).run_dir
        for options in ({}, change):
            with open_mission(kind_named(kind), run_dir, settings, "run", **options):
                pass
        return run_dir

    return ask_and_change


def test_a_refined_query_asked_again_is_answered_as_asked_and_the_refined_mission_is_kept(ask):
    missions = [ask(amendment=Amendment("refine", f"under ${budget}")) for budget in (400, 300)]
    missions.append(ask())
    assert [results_of(each).task.parsed.budget_max for each in missions] == [400, 300, 500]
    assert ask(QUERY.upper()) == missions[-1]


def test_a_scan_whose_years_were_changed_is_not_the_answer_to_its_first_question(ask):
    changed = ask("papers on moss", "literature", assignments=["year_from=2020"])
    assert results_of(again := ask("papers on moss", "literature")).task.config.year_from is None
    assert again != changed


def test_a_refinement_that_still_waits_counts_too(ask):
    enqueue(first := ask(), new_ticket(), QueuedChange(assignments=[], amendment=("refine", "under $400")))
    assert results_of(again := ask()).task.parsed.budget_max == 500
    assert again != first


def test_a_change_that_no_preview_shows_keeps_the_mission(ask):
    assert ask(assignments=["max_paid_calls=3"]) == ask()


def test_a_mission_that_is_named_stays_as_refined(ask):
    ask(mission_id="mine", amendment=Amendment("refine", "under $400"))
    assert results_of(ask(mission_id="mine")).task.parsed.budget_max == 400
