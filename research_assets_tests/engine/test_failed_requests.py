"""A request that fails never replaces what an earlier round had."""

import shutil
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta
from types import SimpleNamespace

import pytest

from research_assets import plugins, schema
from research_assets.engine.claims import verify
from research_assets.engine.commit import materialize
from research_assets.engine.creation import task_for_query
from research_assets.engine.lifecycle import create, open_mission
from research_assets.engine.stored import ledger_of
from research_assets.engine.watches import alerts_of, watch_of
from research_assets.providers.access import Access
from research_assets.registry import kind_of
from research_assets.service.reading import results_of
from research_assets.service.replaying import replay
from research_assets.service.running import RunOptions, run
from research_assets.service.watching import watch
from research_assets.settings import Settings
from research_assets_tests.engine.in_process import EVERY_PHASE
from research_assets_tests.support.command import Mission
from research_assets_tests.support.direct import ask, start, without_dagster
from research_assets_tests.support.library import QUESTION, Library
from research_assets_tests.support.servers import Response, Server
from research_assets_tests.support.shop_web import BRISA, CHALLENGE, SERVER_ERROR, TERRA

pytestmark = pytest.mark.lengthy


@pytest.fixture
def library():
    with Server() as server:
        yield Library(server)


@pytest.fixture
def settings(tmp_path, library, monkeypatch):
    monkeypatch.setattr(Access, "wait", lambda *_: None)
    with without_dagster():
        yield Settings(home=tmp_path / "home", **library.settings)


@pytest.fixture
def refresh(settings, monkeypatch):
    """Refreshes a mission, a day later each time."""
    days = []
    clock = SimpleNamespace(now=lambda zone: datetime.now(zone) + timedelta(len(days)))
    monkeypatch.setattr("research_assets.models.base.datetime", clock)

    def a_day_later(run_dir):
        days.append(1)
        return run(RunOptions(run_dir, refresh="refresh"), settings)

    return a_day_later


def pool_of(run_dir):
    pool = Mission(run_dir.path).read("candidates")
    return pool["papers"], pool["sources"]


@pytest.mark.slow
def test_a_scan_keeps_its_papers_through_an_outage_and_resume_ends_it(settings, library, refresh, tmp_path):
    run_dir = start("literature", QUESTION, settings).run_dir
    mission, before = Mission(run_dir.path), pool_of(run_dir)
    listed = [packet["title"] for packet in mission.read("evidence")]
    watch(run_dir, settings, "1d", None)
    library.fault = lambda _request: SERVER_ERROR

    assert [refresh(run_dir).status for _ in range(3)] == ["partial"] * 3
    assert pool_of(run_dir) == before
    assert [packet["title"] for packet in mission.read("evidence")] == listed
    assert f"so the reply of {before[1][0]['retrieved_at'][:10]}" in mission.read("candidates")["gaps"][0]["reason"]
    assert [alert.text.partition(":")[0] for alert in alerts_of(run_dir)] == ["The last 3 refreshes failed"]
    assert not verify(results_of(run_dir)).failed
    replayed = replay(run_dir, tmp_path / "again", settings)
    assert (replayed.unrecorded, replayed.different) == ([], [])

    library.fault = None
    assert run(RunOptions(run_dir), settings).status == "done"
    assert pool_of(run_dir)[1][0]["retrieved_at"] > before[1][0]["retrieved_at"]
    refresh(run_dir)
    assert watch_of(run_dir).failures == 0


def test_a_refresh_that_stopped_before_it_asked_leaves_the_last_answers_for_the_next(settings, library, refresh):
    run_dir = start("literature", QUESTION, settings).run_dir
    refresh(run_dir)
    before = pool_of(run_dir)
    with open_mission(kind_of(run_dir), run_dir, settings, "stopped", refresh="refresh"):
        library.fault = lambda _request: SERVER_ERROR

    refresh(run_dir)
    assert pool_of(run_dir) == before


def test_a_database_that_is_down_keeps_its_rows_and_fails_the_refresh(settings, refresh, tmp_path):
    path = tmp_path / "shop.sqlite"
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript("create table shop (name text); insert into shop values ('Vell')")
    run_dir = ask("Who buys?", settings, path, also=["sql=select name from shop"]).run_dir
    before = Mission(run_dir.path).read("rows")["results"]
    watch(run_dir, settings, "1d", None)
    path.unlink()

    assert [refresh(run_dir).status for _ in range(2)] == ["partial"] * 2
    assert Mission(run_dir.path).read("rows")["results"] == before
    assert "UTC is used" in Mission(run_dir.path).report
    assert watch_of(run_dir).failures == 2


