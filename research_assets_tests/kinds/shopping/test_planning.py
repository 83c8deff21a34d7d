import json
import re

import pytest

from research_assets.engine.creation import task_for_query, task_from_file
from research_assets.errors import BadInputError
from research_assets.kinds.shopping.kind import KIND
from research_assets.settings import Settings

SETTINGS = Settings(region="en-US")


def id_of(query, *assignments):
    return task_for_query(KIND, query, SETTINGS, assignments).mission_id


@pytest.mark.parametrize(
    ("query", "slug"), [("Café: ../../kettle #1", "cafe-kettle-1"), ("電気ケトル", "mission"), ("a" * 200, "a" * 48)]
)
def test_a_mission_id_is_a_plain_slug_and_a_hash(query, slug):
    assert re.fullmatch(f"{slug}-[0-9a-f]{{6}}", id_of(query))


def test_options_make_another_mission_but_case_and_spacing_do_not():
    assert id_of("Quiet  Kettle") == id_of("quiet kettle")
    assert len({id_of("kettle"), id_of("kettle", "max_candidates=3"), id_of("kettle", "budget_max=30")}) == 3


def test_an_id_that_would_leave_the_runs_directory_is_refused():
    with pytest.raises(BadInputError, match="not a mission id"):
        task_for_query(KIND, "kettle", SETTINGS, mission_id="../kettle")


def test_task_files_that_read_one_query_differently_are_different_missions(tmp_path):
    ids = set()
    for budget in (200, 300):
        path = tmp_path / "task.json"
        path.write_text(json.dumps({"raw_query": "kettle", "parsed": {"topic": "kettle", "budget_max": budget}}))
        ids.add(task_from_file(KIND, path, Settings(home=tmp_path)).mission_id)
    assert len(ids) == 2


def test_a_budget_in_euros_does_not_make_the_user_shop_in_the_us(tmp_path, monkeypatch):
    monkeypatch.setattr("research_assets.kinds.shopping.planning.locale_region", lambda: None)
    task = task_for_query(KIND, "espresso machine under 500 EUR", Settings(home=tmp_path))
    assert task.config.region == "en-IE"


def test_a_budget_per_user_is_taken_to_be_monthly_and_a_team_gives_the_seats(tmp_path):
    parsed = task_for_query(KIND, "Chatly alternatives for 20 people under $8 per user", Settings(home=tmp_path)).parsed
    assert (parsed.budget_per, parsed.seats) == ("seat_month", 20)


def test_a_shortened_rival_takes_the_first_ones_line(tmp_path):
    parsed = task_for_query(KIND, "Kelvo Brisa 15 vs 16 Pro", Settings(home=tmp_path)).parsed
    assert parsed.named_items == ["Kelvo Brisa 15", "Kelvo Brisa 16 Pro"]
