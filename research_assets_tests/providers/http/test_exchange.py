import logging
import socket
import time
from dataclasses import replace
from email.utils import formatdate

import pytest

from research_assets.errors import CancelledError
from research_assets.providers import http
from research_assets_tests.support.servers import Proxy, Response, Server, closed_port_url


def waits_asked_by(retry_after):
    return http.Response(429, {"retry-after": retry_after}).retry_after_s


def test_retry_after_is_seconds_or_a_date():
    assert waits_asked_by("7") == 7
    assert waits_asked_by(formatdate(time.time() + 3600, usegmt=True)) == pytest.approx(3600, abs=60)
    assert waits_asked_by("Tue, 01 Jan 2019 00:00:00 GMT") == 0
    assert waits_asked_by("soon") is None


def test_a_key_in_the_url_reaches_neither_the_log_nor_a_reason(new_access, caplog):
    caplog.set_level(logging.DEBUG)
    with Server({"/": Response(body="hello")}) as site:
        answered = http.send(new_access(), site.url, who="Acme", params={"key": "hunter22"})
    refused = http.send(new_access(), closed_port_url(), who="Acme", params={"key": "hunter22"})
    assert answered.body == b"hello"
    assert refused.reason == "the network cannot be reached, or Acme is down (the connection was refused)"
    assert "hunter22" not in caplog.text


def test_a_login_in_a_services_url_is_sent_as_basic_authentication(new_access):
    with Server() as site:
        http.send(new_access(), site.url.replace("//", "//ann:p%40ss@"), who="Acme")
    assert site.requests[0].headers["authorization"] == "Basic YW5uOnBAc3M="


def test_a_proxy_that_never_opens_the_tunnel_counts_as_no_network(new_access, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{silent.getsockname()[1]}")
        reply = http.send(replace(new_access(), connect_timeout_s=0.05), "https://shop.example/", who="Acme")
    assert reply.reason == "the network cannot be reached, or Acme is down (no answer to the connection)"


def test_an_untrusted_certificate_is_named(new_access, monkeypatch):
    with Proxy() as web:
        monkeypatch.setenv("https_proxy", web.url)
        reply = http.send(new_access(), "https://shop.example/", who="Acme")
    assert (reply.reason, web.requests) == ("Acme has a certificate that cannot be trusted", [])


def test_a_proxy_of_an_unknown_kind_needs_the_user(new_access, monkeypatch):
    monkeypatch.setenv("http_proxy", "gopher://127.0.0.1")
    assert http.send(new_access(), "http://shop.example/", who="Acme").status == "needs_user"


def test_the_phases_deadline_ends_a_request_without_blaming_the_server(new_access):
    with Server() as site:
        site.routes["/"] = Response(body=site.drip())
        reply = http.send(replace(new_access(), deadline=time.monotonic() + 0.1), site.url, who="Acme")
    assert (reply.reason, reply.stops_provider) == ("the phase ran out of time", False)


def test_a_cancelled_run_stops_waiting_for_a_reply(new_access, monkeypatch):
    access = new_access()

    def cancel_and_stall(_request):
        monkeypatch.setattr(type(access.evidence.lease), "valid", False)
        site.stopped.wait()
        return Response()

    with Server({"/": cancel_and_stall}) as site, pytest.raises(CancelledError):
        http.send(access, site.url, who="Acme")
