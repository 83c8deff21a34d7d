"""One call to SerpApi, whatever the engine, and what its errors mean."""

import re
from collections.abc import Mapping

from pydantic import AliasPath, Field

from research_assets.providers import http
from research_assets.providers.access import Access, ProviderResult
from research_assets.providers.replies import JsonObject, ReplyModel, Text, parse_object
from research_assets.settings import reveal
from research_assets.store.evidence import Reply, Request

ENDPOINT = "https://serpapi.com/search.json"

_WHO = "SerpApi"
_JSON = "application/json"
# SerpApi asks Google while the request waits, which takes longer than a page does.
_TIMEOUTS_PER_CALL = 2
_TIMEOUTS_BY_ENGINE = {"google_shopping": 6}


class _Outcome(ReplyModel):
    status: Text | None = Field(None, validation_alias=AliasPath("search_metadata", "status"))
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
    if not access.settings.serpapi_api_key:
        return Reply.fix_and_resume("SerpApi has no key", "Set SERPAPI_API_KEY")
    response = http.send(
        access,
        ENDPOINT,
        who=_WHO,
        params={**params, "api_key": reveal(access.settings.serpapi_api_key)},
        limits=http.Limits(
            timeout_s=_TIMEOUTS_BY_ENGINE.get(params["engine"], _TIMEOUTS_PER_CALL) * access.settings.request_timeout_s,
            is_final=_is_used_up,
        ),
    )
    if isinstance(response, Reply):
        return response
    return _success(response.body) if response.status == 200 else _refusal(response)


def _success(body: bytes) -> Reply:
    reply = parse_object(body)
    if not reply:
        return Reply.later("SerpApi's reply was not the JSON expected")
    outcome = _Outcome.model_validate(reply)
    status, error = outcome.status, outcome.error
    if not error and status in (None, "Success"):
        return Reply("ok", body, _JSON, credits=1)
    if status == "Success":  # A search without results sets `error` too.
        return Reply("empty", body, _JSON, credits=1)
    return Reply.later(f"SerpApi could not finish the search ({error or status})")


def _refusal(response: http.Response) -> Reply:
    if response.status in (401, 403):
        return Reply.fix_and_resume("SerpApi refused the key", "Correct SERPAPI_API_KEY")
    if _is_used_up(response):
        return Reply.fix_and_resume(
            "the SerpApi account has run out of searches", "Wait for its renewal or add searches"
        )
    if response.status == 400 and (error := _error_of(response)):
        return Reply("give_up", reason=f"SerpApi rejected the request ({error})")
    return http.status_failure(response.status, _WHO, response.retry_after_s)


def _is_used_up(response: http.Response) -> bool:
    """SerpApi answers 429 both for a used-up account and for its hourly limit. Only its message tells which."""
    return response.status == 429 and "run out" in _error_of(response).lower()


def _error_of(response: http.Response) -> str:
    return _Outcome.from_body(response.body).error
