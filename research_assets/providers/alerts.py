"""Sends alerts through Apprise. Its URLs hold secrets, so a problem names one only by position and scheme."""

import logging
import re
from concurrent.futures import wait
from contextlib import suppress
from functools import partial
from typing import Any

from research_assets.providers.background import in_background
from research_assets.settings import Settings

_SCHEME = re.compile(r"[a-z][a-z0-9]{1,19}(?=://)", re.IGNORECASE)
UNANSWERED = "took too long to answer"
_INVALID = "is not a URL that Apprise can use"


def send_alert(settings: Settings, title: str, body: str) -> list[str]:
    """Sends plain text to all the URLs at once, and returns one problem for each that failed."""
    urls, timeout_s = settings.notify_urls, settings.request_timeout_s
    sendings = [in_background(partial(_send, service, title, body, timeout_s)) for service in map(_service, urls)]
    wait(sendings, timeout_s)
    return _named(urls, [sending.result() if sending.done() else UNANSWERED for sending in sendings])


def invalid_alert_urls(settings: Settings) -> list[str]:
    """One problem for each URL that Apprise rejects. Nothing is sent."""
    urls = settings.notify_urls
    return _named(urls, [_INVALID if _service(url) is None else None for url in urls])


def _service(url: str) -> Any:
    from apprise import Apprise, AppriseAsset

    # Apprise logs its URLs, half masked, and urllib3 logs their paths, which hold webhooks' tokens.
    for name in ("apprise", "urllib3.connectionpool", "urllib3.connection"):
        logging.getLogger(name).disabled = True
    try:
        return Apprise.instantiate(url, AppriseAsset(async_mode=False))
    except Exception:  # Each of its many plug-ins parses URLs in its own way.
        return None


def _send(service: Any, title: str, body: str, timeout_s: float) -> str | None:
    """The problem, if there was one."""
    from apprise import Apprise, NotifyFormat

    if service is None:
        return _INVALID
    # Longer than we wait, since Apprise reports a late answer as it does a refusal.
    service.socket_read_timeout = timeout_s + 1
    with suppress(Exception):
        # Declared as text, so that Apprise escapes it for a service that shows HTML.
        if Apprise(service).notify(body=body, title=title, body_format=NotifyFormat.TEXT):
            return None
    return "could not be reached, or refused the alert"


def _named(urls: list[str], problems: list[str | None]) -> list[str]:
    return [
        f"URL {position} of RESEARCH_NOTIFY ({_scheme(url)}) {problem}."
        for position, (url, problem) in enumerate(zip(urls, problems, strict=True), 1)
        if problem
    ]


def _scheme(url: str) -> str:
    return f"{scheme[0]}://" if (scheme := _SCHEME.match(url)) else "no scheme"
