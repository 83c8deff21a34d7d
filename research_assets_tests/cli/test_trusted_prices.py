"""A watched price neither goes blind nor cries wolf, and the first searches go to the best candidates."""

import pytest

from research_assets.engine.watches import settings_file
from research_assets.store.run_dir import RunDir
from research_assets_tests.support.command import wait_for
from research_assets_tests.support.servers import Response
from research_assets_tests.support.shop_web import BRISA, NOVA, QUERY, SOLO, TERRA, slug


def alerts_after_refresh(research, mission):
    return [line for line in research("refresh", mission.id).stderr.splitlines() if line.startswith("Alert: ")]


@pytest.mark.slow
def test_each_drop_alerts_once_whatever_comes_between(research, web, mission):
    assert "alerts show only in the report" in research("watch", mission.id, "--below", "$100").stdout
    gone = lambda request: request.path == f"/{slug(SOLO)}" and Response(404, "Not found")  # noqa: E731
    for price, fault, is_told in [
        (79, None, True),
        (79.99, None, False),
        (79, gone, False),
        (79, None, False),
        (0.79, None, False),
        (70, None, True),
    ]:
        web.prices[SOLO], web.faults["shop.example"] = price, fault
        assert (
            any(SOLO in line and "under $100" in line for line in alerts_after_refresh(research, mission)) == is_told
        ), price
    assert mission.series(SOLO)["min"] == 70
    assert f"New: {SOLO} is $70" in mission.report
    assert sum(SOLO in alert["text"] for alert in research.json("show", mission.id)["alerts"]) == 2
    assert research.json("replay", mission.id, "--out", research.home / "again")["different"] == []


@pytest.mark.slow
def test_an_alert_waits_for_a_run_that_has_the_addresses(research, web, mission):
    sent = []
    web.faults["hook.example"] = lambda request: sent.append(request.json["message"]) or Response()
    research.environment["RESEARCH_NOTIFY"] = "jsons://hook.example/a, jsons://hook.example/b"
    research("watch", mission.id, "--below", "1.200")
    settings_file(RunDir(mission.path)).unlink()
    assert mission.read("watch")["below"] == 1200
    addresses = research.environment.pop("RESEARCH_NOTIFY")
    research("refresh", mission.id)
    assert "(not yet delivered)" in research("show", mission.id).stdout
    research.environment["RESEARCH_NOTIFY"] = addresses
    research("refresh", mission.id)
    assert [BRISA in message for message in sent] == [True, True]


def test_searches_are_few_and_go_to_the_best_first(research, web):
    asked = []
    limited = Response(429, "Too many requests", {"Retry-After": "3600"})
    web.faults["search.example"] = lambda request: asked.append(request.query["q"]) or (len(asked) > 5 and limited)
    research.environment["RESEARCH_SEARXNG_AT_ONCE"] = "1"
    mission = research.run(QUERY)
    assert [query.removesuffix(" review price") for query in asked[2:]] == [BRISA, NOVA, TERRA, SOLO]
    assert [mission.series(name)["current"] for name in (BRISA, NOVA, TERRA, SOLO)] == [449, 379, 640, None]
    assert "server.limiter" in mission.report


@pytest.mark.dagster
def test_a_home_that_dagster_cannot_use_is_named_and_nothing_is_written_outside_it(research):
    research.environment["RESEARCH_HOME"] = str(research.home / "what?" / "here")
    assert "Rename that folder" in research("run", QUERY, code=2).stderr
    assert [path.name for path in research.home.iterdir()] == ["what?"]


@pytest.mark.slow
def test_a_cancelled_refresh_exits_as_stopped(research, web, mission):
    web.faults["shop.example"] = lambda _request: Response(body=web.proxy.drip())
    with research.started("refresh", mission.id) as process:
        wait_for(lambda: mission.states["prices"] == "running")
        research("cancel", mission.id)
        assert process.wait(60) == 130
