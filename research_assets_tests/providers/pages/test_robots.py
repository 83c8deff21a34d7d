from itertools import chain, repeat

import pytest

from research_assets.providers.pages import fetch_page
from research_assets_tests.support.servers import Response, in_turn

PAGE = Response(body="<p>Kettles")
DISALLOWED = "the site's robots.txt disallows this page"


def rules(text):
    return Response(body=text, content_type="text/plain")


@pytest.mark.parametrize(
    ("text", "allowed"),
    [
        ("User-agent: *\nDisallow: /shop", False),
        ("\ufeffUser-agent: *\nDisallow: /*/kettle$", False),
        ("User-agent: *\nDisallow: /\nAllow: /shop/", True),
        ("User-agent: *\nAllow: /\n\nUser-agent: researchassets\nDisallow: /", False),
        ("User-agent: OtherBot\nDisallow: /", True),
        ("<html><p>Welcome", True),
    ],
)
def test_a_page_is_requested_only_if_the_rules_allow_it(access, site, text, allowed):
    site.routes |= {"/robots.txt": rules(text), "*": PAGE}
    answer = fetch_page(access, f"{site.url}/shop/kettle")
    assert answer.entry.reason == ("" if allowed else DISALLOWED)
    assert ("/shop/kettle" in site.paths) == allowed


def test_the_rules_of_a_redirects_target_hold_too(access, site, other_site):
    site.routes["/a"] = Response.redirect(f"{other_site.url}/b")
    other_site.routes["/robots.txt"] = rules("User-agent: *\nDisallow: /")
    assert fetch_page(access, f"{site.url}/a").entry.reason == DISALLOWED
    assert other_site.paths == ["/robots.txt"]


def test_rules_are_followed_through_a_redirect(access, site):
    site.routes |= {"/robots.txt": Response.redirect("/r.txt"), "/r.txt": rules("User-agent: *\nDisallow: /a")}
    assert fetch_page(access, f"{site.url}/a").entry.reason == DISALLOWED


def test_rules_that_are_refused_allow_everything(access, site):
    site.routes |= {"/robots.txt": Response(403), "/a": PAGE}
    assert fetch_page(access, f"{site.url}/a").value == b"<p>Kettles"


def test_a_server_error_forbids_everything_until_the_next_run(new_access, access, site):
    site.routes |= {"/robots.txt": in_turn(Response(503), Response(503), rules("")), "/a": PAGE}
    reason = fetch_page(access, f"{site.url}/a").entry.reason
    assert reason == "robots.txt could not be read: the site had a server error (HTTP 503)"
    assert "/a" not in site.paths
    assert fetch_page(new_access(allow_private_hosts=True), f"{site.url}/a").value == b"<p>Kettles"


def test_the_start_of_an_endless_file_counts(access, site):
    site.routes["/robots.txt"] = rules(chain([b"User-agent: *\nDisallow: /a\n"], repeat(b"#" * 9999 + b"\n")))
    assert fetch_page(access, f"{site.url}/a").entry.reason == DISALLOWED


@pytest.mark.parametrize(("delay", "interval_s"), [("4", 4), ("86400", 5)])
def test_a_bounded_crawl_delay_spaces_the_pages_after_the_first(access, site, waits, delay, interval_s):
    site.routes |= {"/robots.txt": rules(f"User-agent: *\nCrawl-delay: {delay}"), "*": PAGE}
    fetch_page(access, f"{site.url}/a")
    fetch_page(access, f"{site.url}/b")
    assert waits[0] == 0
    assert 0.25 < waits[1] <= interval_s
