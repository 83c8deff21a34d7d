import csv
import gzip
import io
import json
import shutil
from pathlib import Path

import pytest

from research_assets_tests.support.command import Mission, Research
from research_assets_tests.support.servers import Server
from research_assets_tests.support.services import CompatibleModel
from research_assets_tests.support.shop_web import BRISA, CHALLENGE, NOVA, QUERY, SERVER_ERROR, SOLO, shop_url

STORED = Path(__file__).parent.parent / "stored_missions"


def cite_the_first_fact(data):
    fact = json.loads(data)["facts"][0]
    return {
        "summary": {"text": fact["fact"], "source_ids": [fact["source_id"]]},
        "highlights": [],
        "caveats": [],
    }


@pytest.mark.slow
def test_a_replay_on_another_machine_gives_the_same_content(research, web, tmp_path):
    web.faults = {"beanlab.example": CHALLENGE, "shop.example": lambda r: SERVER_ERROR if "solo" in r.path else None}
    with Server() as server:
        research.environment |= CompatibleModel(server, cite_the_first_fact).environment
        mission = research.run(QUERY)
        with mission.editing("prices") as prices:
            mission.series(SOLO, prices)["snapshots"].append({"amount": 99, "currency": "GBP"})
        with mission.editing("candidates") as listing:
            del listing["candidates"][2]
        web.prices[BRISA] = 420.0
        research("refresh", mission.id)
    original = mission.contents()
    assert original["synthesis"]["summaries"]
    assert len(mission.series(BRISA)["snapshots"]) == 2

    sent = tmp_path / "bug report"
    shutil.copytree(mission.path / "evidence", sent / "evidence")
    for name in ("task.json", "edits.json"):
        shutil.copy(mission.path / name, sent)
    web.take_requests()
    # Cold, so that it has another hash seed too.
    Research(tmp_path / "other", web.proxy.environment)("replay", sent, "--out", tmp_path / "again")

    replayed = Mission(tmp_path / "again")
    assert replayed.contents() == original
    assert replayed.read("manifest")["failures"] == mission.read("manifest")["failures"]
    assert web.take_requests() == []


@pytest.mark.slow
def test_a_replay_names_each_request_that_it_has_no_recording_for(research, web, mission):
    with mission.editing("task") as task:
        task["searches"]["candidates"].append("something new")
    result = research.json("replay", mission.id, "--out", "again", code=1)

    assert result["unrecorded"] == ["search searxng: something new"]
    assert web.take_requests() == []


def test_a_replay_overwrites_nothing(research, mission):
    assert "new or empty" in research("replay", mission.id, "--out", "runs", code=2).stderr


@pytest.mark.slow
def test_a_mission_of_format_version_1_opens_resumes_and_replays(research):
    shutil.copytree(STORED / "format-1", research.home / "runs/demo")
    mission = research.mission("demo")
    stored = {name: mission.read(name) for name in ("candidates", "prices")}

    assert research.json("validate", "demo")["status"] == "valid"
    assert research.json("verify", "demo")["failed"] == []
    assert research.json("replay", "demo", "--out", "again")["unrecorded"] == []
    assert research.json("resume", "demo", "--set", "weights.rating=2")["status"] in ("done", "partial")
    found = {candidate["name"]: candidate["id"] for candidate in stored["candidates"]["candidates"]}
    # At twice the budget, it now only fills the last place.
    found["Gran Hotel Quimera"] = found.pop("Gran Hotel Quimera")
    for version in (mission, Mission(research.home / "again")):
        assert list(version.ids.items()) == list(found.items())
        assert {s["candidate_id"]: s["current"] for s in version.read("prices")["series"]} == {
            s["candidate_id"]: s["current"] for s in stored["prices"]["series"]
        }


def test_a_newer_format_asks_for_an_upgrade(research, mission):
    with mission.editing("prices") as prices:
        prices |= {"schema_version": 2, "novelty": True}
    (problem,) = research.json("validate", mission.id, code=2)["problems"]
    assert "upgrade" in problem


def test_verify_names_each_figure_that_the_evidence_does_not_bear_out(research, mission):
    total = research.json("verify", mission.id)["confirmed"]
    with mission.editing("reviews") as reviews:
        reviews["summaries"][0]["ratings"][0]["value"] = 4.9
        reviews["summaries"][0]["pros"][0]["text"] = "Never said"
    result = research.json("verify", mission.id, code=1)

    assert result["confirmed"] == total - 2
    assert [failure.partition(":")[0] for failure in result["failed"]] == [
        f"{BRISA}, rating 4.9/5 on shop.example",
        f"{BRISA}, average rating 4.7",
        f"{BRISA}, quote “Never said”",
    ]


def test_verify_notices_evidence_that_was_altered(research, mission):
    blob = mission.path / "evidence/blobs" / f"{mission.series(NOVA)['sources'][0]['evidence']}.gz"
    blob.write_bytes(gzip.compress(gzip.decompress(blob.read_bytes()) + b" "))
    assert (
        f"{NOVA}, price $379: evidence/blobs/{blob.name} was altered" in research("verify", mission.id, code=1).stdout
    )


def test_export_writes_the_comparison_as_csv(research, mission):
    rows = list(csv.reader(io.StringIO(research("export", mission.id).stdout)))
    research("export", mission.id, "--out", "table.csv")

    assert len(rows) == 5
    assert {BRISA, shop_url(BRISA)} <= set(rows[1])
    assert list(csv.reader(io.StringIO((research.home / "table.csv").read_text("utf-8-sig")))) == rows


def test_two_missions_can_be_compared(research, mission):
    other = Mission(Path(shutil.copytree(mission.path, research.home / "runs/cheaper")))
    research("resume", other.id, "--set", "budget_max=400")
    change = research.json("diff", mission.id, other.id)[0]
    assert (change["kind"], change["name"], change["before"], change["after"]) == ("pick", NOVA, BRISA, NOVA)
    assert change["reason"] == f"{BRISA} ranks below {NOVA} because $449 is over the budget."
