import gzip
import threading
from dataclasses import replace
from itertools import chain, repeat

import httpx
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from research_assets.providers.access import concurrently
from research_assets.providers.pages import fetch_page
from research_assets.store.evidence import Evidence
from research_assets_tests.support.servers import Raw, Response, in_turn

ARTICLE = b"<title>Kettles</title><p>The Norvik Spout boils fastest."
PAGE = Response(body=ARTICLE)


def test_a_page_comes_with_its_type_and_an_honest_user_agent(access, site):
    site.routes["/a"] = Response(body=gzip.compress(ARTICLE), headers={"Content-Encoding": "gzip"})
    answer = fetch_page(access, f"{site.url}/a")
    assert answer.value == ARTICLE
    assert (answer.entry.content_type, answer.entry.final_url) == ("text/html; charset=utf-8", None)
    assert site.requests[1].headers["user-agent"].startswith("ResearchAssets/")
    assert [(entry.kind, entry.status) for entry in access.evidence.used] == [("page", "ok"), ("robots", "empty")]


def test_each_url_is_requested_once_whichever_phase_asks_and_however_it_is_reached(access, site):
    site.routes |= {"/a": PAGE, "/old": Response.redirect("/a#top"), "/older": Response.redirect("old", 301)}
    other_phase = replace(access, evidence=Evidence(access.evidence.lease, 1))
    paths = ("/older", "/a#prices", "/old", "/x/../a")
    wanted = [(phase, site.url + path) for path in paths for phase in (access, other_phase)]
    answers = concurrently(lambda pair: fetch_page(*pair), wanted)
    assert {answer.value for answer in answers} == {ARTICLE}
    assert sorted(site.paths) == ["/a", "/old", "/older", "/robots.txt"]
    assert (answers[0].entry.target, answers[0].entry.final_url) == (f"{site.url}/older", f"{site.url}/a")


def test_two_hosts_are_fetched_at_the_same_time(access, site, other_site):
    both = threading.Barrier(2, timeout=10)
    site.routes["/a"] = other_site.routes["/a"] = lambda _: (both.wait(), PAGE)[1]
    answers = concurrently(lambda server: fetch_page(access, f"{server.url}/a"), [site, other_site])
    assert [answer.value for answer in answers] == [ARTICLE, ARTICLE]


def test_one_host_gets_one_request_at_a_time(access, site):
    busy = threading.Lock()

    def alone(_request):
        if not busy.acquire(blocking=False):
            return Response(400)
        site.stopped.wait(0.03)
        busy.release()
        return PAGE

    site.routes["*"] = alone
    answers = concurrently(lambda number: fetch_page(access, f"{site.url}/{number}"), range(4))
    assert [answer.value for answer in answers] == [ARTICLE] * 4


def test_hosts_that_redirect_to_each_other_do_not_deadlock(access, site, other_site):
    site.routes["*"] = lambda request: Response.redirect(other_site.url + request.path)
    other_site.routes["*"] = lambda request: Response.redirect(site.url + request.path)
    answers = concurrently(lambda server: fetch_page(access, f"{server.url}/a"), [site, other_site])
    assert [answer.entry.reason for answer in answers] == ["the site redirects in a loop"] * 2
    assert sorted(site.paths) == sorted(other_site.paths) == ["/a", "/robots.txt"]


def test_an_endless_chain_of_redirects_ends(access, site):
    site.routes |= {"/robots.txt": Response(404), "*": lambda request: Response.redirect(f"{request.path}a")}
    assert fetch_page(access, f"{site.url}/a").entry.reason == "the site redirects too many times"
    assert len(site.paths) == 10


def test_a_short_throttle_is_waited_out(access, site, waits):
    site.routes["/a"] = in_turn(Response(429, headers={"Retry-After": "3"}), PAGE)
    assert fetch_page(access, f"{site.url}/a").value == ARTICLE
    assert waits[:2] == [0, 3]


def test_a_long_throttle_leaves_the_host_alone_until_the_next_run(new_access, access, site):
    site.routes |= {"/a": in_turn(Response(429, headers={"Retry-After": "900"}), PAGE), "/b": PAGE}
    reasons = {fetch_page(access, site.url + path).entry.reason for path in ("/a", "/b")}
    assert reasons == {"the site is limiting requests (HTTP 429)"}
    assert site.paths == ["/robots.txt", "/a"]
    resumed = new_access(allow_private_hosts=True)
    assert [fetch_page(resumed, site.url + path).value for path in ("/a", "/b")] == [ARTICLE, ARTICLE]


def test_a_challenge_is_not_retried_and_its_host_is_left_alone(access, site):
    site.routes |= {"/a": Response(503, headers={"cf-mitigated": "challenge"}), "/b": PAGE}
    reasons = {fetch_page(access, site.url + path).entry.reason for path in ("/a", "/b")}
    assert reasons == {"the site answered with a bot challenge (Cloudflare)"}
    assert site.paths == ["/robots.txt", "/a"]


