"""Asks each provider in turn until one has results."""

from collections.abc import Sequence
from typing import Protocol

from research_assets.models.evidence import Entry
from research_assets.providers import http
from research_assets.providers.access import Access, ProviderResult
from research_assets.providers.search import duckduckgo, google, searxng, tavily
from research_assets.providers.search.hits import Hit
from research_assets.settings import SearchProvider
from research_assets.store.evidence import Request

# Together these keep a chain of four under twelve seconds where connections are silently dropped.
_CONNECT_S = 4
_CONNECT_WHEN_OFFLINE_S = 1.5
_MOST_USEFUL_FIRST = ("blocked", "unreachable", "needs_user", "retry", "give_up", "not_sent", "empty")


class Adapter(Protocol):
    def request_for(self, query: str, region: str) -> Request: ...

    def search(self, access: Access, query: str, region: str) -> ProviderResult[list[Hit]]: ...


_ADAPTERS: dict[SearchProvider, Adapter] = {
    "tavily": tavily,
    "google": google,
    "searxng": searxng,
    "duckduckgo": duckduckgo,
}


def search(access: Access, query: str, *, chain: Sequence[SearchProvider], region: str) -> ProviderResult[list[Hit]]:
    """The first results that are not empty; else the latest earlier ones; else the failure that tells most."""
    query = query.encode("utf-8", "replace").decode()
    adapters = [_ADAPTERS[name] for name in chain]
    for adapter in adapters:
        recorded = access.evidence.peek(adapter.request_for(query, region))
        if recorded and recorded.status == "ok" and (answer := adapter.search(access, query, region)).value:
            return answer
    failures: list[Entry] = []
    for adapter in adapters:
        seems_offline = any(failure.code == "unreachable" for failure in failures)
        with http.connecting_within(_CONNECT_WHEN_OFFLINE_S if seems_offline else _CONNECT_S):
            answer = adapter.search(access.live, query, region)
        if answer.value:
            return answer
        failures.append(answer.entry)
    if kept := {n: e.earlier.retrieved_at for n, e in enumerate(failures) if e.earlier and e.earlier.status == "ok"}:
        return adapters[max(kept, key=kept.__getitem__)].search(access, query, region)
    return ProviderResult(min(failures, key=_usefulness_rank), [])


def _usefulness_rank(entry: Entry) -> int:
    return _MOST_USEFUL_FIRST.index("unreachable" if entry.code == "unreachable" else entry.status)
