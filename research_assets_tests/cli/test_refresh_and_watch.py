import pytest

from research_assets_tests.support.servers import Response, Server
from research_assets_tests.support.shop_web import BRISA, CHALLENGE, NOVA, SERVER_ERROR, TERRA, shop_url


@pytest.fixture
def receiver(research):
    with Server({"*": Response()}) as server:
        research.environment["RESEARCH_NOTIFY"] = f"json://127.0.0.1:{server.port}/alerts"
        yield server


def alerts(receiver):
    messages, receiver.requests[:] = [request.json["message"] for request in receiver.requests], []
    return messages


def make_overdue(mission):
    with mission.editing("watch") as watch:
        watch["last_attempt_at"] = "2020-01-01T00:00:00Z"


def test_a_refresh_appends_changed_prices_and_extends_the_others(research, web, mission):
    ids, web.prices[BRISA], web.ratings[NOVA] = mission.ids, 399.0, 4.1
    web.lists["beanlab.example"].append("Vela Uno 5")
    research("refresh", mission.id)

    brisa, nova = mission.series(BRISA), mission.series(NOVA)
    assert [(s["amount"], s["state"]) for s in brisa["snapshots"]] == [(449, "ended"), (399, "live")]
    assert (brisa["current"], brisa["max"], brisa["trend"]) == (399, 449, "down")
    assert (len(nova["snapshots"]), nova["trend"]) == (1, "flat")
    assert nova["snapshots"][0]["last_seen_at"] > nova["snapshots"][0]["observed_at"]
    assert mission.ids == ids
    assert not [request for request in web.take_requests() if "espresso" in request]
    assert research.json("diff", mission.id) == [
        {"kind": "price", "name": BRISA, "before": "$449", "after": "$399", "reason": ""},
        {"kind": "rating", "name": NOVA, "before": "4.4/5", "after": "4.1/5", "reason": ""},
    ]
    assert "$449" in mission.report.partition("## What changed")[2].partition("##")[0]


def test_a_blocked_refresh_keeps_the_old_values_marked_with_their_age(research, web, mission):
    before = mission.read("reviews")["summaries"]
    web.faults = dict.fromkeys(["shop.example", "search.example", *web.lists], CHALLENGE)
    assert research.json("refresh", mission.id, "--rediscover")["status"] == "partial"

    (snapshot,) = mission.series(BRISA)["snapshots"]
    verdict = mission.read("ranking")["entries"][0]["verdicts"][0]
    assert (mission.series(BRISA)["current"], snapshot["state"]) == (449, "aged")
    assert (verdict["status"], verdict["leaning"]) == ("unknown", "likely")
    assert "last seen" in verdict["reason"]
    assert mission.read("reviews")["summaries"] == before
    assert research.json("verify", mission.id)["failed"] == []


@pytest.mark.slow
def test_old_rounds_shrink_to_excerpts_that_still_verify(research, web, mission):
    counts = []
    for day in range(4):
        web.prices = {name: price + 1 for name, price in web.prices.items()}
        research("refresh", mission.id)
        counts.append(len(list((mission.path / "evidence/blobs").iterdir())))
        assert len(mission.series(BRISA)["snapshots"]) == day + 2

    assert counts[-1] == counts[-2]
    assert sorted(path.name for path in (mission.path / "evidence/rounds").glob("*.json")) == ["0001.json", "0005.json"]
    assert "450.00" in str(mission.read("evidence/excerpts")["excerpts"])
    assert research.json("verify", mission.id)["failed"] == []
    assert research.json("replay", mission.id, "--out", "again")["different"] == []


def test_only_what_is_due_is_refreshed_and_downtime_is_caught_up_once(research, mission):
    assert "refresh --due" in research("watch", mission.id, "--every", "1d").stdout
    assert research.json("refresh", "--due") == []
    make_overdue(mission)
    assert "overdue" in research("list").stdout

    assert [result["status"] for result in research.json("refresh", "--due")] == ["done"]
    assert research.json("refresh", "--due") == []
    research("unwatch", mission.id)
    assert research.json("list")[0]["watch"] is None


@pytest.mark.slow
def test_a_real_offer_under_the_limit_alerts_once_with_its_link(research, web, mission, receiver):
    research("watch", mission.id, "--below", "100")
    web.prices |= {NOVA: 95.0, BRISA: 90.0}
    web.sold_out = {BRISA}
    research("refresh", mission.id)
    (message,) = alerts(receiver)
    assert f"{NOVA} is $95" in message
    assert shop_url(NOVA) in message
    assert f"{BRISA} is" not in message

    research("refresh", mission.id)
    assert alerts(receiver) == []


@pytest.mark.slow
def test_falling_under_the_budget_and_a_new_pick_alert_and_a_failed_delivery_is_repeated(
    research, web, mission, receiver
):
    research("watch", mission.id)
    web.prices |= {BRISA: 600.0, NOVA: 610.0, TERRA: 480.0}
    receiver.routes["*"] = SERVER_ERROR
    assert "not delivered" in research("refresh", mission.id).stderr
    alerts(receiver)

    receiver.routes["*"] = Response()
    research("refresh", mission.id)
    assert alerts(receiver)[0].splitlines() == [
        f"The pick is now {TERRA}: {shop_url(TERRA)}",
        f"{TERRA} is $480 at shop.example, under $500: {shop_url(TERRA)}",
    ]


@pytest.mark.slow
def test_refreshes_that_keep_failing_alert_once(research, web, mission, receiver):
    research("watch", mission.id)
    web.faults["shop.example"] = CHALLENGE
    sent = []
    for _ in range(4):
        research("refresh", mission.id)
        sent.append(alerts(receiver))

    assert list(map(len, sent)) == [0, 0, 1, 0]
    assert "The last 3 refreshes failed" in sent[2][0]


@pytest.mark.parametrize("options", [["--every", "often"], ["--every", "0d"], ["--below", "-5"], ["--below", "nan"]])
def test_a_watch_that_makes_no_sense_is_refused(research, mission, options):
    research("watch", mission.id, *options, code=2)
    assert not (mission.path / "watch.json").exists()
