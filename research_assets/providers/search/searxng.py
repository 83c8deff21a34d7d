"""A SearXNG instance of the user's own. It takes searches concurrently and unpaced."""

from pydantic import Field, OnErrorOmit

from research_assets.providers import http
from research_assets.providers.access import RESUME_LATER, Access, Answer
from research_assets.providers.replies import (
    Text,
    Texts,
)
from research_assets.providers.search.hits import Hit, SearchReply, needs_user, unreadable
from research_assets.store.evidence import Reply, Request

_WHO = "SearXNG"


class _SearxngReply(SearchReply):
    unresponsive_engines: list[OnErrorOmit[Texts | Text]] = Field(default_factory=list)
    """Each is a name and a cause, or only a name."""


def request_for(query: str, region: str) -> Request:
    return Request("search", "searxng", query, {"region": region})


def search(access: Access, query: str, region: str) -> Answer[list[Hit]]:
    entry = access.ask(request_for(query, region), lambda: _fetch(access, query, region))
    return Answer(entry, SearchReply.from_body(access.evidence.body(entry)).hits())


def _fetch(access: Access, query: str, region: str) -> Reply:
    if not access.settings.searxng_url:
        return needs_user("SearXNG has no address", "Set RESEARCH_SEARXNG_URL.")
    params = {"q": query, "format": "json", "language": region}
    response = http.get(access, f"{access.settings.searxng_url}/search", who=_WHO, params=params)
    if isinstance(response, Reply):
        return response
    if response.status != 200:
        return _failure(response.status)
    reply = _SearxngReply.from_body(response.body)
    if reply.results is None:
        return unreadable(_WHO)
    if reply.hits():
        return Reply("ok", response.body, response.content_type)
    if engines := _unresponsive_engines(reply):
        reason = f"SearXNG's engines did not answer ({engines})"
        return Reply("blocked", reason=reason, remedy=RESUME_LATER, retryable=True)
    return Reply("empty", response.body, response.content_type)


def _failure(status: int) -> Reply:
    if status == 403:
        remedy = "Add `json` to `search.formats` in the instance's settings.yml."
        return needs_user("SearXNG refuses to answer in JSON (HTTP 403)", remedy)
    if status in (401, 404) or 300 <= status < 400:
        remedy = "Set RESEARCH_SEARXNG_URL to the instance's own address, with its user and password if it has them."
        return needs_user(f"SearXNG does not answer at that address (HTTP {status})", remedy)
    return http.status_failure(status, _WHO)


def _unresponsive_engines(reply: _SearxngReply) -> str:
    names = (engine if isinstance(engine, str) else ": ".join(engine[:2]) for engine in reply.unresponsive_engines[:5])
    return ", ".join(name or "unnamed" for name in names)