FAULTS = {
    "server error (HTTP 500)": (Response(500, ARTICLE), True),
    "no such page (HTTP 404)": (Response(404, ARTICLE), False),
    "refused access (HTTP 403)": (Response(403, ARTICLE), False),
    "unexpected answer (HTTP 202)": (Response(202, ARTICLE), False),
    "bot challenge (AWS WAF)": (Response(202, "<script>window.gokuProps = {}</script>"), False),
    "bot challenge (a captcha)": (Response(body='<form action="/errors/validateCaptcha">'), False),
    "'not found' page": (Response(body="<title>Page not found | Norvik</title>"), False),
    "'access denied' page": (Response(body="<h1>Access Denied</h1>"), False),
    "an error page": (Response(body="Service unavailable."), True),
    "an empty page": (Response(body=" \n"), False),
    "a PDF": (Response(body="%PDF-1.7"), False),
    "an image": (Response(body=repeat(b"x"), content_type="image/webp"), False),
    "cut its reply short": (Response(body=[ARTICLE], headers={"Content-Length": "999"}), True),
    "sent more than the limit of 10 MB": (Response(body=repeat(b"<p>more" * 9999)), False),
    "more than the limit": (Response(body=[ARTICLE], headers={"Content-Length": "10000001"}), False),
    "unpacks to more": (
        Response(body=gzip.compress(bytes(11_000_000), 1), headers={"Content-Encoding": "gzip"}),
        False,
    ),
    "did not speak HTTP": (Raw([b"220 mail is ready\r\n\r\n"]), True),
    "without saying where": (Response(302), False),
    "an address that is not http or https": (Response.redirect("file:///notes.txt"), False),
    "an address that is malformed": (Response.redirect("http://[oops/"), False),
}


@pytest.mark.parametrize("reason", FAULTS)
def test_each_fault_has_its_own_reason_and_no_body(access, site, reason):
    site.routes["/a"], retryable = FAULTS[reason]
    answer = fetch_page(access, f"{site.url}/a")
    assert reason in answer.entry.reason
    assert (answer.value, answer.entry.failed, answer.entry.retryable) == (b"", True, retryable)


@pytest.mark.parametrize(
    ("start", "reason"),
    [
        (b"HTTP/1.1 200 OK\r\nX-Slow: ", "the site took too long to answer"),
        (b"HTTP/1.1 200 OK\r\n\r\n<p>", "the site stalled in the middle of its reply"),
    ],
)
def test_a_server_that_drips_bytes_meets_the_deadline(new_access, access, site, start, reason):
    fetch_page(access, f"{site.url}/only-to-read-robots")
    site.routes["/a"] = Raw(chain([start], site.drip(b"x")))
    answer = fetch_page(new_access(allow_private_hosts=True, request_timeout_s=0.5), f"{site.url}/a")
    assert (answer.entry.reason, answer.value) == (reason, b"")


def test_a_replay_gives_the_same_answers_without_asking(new_access, access, site):
    site.routes |= {"/a": PAGE, "/old": Response.redirect("/a"), "/down": Response(500), "/o": Response.redirect("/o")}
    urls = [site.url + path for path in ("/old", "/down", "/o")]
    live = [fetch_page(access, url) for url in urls]
    site.requests.clear()
    replay = new_access(replaying=True)
    assert [fetch_page(replay, url) for url in urls] == live
    assert site.requests == []


def test_a_stand_in_transport_takes_the_place_of_the_network(new_access):
    transport = httpx.MockTransport(lambda request: httpx.Response(200, html=f"<p>{request.url.path}"))
    assert fetch_page(replace(new_access(), transport=transport), "https://shop.example/a").value == b"<p>/a"


@pytest.mark.parametrize(
    ("url", "complaint"),
    [
        ("ftp://shop.example/a", "is not http or https"),
        ("", "is not http or https"),
        ("http://", "is malformed"),
        ("http://shop.example:99999/", "is malformed"),
        ("http://shop example/", "is malformed"),
        ("http://shop.example/\ud800", "is malformed"),
        ("http://ann:secret@shop.example/", "holds a user name"),
        pytest.param("http://shop.example/" + "a" * 9000, "is longer than 8000 characters", id="long"),
    ],
)
def test_an_unusable_url_is_refused(access, url, complaint):
    assert fetch_page(access, url).entry.reason == f"the address {complaint}"


@settings(
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(st.sampled_from([*"/:@[]%#?.-\\ \0ßİ。☃0a", "xn--", "::1", ".example", "/.."]), max_size=8))
def test_any_url_gives_a_page_or_a_reason(access, pieces):
    transport = httpx.MockTransport(lambda _: httpx.Response(200, html="<p>Hello"))
    answer = fetch_page(replace(access, transport=transport), "http://" + "".join(pieces))
    assert bool(answer.value) != bool(answer.entry.reason)
