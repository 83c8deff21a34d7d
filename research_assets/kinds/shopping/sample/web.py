"""Answers requests to the invented web: its search engine, robots.txt and pages."""

import json
from datetime import date
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

from research_assets.kinds.shopping.sample import SEARCH_URL
from research_assets.kinds.shopping.sample.content import best_matches, names_hotel
from research_assets.kinds.shopping.sample.pages import all_pages

ROBOTS = "User-agent: *\nDisallow: /account/\n"


class SampleResponse(NamedTuple):
    status: int
    headers: dict[str, str]
    body: bytes


def respond(url: str, today: date) -> SampleResponse:
    """What a GET of `url` gives. The pages date themselves from `today`, so the demo never grows old."""
    parts = urlsplit(url)
    address = f"{parts.scheme}://{parts.netloc}{parts.path or '/'}"
    if parts.path == "/robots.txt":
        return _response(200, "text/plain", ROBOTS)
    if address == f"{SEARCH_URL}/search":
        query = parse_qs(parts.query).get("q", [""])[0]
        reply = {"query": query, "results": _search(query), "unresponsive_engines": []}
        return _response(200, "application/json", json.dumps(reply))
    if page := all_pages().get(address):
        return _response(page.status, "text/html", page.html(today))
    return _response(404, "text/plain", "Not found")


def _search(query: str) -> list[dict[str, str]]:
    """A search that names a hotel finds that hotel's pages, and any other finds articles."""
    pages = [page for page in all_pages().values() if page.hotel and names_hotel(query, page.hotel)]
    pages = pages or [page for page in all_pages().values() if not page.hotel]
    found = [pages[i] for i in best_matches(query, [f"{page.title} {page.snippet}" for page in pages])]
    return [{"url": page.url, "title": page.title, "content": page.snippet, "engine": "sample"} for page in found]


def _response(status: int, media_type: str, text: str) -> SampleResponse:
    return SampleResponse(status, {"content-type": f"{media_type}; charset=utf-8"}, text.encode())
