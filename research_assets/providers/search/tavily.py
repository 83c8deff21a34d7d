"""Tavily's search, which also reads each page it finds. Without a key it has a small free allowance."""

from pydantic import AliasPath, Field

from research_assets.models.evidence import Entry, Status
from research_assets.providers import http
from research_assets.providers.access import Access
from research_assets.providers.replies import JsonObject, Number, Text, parse_object
from research_assets.providers.search.hits import SearchReply
from research_assets.settings import reveal
from research_assets.store.evidence import Reply, Request

_WHO = "Tavily"
_COUNTRIES = "AR AT AU BE BR CA CH CL CO DE DK ES FI FR GB IE IN IT JP KR MX NL NO NZ PL PT SE SG US ZA"
_MAX_QUERY_CHARS = 400
# A development key allows 100 requests a minute.
_INTERVAL_S = 0.6
# Tavily fetches the pages while the request waits, and sends them all back.
_TIMEOUTS_PER_CALL = 2
_MAX_REPLY_BYTES = 30_000_000


class _TavilyReply(SearchReply):
    credits: Number = Field(1, validation_alias=AliasPath("usage", "credits"))
    detail: Text = Field("", validation_alias=AliasPath("detail", "error"))
    keyless_limit: Text = Field("", validation_alias=AliasPath("error", "code"))


def search(access: Access, request: Request, region: str) -> Entry:
    from babel import Locale

    payload: JsonObject = {"search_depth": "basic", "max_results": 10, "include_raw_content": "markdown"}
    # Tavily takes a country's English name, and refuses one that it does not know.
    if region[-2:] in _COUNTRIES.split():
        payload["country"] = Locale("en").territories[region[-2:]].lower()
    return _ask(access, request, payload | {"query": request.target[:_MAX_QUERY_CHARS]})


def copy_of_page(access: Access, url: str) -> tuple[Entry, str | None]:
    """The page as Markdown, as Tavily can read it."""
    entry = _ask(access, Request("extract", "tavily", url), {"urls": [url], "format": "markdown", "timeout": 30})
    return entry, next((hit.markdown for hit in SearchReply.from_body(access.evidence.body(entry)).hits()), None)


def _ask(access: Access, request: Request, payload: JsonObject) -> Entry:
    """The request's kind names the endpoint."""
    key = reveal(access.settings.tavily_api_key)
    headers = {"authorization": f"Bearer {key}"} if key else {"x-tavily-access-mode": "keyless"}
    limits = http.Limits(_MAX_REPLY_BYTES, timeout_s=_TIMEOUTS_PER_CALL * access.settings.request_timeout_s)

    def fetch() -> Reply:
        url, asked = f"https://api.tavily.com/{request.kind}", payload | {"include_usage": True}
        response = http.post_json(access, url, asked, who=_WHO, headers=headers, limits=limits)
        return response if isinstance(response, Reply) else _reply(response, has_key=bool(key))

    return access.ask(request, fetch, interval_s=_INTERVAL_S, paid=bool(key))


def _reply(response: http.Response, *, has_key: bool) -> Reply:
    reply = _TavilyReply.from_body(response.body)
    if response.status == 200 and parse_object(response.body) is not None:
        status: Status = "ok" if reply.hits() else "empty"
        return Reply(status, response.body, "application/json", credits=reply.credits if has_key else 0)
    if response.status < 400:
        return Reply.unreadable(_WHO)
    if (limit := reply.keyless_limit) and not has_key:
        when = "in an hour" if "hour" in limit else "tomorrow" if "daily" in limit else "later"
        remedy = f"Set TAVILY_API_KEY, or try again {when}."
        return Reply.needs_user("Tavily's allowance without a key is used up", remedy)
    detail = f" ({reply.detail})" if reply.detail else ""
    if response.status == 400:
        return Reply("give_up", reason=f"Tavily rejected the search{detail}")
    if response.status == 401:
        return Reply.fix_and_resume("Tavily refused the key", "Correct TAVILY_API_KEY")
    if response.status in (403, 432, 433):
        return Reply.needs_user(f"Tavily refused the account{detail}", "Check its plan and spending limit.")
    return http.status_failure(response.status, _WHO)
