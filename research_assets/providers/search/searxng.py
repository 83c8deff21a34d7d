"""A SearXNG instance of the user's own. It takes searches concurrently and unpaced."""

from research_assets.providers import http
from research_assets.providers.access import RESUME_LATER, Access, Answer
from research_assets.providers.loose_json import Object, as_texts, parse_object
from research_assets.providers.search.hits import Hit, ResultFields, needs_user, unreadable
from research_assets.store.evidence import Reply, Request

_WHO = "SearXNG"
_LAYOUT = ResultFields(published="publishedDate")


def request_for(query: str, region: str) -> Request:
    return Request("search", "searxng", query, {"region": region})


def search(access: Access, query: str, region: str) -> Answer[list[Hit]]:
    entry = access.ask(request_for(query, region), lambda: _fetch(access, query, region))
    return Answer(entry, _LAYOUT.stored_hits(access.evidence.body(entry)))


def _fetch(access: Access, query: str, region: str) -> Reply:
    if not access.settings.searxng_url:
        return needs_user("SearXNG has no address", "Set RESEARCH_SEARXNG_URL.")
    params = {"q": query, "format": "json", "language": region}
    response = http.get(access, f"{access.settings.searxng_url}/search", who=_WHO, params=params)
    if isinstance(response, Reply):
        return response
    if response.status != 200:
        return _failure(response.status)
    document = parse_object(response.body) or {}
    if not isinstance(document.get("results"), list):
        return unreadable(_WHO)
    if _LAYOUT.hits(document):
        return Reply("ok", response.body, response.content_type)
    if engines := _unresponsive_engines(document):
        reason = f"SearXNG's engines did not answer ({engines})"
        return Reply("blocked", reason=reason, remedy=RESUME_LATER, retryable=True)
    return Reply("empty", response.body, response.content_type)


def _failure(status: int) -> Reply:
    if status == 403:
        remedy = "Add `json` to `search.formats` in the instance's settings.yml."
        return needs_user("SearXNG refuses to answer in JSON (HTTP 403)", remedy)
    if status in (401, 404) or 300 <= status < 400:
        remedy = "Set RESEARCH_SEARXNG_URL to the instance's own address, with its user and password if it has them."
        return needs_user(f"SearXNG does not answer at that address (HTTP {status})", remedy)
    return http.status_failure(status, _WHO)


def _unresponsive_engines(document: Object) -> str:
    engines = document.get("unresponsive_engines")
    pairs = (e if isinstance(e, list) else [e] for e in engines[:5]) if isinstance(engines, list) else ()
    return ", ".join(": ".join(as_texts(pair[:2])) or "unnamed" for pair in pairs)
