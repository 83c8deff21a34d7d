"""A SearXNG instance of the user's own. Many searches at once get its engines suspended, so few are sent."""

import re
from contextlib import nullcontext
from dataclasses import replace
from itertools import count

from pydantic import Field, OnErrorOmit

from research_assets.models.evidence import Entry
from research_assets.providers import http
from research_assets.providers.access import Access
from research_assets.providers.replies import Text, Texts
from research_assets.providers.search.hits import SearchReply
from research_assets.store.evidence import Reply, Request
from research_assets.store.lease import brief_lock

_WHO = "SearXNG"
_INTERVAL_WHEN_STRAINED_S = 1
_SUSPENSION = re.compile("suspended|too many|captcha|access denied", re.IGNORECASE)
_turns = count()
_strained_runs: set[str] = set()


class _SearxngReply(SearchReply):
    unresponsive_engines: list[OnErrorOmit[Texts | Text]] = Field(default_factory=list)
    """Each is a name and a cause, or only a name."""


def search(access: Access, request: Request, region: str) -> Entry:
    def in_turn() -> Reply:
        is_strained = access.evidence.lease.token in _strained_runs
        slot = 0 if is_strained else next(_turns) % access.settings.searxng_at_once
        # A file lock, so that missions side by side share the slots.
        lock = access.settings.dagster_home / "pacing" / f"searxng-{slot}"
        with nullcontext() if access.transport else brief_lock(lock):
            if is_strained:
                access.pace("searxng", _INTERVAL_WHEN_STRAINED_S)
            return _fetch(access, request.target, region)

    return access.ask(request, in_turn)


def _fetch(access: Access, query: str, region: str) -> Reply:
    if not access.settings.searxng_url:
        return Reply.needs_user("SearXNG has no address", "Set RESEARCH_SEARXNG_URL.")
    params = {"q": query, "format": "json", "language": region}
    response = http.send(access, f"{access.settings.searxng_url}/search", who=_WHO, params=params)
    if isinstance(response, Reply):
        return response
    if response.status != 200:
        return _failure(response.status)
    reply = _SearxngReply.from_body(response.body)
    if reply.results is None:
        return Reply.unreadable(_WHO)
    names = (engine if isinstance(engine, str) else ": ".join(engine[:2]) for engine in reply.unresponsive_engines[:5])
    engines = ", ".join(name or "unnamed" for name in names)
    if _SUSPENSION.search(engines):
        _strained_runs.add(access.evidence.lease.token)
    if reply.hits():
        return Reply("ok", response.body, response.content_type)
    if engines:
        return Reply.later(f"SearXNG's engines did not answer ({engines})", "blocked")
    return Reply("empty", response.body, response.content_type)


def _failure(status: int) -> Reply:
    if status == 403:
        remedy = "Add `json` to `search.formats` in the instance's settings.yml."
        return Reply.needs_user("SearXNG refuses to answer in JSON (HTTP 403)", remedy)
    if status == 429:
        remedy = "Set `server.limiter: false` in the instance's settings.yml, or add this machine to its `pass_ip`."
        return replace(Reply.needs_user("SearXNG's limiter refuses the searches (HTTP 429)", remedy), status="blocked")
    if status in (401, 404) or 300 <= status < 400:
        remedy = "Set RESEARCH_SEARXNG_URL to the instance's own address, with its user and password if it has them."
        return Reply.needs_user(f"SearXNG does not answer at that address (HTTP {status})", remedy)
    return http.status_failure(status, _WHO)
