"""Dagster's real UI and daemon, in one home.

Starting them is slow, so it happens twice: plain `dagster dev` is killed during a run, and then `research ui` serves
every test.
"""

import os
import re
import signal
import sys
import threading
from types import SimpleNamespace

import pytest
import yaml

from research_assets_tests.support.browser import chromium
from research_assets_tests.support.command import Mission, Research, kill_group, wait_for
from research_assets_tests.support.dagster_ui import CHECKOUT, DagsterUi
from research_assets_tests.support.servers import Proxy, Response, Server
from research_assets_tests.support.shop_web import BRISA, QUERY, ShopWeb, shop_url

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def home(tmp_path_factory, preloaded):
    with Proxy() as proxy, Server({"*": Response()}) as receiver:
        web = ShopWeb(proxy)
        settings = {"RESEARCH_NOTIFY": f"json://127.0.0.1:{receiver.port}/alerts", "RESEARCH_REQUEST_TIMEOUT_S": "120"}
        research = Research(tmp_path_factory.mktemp("home"), web.environment | settings, preloaded)
        for name in ("earlier", "before-the-ui", "watched"):
            research.run(QUERY, "--id", name)
        yield research, web, receiver


@pytest.fixture(scope="module")
def killed(home):
    """What was seen of plain `dagster dev`, which refreshed one mission and was killed while it ran another."""
    research, web, _ = home
    seen, release = SimpleNamespace(), threading.Event()
    for name in ("dagster.yaml", "workspace.yaml"):
        (research.home / name).write_bytes((CHECKOUT / name).read_bytes())
    with DagsterUi.started(research, "-m", "dagster", "dev", executable=sys.executable) as ui:
        ui.launch("refresh", {}, partition="earlier")
        seen.refreshed = ui.finished_runs("earlier", 2)

        web.faults["shop.example"] = lambda _request: release.wait(120) and None
        ui.launch("new_mission", {"query": QUERY, "watch_every": "1w"})
        seen.mission = Mission(wait_for(lambda: next(research.home.glob("runs/espresso-machine*"), None)))
        wait_for(lambda: seen.mission.states.get("prices") == "running")
        seen.second_run = research("resume", seen.mission.id, code=None)
        holder = re.search(r'"pid": (\d+)', (seen.mission.path / ".locks/holder").read_text())
        seen.run_died_too = os.getpgid(int(holder[1])) == ui.process.pid
        kill_group(ui.process)
    release.set()
    for name in ("dagster.yaml", "workspace.yaml"):
        (research.home / name).unlink()
    return seen


@pytest.fixture(scope="module")
def shared(home, killed):
    research, web, receiver = home
    # Overdue from the start, so that the wait for the schedule's minute passes during the other tests.
    research("watch", "watched", "--every", "1h", "--below", "100")
    web.prices[BRISA] = 99.0
    with research.mission("watched").editing("watch") as watch:
        watch["last_attempt_at"] = "2020-01-01T00:00:00Z"
    with DagsterUi.started(research) as ui:
        yield research, web, ui, receiver
        ui.process.send_signal(signal.SIGINT)
        assert ui.process.wait(60) == 0, "Ctrl-C must stop the UI cleanly"


def test_plain_dagster_dev_works_with_the_checkouts_files(home, killed):
    research, _, _ = home
    assert [run["status"] for run in killed.refreshed] == ["SUCCESS", "SUCCESS"]
    assert research.mission("earlier").series(BRISA)["trend"] == "flat"


def test_the_command_refuses_a_mission_that_the_ui_is_running(killed):
    assert killed.second_run.returncode == 1
    assert "already running" in killed.second_run.stderr


def test_after_the_whole_ui_is_killed_its_run_is_failed_and_the_mission_resumes(shared, killed):
    _, _, ui, _ = shared
    mission = killed.mission
    assert killed.run_died_too
    assert [run["status"] for run in ui.finished_runs(mission.id, 1)] == ["FAILURE"]

    ui.launch("mission", {}, partition=mission.id)
    assert ui.finished_runs(mission.id, 2)[0]["status"] == "SUCCESS"
    assert (mission.pick, mission.read("watch")["every"]) == (BRISA, "1w")


