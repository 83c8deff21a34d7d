"""Tavily's search, which also reads each page it finds. Without a key it has a small free allowance."""

import json

from pydantic import AliasPath, Field

from research_assets.providers import http
from research_assets.providers.access import Access, Answer
from research_assets.providers.replies import (
    JsonObject,
    Number,
    one_line,
)
from research_assets.providers.search.hits import Hit, SearchReply, needs_user, unreadable
from research_assets.settings import reveal
from research_assets.store.evidence import Reply, Request

_WHO = "Tavily"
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


def search(access: Access, query: str, region: str) -> Answer[list[Hit]]:
    paid = bool(access.settings.tavily_api_key)
    entry = access.ask(request_for(query, region), lambda: _fetch(access, query), interval_s=_INTERVAL_S, paid=paid)
    return Answer(entry, SearchReply.from_body(access.evidence.body(entry)).hits())


def _fetch(access: Access, query: str) -> Reply:
    import requests
    from tavily import TavilyClient, errors  # type: ignore[import-untyped]

    from research_assets.providers.http.for_requests import BoundedAdapter, NoResponseError

    limits = http.Limits(_MAX_REPLY_BYTES, timeout_s=_TIMEOUTS_PER_CALL * access.settings.request_timeout_s)
    try:
        with TavilyClient(api_key=reveal(access.settings.tavily_api_key)) as client:
            client.session.mount("https://", BoundedAdapter(access, _WHO, limits))
            document = client.search(
                query[:_MAX_QUERY_CHARS],
                search_depth="basic",
                max_results=10,
                include_raw_content="markdown",
                include_usage=True,
            )
    except NoResponseError as error:
        return error.reply
    except errors.TavilyKeylessLimitError:
        return needs_user("Tavily's allowance without a key is used up", "Set TAVILY_API_KEY, or try again tomorrow.")
    except (errors.InvalidAPIKeyError, requests.exceptions.InvalidHeader):
        return needs_user("Tavily refused the key", "Correct TAVILY_API_KEY, then run `research resume`.")
    except errors.ForbiddenError as error:
        return needs_user(_explained("Tavily refused the account", error), "Check its plan and spending limit.")
    except errors.UsageLimitExceededError:
        return http.status_failure(429, _WHO)
    except errors.BadRequestError as error:
        return Reply("give_up", reason=_explained("Tavily rejected the search", error))
    except requests.HTTPError as error:
        return unreadable(_WHO) if error.response is None else http.status_failure(error.response.status_code, _WHO)
    except (ValueError, TypeError, AttributeError, RecursionError):  # The client takes any 200 for a JSON object.
        return unreadable(_WHO)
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
