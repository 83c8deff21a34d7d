"""Tavily's search, which also reads each page it finds. Without a key it has a small free allowance."""

import json
import re
from collections.abc import Callable
from typing import Any

from pydantic import AliasPath, Field

from research_assets.models.evidence import Entry
from research_assets.providers import http
from research_assets.providers.access import Access, ProviderResult
from research_assets.providers.replies import JsonObject, Number, one_line
from research_assets.providers.search.hits import Hit, SearchReply
from research_assets.settings import reveal
from research_assets.store.evidence import Reply, Request

_WHO = "Tavily"
_COUNTRIES = re.findall(
    r"\w+", "AR AT AU BE BR CA CH CL CO DE DK ES FI FR GB IE IN IT JP KR MX NL NO NZ PL PT SE SG US ZA"
)
_MAX_QUERY_CHARS = 400
# A development key allows 100 requests a minute.
_INTERVAL_S = 0.6
# Tavily fetches the pages while the request waits, and sends them all back.
_TIMEOUTS_PER_CALL = 2
_MAX_REPLY_BYTES = 30_000_000


class _TavilyReply(SearchReply):
    credits: Number = Field(1, validation_alias=AliasPath("usage", "credits"))


def request_for(query: str, region: str) -> Request:
    return Request("search", "tavily", query, {"region": region})


def search(access: Access, query: str, region: str) -> ProviderResult[list[Hit]]:
    paid = bool(access.settings.tavily_api_key)
    entry = access.ask(
        request_for(query, region), lambda: _search(access, query, region), interval_s=_INTERVAL_S, paid=paid
    )
    return ProviderResult(entry, SearchReply.from_body(access.evidence.body(entry)).hits())


def copy_of_page(access: Access, url: str) -> tuple[Entry, str | None]:
    """The page as Markdown, as Tavily can read it."""
    entry = access.ask(
        Request("extract", "tavily", url),
        lambda: _fetch(access, lambda client: client.extract([url], format="markdown", include_usage=True)),
        interval_s=_INTERVAL_S,
        paid=bool(access.settings.tavily_api_key),
    )
    return entry, next((hit.markdown for hit in SearchReply.from_body(access.evidence.body(entry)).hits()), None)


def _search(access: Access, query: str, region: str) -> Reply:
    options = {"search_depth": "basic", "max_results": 10, "include_raw_content": "markdown", "include_usage": True}
    return _fetch(access, lambda client: client.search(query[:_MAX_QUERY_CHARS], country=_country(region), **options))


def _country(region: str) -> str | None:
    """Tavily takes a country's English name, and refuses one that it does not know."""
    from babel import Locale

    code = region[-2:]
    return str(Locale("en").territories[code]).lower() if code in _COUNTRIES else None


def _fetch(access: Access, call: Callable[[Any], JsonObject]) -> Reply:
    import requests
    from tavily import TavilyClient, errors  # type: ignore[import-untyped]

    from research_assets.providers.http.for_requests import BoundedAdapter, NoResponseError

    limits = http.Limits(_MAX_REPLY_BYTES, timeout_s=_TIMEOUTS_PER_CALL * access.settings.request_timeout_s)
    try:
        with TavilyClient(api_key=reveal(access.settings.tavily_api_key)) as client:
            client.session.mount("https://", BoundedAdapter(access, _WHO, limits))
            document = call(client)
    except NoResponseError as error:
        return error.reply
    except errors.TavilyKeylessLimitError as error:
        when = "in an hour" if "hour" in str(error.code) else "tomorrow" if "daily" in str(error.code) else "later"
        return Reply.needs_user(
            "Tavily's allowance without a key is used up", f"Set TAVILY_API_KEY, or try again {when}."
        )
    except (errors.InvalidAPIKeyError, requests.exceptions.InvalidHeader):
        return Reply.fix_and_resume("Tavily refused the key", "Correct TAVILY_API_KEY")
    except errors.ForbiddenError as error:
        return Reply.needs_user(_explained("Tavily refused the account", error), "Check its plan and spending limit.")
    except errors.UsageLimitExceededError:
        return http.status_failure(429, _WHO)
    except errors.BadRequestError as error:
        return Reply("give_up", reason=_explained("Tavily rejected the search", error))
    except requests.HTTPError as error:
        return (
            Reply.unreadable(_WHO) if error.response is None else http.status_failure(error.response.status_code, _WHO)
        )
    except (ValueError, TypeError, AttributeError, RecursionError):  # The client takes any 200 for a JSON object.
        return Reply.unreadable(_WHO)
    return _reply(document, paid=bool(access.settings.tavily_api_key))


def _reply(document: JsonObject, *, paid: bool) -> Reply:
    reply = _TavilyReply.model_validate(document)
    return Reply(
        "ok" if reply.hits() else "empty",
        json.dumps(document).encode(),
        "application/json",
        credits=reply.credits if paid else 0,
    )


def _explained(reason: str, error: Exception) -> str:
    return f"{reason} ({detail})" if (detail := one_line(str(error))) else reason
