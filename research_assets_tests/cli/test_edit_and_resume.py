import json
import signal
import threading

import pytest

from research_assets_tests.support.command import wait_for
from research_assets_tests.support.shop_web import BRISA, CHALLENGE, NOVA, QUERY, SERVER_ERROR, SOLO, TERRA, shop_url

pytestmark = pytest.mark.lengthy


def without(candidates, name):
    return [candidate for candidate in candidates if candidate["name"] != name]


def test_with_nothing_stale_resume_does_nothing_and_says_so(research, web, mission):
    before = mission.files()
    assert "Nothing to do" in research("resume", mission.id).stderr
    assert mission.files() == before
    assert web.take_requests() == []


def test_changing_a_weight_runs_only_what_reads_it_and_costs_no_request(research, web, mission):
    with mission.editing("task") as task:
        task["config"]["weights"] = {"agreement": 0, "rating": 1, "sentiment": 0, "fit": 0}
    shown = research.json("show", mission.id)["phases"]

    assert [name for name, phase in shown.items() if phase["state"] == "stale"] == ["ranking", "synthesis", "report"]
    assert research.json("resume", mission.id)["ran"] == ["ranking", "synthesis", "report"]
    assert [part["weight"] for part in mission.read("ranking")["entries"][0]["parts"]] == [0, 1, 0, 0]
    assert web.take_requests() == []


def test_a_deleted_candidate_costs_no_request_and_stays_deleted(research, web, mission):
    with mission.editing("candidates") as listing:
        listing["candidates"] = without(listing["candidates"], BRISA)
    assert research.json("validate", mission.id)["status"] == "valid"
    research("resume", mission.id)

    assert (mission.pick, web.take_requests()) == (NOVA, [])
    assert BRISA in (mission.path / "history/candidates.0001.json").read_text()
    removed = {"kind": "removed", "name": BRISA, "before": "1", "after": None, "reason": ""}
    assert removed in research.json("diff", mission.id)
    research("refresh", mission.id, "--rediscover")
    assert mission.ranked == [NOVA, SOLO, TERRA]


@pytest.mark.slow
def test_candidates_can_be_renamed_and_added_by_name_or_with_a_url(research, web, mission):
    web.prices |= {"Vela Uno 5": 210.0, "Unlisted Thing": 99.0}
    nova = mission.ids[NOVA]
    with mission.editing("candidates") as listing:
        listing["candidates"][1]["name"] = "My Nova"
        listing["candidates"] += [
            {"name": "Vela Uno 5"},
            {"name": "Corner special", "urls": [shop_url("Unlisted Thing")]},
        ]
    research("resume", mission.id)
    research("refresh", mission.id, "--rediscover")

    assert mission.ids["My Nova"] == nova
    assert [mission.series(name)["current"] for name in ("My Nova", "Vela Uno 5", "Corner special")] == [379, 210, 99]


def test_a_corrected_price_becomes_the_users_own_and_survives_a_refresh(research, mission):
    with mission.editing("prices") as prices:
        mission.series(BRISA, prices)["snapshots"][0]["amount"] = 520
        mission.series(TERRA, prices)["snapshots"].append({"amount": 400, "currency": "EUR"})
    assert "does not match its quote" in research("verify", mission.id, code=1).stdout

    assert research.json("resume", mission.id)["ran"] == ["ranking", "synthesis", "report"]
    research("refresh", mission.id)
    entered = mission.series(TERRA)["snapshots"][-1]
    assert mission.series(BRISA)["current"] == 520
    assert mission.series(TERRA)["current"] == round(400 * entered["converted"]["rate"], 2)
    assert mission.ranked[-1] == BRISA
    assert len(research.json("verify", mission.id)["entered"]) == 2


def test_editing_the_parsed_query_plans_the_searches_anew_except_those_edited(research, web, mission):
    with mission.editing("task") as task:
        task["searches"]["prices"] = ["buy {name}"]
    research("resume", mission.id)
    web.take_requests()
    research("resume", mission.id, "--set", "budget_max=400")

    searches = mission.read("task")["searches"]
    assert (searches["candidates"][0], searches["prices"]) == ("best espresso machine under $400", ["buy {name}"])
    assert web.take_requests() == ["best espresso machine under $400"]
    assert mission.pick == NOVA


