from dataclasses import replace

import httpx
import pytest

from research_assets.providers.access import concurrently
from research_assets.providers.search import search
from research_assets.providers.search.tavily import copy_of_page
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


def test_one_slow_reply_does_not_end_a_provider_but_three_in_a_row_do(new_access, web):
    web.routes[SEARXNG] = lambda _request: Response(body=web.drip())
    access = new_access(**CONFIGURED, request_timeout_s=0.3)
    statuses = [ask(access, ["searxng"], str(number)).entry.status for number in range(4)]
    assert statuses == ["retry", "retry", "retry", "not_sent"]


def test_searxng_gets_two_searches_at_once_and_one_after_a_suspension(new_access, web):
    under_way, most, suspended = [], [], []

    def answer(_request):
        under_way.append(None)
        most.append(len(under_way))
        web.stopped.wait(0.1)
        under_way.pop()
        return Response.of_json(FOUND | {"unresponsive_engines": suspended})

    web.routes[SEARXNG] = answer
    access = new_access(**CONFIGURED)
    concurrently(lambda query: ask(access, ["searxng"], query), "abcde")
    assert max(most) <= 2
    suspended.append(["brave", "Suspended: too many requests"])
    ask(access, ["searxng"], "f")
    concurrently(lambda query: ask(access, ["searxng"], query), "ghi")
    assert most[-3:] == [1, 1, 1]


def test_a_link_through_google_counts_as_where_it_leads(new_access, web):
    web.routes[GOOGLE] = Response.of_json({"organic_results": [{"link": "/goto?url=abc"}]})
    web.routes["www.google.com/goto"] = Response.redirect("https://shop.example/kettle")
    assert [hit.url for hit in ask(new_access(**CONFIGURED), ["google"]).value] == ["https://shop.example/kettle"]


def test_tavily_is_told_the_country_and_can_read_a_page_for_us(new_access, web):
    web.routes[TAVILY] = Response.of_json({"results": [{"url": "https://shop.example/", "raw_content": "# Kettles"}]})
    access = new_access()
    ask(access, ["tavily"])
    assert copy_of_page(access, "https://shop.example/")[1] == "# Kettles"
    assert [(r.path, r.json.get("country")) for r in web.requests] == [("/search", "united states"), ("/extract", None)]
