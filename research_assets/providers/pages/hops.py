"""One request to one URL, as one entry of evidence. A redirect is an `ok` entry whose `final_url` is its target.

Its body then holds the cookies that it set.
"""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from research_assets.providers import http
from research_assets.providers.access import Access, ProviderResult
from research_assets.providers.pages.error_pages import MEDIA, ResponseCheck, file_kind
from research_assets.providers.pages.urls import UnusableUrlError, Url, parse_url
from research_assets.store.documents import digest
from research_assets.store.evidence import Reply, Request
from research_assets.text.caching import once

MAX_PAGE_BYTES = 10_000_000
# RFC 9309 asks a crawler to read at least 500 KiB.
_MAX_ROBOTS_BYTES = 512 * 1024
REDIRECTS = (301, 302, 303, 307, 308)
_WHO = "the site"
_ACCEPT = {"accept": "text/html,application/xhtml+xml,text/plain;q=0.8,*/*;q=0.1"}
_VALIDATORS = {"etag": "if-none-match", "last-modified": "if-modified-since"}
_OPEN_IT_YOURSELF = "Open the page in a browser."


@dataclass(frozen=True)
class FetchOptions:
    files: bool = False
    """Whether a file, such as a PDF, is taken as well as a web page. Pictures, sound and video never are."""
    crawling: bool = False
    """A crawl's pages are recorded together, and not one by one. It follows no redirect to another host."""
    validators: dict[str, dict[str, str]] = field(default_factory=dict)
    """By URL, the headers of a conditional request. Each page that arrives puts in its own."""


def ask(
    access: Access, options: FetchOptions, request: Request, send: Callable[[], Reply], interval_s: float = 0
) -> ProviderResult[bytes]:
    """`send`'s reply or, outside a crawl, the one that the round has recorded."""
    if not options.crawling:
        entry = access.ask(request, send, interval_s=interval_s)
        return ProviderResult(entry, access.evidence.body(entry))
    if interval_s:
        access.pace(request.provider, interval_s)
    reply = send()
    return ProviderResult(access.evidence.entry_for(request, reply, None), reply.body or b"")


def hop(
    access: Access,
    url: Url,
    options: FetchOptions,
    *,
    interval_s: float = 0,
    cookie: str | None = None,
    again: bool = False,
    robots: bool = False,
) -> ProviderResult[bytes]:
    """`again` is for a URL that set a cookie and redirected to itself. `robots` is for wherever robots.txt is kept."""
    request = Request("robots" if robots else "page", url.host, str(url), {"again": True} if again else {})
    send = partial(_download, access, url, options, cookie, interval_s, robots)
    if options.crawling or access.evidence.replaying or access.evidence.peek(request):
        return ask(access, options, request, send, interval_s)
    # To avoid a deadlock, the host's lock is always taken before the request's, and hops are never nested.
    with _host_lock(url.host), access.evidence.lease.turn(digest(["host", url.host])):
        return ask(access, options, request, send, interval_s)


@once
def _host_lock(_host: str) -> threading.Lock:
    """A lock per host, so that only one thread of this process polls the host's file lock."""
    return threading.Lock()


def _download(
    access: Access, url: Url, options: FetchOptions, cookie: str | None, interval_s: float, is_robots: bool
) -> Reply:
    def is_wanted(response: http.Response) -> bool:
        kind = file_kind(response)
        return not kind or (options.files and kind not in MEDIA)

    validators = options.validators.get(str(url), {})
    limits = http.Limits(
        max_bytes=_MAX_ROBOTS_BYTES if is_robots else MAX_PAGE_BYTES,
        truncate=is_robots,
        public_only=access.is_public_only(url.host),
        wants_body=lambda head: is_robots or head.status >= 300 or is_wanted(head),
        is_final=lambda response: bool(ResponseCheck(response).challenge),
        before_retry=lambda _response: access.pace(url.host, interval_s),
    )
    headers = _ACCEPT | validators | ({"cookie": cookie} if cookie else {})
    response = http.send(access, str(url), who=_WHO, headers=headers, limits=limits)
    if isinstance(response, Reply):
        # Unlike a search provider, one site among many is not worth a second long wait.
        return replace(response, stops_provider=True) if response.code == "slow" else response
    if validators and response.status == 304:
        return Reply("empty")
    sent = response.headers
    options.validators[str(url)] = {asked: sent[name] for name, asked in _VALIDATORS.items() if name in sent}
    check = ResponseCheck(response)
    if not check.challenge:
        if response.status in REDIRECTS:
            return _redirect(url, response.headers.get("location"), response)
        if is_robots:
            return _robots(response)
        if response.status == 200 and file_kind(response) and is_wanted(response):
            return Reply("ok", response.body, response.content_type)
        if response.status == 200 and (target := check.refresh_target(str(url))):
            return _redirect(url, target, response)
    return page_reply(response, check)


def page_reply(response: http.Response, check: ResponseCheck | None = None) -> Reply:
    """The page, or why the response is none. A shell is `empty`, and keeps its body for a browser."""
    check = check or ResponseCheck(response)
    if vendor := check.challenge:
        reason = f"the site answered with a bot challenge ({vendor})"
        return Reply("blocked", reason=reason, remedy=_OPEN_IT_YOURSELF, stops_provider=True)
    if response.status not in (200, 203):
        return http.status_failure(response.status, _WHO, response.retry_after_s)
    if kind := file_kind(response):
        return Reply("give_up", content_type=response.content_type, reason=f"it is {kind}, not a web page")
    if not response.body.strip():
        return Reply("give_up", reason="the site sent an empty page")
    if check.is_error("missing"):
        return Reply("give_up", reason="the site sent a 'not found' page")
    if check.is_error("denied"):
        return Reply("blocked", reason="the site sent an 'access denied' page", remedy=_OPEN_IT_YOURSELF)
    if check.is_error("broken"):
        return Reply.later("the site sent an error page")
    if check.is_consent_page:
        return Reply("blocked", reason="the site shows only a consent page", remedy=_OPEN_IT_YOURSELF)
    if check.is_shell:
        return Reply("empty", response.body, response.content_type, code="shell")
    return Reply("ok", response.body, response.content_type)


def _redirect(url: Url, location: str | None, response: http.Response) -> Reply:
    if not location:
        return Reply("give_up", reason="the site redirects without saying where")
    try:
        return Reply("ok", "\n".join(response.cookies).encode() or None, final_url=str(parse_url(location, str(url))))
    except UnusableUrlError as error:
        return Reply("give_up", reason=f"the site redirects to an address that {error}")


def _robots(response: http.Response) -> Reply:
    if response.status < 300:
        return Reply("ok", response.body, response.content_type)
    failure = http.status_failure(response.status, _WHO, response.retry_after_s)
    return failure if failure.retryable else Reply("empty")
