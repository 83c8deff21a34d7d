import os
import threading
from contextlib import closing

import pytest

from research_assets.errors import ResearchError
from research_assets.service.background import Runner
from research_assets.service.running import RunOptions, cancel, run
from research_assets.settings import load_settings
from research_assets.store.run_dir import RunDir
from research_assets_tests.support.command import wait_for
from research_assets_tests.support.shop_web import BRISA


@pytest.fixture
def settings(research, monkeypatch):
    for name, value in {**research.environment, "RESEARCH_HOME": str(research.home)}.items():
        monkeypatch.setenv(name, value)
    return load_settings()


@pytest.fixture
def runner(settings):
    with closing(Runner(settings)) as runner:
        yield runner


def test_a_run_prints_nothing_and_sets_no_variable(mission, settings, capfd):
    before = dict(os.environ)
    ending = run(RunOptions(RunDir(mission.path), assignments=["weights.rating=2"]), settings)
    assert (ending.status, ending.ran) == ("done", ["ranking", "synthesis", "report"])
    assert (dict(os.environ), *capfd.readouterr()) == (before, "", "")


def test_running_one_asset_on_stale_inputs_is_refused_unless_they_run_with_it(mission, settings):
    run_dir, report = RunDir(mission.path), mission.report
    with pytest.raises(ResearchError, match="Materialize ranking, synthesis first"):
        run(RunOptions(run_dir, only=["report"], assignments=["weights.rating=2"]), settings)
    assert mission.report == report
    assert run(RunOptions(run_dir, only=["ranking", "synthesis", "report"]), settings).status == "done"


@pytest.mark.slow
def test_a_worker_gives_its_ending_with_any_error(mission, runner, web):
    web.prices[BRISA] = 399.0
    ending = runner.submit(RunOptions(RunDir(mission.path), refresh="refresh")).ending.result(120)
    assert (ending.status, mission.series(BRISA)["current"]) == ("done", 399)
    ending = runner.submit(RunOptions(RunDir(mission.path), assignments=["budget_max=-1"])).ending.result(120)
    assert [problem.split(": ")[1] for problem in ending.error.problems] == ["parsed.budget_max"]


@pytest.mark.slow
def test_cancelling_ends_the_child_though_its_requests_hang(mission, settings, runner, web):
    release = threading.Event()
    web.faults["shop.example"] = lambda _request: release.wait(120) and None
    ending = runner.submit(RunOptions(RunDir(mission.path), refresh="refresh")).ending
    wait_for(lambda: mission.states["prices"] == "running")
    assert "prices" in cancel(RunDir(mission.path), settings).phases
    assert ending.result(120).status == "cancelled"
    release.set()


@pytest.mark.slow
def test_a_worker_that_is_killed_fails_its_run_and_the_next_finishes_it(mission, runner, web):
    release = threading.Event()
    web.faults["shop.example"] = lambda _request: release.wait(120) and None
    first = runner.submit(RunOptions(RunDir(mission.path), refresh="refresh"))
    second = runner.submit(RunOptions(RunDir(mission.path)))
    wait_for(lambda: mission.states["prices"] == "running")
    first.worker.stop()
    release.set()

    assert "process died" in str(first.ending.result(120).error)
    assert second.ending.result(120).status == "done"
