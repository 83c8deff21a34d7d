"""DuckDuckGo, which needs no key. When it blocks us, other keyless engines may answer in its place."""

from dataclasses import replace

from research_assets.providers.access import Access, Answer
from research_assets.providers.search.hits import Hit, SearchReply
from research_assets.providers.search.keyless_engines import ask_engine
from research_assets.store.evidence import Reply, Request

_INTERVAL_S = 1.5
# These have indexes of their own, and heed the region.
_FALLBACK_ENGINES = ("brave", "mojeek")
# By run: the engines that this process no longer asks, and why.
_given_up: dict[tuple[str, str], Reply] = {}


def request_for(query: str, region: str) -> Request:
    return Request("search", "duckduckgo", query, {"region": region})


def search(access: Access, query: str, region: str) -> Answer[list[Hit]]:
    request = request_for(query, region)
    if access.evidence.replaying or access.evidence.peek(request):
        entry = access.ask(request, lambda: _fetch(access, query, region))
    else:
        # One at a time, so that no further search is sent after a block.
        with access.evidence.lease.turn("duckduckgo"):
            entry = access.ask(request, lambda: _fetch(access, query, region), interval_s=_INTERVAL_S)
    return Answer(entry, SearchReply.from_body(access.evidence.body(entry)).hits())


def _fetch(access: Access, query: str, region: str) -> Reply:
    if access.transport:
        return Reply("give_up", reason="DuckDuckGo is not part of the sample web", stops_provider=True)
    reply = _ask_unless_given_up(access, "duckduckgo", query, region)
    # A user who lists the providers has said that nobody else may see the query.
    if reply.status != "blocked" or access.settings.search_providers:
        return reply
    one_is_left = False
    for engine in _FALLBACK_ENGINES:
        other = _ask_unless_given_up(access, engine, query, region)
        if other.status == "ok":
            return other
        one_is_left |= not other.stops_provider
    return replace(reply, stops_provider=not one_is_left)


def _ask_unless_given_up(access: Access, engine: str, query: str, region: str) -> Reply:
    key = (access.evidence.lease.token, engine)
    reply = _given_up.get(key) or ask_engine(access, engine, query, region)
    if reply.stops_provider:
        _given_up[key] = reply
    return reply