def test_an_invalid_edit_names_every_offending_path_and_changes_nothing(research, mission):
    with mission.editing("prices") as prices:
        prices["series"].append({"candidate_id": "nobody", "snapshots": [{"amount": -1, "currency": "USD"}]})
    with mission.editing("task") as task:
        task["config"]["colour"] = "red"
    (mission.path / "reviews.json").write_text('{\n  "summaries": [,]\n}')
    before = mission.files()

    for verb in ("resume", "validate", "refresh"):
        problems = [problem.rpartition(": ")[0] for problem in research.json(verb, mission.id, code=2)["problems"]]
        assert sorted(problems) == [
            "prices.json: series[4].candidate_id",
            "prices.json: series[4].snapshots[0].amount",
            "reviews.json: line 2, column 17: not valid JSON",
            "task.json: config.colour",
        ]
    assert mission.files() == before


def test_a_derived_figure_cannot_be_edited_in_vain(research, mission):
    with mission.editing("prices") as prices:
        prices["series"][0]["current"] = 1
    assert "series[0].current: derived" in research("resume", mission.id, code=2).stderr


def test_files_as_windows_saves_them_are_no_edit(research, mission):
    for name, encoding in (("task", "utf-8-sig"), ("candidates", "utf-16"), ("prices", "utf-16-be")):
        text = json.dumps(mission.read(name), indent="\t").replace("\n", "\r\n")
        (mission.path / f"{name}.json").write_bytes(text.encode(encoding))
    assert research.json("resume", mission.id)["ran"] == []


@pytest.mark.slow
def test_resume_retries_only_the_gaps_worth_retrying(research, web):
    web.faults = {"beanlab.example": CHALLENGE, "shop.example": lambda r: SERVER_ERROR if "nova" in r.path else None}
    mission = research.run(QUERY)
    assert mission.series(NOVA)["current"] is None
    web.faults.clear()
    web.take_requests()
    research("resume", mission.id)

    assert web.take_requests() == ["shop.example/ardent-nova-x2"]
    assert mission.series(NOVA)["current"] == 379
    assert research.json("resume", mission.id)["ran"] == []


def test_a_skipped_phase_is_empty_until_it_is_run_alone(research, mission):
    research("resume", mission.id, "--skip", "prices")
    assert (mission.states["prices"], mission.read("prices")["series"], mission.read("prices")["partial"]) == (
        "skipped",
        [],
        True,
    )
    assert "you skipped this phase" in mission.report.lower()
    assert research.json("resume", mission.id)["ran"] == []

    assert research.json("resume", mission.id, "--only", "prices")["ran"] == ["prices"]
    shown = research.json("show", mission.id)
    assert mission.series(BRISA)["current"] == 449
    assert (shown["status"], shown["phases"]["ranking"]["note"]) == ("stale", "prices changed")


def test_a_new_code_version_makes_its_phase_stale(research, mission):
    with mission.editing("phase") as ledger:
        ledger["phases"]["reviews"]["inputs"]["code"] = "0"
    research("resume", mission.id)

    attempts = {name: record["attempts"] for name, record in mission.records.items()}
    # The reviews came out the same, so the ranking was spared.
    assert (attempts["reviews"], attempts["prices"], attempts["ranking"]) == (2, 1, 1)


def held_at_the_shop(web):
    release = threading.Event()
    web.faults["shop.example"] = lambda _request: release.wait(60) and None
    return release


@pytest.mark.slow
def test_ctrl_c_leaves_a_mission_that_resumes(research, web):
    release, mission = held_at_the_shop(web), research.mission("m")
    with research.started("run", QUERY, "--id", "m") as process:
        wait_for(lambda: mission.states.get("prices") == "running")
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    assert "research resume m" in process.log.read_text()
    assert (mission.states["candidates"], mission.states["prices"]) == ("done", "cancelled")

    release.set()
    web.take_requests()
    research("resume", "m")
    assert mission.pick == BRISA
    assert "beanlab.example/best" not in web.take_requests()


@pytest.mark.slow
def test_a_second_run_is_refused_and_cancel_stops_the_first(research, web):
    release, mission = held_at_the_shop(web), research.mission("m")
    research.environment["RESEARCH_REQUEST_TIMEOUT_S"] = "120"
    with research.started("run", QUERY, "--id", "m") as process:
        wait_for(lambda: mission.states.get("prices") == "running")
        assert research.json("list")[0]["status"] == "running"
        assert "already running" in research("resume", "m", code=1).stderr
        assert "prices" in research.json("cancel", "m")["cancelled"]
        assert process.wait(60) == 130
    assert research.json("show", "m")["status"] == "cancelled"

    release.set()
    assert research.json("resume", "m")["status"] == "done"
