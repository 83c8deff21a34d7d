"""Follows a URL through its redirects, asking robots.txt at each."""

from research_assets.models.evidence import Entry
from research_assets.providers import http
from research_assets.providers.access import RESUME_LATER, Access, Answer
from research_assets.providers.pages.browser import NO_BROWSER, can_render, render
from research_assets.providers.pages.cookies import Cookies
from research_assets.providers.pages.hops import hop
from research_assets.providers.pages.robots import permission_for
from research_assets.providers.pages.urls import MAX_URL_CHARS, UnusableUrlError, Url, parse_url
from research_assets.store.evidence import Reply, Request

_MAX_REDIRECTS = 8
_HOST_INTERVAL_S = 0.25


def fetch_page(access: Access, url: str) -> Answer[bytes]:
    """The page's bytes, or none and the reason. The entry's `final_url` is where redirects led, if anywhere."""
    try:
        first = parse_url(url)
    except UnusableUrlError as error:
        shown = url[:MAX_URL_CHARS].encode("utf-8", "replace").decode()
        return Answer(_refused(access, "web", shown, Reply("give_up", reason=f"the address {error}")), b"")
    trail, cookies = [first], Cookies()
    entry = _visit(access, trail, cookies)
    was_here = entry.earlier if entry.final_url else None
    while entry.final_url:
        following = parse_url(entry.final_url)
        cookies.take(trail[-1], access.evidence.body(entry))
        is_loop = trail.count(following) > bool(cookies.header_for(following))
        if is_loop or len(trail) > _MAX_REDIRECTS:
            reason = "the site redirects " + ("in a loop" if is_loop else "too many times")
            return Answer(_refused(access, first.host, str(first), Reply("give_up", reason=reason)), b"")
        trail.append(following)
        entry = _visit(access, trail, cookies)
    if entry.code == "shell":
        entry = _rendered(access, trail[-1], entry)
    # A site that is down may redirect to its error page.
    entry = access.carry_over(entry, None if http.is_gone(entry) else was_here)
    if len(trail) > 1 and entry is not was_here:
        entry = entry.model_copy(update={"target": str(first), "final_url": entry.target})
    return Answer(entry, access.evidence.body(entry))


def _visit(access: Access, trail: list[Url], cookies: Cookies) -> Entry:
    url = trail[-1]
    if url == url.robots:
        return _refused(access, url.host, str(url), Reply("give_up", reason="it is robots.txt, not a web page"))
    permission = permission_for(access, url)
    if permission.refusal:
        return _refused(access, url.host, str(url), permission.refusal)
    sent_here_by_same_host = len(trail) > 1 and trail[-2].host == url.host
    interval_s = max(permission.crawl_delay_s, 0 if sent_here_by_same_host else _HOST_INTERVAL_S)
    return hop(access, url, interval_s=interval_s, cookie=cookies.header_for(url), again=url in trail[:-1])


def _rendered(access: Access, url: Url, shell: Entry) -> Entry:
    def draw() -> Reply:
        if not access.evidence.is_current(shell):  # An old shell must not pass for today's page.
            return Reply("not_sent", reason="the site did not send the page", remedy=RESUME_LATER, retryable=True)
        if not can_render(access):
            return NO_BROWSER
        headers = {"content-type": shell.content_type or "text/html"}
        return render(access, url, http.Response(200, headers, access.evidence.body(shell)))

    return access.ask(Request("page", url.host, str(url), {"rendered": True}), draw)


def _refused(access: Access, host: str, url: str, refusal: Reply) -> Entry:
    """Records why a URL was not fetched, under a key of its own so that it replaces no real request."""
    return access.evidence.recorded(Request("page", host, url, {"refused": refusal.reason}), lambda: refusal)
