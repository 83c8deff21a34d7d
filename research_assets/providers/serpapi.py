"""One call to SerpApi, whatever the engine, and what its errors mean."""

import re
from collections.abc import Mapping

from pydantic import AliasPath, Field

from research_assets.providers import http
from research_assets.providers.access import Access, ProviderResult
from research_assets.providers.replies import JsonObject, ReplyModel, Text, parse_object
from research_assets.settings import reveal
from research_assets.store.evidence import Reply, Request

_ENDPOINT = "https://serpapi.com/search.json"
_WHO = "SerpApi"
# SerpApi asks Google while the request waits, which takes longer than a page does.
_TIMEOUTS_PER_CALL = 2
_TIMEOUTS_BY_ENGINE = {"google_shopping": 6}


class _Outcome(ReplyModel):
    status: Text = Field("", validation_alias=AliasPath("search_metadata", "status"))
    error: Text = ""


def ask_serpapi(access: Access, kind: str, params: Mapping[str, str]) -> ProviderResult[JsonObject]:
    """SerpApi's reply to `params`, which name the `engine` and the query `q`."""
    request = Request(kind, "google", params["q"], params)
    entry = access.ask(request, lambda: _fetch(access, params), paid=bool(access.settings.serpapi_api_key))
    reply = parse_object(access.evidence.body(entry)) if entry.status == "ok" else None
    return ProviderResult(entry, reply or {})


def is_googles_redirect(link: str) -> bool:
    return bool(re.match(r"(?:https?://(?:www\.)?google\.[a-z.]{2,6})?/goto\?", link))


def locale_params(region: str | None) -> dict[str, str]:
    """Google's language and country for a region such as `de-DE`."""
    language, _, country = (region or "").lower().partition("-")
    return {"hl": language, "gl": "uk" if country == "gb" else country} if country else {}


def _fetch(access: Access, params: Mapping[str, str]) -> Reply:
    if not (key := reveal(access.settings.serpapi_api_key)):
        return Reply.fix_and_resume("SerpApi has no key", "Set SERPAPI_API_KEY")
    timeouts = _TIMEOUTS_BY_ENGINE.get(params["engine"], _TIMEOUTS_PER_CALL)
    limits = http.Limits(timeout_s=timeouts * access.settings.request_timeout_s, is_final=_is_used_up)
    response = http.send(access, _ENDPOINT, who=_WHO, params={**params, "api_key": key}, limits=limits)
    return response if isinstance(response, Reply) else _reply(response)


def _reply(response: http.Response) -> Reply:
    outcome = _Outcome.from_body(response.body)
    if response.status in (401, 403):
        return Reply.fix_and_resume("SerpApi refused the key", "Correct SERPAPI_API_KEY")
    if _is_used_up(response):
        action = "Wait for its renewal or add searches"
        return Reply.fix_and_resume("the SerpApi account has run out of searches", action)
    if response.status == 400 and outcome.error:
        return Reply("give_up", reason=f"SerpApi rejected the request ({outcome.error})")
    if response.status != 200:
        return http.status_failure(response.status, _WHO, response.retry_after_s)
    if not parse_object(response.body):
        return Reply.later("SerpApi's reply was not the JSON expected")
    if outcome.status == "Success" or not (outcome.status or outcome.error):
        # A search without results sets `error` too.
        return Reply("empty" if outcome.error else "ok", response.body, "application/json", credits=1)
    return Reply.later(f"SerpApi could not finish the search ({outcome.error or outcome.status})")


def _is_used_up(response: http.Response) -> bool:
    """SerpApi answers 429 both for a used-up account and for its hourly limit. Only its message tells which."""
    return response.status == 429 and "run out" in _Outcome.from_body(response.body).error.lower()
