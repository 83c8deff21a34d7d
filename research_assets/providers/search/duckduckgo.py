"""DuckDuckGo, which needs no key. When it gives no results, other engines of ddgs may answer in its place."""

import json
import os
import re
from contextlib import nullcontext
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

from research_assets.models.evidence import Entry
from research_assets.providers import http
from research_assets.providers.access import Access
from research_assets.providers.http.faults import UNUSABLE_SETTINGS, untrusted
from research_assets.providers.search.hits import SearchReply
from research_assets.store.evidence import RESUME_LATER, SLOW_IN_A_ROW, Reply, Request

_ENGINES = {"duckduckgo": "DuckDuckGo", "brave": "Brave Search", "yahoo": "Yahoo"}
# An engine that has no results says so. An empty page without those words is a block.
_NO_RESULTS = re.compile(r"no-results|No +results|did not find results|Not many great matches|Too few matches")
_BLOCK_STATUSES = (202, 403, 418, 429)
_CHALLENGE = re.compile(r"""(?:id|class|action|src)=["'][^"'<>]{0,200}(?:anomaly|captcha|challenge-form)""")
_BLOCK_REMEDY = "Run `research resume` later, or set TAVILY_API_KEY or RESEARCH_SEARXNG_URL."
_ODD_REGIONS = {"jp": "jp-jp", "kr": "kr-kr", "no": "no-no", "tw": "tw-tzh", "hk": "hk-tzh"}
_INTERVAL_S = 1.5
_PAUSE_AFTER_ERROR_S = 1
# By run and engine: its failures in a row.
_failures: dict[tuple[str, str], list[Reply]] = {}


def search(access: Access, request: Request, region: str) -> Entry:
    is_recorded = access.evidence.replaying or access.evidence.peek(request)
    # One at a time, so that no further search is sent after a block.
    with nullcontext() if is_recorded else access.evidence.lease.turn("duckduckgo"):
        return access.ask(request, lambda: _fetch(access, request.target, region), interval_s=_INTERVAL_S)


def _fetch(access: Access, query: str, region: str) -> Reply:
    if access.transport:
        return Reply("give_up", reason="DuckDuckGo is not part of the sample web", stops_provider=True)
    replies = []
    # A user who lists the providers has said that nobody else may see the query.
    for engine in ["duckduckgo"] if access.settings.search_providers else _ENGINES:
        reply = _ask_unless_given_up(access, engine, query, region)
        if reply.status == "ok":
            return reply
        replies.append(reply)
        if reply.code == "unreachable":
            break
    first, is_spent = replies[0], all(reply.stops_provider for reply in replies)
    return replace(first, stops_provider=is_spent, code=None if first.code == "slow" else first.code)


def _ask_unless_given_up(access: Access, engine: str, query: str, region: str) -> Reply:
    failures = _failures.setdefault((access.evidence.lease.token, engine), [])
    if failures and failures[-1].stops_provider:
        return failures[-1]
    reply = _ask_engine(access, engine, query, region)
    if reply.status == "retry" and not (reply.stops_provider or reply.code == "slow"):
        access.wait(_PAUSE_AFTER_ERROR_S)
        reply = _ask_engine(access, engine, query, region)
    if reply.status in ("ok", "empty"):
        failures.clear()
        return reply
    failures.append(replace(reply, stops_provider=reply.stops_provider or len(failures) + 1 >= SLOW_IN_A_ROW))
    return failures[-1]


