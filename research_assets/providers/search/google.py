"""Google's web search, through SerpApi."""

from research_assets.providers.access import Access, Answer
from research_assets.providers.search.hits import Hit, SearchReply
from research_assets.providers.serpapi import ask_serpapi, locale_params
from research_assets.store.evidence import Request


def request_for(query: str, region: str) -> Request:
    return Request("search", "google", query, _params(query, region))


def search(access: Access, query: str, region: str) -> Answer[list[Hit]]:
    answer = ask_serpapi(access, "search", _params(query, region))
    hits = SearchReply.model_validate(answer.value).hits()
    if answer.entry.status == "ok" and not hits:  # A page of advertisements and panels only.
        return Answer(answer.entry.model_copy(update={"status": "empty"}), [])
    return Answer(answer.entry, hits)


def _params(query: str, region: str) -> dict[str, str]:
    return {"engine": "google", "q": query, **locale_params(region)}
