"""Follows a URL through its redirects, asking robots.txt at each, and renders a page that needs JavaScript."""

from research_assets.providers.access import Access, ProviderResult
from research_assets.providers.pages.browser import render
from research_assets.providers.pages.hops import FetchOptions, ask, hop
from research_assets.providers.pages.robots import permission_for
from research_assets.providers.pages.urls import MAX_URL_CHARS, UnusableUrlError, Url, parse_url
from research_assets.store.evidence import Reply, Request

_MAX_REDIRECTS = 8
_HOST_INTERVAL_S = 0.25


def fetch_page(access: Access, url: str, *, files: bool = False) -> ProviderResult[bytes]:
    """The page's bytes, or none and the reason. With `files`, it may be a PDF or another document."""
    return fetch(access, url, FetchOptions(files=files))


def fetch(access: Access, url: str, options: FetchOptions) -> ProviderResult[bytes]:
    """The entry's `final_url` is where redirects led, if anywhere. It is `empty` if the page has not changed."""

    def refused(host: str, address: str, refusal: Reply) -> ProviderResult[bytes]:
        # Under a key of its own, so that it replaces no real request.
        request, evidence = Request("page", host, address, {"refused": refusal.reason}), access.evidence
        if options.crawling:
            return ProviderResult(evidence.entry_for(request, refusal, None), b"")
        return ProviderResult(evidence.recorded(request, lambda: refusal), b"")

    def visit(url: Url, before: list[Url]) -> ProviderResult[bytes]:
        if url == url.robots:
            return refused(url.host, str(url), Reply("give_up", reason="it is robots.txt, not a web page"))
        permission = permission_for(access, url)
        if permission.refusal:
            return refused(url.host, str(url), permission.refusal)
        interval_s = max(permission.crawl_delay_s, 0 if before and before[-1].host == url.host else _HOST_INTERVAL_S)
        return hop(access, url, options, interval_s=interval_s, cookie=_cookie_for(url, cookies), again=url in before)

    try:
        first = parse_url(url)
    except UnusableUrlError as error:
        shown = url[:MAX_URL_CHARS].encode("utf-8", "replace").decode()
        return refused("web", shown, Reply("give_up", reason=f"the address {error}"))
    trail, cookies = [first], list[tuple[Url, bytes]]()
    answer = visit(first, [])
    was_here = answer.entry.earlier if answer.entry.final_url else None
    while answer.entry.final_url:
        following = parse_url(answer.entry.final_url)
        if options.crawling and following.host != first.host:
            return ProviderResult(answer.entry, b"")
        cookies += [(trail[-1], line) for line in answer.value.splitlines()]
        is_loop = trail.count(following) > bool(_cookie_for(following, cookies))
        if is_loop or len(trail) > _MAX_REDIRECTS:
            reason = "the site redirects " + ("in a loop" if is_loop else "too many times")
            return refused(first.host, str(first), Reply("give_up", reason=reason))
        answer = visit(following, trail)
        trail.append(following)
    if answer.entry.code == "shell":
        answer = _rendered(access, trail[-1], options, answer)
    # A site that is down may redirect to its error page.
    entry = access.carry_over(answer.entry, None if answer.entry.code == "gone" else was_here)
    if entry is was_here:
        return ProviderResult(entry, access.evidence.body(entry))
    if len(trail) > 1:
        entry = entry.model_copy(update={"target": str(first), "final_url": entry.target})
    return ProviderResult(entry, answer.value)


def _cookie_for(url: Url, received: list[tuple[Url, bytes]]) -> str | None:
    """The Cookie header, from the Set-Cookie lines of one chain of redirects. No later request gets them."""
    if not received:
        return None
    import httpx

    jar, request = httpx.Cookies(), httpx.Request("GET", str(url))
    for origin, line in received:
        asked = httpx.Request("GET", str(origin))
        jar.extract_cookies(httpx.Response(302, headers=[(b"set-cookie", line)], request=asked))
    jar.set_cookie_header(request)
    header: str | None = request.headers.get("cookie")
    return header if header and header.isascii() else None


def _rendered(access: Access, url: Url, options: FetchOptions, shell: ProviderResult[bytes]) -> ProviderResult[bytes]:
    def draw() -> Reply:
        if not access.evidence.is_current(shell.entry):  # An old shell must not pass for today's page.
            return Reply.later("the site did not send the page", "not_sent")
        return render(access, url, shell.value, shell.entry.content_type or "text/html")

    # A shell stays the same when what it shows changes.
    options.validators.pop(str(url), None)
    return ask(access, options, Request("page", url.host, str(url), {"rendered": True}), draw)