def test_a_query_typed_into_the_ui_runs_and_then_prices_materializes_alone(shared):
    research, _, ui, _ = shared
    query = """#1 espresso machine: "café" quality, Mum's birthday, under $500"""
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1400, "height": 900})
        page.set_default_timeout(60_000)
        page.goto(re.search(r"http\S+/setup\S+", ui.process.log.read_text())[0])
        page.get_by_text("Type your query in place of these words").click()
        page.keyboard.press("End")
        page.keyboard.press("Shift+Home")
        page.keyboard.insert_text(query)
        page.get_by_role("button", name="Launch Run").click()
        link = page.get_by_role("row").filter(has_text="mission run").get_by_role("link").last
        page.goto(ui.url + link.get_attribute("href"))

        mission = Mission(wait_for(lambda: next((research.home / "runs").glob("1-espresso*"), None)))
        (run,) = ui.finished_runs(mission.id, 1)
        page.wait_for_url(f"**/runs/{run['id']}*")
        page.get_by_text("Success", exact=True).first.wait_for()
        assert (mission.read("task")["raw_query"], mission.pick) == (query, BRISA)

        page.goto(f"{ui.url}/assets/report?view=partitions&partition={mission.id}")
        address = page.get_by_role("link", name=re.compile("report.html")).first.get_attribute("href")
        assert address.startswith(ui.process.log.read_text().splitlines()[0].split()[-1])
        page.goto(address)
        assert page.locator(".pick h2").inner_text() == BRISA

        page.goto(f"{ui.url}/assets/prices?view=partitions&partition={mission.id}")
        page.get_by_role("button", name="Materialize").first.click()
        page.get_by_role("button", name="Launch 1 run").click()
        assert [run["status"] for run in ui.finished_runs(mission.id, 2)] == ["SUCCESS", "SUCCESS"]
    assert [name for name, record in mission.records.items() if record["attempts"] == 2] == ["prices"]


def test_the_plain_launchpad_survives_its_own_instruction(shared):
    _, _, ui, _ = shared
    with chromium() as browser:
        page = browser.new_page()
        page.goto(f"{ui.url}/locations/research_assets/jobs/new_mission/playground")
        page.get_by_text("Type your query in place of these words").wait_for(timeout=60_000)
        form = page.evaluate("document.querySelector('.CodeMirror').CodeMirror.getValue()")

    query = "Mum's #1 wish: a kettle"
    assert yaml.safe_load(form.replace("Type your query in place of these words", query))["query"].strip() == query


def test_a_query_that_finds_nothing_fails_its_launcher_and_paints_no_asset_red(shared):
    _, _, ui, _ = shared
    run_id = ui.launch("new_mission", {"query": "zither strings"})

    def ended():
        status = ui.ask("query($r: ID!) { runOrError(runId: $r) { ... on Run { status } } }", r=run_id)["runOrError"]
        return status["status"] in ("SUCCESS", "FAILURE") and status["status"]

    assert wait_for(ended, every_s=0.5) == "FAILURE"
    stats = 'assetNodeOrError(assetKey: {path: ["%s"]}) { ... on AssetNode { partitionStats { numFailed } } }'
    for asset in ("candidates", "ranking"):
        assert ui.ask("{ %s }" % (stats % asset))["assetNodeOrError"]["partitionStats"]["numFailed"] == 0


def test_a_run_from_the_command_line_shows_and_can_be_executed_again(shared):
    research, _, ui, _ = shared
    (run,) = ui.finished_runs("before-the-ui", 1)
    ui.ask(
        "mutation($p: ReexecutionParams) { launchRunReexecution(reexecutionParams: $p) { __typename } }",
        p={"parentRunId": run["id"], "strategy": "ALL_STEPS"},
    )

    assert [run["status"] for run in ui.finished_runs("before-the-ui", 2)] == ["SUCCESS", "SUCCESS"]
    assert research.mission("before-the-ui").records["report"]["attempts"] == 2


def test_the_sensor_registers_a_copied_mission_and_reports_its_edits(shared, finished_elsewhere):
    research, _, ui, _ = shared
    mission = research.adopt(finished_elsewhere)
    version = wait_for(lambda: ui.data_version("prices", mission.id), every_s=0.5)
    assert version == mission.records["prices"]["output"]

    with mission.editing("prices") as prices:
        prices["series"][0]["snapshots"][0]["amount"] = 1
    assert wait_for(lambda: ui.data_version("prices", mission.id) != version, every_s=0.5)


def test_the_schedule_refreshes_an_overdue_mission_once_and_an_alert_arrives(shared):
    research, _, ui, receiver = shared

    (alert,) = wait_for(lambda: [r.json["message"] for r in receiver.requests if "$100" in r.json["message"]], 240)
    assert shop_url(BRISA) in alert
    assert [(run["jobName"], run["status"]) for run in ui.finished_runs("watched", 2)] == [
        ("refresh", "SUCCESS"),
        ("mission", "SUCCESS"),
    ]
    assert not next(m for m in research.json("list") if m["mission_id"] == "watched")["watch"]["overdue"]
