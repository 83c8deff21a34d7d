from datetime import date

import pytest

from research_assets.providers.search import Hit, search
from research_assets_tests.support.servers import Response

URL = "https://shop.example/kettles"
ROW = {"url": URL, "title": "Kettles", "content": "Five good ones"}
SEARXNG = {"searxng_url": "https://searx.example"}
TAVILY = {"tavily_api_key": "tvly-planted"}


def ask(access, provider):
    return search(access, "best kettle", chain=[provider], region="de-DE")


def test_searxng_is_asked_for_json_in_the_region_and_is_not_paced(new_access, web, waits):
    web.routes["searx.example/search"] = Response.of_json({"results": [ROW | {"publishedDate": "2026-03-05T00:00:00"}]})
    answer = ask(new_access(**SEARXNG), "searxng")
    assert answer.value == [Hit(URL, "Kettles", "Five good ones", published=date(2026, 3, 5))]
    assert web.requests[0].query == {"q": "best kettle", "format": "json", "language": "de-DE"}
    assert (answer.entry.kind, answer.entry.provider, waits) == ("search", "searxng", [])


@pytest.mark.parametrize(
    ("response", "status", "reason"),
    [
        (Response.of_json({"results": [], "unresponsive_engines": []}), "empty", ""),
        (Response.of_json({"results": [], "unresponsive_engines": [["acme", "CAPTCHA"]]}), "blocked", "acme: CAPTCHA"),
        (Response(403), "needs_user", "JSON"),
        (Response.redirect("/elsewhere"), "needs_user", "HTTP 302"),
        (Response(429), "blocked", "HTTP 429"),
        (Response(body="[" * 100_000), "retry", "cannot be read"),
    ],
)
def test_searxngs_failures_are_told_apart(new_access, web, response, status, reason):
    web.routes["*"] = response
    entry = ask(new_access(**SEARXNG), "searxng").entry
    assert entry.status == status
    assert reason in entry.reason


def test_tavily_brings_the_pages_markdown_and_counts_its_credits(new_access, web):
    reply = {"results": [ROW | {"raw_content": "# Kettles\n\nOne"}], "usage": {"credits": 2}}
    web.routes["api.tavily.com/search"] = Response.of_json(reply)
    answer = ask(new_access(**TAVILY), "tavily")
    assert (answer.value, answer.entry.credits) == ([Hit(URL, "Kettles", "Five good ones", "# Kettles\n\nOne")], 2)
    assert web.requests[0].headers["authorization"] == "Bearer tvly-planted"
    assert web.requests[0].json["include_raw_content"] == "markdown"


def test_only_a_search_with_a_key_counts_against_the_cap(new_access, web):
    web.routes["*"] = Response.of_json({"results": [ROW]})
    assert ask(new_access(max_paid_calls=0, **TAVILY), "tavily").entry.status == "not_sent"
    keyless = ask(new_access(max_paid_calls=0), "tavily").entry
    assert (keyless.status, keyless.credits) == ("ok", 0)
    assert [request.headers["x-tavily-access-mode"] for request in web.requests] == ["keyless"]


@pytest.mark.parametrize(
    ("response", "status", "reason"),
    [
        (Response.of_json({"results": []}), "empty", ""),
        (Response.of_json({"detail": {"error": "Too long"}}, 400), "give_up", "(Too long)"),
        (Response(401), "needs_user", "refused the key"),
        (Response.of_json({"detail": {"error": "tvly-planted is spent"}}, 432), "needs_user", "(*** is spent)"),
        (Response(429), "blocked", "HTTP 429"),
        (Response(502), "retry", "HTTP 502"),
        (Response.redirect("/elsewhere"), "retry", "cannot be read"),
        (Response(body="<p>Sign in to the hotel's network"), "retry", "cannot be read"),
        (Response.of_json([1]), "retry", "cannot be read"),
    ],
)
def test_tavilys_failures_are_told_apart(new_access, web, response, status, reason):
    web.routes["*"] = response
    entry = ask(new_access(**TAVILY), "tavily").entry
    assert entry.status == status
    assert reason in entry.reason


def test_tavilys_keyless_limit_asks_for_a_key(new_access, web):
    web.routes["*"] = Response.of_json({"error": {"code": "daily_cap_reached", "message": "No more"}}, 429)
    assert "TAVILY_API_KEY" in ask(new_access(), "tavily").entry.remedy


def test_google_gives_its_organic_results(new_access, web):
    organic = {"link": URL, "title": "Kettles", "snippet": "Five good ones", "date": "Mar 5, 2026"}
    web.routes["serpapi.com"] = Response.of_json(
        {"ads": [{"link": "https://ad.example"}], "organic_results": [organic]}
    )
    answer = ask(new_access(serpapi_api_key="planted-key"), "google")
    assert answer.value == [Hit(URL, "Kettles", "Five good ones", published=date(2026, 3, 5))]
    assert (web.requests[0].query["engine"], web.requests[0].query["gl"]) == ("google", "de")


@pytest.mark.parametrize(("provider", "setting"), [("searxng", "RESEARCH_SEARXNG_URL"), ("google", "SERPAPI_API_KEY")])
def test_a_provider_that_is_named_but_not_configured_needs_the_user(new_access, web, provider, setting):
    entry = ask(new_access(), provider).entry
    assert (entry.status, web.requests) == ("needs_user", [])
    assert setting in entry.remedy
