"""DuckDuckGo, which needs no key. When it gives no results, other keyless engines may answer in its place."""

from dataclasses import replace

from research_assets.providers.access import Access, ProviderResult
from research_assets.providers.search.hits import Hit, SearchReply
from research_assets.providers.search.keyless_engines import ask_engine
from research_assets.store.evidence import SLOW_IN_A_ROW, Reply, Request

_INTERVAL_S = 1.5
_ENGINES = ("duckduckgo", "brave", "yahoo")
# By run and engine: its failures in a row.
_failures: dict[tuple[str, str], list[Reply]] = {}


def request_for(query: str, region: str) -> Request:
    return Request("search", "duckduckgo", query, {"region": region})


def search(access: Access, query: str, region: str) -> ProviderResult[list[Hit]]:
    request = request_for(query, region)
    if access.evidence.replaying or access.evidence.peek(request):
        entry = access.ask(request, lambda: _fetch(access, query, region))
    else:
        # One at a time, so that no further search is sent after a block.
        with access.evidence.lease.turn("duckduckgo"):
            entry = access.ask(request, lambda: _fetch(access, query, region), interval_s=_INTERVAL_S)
    return ProviderResult(entry, SearchReply.from_body(access.evidence.body(entry)).hits())


def _fetch(access: Access, query: str, region: str) -> Reply:
    if access.transport:
        return Reply("give_up", reason="DuckDuckGo is not part of the sample web", stops_provider=True)
    # A user who lists the providers has said that nobody else may see the query.
    replies = []
    for engine in _ENGINES[: 1 if access.settings.search_providers else None]:
        replies.append(_ask_unless_given_up(access, engine, query, region))
        if replies[-1].status == "ok" or replies[-1].code == "unreachable":
            break
    if replies[-1].status == "ok":
        return replies[-1]
    first = replies[0]
    is_spent = all(reply.stops_provider for reply in replies)
    return replace(first, stops_provider=is_spent, code=None if first.code == "slow" else first.code)


def _ask_unless_given_up(access: Access, engine: str, query: str, region: str) -> Reply:
    failures = _failures.setdefault((access.evidence.lease.token, engine), [])
    if failures and failures[-1].stops_provider:
        return failures[-1]
    reply = ask_engine(access, engine, query, region)
    if reply.status in ("ok", "empty"):
        failures.clear()
        return reply
    failures.append(replace(reply, stops_provider=reply.stops_provider or len(failures) + 1 >= SLOW_IN_A_ROW))
    return failures[-1]
