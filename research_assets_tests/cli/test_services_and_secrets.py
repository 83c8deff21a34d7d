import gzip
import json

import pytest

from research_assets_tests.support.command import Research
from research_assets_tests.support.servers import Response, Server, closed_port_url
from research_assets_tests.support.services import CompatibleModel, Perplexity, SerpApi, Video, YouTube, hotel, offer
from research_assets_tests.support.shop_web import BRISA, NOVA, QUERY


def narrative(data):
    rated = next(fact for fact in json.loads(data)["facts"] if fact["fact"].startswith("Rated"))
    cited = [rated["source_id"]]
    return {
        "summary": {"text": rated["fact"], "source_ids": cited},
        "highlights": [{"text": "It costs only 12 dollars.", "source_ids": cited}],
        "caveats": [{"text": "It was recalled.", "source_ids": ["invented"]}],
    }


def test_google_hotels_confirm_the_budget_for_the_stated_dates_and_party(research, web):
    hotels = [hotel("Casa Lumbre", 180, amenities=["Pool"]), hotel("Hotel Marea Alta", 260, rating=4.9)]
    serpapi = SerpApi(web.proxy, hotels=hotels)
    research.environment |= serpapi.environment
    mission = research.run("family hotel in Mallorca in July with pool under 200 EUR")

    (asked,) = serpapi.asked
    (snapshot,) = mission.series("Casa Lumbre")["snapshots"]
    assert (asked["check_in_date"][5:7], asked["adults"], asked["children_ages"]) == ("07", "2", "8,8")
    assert (snapshot["kind"], snapshot["per"], snapshot["check_in"]) == ("dated_offer", "night", asked["check_in_date"])
    assert [[v["status"] for v in e["verdicts"]] for e in mission.read("ranking")["entries"]] == [
        ["met", "met"],
        ["not_met", "unknown"],
    ]
    assert (mission.pick, mission.read("manifest")["usage"]["paid_calls"]) == ("Casa Lumbre", 1)
    assert "is assumed" in mission.report
    assert research.json("verify", mission.id)["failed"] == []


def test_a_refresh_that_google_refuses_keeps_its_rating(research, web):
    serpapi = SerpApi(web.proxy, hotels=[hotel("Casa Lumbre", 180, rating=4.9)])
    research.environment |= serpapi.environment
    mission = research.run("family hotel in Mallorca in July under 200 EUR")
    serpapi.fault = Response(401)
    for _ in range(2):
        research("refresh", mission.id)
        reviews = mission.read("reviews")
        assert (reviews["summaries"][0]["average_rating"], reviews["partial"]) == (4.9, True)
    assert research.json("verify", mission.id)["failed"] == []


def test_google_shopping_offers_leave_out_used_goods_and_accessories_and_stop_at_the_cap(research, web):
    def offers(name):
        return [
            offer(f"{name} Espresso Machine", 350, seller="Bean Mart"),
            offer(f"Water filter for {name}", 12),
            offer(name, 200, second_hand_condition="used"),
        ]

    serpapi = SerpApi(web.proxy, shopping=offers)
    research.environment |= serpapi.environment
    mission = research.run(QUERY, "--set", "max_candidates=2", "--set", "max_paid_calls=1")
    assert len(serpapi.asked) == 1
    assert "cap on paid calls" in mission.report

    research("resume", mission.id, "--set", "max_paid_calls=5")
    assert len(serpapi.asked) == 2
    # Whichever candidate met the cap was looked up in the shop as well.
    from_google = [s for s in mission.series(NOVA)["snapshots"] if s["seller"] != "shop.example"]
    assert [(s["amount"], s["seller"]) for s in from_google] == [(350, "Bean Mart")]


@pytest.mark.parametrize("provider", ["perplexity", "compatible"])
def test_a_narrative_keeps_only_what_the_evidence_bears_out(research, web, mission, provider):
    with Server() as server:
        model = Perplexity(web.proxy, narrative) if provider == "perplexity" else CompatibleModel(server, narrative)
        research.environment |= model.environment
        assert research.json("resume", mission.id)["ran"] == ["synthesis", "report"]

    synthesis = mission.read("synthesis")
    assert synthesis["summaries"][0]["summary"] == "Rated 4.7 out of 5 by 120 people on shop.example."
    assert (len(synthesis["summaries"]), synthesis["dropped_statements"], synthesis["tokens_used"]) == (3, 6, 963)
    assert "12 dollars" not in mission.report
    assert "recalled" not in mission.report


