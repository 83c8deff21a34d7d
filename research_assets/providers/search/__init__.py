"""Web search. Each provider is asked in turn until one has results."""

from collections.abc import Sequence
from dataclasses import replace

from research_assets.models.evidence import Entry, SearchProvider
from research_assets.providers.access import Access, ProviderResult
from research_assets.providers.search import duckduckgo, google, searxng, tavily
from research_assets.providers.search.hits import Hit as Hit
from research_assets.providers.search.hits import SearchReply
from research_assets.store.evidence import Request

# Together these keep a chain of four under twelve seconds where connections are silently dropped.
_CONNECT_S = 4
_CONNECT_WHEN_OFFLINE_S = 1.5
_MOST_USEFUL_FIRST = ("blocked", "unreachable", "needs_user", "retry", "give_up", "not_sent", "empty")
_ADAPTERS = {"tavily": tavily.search, "searxng": searxng.search, "duckduckgo": duckduckgo.search}


def search(access: Access, query: str, *, chain: Sequence[SearchProvider], region: str) -> ProviderResult[list[Hit]]:
    """The first results that are not empty; else the latest earlier ones; else the failure that tells most."""
    query = query.encode("utf-8", "replace").decode()
    for provider in chain:
        recorded = access.evidence.peek(_request(provider, query, region))
        if recorded and recorded.status == "ok" and (answer := _ask(access, provider, query, region)).value:
            return answer
    failures: dict[SearchProvider, Entry] = {}
    for provider in chain:
        seems_offline = any(failure.code == "unreachable" for failure in failures.values())
        hurried = replace(access.live, connect_timeout_s=_CONNECT_WHEN_OFFLINE_S if seems_offline else _CONNECT_S)
        if (answer := _ask(hurried, provider, query, region)).value:
            return answer
        failures[provider] = answer.entry
    if kept := {name: e.earlier.retrieved_at for name, e in failures.items() if e.earlier and e.earlier.status == "ok"}:
        return _ask(access, max(kept, key=kept.__getitem__), query, region)
    return ProviderResult(min(failures.values(), key=_usefulness_rank), [])


def _request(provider: SearchProvider, query: str, region: str) -> Request:
    params = google.params(query, region) if provider == "google" else {"region": region}
    return Request("search", provider, query, params)


def _ask(access: Access, provider: SearchProvider, query: str, region: str) -> ProviderResult[list[Hit]]:
    if provider == "google":
        return google.search(access, query, region)
    entry = _ADAPTERS[provider](access, _request(provider, query, region), region)
    return ProviderResult(entry, SearchReply.from_body(access.evidence.body(entry)).hits())


def _usefulness_rank(entry: Entry) -> int:
    return _MOST_USEFUL_FIRST.index("unreachable" if entry.code == "unreachable" else entry.status)
