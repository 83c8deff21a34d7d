"""Google's web search, through SerpApi."""

from research_assets.providers.access import Access, Answer
from research_assets.providers.search.hits import Hit, ResultFields
from research_assets.providers.serpapi import ask_serpapi, locale_params
from research_assets.store.evidence import Request

_LAYOUT = ResultFields(results="organic_results", url="link", snippet="snippet", published="date")


def request_for(query: str, region: str) -> Request:
    return Request("search", "google", query, _params(query, region))


def search(access: Access, query: str, region: str) -> Answer[list[Hit]]:
    answer = ask_serpapi(access, "search", _params(query, region))
    hits = _LAYOUT.hits(answer.value)
    if answer.entry.status == "ok" and not hits:  # A page of advertisements and panels only.
        return Answer(answer.entry.model_copy(update={"status": "empty"}), [])
    return Answer(answer.entry, hits)


def _params(query: str, region: str) -> dict[str, str]:
    return {"engine": "google", "q": query, **locale_params(region)}
