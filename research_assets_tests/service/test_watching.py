import os
import subprocess
from types import SimpleNamespace

import dagster as dg
import pytest

from research_assets.definitions import defs
from research_assets.engine.watches import alerts_of, settings_file, watch_of, watch_settings
from research_assets.errors import BadInputError
from research_assets.orchestration.instance import open_instance
from research_assets.service.watching import unwatch, watch
from research_assets.settings import Settings, reveal
from research_assets.web import lists
from research_assets.web.visit import WebRequest
from research_assets_tests.engine.in_process import EVERY_PHASE, InProcess
from research_assets_tests.support.servers import Response, Server
from research_assets_tests.support.shop_web import BRISA, NOVA


@pytest.fixture
def espresso(tmp_path, monkeypatch):
    espresso = InProcess(tmp_path, monkeypatch)
    espresso.run(EVERY_PHASE)
    return espresso


def settings_with(espresso, **values):
    return Settings(home=espresso.settings.home, **values)


@pytest.mark.slow
def test_the_printed_cron_line_uses_the_watchs_providers_and_delivers_its_alerts(research, web, mission):
    with Server({"*": Response()}) as receiver:
        research.environment["RESEARCH_NOTIFY"] = f"json://127.0.0.1:{receiver.port}/planted"
        printed = research("watch", mission.id, "--below", "100").stdout
        with mission.editing("watch") as stored:
            stored["last_attempt_at"] = "2020-01-01T00:00:00Z"
        web.prices[NOVA], web.sold_out = 95.0, {BRISA}
        command = next(line for line in printed.splitlines() if "*/15" in line).split("* ")[-1]
        subprocess.run(["/bin/sh", "-c", command], env={"PATH": os.defpath}, check=True, capture_output=True)

    assert "planted" not in printed
    assert f"{NOVA} is $95" in receiver.requests[0].json["message"]
    assert {request.host for request in web.proxy.requests} == {"search.example", "shop.example", *web.lists}


def test_dagsters_schedule_uses_the_watchs_providers_not_its_own(research, web, mission, monkeypatch):
    research("watch", mission.id)
    with mission.editing("watch") as stored:
        stored["last_attempt_at"] = "2020-01-01T00:00:00Z"
    for name, value in {**research.environment, "RESEARCH_HOME": str(research.home)}.items():
        if "SEAR" not in name.removeprefix("RESEARCH_"):
            monkeypatch.setenv(name, value)
    web.sold_out = {BRISA}

    with open_instance(Settings(home=research.home)) as instance:
        (request,) = defs.resolve_schedule_def("refresh_watched")(dg.build_schedule_context(instance))
        assert defs.resolve_job_def("refresh").execute_in_process(instance=instance, tags=request.tags).success
    assert {request.host for request in web.proxy.requests} == {"search.example", "shop.example", *web.lists}


def test_a_scheduled_refresh_gains_no_provider_and_takes_renewed_keys(espresso):
    model = {"llm_url": "http://127.0.0.1:1/v1", "llm_model": "small", "llm_api_key": "local-key"}
    watch(espresso.run_dir, settings_with(espresso, tavily_api_key="old-key", **model), "1d", None)
    later = {"llm_url": "https://llm.example", "llm_model": "big", "llm_api_key": "remote-key"}
    present = settings_with(espresso, tavily_api_key="new-key", serpapi_api_key="other-key", **later)

    assert watch_settings(espresso.run_dir, present) == settings_with(espresso, tavily_api_key="new-key", **model)
    assert settings_file(espresso.run_dir).stat().st_mode & 0o077 == 0
    unwatch(espresso.run_dir)
    assert not settings_file(espresso.run_dir).exists()


def test_a_key_in_the_homes_env_file_is_not_copied(espresso):
    (espresso.settings.home / ".env").write_text("SERPAPI_API_KEY=paid-key\n")
    watch(espresso.run_dir, present := settings_with(espresso, serpapi_api_key="paid-key"), "1d", None)

    assert reveal(watch_settings(espresso.run_dir, present).serpapi_api_key) == "paid-key"
    assert watch_settings(espresso.run_dir, settings_with(espresso)).serpapi_api_key is None


def test_a_watch_whose_settings_are_lost_still_asks_no_other_provider(espresso):
    watch(espresso.run_dir, espresso.settings, "1d", None)
    settings_file(espresso.run_dir).write_text("{")

    used = watch_settings(espresso.run_dir, settings_with(espresso, perplexity_api_key="a-key"))
    assert (used.search_chain, used.youtube, used.synthesis_provider) == (("searxng",), False, None)


def test_a_tab_changes_only_what_was_typed_in_it(espresso):
    def post(every, below):
        form = {"every": every, "below": below, "was:every": "1d", "was:below": ""}
        lists.watch(WebRequest(SimpleNamespace(settings=settings_with(espresso)), None, {"mission": "espresso"}, form))

    watch(espresso.run_dir, espresso.settings, "1d", None)
    post("1d", "150")
    post("6h", "")

    stored = watch_of(espresso.run_dir)
    assert (stored.every, stored.below) == ("6h", 150)
    assert watch_settings(espresso.run_dir, settings_with(espresso)) == espresso.settings


def test_an_amount_in_another_currency_is_converted_or_refused(espresso, monkeypatch):
    rates = SimpleNamespace(currencies={"EUR", "USD"}, convert=lambda amount, _source, _target: amount * 1.2)
    monkeypatch.setattr("research_assets.kinds.shopping.providers.exchange_rates._latest_rates", lambda: rates)

    typed = ("€150", "150 euros", "150 EUR", "150", "$150", "150 USD")
    assert [watch(espresso.run_dir, espresso.settings, "1d", text).below for text in typed] == [180] * 3 + [150] * 3
    for text in ("150 RUB", "150 rubles", "150 bananas"):
        with pytest.raises(BadInputError):
            watch(espresso.run_dir, espresso.settings, "1d", text)

    espresso.edit("watch.json", lambda stored: stored.update(below=320, currency="EUR"))
    espresso.run(EVERY_PHASE, refresh="refresh")
    assert any(f"{NOVA} is $379 at shop.example, under $384" in alert.text for alert in alerts_of(espresso.run_dir))


def test_a_notifier_that_answers_late_gets_each_alert_once(espresso, monkeypatch):
    monkeypatch.setattr("apprise.url.URLBase.socket_read_timeout", 0.01)
    with Server() as receiver:
        receiver.routes["*"] = lambda _request: receiver.stopped.wait() and Response()
        slow = {"notify": f"json://127.0.0.1:{receiver.port}/", "request_timeout_s": 0.5}
        espresso.settings = Settings(**dict(espresso.settings) | slow)
        watch(espresso.run_dir, espresso.settings, "1d", "400")
        notices = [espresso.run(EVERY_PHASE, refresh="refresh").notices for _ in range(2)]

    assert len(receiver.requests) == 1
    assert (notices[0][-1].partition(":")[0], notices[1]) == ("Alert sent, but not confirmed", [])


@pytest.mark.parametrize("notifies", [True, False])
def test_the_report_lists_the_alerts_that_left_the_machine(espresso, notifies):
    with Server({"*": Response()}) as receiver:
        notify = {"notify": f"json://127.0.0.1:{receiver.port}/"} if notifies else {}
        espresso.settings = Settings(**dict(espresso.settings) | notify)
        watch(espresso.run_dir, espresso.settings, "1d", "400")
        for _ in range(2):
            espresso.run(EVERY_PHASE, refresh="refresh")
            report = (espresso.run_dir.path / "report.md").read_text()
            assert (NOVA in report.partition("Sent to RESEARCH")[2]) == notifies