def _ask_engine(access: Access, name: str, query: str, region: str) -> Reply:
    """Watches the HTTP status, since ddgs itself reports a block as "no results"."""
    import primp
    from ddgs.engines import ENGINES
    from ddgs.exceptions import DDGSException
    from lxml.etree import LxmlError  # type: ignore[import-untyped]

    who = _ENGINES[name]
    if name not in ENGINES["text"]:
        return Reply.needs_user(f"ddgs has disabled {who}", "Run `pip install --upgrade ddgs`.")
    if not access.remaining_s:
        return Reply.later("the phase ran out of time", "not_sent")
    try:
        engine = ENGINES["text"][name]()
        engine.http_client.client = _client(access, engine.search_url)
        responses = _collect_responses(engine.http_client)
        results = engine.search(query, region=_ddgs_region(region)) or []
    except (DDGSException, primp.PrimpError) as error:
        return _transport_failure(error.__cause__ or error, who)
    except (LxmlError, ValueError, IndexError):
        return Reply.unreadable(who)
    status, page = responses[-1].status_code, responses[-1].text
    links = _links_as_written(engine, page) if results else {}
    rows = [{"title": r.title, "href": _unwrapped(links.get(r.href, r.href)), "body": r.body} for r in results]
    return _reply(who, status, page, {"engine": name, "results": rows})


def _reply(who: str, status: int, page: str, document: dict[str, Any]) -> Reply:
    body = json.dumps(document).encode()
    if SearchReply.model_validate(document).hits():
        return Reply("ok", body, "application/json")
    if status in _BLOCK_STATUSES or _CHALLENGE.search(page):
        reason = f"{who} blocked the search ({'a bot challenge' if status == 200 else f'HTTP {status}'})"
        return Reply("blocked", reason=reason, remedy=_BLOCK_REMEDY, retryable=True, stops_provider=True)
    if status != 200:
        return replace(http.status_failure(status, who), code=None, retryable=True, remedy=RESUME_LATER)
    if _NO_RESULTS.search(page):
        return Reply("empty", body, "application/json")
    if not page.strip():
        return Reply.unreadable(who)
    reason = f"{who} sent a page without results, which may be a block"
    return Reply("blocked", reason=reason, remedy=_BLOCK_REMEDY, retryable=True)


def _client(access: Access, url: str) -> Any:
    """As ddgs builds it, but with the time limit for connecting that it has no option for."""
    import httpx
    import primp

    from research_assets.providers.http.connections import proxy_for

    timeout_s = min(access.settings.request_timeout_s, access.remaining_s)
    return primp.Client(
        proxy=os.getenv("DDGS_PROXY") or proxy_for(httpx.URL(url)),
        timeout=timeout_s,
        # The shorter of the two decides which error is raised.
        connect_timeout=min(access.connect_timeout_s, 0.9 * timeout_s),
        impersonate="random",
        impersonate_os="random",
    )


def _collect_responses(client: Any) -> list[Any]:
    """The list that the client's responses will be added to."""
    responses: list[Any] = []
    send = client.request

    def request(*args: Any, **options: Any) -> Any:
        responses.append(send(*args, **options))
        return responses[-1]

    client.request = request
    return responses


def _transport_failure(error: BaseException, who: str) -> Reply:
    import primp

    message = str(error).partition(" > ")[2].lower()  # What comes before is the URL.
    if isinstance(error, primp.BuilderError):
        return UNUSABLE_SETTINGS
    if isinstance(error, primp.DNSError):
        return http.unreachable(who, "the name lookup failed")
    if isinstance(error, primp.ConnectError) or "tunnel" in message:
        return http.unreachable(who, "the connection failed")
    if "connection timed out" in message:
        return http.unreachable(who, "no answer to the connection")
    if "certificate" in message:
        return untrusted(who)
    if isinstance(error, primp.TimeoutError) or "timed out" in message:
        return http.timed_out(who)
    return Reply.unreadable(who)


def _ddgs_region(region: str) -> str:
    language, _, country = region.lower().partition("-")
    return _ODD_REGIONS.get(country) or f"{'uk' if country == 'gb' else country}-{language}"


def _links_as_written(engine: Any, page: str) -> dict[str, str]:
    """ddgs percent-decodes each link, which corrupts query strings. This maps its spelling back to the page's."""
    return {unquote(link).replace(" ", "+"): str(link) for link in engine.extract_tree(page).xpath("//a/@href")}


def _unwrapped(link: str) -> str:
    """DuckDuckGo may send a click through its own redirector."""
    if link.startswith(("//duckduckgo.com/l/?", "https://duckduckgo.com/l/?")):
        return parse_qs(urlsplit(link).query).get("uddg", [""])[0]
    return link
