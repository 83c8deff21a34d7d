import logging

import pytest

from research_assets.providers.alerts import invalid_alert_urls, send_alert
from research_assets.settings import Settings
from research_assets_tests.support.servers import Response, Server


@pytest.fixture
def receiver():
    with Server({"/good-token": Response(), "/bad-token": Response(403)}) as server:
        yield server


def notifying(receiver, *paths, **settings):
    urls = (f"json://127.0.0.1:{receiver.port}{path}" if path.startswith("/") else path for path in paths)
    return Settings(notify=" ".join(urls), **settings)


def test_an_alert_arrives_as_it_was_written(receiver):
    assert send_alert(notifying(receiver, "/good-token"), "Café <b>", "Now *89 €*\nwas 99 €") == []
    (sent,) = (request.json for request in receiver.requests)
    assert (sent["title"], sent["message"]) == ("Café <b>", "Now *89 €*\nwas 99 €")


def test_each_failed_url_is_named_by_position_and_scheme_and_the_rest_are_served(receiver, caplog):
    caplog.set_level(logging.DEBUG)
    settings = notifying(receiver, "/bad-token", "nosuch://odd-token", "/good-token", "bare-token")
    assert send_alert(settings, "Title", "Body") == [
        "URL 1 of RESEARCH_NOTIFY (json://) could not be reached, or refused the alert.",
        "URL 2 of RESEARCH_NOTIFY (nosuch://) is not a URL that Apprise can use.",
        "URL 4 of RESEARCH_NOTIFY (no scheme) is not a URL that Apprise can use.",
    ]
    assert "/good-token" in receiver.paths
    assert "-token" not in caplog.text


def test_a_dripping_receiver_is_given_up_on(receiver):
    receiver.routes["/slow"] = Response(body=receiver.drip())
    problems = send_alert(notifying(receiver, "/slow", request_timeout_s=0.2), "Title", "Body")
    assert problems == ["URL 1 of RESEARCH_NOTIFY (json://) took too long to answer."]


def test_checking_the_urls_sends_nothing(receiver):
    problems = invalid_alert_urls(notifying(receiver, "/good-token", "json://"))
    assert problems == ["URL 2 of RESEARCH_NOTIFY (json://) is not a URL that Apprise can use."]
    assert receiver.requests == []


def test_without_urls_there_is_no_problem():
    assert send_alert(Settings(), "Title", "Body") == []
