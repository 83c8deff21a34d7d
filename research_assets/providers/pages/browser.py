"""Renders a page that plain HTTP gave only as a shell.

The browser has no network of its own: each request that it makes is made for it here, by the rules for any page.
"""

import shutil
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING

from research_assets.providers import http
from research_assets.providers.access import Access
from research_assets.providers.http.exchange import USER_AGENT
from research_assets.providers.pages.hops import MAX_PAGE_BYTES, REDIRECTS, page_reply
from research_assets.providers.pages.robots import permission_for
from research_assets.providers.pages.urls import UnusableUrlError, Url, parse_url
from research_assets.store.evidence import Reply

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Request, Route

NO_BROWSER = Reply(
    "needs_user",
    reason="the page needs JavaScript",
    remedy="Run `pip install playwright` and, unless you have Chrome, Chromium or Edge, `playwright install chromium`.",
    retryable=True,
)
_NO_SANDBOX = Reply(
    "needs_user",
    reason="the page needs JavaScript, and Chromium's sandbox cannot start here",
    remedy="Run as an ordinary user or, inside a container of its own, set RESEARCH_BROWSER_SANDBOX=false.",
    retryable=True,
)
_ON_PATH = ("chromium", "chromium-browser", "google-chrome", "microsoft-edge")
# None is the Chromium that Playwright fetches. It knows where each system installs the others.
_CHANNELS = (None, "chrome", "msedge")
_NO_NETWORK = ["--host-resolver-rules=MAP * ~NOTFOUND", "--force-webrtc-ip-handling-policy=disable_non_proxied_udp"]
_NEEDED = ("script", "xhr", "fetch")
_MAX_REQUESTS = 60
_MAX_REDIRECTS = 4
_TIMEOUTS_PER_PAGE = 2
_ONE_AT_A_TIME = threading.Lock()


def launch_failure(access: Access) -> Reply | None:
    """Why no browser starts, or None if one does."""
    return _in_browser(access, lambda _browser: None)


def render(access: Access, url: Url, shell: bytes, content_type: str) -> Reply:
    visit = _Visit(access, url, http.Response(200, {"content-type": content_type}, shell))
    timeout_s = _TIMEOUTS_PER_PAGE * access.settings.request_timeout_s
    with _ONE_AT_A_TIME:
        # The wait for the page ends first, so that what has been drawn by then is still read.
        reply = access.finish_within(2 * timeout_s, lambda: _in_browser(access, partial(_rendered, visit, timeout_s)))
    return reply or Reply.later("the page took too long to draw")


@dataclass
class _Visit:
    access: Access
    url: Url
    shell: http.Response | None
    requests_left: int = _MAX_REQUESTS
    bytes_left: int = MAX_PAGE_BYTES

    def answer(self, route: "Route") -> None:
        request, response = route.request, None
        if request.is_navigation_request():
            response, self.shell = self.shell, None
        elif request.resource_type in _NEEDED and request.method in ("GET", "POST"):
            with suppress(UnusableUrlError):
                response = self._fetched(request)
        if response is None:
            # As "aborted", a navigation that is refused leaves the page in place.
            route.abort("aborted")
        else:
            kept = ("content-type", "access-control-allow-origin", "access-control-allow-credentials")
            headers = {name: response.headers[name] for name in kept if name in response.headers}
            route.fulfill(status=response.status, headers=headers, body=response.body)

    def _fetched(self, request: "Request") -> http.Response | None:
        url, body = parse_url(request.url), request.post_data_buffer
        headers = {name: text for name, text in request.headers.items() if name in ("accept", "content-type")}
        for _ in range(_MAX_REDIRECTS):
            # A local page may load a library from elsewhere, but its scripts may send nothing there.
            if self.url.host == self.access.own_host != url.host and request.resource_type != "script":
                return None
            self.requests_left -= 1
            if self.requests_left < 0 or self.bytes_left <= 0 or permission_for(self.access, url).refusal:
                return None
            limits = http.Limits(self.bytes_left, attempts=1, public_only=self.access.is_public_only(url.host))
            response = http.send(self.access, str(url), body, who="the site", headers=headers, limits=limits)
            if isinstance(response, Reply):
                return None
            self.bytes_left -= len(response.body)
            if response.status not in REDIRECTS:
                return response
            url, body = parse_url(response.headers.get("location", ""), str(url)), None
        return None


def _rendered(visit: _Visit, timeout_s: float, browser: "Browser") -> Reply:
    from playwright.sync_api import Error
    from playwright.sync_api import TimeoutError as StillLoadingError

    try:
        context = browser.new_context(user_agent=USER_AGENT, service_workers="block", accept_downloads=False)
        context.route("**/*", visit.answer)
        page = context.new_page()
        with suppress(StillLoadingError):
            page.goto(str(visit.url), wait_until="networkidle", timeout=timeout_s * 1000)
        body = page.content().encode("utf-8", "replace")
    except Error:
        return Reply("give_up", reason="the browser could not draw the page")
    if len(body) > MAX_PAGE_BYTES:
        return Reply("give_up", reason=f"the page grew past the limit of {MAX_PAGE_BYTES / 1e6:g} MB")
    reply = page_reply(http.Response(200, {"content-type": "text/html; charset=utf-8"}, body))
    return Reply("give_up", reason="the page shows no text, even in a browser") if reply.code == "shell" else reply


def _in_browser(access: Access, work: Callable[["Browser"], Reply | None]) -> Reply | None:
    """What `work` gives in the first browser that starts, or why none does."""
    if not (access.settings.browser and access.transport is None and find_spec("playwright")):
        return NO_BROWSER
    from playwright.sync_api import Error, sync_playwright

    on_path = [(path, None) for path in map(shutil.which, _ON_PATH) if path]
    failure, sandbox = NO_BROWSER, access.settings.browser_sandbox
    with sync_playwright() as playwright:
        for path, channel in (*on_path, *((None, channel) for channel in _CHANNELS)):
            try:
                browser = playwright.chromium.launch(
                    executable_path=path, channel=channel, args=_NO_NETWORK, chromium_sandbox=sandbox
                )
            except Error as error:
                if "sandboxing failed" in error.message:
                    failure = _NO_SANDBOX
                continue
            with closing(browser):
                return work(browser)
    return failure