@pytest.mark.parametrize("down", ["/docs/", "/docs/backups"])
def test_a_site_that_is_down_keeps_its_answer_and_fails_the_refresh(settings, refresh, tmp_path, monkeypatch, down):
    def page(title, words):
        return Response(body=f"<title>{title}</title><main><h1>{title}</h1><p>{words}</p></main>")

    monkeypatch.setattr("research_assets.engine.step.Step.models", lambda *_: None)
    index = page("Manual", 'This manual tells of everything that the program does. <a href="backups">Backups</a>')
    backups = page("Backups", "Backups are kept for thirty days, and are then removed from the server.")
    with Server({"/docs/": index, "/docs/backups": backups}) as site:
        run_dir = ask("How long are backups kept?", settings, f"{site.url}/docs/").run_dir
        before = Mission(run_dir.path).read("answer")
        watch(run_dir, settings, "1d", None)
        site.routes[down] = SERVER_ERROR
        shutil.rmtree(settings.cache_dir)
        assert [refresh(run_dir).status for _ in range(2)] == ["partial"] * 2

    after = Mission(run_dir.path).read("answer")
    assert "thirty days" in after["passages"][0]["text"]
    assert (after["passages"], after["sources"][0]) == (before["passages"], before["sources"][0])
    assert (watch_of(run_dir).failures, alerts_of(run_dir)) == (2, [])
    assert not verify(results_of(run_dir)).failed
    assert replay(run_dir, tmp_path / "again", settings).different == []


def to_an_error_page(request):
    return SERVER_ERROR if request.path == "/sorry" else Response(302, "", {"Location": "/sorry"})


@pytest.mark.parametrize(
    "faults",
    [{"search.example": SERVER_ERROR}, {"beanlab.example": CHALLENGE, "cremanotes.example": to_an_error_page}],
)
@pytest.mark.slow
def test_rediscovering_during_an_outage_keeps_every_candidate_and_its_votes(espresso, faults, tmp_path):
    espresso.run()
    before = espresso.read(schema.CandidateList).candidates
    espresso.web.faults = faults
    espresso.run(refresh="rediscover")
    espresso.run(EVERY_PHASE, refresh="rediscover")

    found = espresso.read(schema.CandidateList)
    assert found.candidates == before
    assert found.gaps
    assert all("UTC is used" in gap.reason for gap in found.gaps)
    assert espresso.replay_differences(tmp_path / "again") == []


def test_a_page_that_has_gone_is_not_brought_back_by_a_later_outage(espresso):
    espresso.web.lists["beanlab.example"] = [BRISA, TERRA, "Vela Uno 5"]
    espresso.run()
    for fault in (Response(404, "Not found"), SERVER_ERROR):
        espresso.web.faults["beanlab.example"] = fault
        espresso.run(refresh="rediscover")
        assert "beanlab.example" not in [source.site for source in espresso.read(schema.CandidateList).sources]


def test_a_price_from_a_page_that_was_carried_over_is_aged(espresso):
    espresso.run()
    seen_at = espresso.series(BRISA).snapshots[0].last_seen_at
    espresso.web.faults["shop.example"] = SERVER_ERROR
    espresso.run(refresh="refresh")

    assert [(s.amount, s.state, s.last_seen_at) for s in espresso.series(BRISA).snapshots] == [(449, "aged", seen_at)]


class Copy(plugins.Document):
    html: str


def test_a_plug_ins_artifact_without_gaps_keeps_its_page_and_is_partial(settings, run_dir):
    def copy(step, task):
        return Copy(mission_id=task.mission_id, html=step.fetch(task.raw_query)[1])

    phases = [plugins.Phase(name="copy", output=Copy, run=copy)]
    kind = plugins.MissionKind(name="copier", task_model=plugins.BaseTask, phases=phases, result=None)
    settings, page = settings.model_copy(update={"allow_private_hosts": True}), "<p>The story goes on.</p>" * 40
    with Server({"/news": Response(body=page)}) as site:
        create(run_dir, task_for_query(kind, f"{site.url}/news", settings), "creator")
        for token in ("first", "second"):
            with open_mission(kind, run_dir, settings, token, refresh="refresh") as mission:
                copies = [materialize(mission, name) for name in kind.graph]
            site.routes["/news"] = SERVER_ERROR

    record = ledger_of(run_dir).phases["copy"]
    assert (copies[-1].html, record.state, record.retryable) == (page, "partial", True)
    assert "HTTP 500" in record.outage
