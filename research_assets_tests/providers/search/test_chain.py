from dataclasses import replace

import httpx
import pytest

from research_assets.providers.access import concurrently
from research_assets.providers.search import search
from research_assets_tests.support.servers import Response, closed_port_url

TAVILY, GOOGLE, SEARXNG = "api.tavily.com", "serpapi.com", "searx.example"
CONFIGURED = {"tavily_api_key": "tvly-planted", "serpapi_api_key": "planted-key", "searxng_url": f"https://{SEARXNG}"}
FOUND = {"results": [{"url": "https://shop.example/"}], "organic_results": [{"link": "https://shop.example/"}]}
NOTHING = Response.of_json({"results": []})


def ask(access, chain=("tavily", "searxng"), query="best kettle"):
    return search(access, query, chain=chain, region="en-US")


@pytest.mark.parametrize("first", [Response(401), Response(500), NOTHING])
def test_the_next_provider_answers_after_a_failure_or_no_results(new_access, web, first):
    web.routes |= {TAVILY: first, SEARXNG: Response.of_json(FOUND)}
    answer = ask(new_access(**CONFIGURED))
    assert (answer.entry.provider, len(answer.value)) == ("searxng", 1)


def test_nobody_is_asked_after_an_answer(new_access, web):
    web.routes["*"] = Response.of_json(FOUND)
    ask(new_access(**CONFIGURED))
    assert [request.host for request in web.requests] == [TAVILY]


@pytest.mark.parametrize(("blocked", "empty"), [(TAVILY, SEARXNG), (SEARXNG, TAVILY)])
def test_blocked_beats_empty(new_access, web, blocked, empty):
    web.routes |= {blocked: Response(429), empty: NOTHING}
    assert ask(new_access(**CONFIGURED)).entry.status == "blocked"


@pytest.mark.parametrize(("later", "host"), [("searxng", SEARXNG), ("google", GOOGLE)])
def test_a_resumed_run_keeps_a_later_providers_answer(new_access, web, later, host):
    web.routes |= {TAVILY: Response(500), host: Response.of_json(FOUND)}
    first = ask(new_access(**CONFIGURED), ["tavily", later])
    web.requests.clear()
    assert ask(new_access(**CONFIGURED), ["tavily", later]) == first
    assert ask(new_access(replaying=True), ["tavily", later]) == first
    assert web.requests == []


def test_without_a_network_every_search_says_so(new_access, monkeypatch):
    for name in ("https_proxy", "DDGS_PROXY"):
        monkeypatch.setenv(name, closed_port_url())
    access = new_access(**CONFIGURED)
    concurrently(lambda query: ask(access, access.settings.search_chain, query), "abc")
    assert {entry.provider for entry in access.evidence.used} == {"tavily", "google", "searxng", "duckduckgo"}
    assert {entry.reason.partition(",")[0] for entry in access.evidence.used} == {"the network cannot be reached"}


def test_a_stand_in_transport_takes_the_place_of_the_network(new_access, web):
    access = replace(new_access(**CONFIGURED), transport=httpx.MockTransport(lambda _: httpx.Response(200, json=FOUND)))
    assert ask(access, ["duckduckgo", "searxng"]).entry.provider == "searxng"
    assert web.requests == []
