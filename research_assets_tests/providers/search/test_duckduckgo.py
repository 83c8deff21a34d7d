import pytest

from research_assets.providers.search import Hit, search
from research_assets_tests.support.servers import Raw, Response, in_turn

DUCKDUCKGO, BRAVE, YAHOO = "html.duckduckgo.com", "search.brave.com", "search.yahoo.com"
URL = "https://shop.example/kettles?size=1%262"
YAHOO_RESULTS = Response(
    body=f'<div class="relsrch"><div class="Title"><a href="{URL}"><h3>Kettles</h3></a></div></div>'
)
ALONE = {"search_providers": "duckduckgo"}


def results(*links):
    blocks = (f'<div class="result__body"><h2>Kettles</h2><a href="{link}">Five good ones</a></div>' for link in links)
    return Response(body=f"<html><body>{''.join(blocks)}</body></html>")


def ask(access, query="best kettle"):
    return search(access, query, chain=["duckduckgo"], region="en-GB")


def test_results_keep_their_links_as_written_and_lose_the_advertisements(new_access, web):
    wrapped = "//duckduckgo.com/l/?uddg=https%3A%2F%2Fother.example%2F%3Fa%3D1%26b%3D2&amp;rut=1"
    web.routes[DUCKDUCKGO] = results("https://duckduckgo.com/y.js?ad=1", URL, wrapped)
    hits = ask(new_access()).value
    assert hits == [Hit(url, "Kettles", "Five good ones") for url in (URL, "https://other.example/?a=1&b=2")]
    assert web.requests[0].form == {"q": "best kettle", "l": "uk-en"}


def test_searches_are_paced(new_access, web, waits):
    web.routes[DUCKDUCKGO] = results(URL)
    access = new_access()
    ask(access, "one")
    ask(access, "two")
    assert [wait_s > 0 for wait_s in waits] == [False, True]


def test_no_results_is_empty_once_the_other_engines_have_been_asked(new_access, web):
    web.routes[DUCKDUCKGO] = Response(body='<div class="no-results">No results for captcha anomaly.</div>')
    assert ask(new_access()).entry.status == "empty"
    assert [request.host for request in web.requests] == [DUCKDUCKGO, BRAVE, YAHOO]


@pytest.mark.parametrize(
    "block", [Response(202), Response(403), Response(429), Response(body='<div class="anomaly-modal">Pick</div>')]
)
def test_a_block_is_not_empty_and_ends_the_runs_searches(new_access, web, block):
    web.routes[DUCKDUCKGO] = block
    access = new_access(**ALONE)
    assert [ask(access, query).entry.status for query in ("one", "two")] == ["blocked", "not_sent"]
    assert [request.host for request in web.requests] == [DUCKDUCKGO]


def test_unless_the_providers_were_listed_another_engine_answers_after_a_block(new_access, web):
    web.routes |= {DUCKDUCKGO: Response(202), BRAVE: Response(429), YAHOO: YAHOO_RESULTS}
    access = new_access()
    assert [ask(access, query).value[0].url for query in ("one", "two")] == [URL, URL]
    assert [request.host for request in web.requests] == [DUCKDUCKGO, BRAVE, YAHOO, YAHOO]


def test_when_every_engine_blocks_duckduckgo_is_given_up_on(new_access, web):
    web.routes["*"] = Response(403)
    entry = ask(new_access()).entry
    assert (entry.reason, entry.stops_provider) == ("DuckDuckGo blocked the search (HTTP 403)", True)


def test_a_server_error_is_tried_once_more(new_access, web):
    web.routes[DUCKDUCKGO] = in_turn(Response(500), results(URL))
    assert ask(new_access()).value[0].url == URL


@pytest.mark.parametrize("start", [b"", b"HTTP/1.1 200 OK\r\n\r\n<p>"])
def test_a_stalled_reply_meets_the_deadline(new_access, web, start):
    def chunks():
        yield start
        web.stopped.wait()

    web.routes[DUCKDUCKGO] = lambda _: Raw(chunks())
    entry = ask(new_access(request_timeout_s=0.8)).entry
    assert (entry.reason, entry.stops_provider) == ("DuckDuckGo took too long to answer", False)


@pytest.mark.parametrize("silence", [Response(body="<html><body>Search</body></html>"), Response(400)])
def test_anything_but_results_falls_through_and_stays_retryable(new_access, web, silence):
    web.routes[DUCKDUCKGO] = silence
    assert ask(new_access()).entry.retryable
    web.routes[YAHOO] = YAHOO_RESULTS
    assert ask(new_access()).value[0].url == URL


def test_an_engine_is_given_up_on_only_after_several_failures_in_a_row(new_access, web):
    web.routes[DUCKDUCKGO] = in_turn(Response(400), results(URL), Response(400))
    access = new_access(**ALONE)
    statuses = [ask(access, str(number)).entry.status for number in range(6)]
    assert statuses == ["give_up", "ok", "give_up", "give_up", "give_up", "not_sent"]


def test_a_region_is_spelt_as_duckduckgo_has_it(new_access, web):
    web.routes[DUCKDUCKGO] = results(URL)
    search(new_access(), "kettle", chain=["duckduckgo"], region="ja-JP")
    assert web.requests[0].form["l"] == "jp-jp"
