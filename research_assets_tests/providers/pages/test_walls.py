import pytest

from research_assets.providers.http.addresses import PrivateAddressError, is_public
from research_assets.providers.http.errors import error_failure
from research_assets.providers.pages import fetch_page
from research_assets_tests.support.servers import Response, Server, in_turn

ARTICLE = "<title>Kettles</title><h1>Kettles</h1><p>The Alto boils quickly.</p>"
SHELL = """<div id="app"></div><script>
Promise.allSettled(["/article", "/private/notes"].map(url => fetch(url).then(reply => reply.text())))
  .then(parts => { app.innerHTML = parts.map(part => part.value ?? "").join("") })</script>"""


@pytest.fixture
def site():
    with Server({"/article": Response(body=ARTICLE)}) as server:
        yield server


@pytest.fixture
def access(new_access):
    return new_access(allow_private_hosts=True)


def test_a_cookie_is_sent_back_within_one_chain_of_redirects_only(site, access):
    asks = Response(302, headers={"Location": "/gate", "Set-Cookie": "seen=1; Path=/"})
    site.routes["/gate"] = lambda request: Response(body=ARTICLE) if "cookie" in request.headers else asks
    assert b"Alto" in fetch_page(access, f"{site.url}/gate").value
    fetch_page(access, f"{site.url}/article")
    assert [request.headers.get("cookie") for request in site.requests[1:]] == [None, "seen=1", None]
    assert site.requests[-1].headers["accept-language"].startswith("en-US")


def test_a_meta_refresh_is_followed(site, access):
    site.routes["/old"] = Response(body='<meta http-equiv="Refresh" content="1;URL=/article">')
    assert fetch_page(access, f"{site.url}/old").entry.final_url == f"{site.url}/article"


def test_a_consent_page_is_refused_but_a_banner_is_not(site, access):
    site.routes["/wall"] = Response(body="<title>Datenschutz</title><p>Wir nutzen Cookies.<button>Zustimmen</button>")
    site.routes["/banner"] = Response(body=f"{ARTICLE}<div>We use cookies.</div>")
    assert "consent page" in fetch_page(access, f"{site.url}/wall").entry.reason
    assert fetch_page(access, f"{site.url}/banner").entry.status == "ok"


@pytest.mark.slow
def test_a_shell_is_rendered_within_robots_txt_and_replays_without_a_browser(site, new_access):
    site.routes |= {
        "/app": Response(body=SHELL),
        "/robots.txt": Response(body="User-agent: *\nDisallow: /private", content_type="text/plain"),
    }
    refused = fetch_page(new_access(allow_private_hosts=True, browser=False), f"{site.url}/app").entry
    assert (refused.reason, "playwright install" in refused.remedy) == ("the page needs JavaScript", True)
    access = new_access(allow_private_hosts=True, browser_sandbox=False)
    assert b"<p>The Alto boils" in fetch_page(access, f"{site.url}/app").value
    assert site.paths == ["/robots.txt", "/app", "/article"]
    assert site.requests[-1].headers["user-agent"].startswith("ResearchAssets/")
    assert b"<p>The Alto boils" in fetch_page(new_access(replaying=True, browser=False), f"{site.url}/app").value


@pytest.mark.slow
def test_no_page_is_rendered_where_the_sandbox_cannot_start(site, access, tmp_path, monkeypatch):
    chromium = tmp_path / "chromium"
    chromium.write_text(f'#!/bin/sh\necho "$@" >> {tmp_path}/starts\necho "No usable sandbox!" >&2\nexit 1\n')
    chromium.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    monkeypatch.setattr("research_assets.providers.pages.browser._CHANNELS", ())
    site.routes["/app"] = Response(body=SHELL)
    entry = fetch_page(access, f"{site.url}/app").entry

    assert (entry.status, "RESEARCH_BROWSER_SANDBOX=false" in entry.remedy) == ("needs_user", True)
    assert "--no-sandbox" not in (tmp_path / "starts").read_text()


@pytest.mark.parametrize(("agent", "status"), [("Research", "ok"), ("researchassets", "blocked")])
def test_only_our_own_name_bans_us_wherever_the_rules_are_kept(site, access, agent, status):
    site.routes["/robots.txt"] = Response.redirect("/static/rules")
    site.routes["/static/rules"] = Response(
        body=f"User-agent: {agent}\nDisallow: /", content_type="application/x-rules"
    )
    assert fetch_page(access, f"{site.url}/article").entry.status == status


def test_a_host_that_asks_for_too_long_a_pause_is_left_alone(site, access):
    site.routes["/busy"] = in_turn(Response(503, headers={"Retry-After": "3600"}), Response(body=ARTICLE))
    assert fetch_page(access, f"{site.url}/busy").entry.retryable
    assert fetch_page(access, f"{site.url}/article").entry.status == "not_sent"


@pytest.mark.parametrize("refused", ["/robots.txt", "/kettle"])
def test_shopifys_limit_on_robots_is_a_refusal_that_is_not_waited_out(site, access, refused):
    site.routes[refused] = Response(429, body="local_rate_limited", headers={"Retry-After": "60"})
    entries = [fetch_page(access, f"{site.url}{path}").entry for path in ("/kettle", "/article")]

    assert (entries[0].status, entries[0].retryable, "Shopify" in entries[0].reason) == ("blocked", False, True)
    assert (site.paths.count(refused), "/article" in site.paths) == (1, False)


def test_a_retry_keeps_the_sites_crawl_delay(site, access, waits):
    site.routes["/robots.txt"] = Response(body="User-agent: *\nCrawl-delay: 5", content_type="text/plain")
    site.routes["/busy"] = in_turn(Response(503), Response(body=ARTICLE))

    assert fetch_page(access, f"{site.url}/busy").entry.status == "ok"
    assert max(waits) > 1


def test_a_proxys_fake_addresses_can_be_allowed_alone():
    remedy = error_failure(PrivateAddressError(["198.18.0.7"]), "the site", connected=False).remedy
    assert "RESEARCH_ALLOWED_NETWORKS=198.18.0.0/15" in remedy
    assert [is_public(address, ["198.18.0.0/15"]) for address in ("198.18.0.7", "10.0.0.1")] == [True, False]
