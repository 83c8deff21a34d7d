import socket
from ipaddress import ip_address

import pytest

from research_assets.providers import http
from research_assets.providers.http import addresses
from research_assets.providers.pages import fetch_page
from research_assets_tests.support.servers import Proxy, Response

PAGE = Response(body="<p>Kettles")
PRIVATE = "the site is at a private address"


@pytest.fixture
def names(monkeypatch):
    """A stand-in resolver, which knows these names and no others."""
    known, resolve = {}, socket.getaddrinfo

    def look_up(host, *args, **options):
        try:
            address = known.get(host) or str(ip_address(host))
        except ValueError:
            raise socket.gaierror(socket.EAI_NONAME, "unknown") from None
        return resolve(address, *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    return known


@pytest.fixture
def web(monkeypatch):
    with Proxy({"*": PAGE}) as proxy:
        for name, value in proxy.environment.items():
            monkeypatch.setenv(name, value)
        yield proxy


@pytest.mark.parametrize("host", ["127.0.0.1", "[::ffff:127.0.0.1]", "shop.example"])
def test_nothing_is_sent_to_a_private_address(new_access, site, names, host):
    names["shop.example"] = "127.0.0.1"
    assert fetch_page(new_access(), f"http://{host}:{site.port}/a").entry.reason == PRIVATE
    assert site.requests == []


def test_allowing_private_hosts_lets_a_resumed_run_through(new_access, site):
    site.routes["/a"] = PAGE
    assert fetch_page(new_access(), f"{site.url}/a").value == b""
    assert fetch_page(new_access(allow_private_hosts=True), f"{site.url}/a").value == b"<p>Kettles"


def test_a_connection_kept_open_to_a_service_does_not_serve_a_page(new_access, site):
    access = new_access()
    http.send(access, f"{site.url}/search", who="SearXNG")
    assert fetch_page(access, f"{site.url}/a").entry.reason == PRIVATE
    assert site.paths == ["/search"]


def test_the_address_that_was_checked_is_the_one_connected_to(new_access, site, names, monkeypatch):
    def passes_and_then_the_name_changes(_address, _allowed):
        names.clear()
        return True

    names["shop.example"] = "127.0.0.1"
    site.routes["*"] = PAGE
    monkeypatch.setattr(addresses, "is_public", passes_and_then_the_name_changes)
    assert fetch_page(new_access(), f"http://shop.example:{site.port}/a").value == b"<p>Kettles"


def test_a_public_page_cannot_redirect_to_a_private_address(new_access, site, web, names):
    web.routes["shop.example/a"] = Response.redirect(f"{site.url}/admin")
    entry = fetch_page(new_access(), "https://shop.example/a").entry
    assert (entry.reason, entry.final_url) == (PRIVATE, f"{site.url}/admin")
    assert site.requests == []


@pytest.mark.parametrize("host", ["inside.example", "wiki", "printer.local"])
def test_a_proxy_is_not_asked_for_a_name_that_is_private_here(new_access, web, names, host):
    names["inside.example"] = "127.0.0.1"
    assert fetch_page(new_access(), f"http://{host}/a").entry.reason == PRIVATE
    assert web.requests == []