def test_a_bad_reply_or_the_token_cap_costs_only_the_narrative(research, web, mission):
    ranking = mission.read("ranking")
    with Server() as server:
        model = CompatibleModel(server, {"pick": NOVA})
        research.environment |= model.environment
        assert research.json("resume", mission.id, "--set", "max_synthesis_tokens=2500")["status"] == "partial"

    reasons = {gap["reason"] for gap in mission.read("synthesis")["gaps"]}
    assert reasons == {"the language model's answer had another shape, and was refused", "it could pass the token cap"}
    assert mission.read("ranking") == ranking
    assert f"The pick: {BRISA}" in mission.report


@pytest.mark.slow
def test_no_key_or_alert_url_reaches_a_file_a_database_or_the_terminal(research, web):
    def echo(request):
        return Response.of_json({"error": f"Refused {request.query} {request.headers}"}, 400)

    for host in ("api.tavily.com", "serpapi.com", "api.perplexity.ai", "llm.example", "alerts.example"):
        web.proxy.routes[host] = echo
    planted = {
        name: f"planted/{name.lower()}+9"
        for name in ("TAVILY_API_KEY", "SERPAPI_API_KEY", "PERPLEXITY_API_KEY", "RESEARCH_LLM_API_KEY")
    }
    planted["RESEARCH_NOTIFY"] = "jsons://me:planted-password@alerts.example/planted-token"
    research.environment |= planted | {
        "RESEARCH_SEARCH_PROVIDERS": "tavily,google,searxng",
        "RESEARCH_SEARXNG_URL": "https://me:planted-login@search.example",
    }
    outputs = [research("run", QUERY, "--id", "m"), research("watch", "m", "--below", "1000")]
    research.environment |= {"RESEARCH_LLM_URL": "https://llm.example/v1", "RESEARCH_LLM_MODEL": "invented"}
    outputs += [research("refresh", "m"), research("show", "m"), research("doctor", code=None)]

    assert {"api.tavily.com", "serpapi.com", "api.perplexity.ai", "llm.example", "alerts.example"} <= {
        r.host for r in web.proxy.requests
    }
    assert not [done.args for done in outputs if "planted" in done.stdout + done.stderr]
    files = [path for path in research.home.rglob("*") if path.is_file()]
    assert any(path.suffix == ".db" for path in files)
    assert not [
        path for path in files if b"planted" in (gzip.decompress if path.suffix == ".gz" else bytes)(path.read_bytes())
    ]


def test_result_pages_on_a_private_address_are_refused_by_default(tmp_path, preloaded):
    with Server() as server:
        hit = {"url": f"{server.url}/secret", "title": "Best espresso machines", "content": ""}
        server.routes["/search"] = Response.of_json({"results": [hit]})
        settings = {"RESEARCH_SEARCH_PROVIDERS": "searxng", "RESEARCH_SEARXNG_URL": server.url}
        research = Research(tmp_path, settings, preloaded)
        mission = research.run(QUERY, code=1)

    assert set(server.paths) == {"/search"}
    assert "private" in mission.read("manifest")["failures"][0]["reason"]


def test_doctor_says_what_works_and_what_to_do(research, web):
    YouTube(web.proxy, [Video("espresso machine review", lines=["It is quiet."])])
    SerpApi(web.proxy)
    research.environment |= {
        "RESEARCH_YOUTUBE": "true",
        "SERPAPI_API_KEY": "a-wrong-key",
        "RESEARCH_NOTIFY": "nonsense://x",
    }
    checks = {check["subject"]: check for check in research.json("doctor")["checks"]}

    states = {
        name: checks[name]["state"]
        for name in ("home", "searxng", "google", "youtube", "narrative", "alerts", "judge model")
    }
    assert list(states.values()) == ["ok", "ok", "warning", "ok", "off", "warning", "warning"]
    assert "SERPAPI_API_KEY" in checks["google"]["detail"]
    assert all("days old" in checks[name]["detail"] for name in ("yt-dlp", "ddgs", "exchange rates"))


@pytest.mark.parametrize("setting", [{"RESEARCH_SEARXNG_URL": closed_port_url()}, {"RESEARCH_REGION": "moon"}])
def test_doctor_exits_3_when_no_mission_could_succeed(research, setting):
    research.environment |= setting
    assert research.json("doctor", code=3)["status"] == "problem"
