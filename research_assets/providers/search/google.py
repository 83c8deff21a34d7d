"""Google's web search, through SerpApi."""

from urllib.parse import urljoin, urlsplit

from research_assets.providers import http
from research_assets.providers.access import Access, ProviderResult
from research_assets.providers.search.hits import Hit, SearchReply
from research_assets.providers.serpapi import ask_serpapi, is_googles_redirect, locale_params
from research_assets.store.evidence import Reply, Request


def search(access: Access, query: str, region: str) -> ProviderResult[list[Hit]]:
    answer = ask_serpapi(access, "search", params(query, region))
    reply = SearchReply.model_validate(answer.value)
    for result in reply.results or ():
        if is_googles_redirect(result.url):
            result.url = _destination(access, urljoin("https://www.google.com", result.url))
    hits = reply.hits()
    if answer.entry.status == "ok" and not hits:  # A page of advertisements and panels only.
        return ProviderResult(answer.entry.model_copy(update={"status": "empty"}), [])
    return ProviderResult(answer.entry, hits)


def _destination(access: Access, link: str) -> str:
    """Empty if Google does not say. The link itself would count as a page of Google's."""

    def follow() -> Reply:
        response = http.send(access, link, who="Google", limits=http.Limits(wants_body=lambda _head: False))
        if isinstance(response, Reply):
            return response
        return Reply("ok", final_url=response.headers.get("location"))

    target = access.ask(Request("link", "google.com", link), follow).final_url or ""
    return "" if "google." in (urlsplit(target).hostname or "") else target


def params(query: str, region: str) -> dict[str, str]:
    return {"engine": "google", "q": query, **locale_params(region)}
