"""The demo's invented library, behind the real adapters. It opens no socket."""

import json
import tomllib
from datetime import date
from importlib.resources import files
from typing import Any

import httpx

from research_assets.text.terms import terms_of

_PREFIX = "10.5555/invented."


def sample_transport(_today: date) -> httpx.BaseTransport:
    data = files("research_assets.kinds.literature").joinpath("sample", "papers.toml").read_text("utf-8")
    papers = dict(enumerate(tomllib.loads(data)["papers"], 1))

    def handle(request: httpx.Request) -> httpx.Response:
        found = [(number, paper) for number, paper in papers.items() if _is_asked(request.url.params, number, paper)]
        reply: dict[str, Any] = {"results": [_as_openalex(*each) for each in found]}
        if "crossref" in request.url.host:
            reply = {"message": {"items": [_as_crossref(*each) for each in found]}}
        if "europepmc" in request.url.path:
            reply = {"hitCount": 0}
        headers = {"content-type": "application/json"}
        return httpx.Response(200, headers=headers, stream=httpx.ByteStream(json.dumps(reply).encode()))

    return httpx.MockTransport(handle)


def _is_asked(params: httpx.QueryParams, number: int, paper: dict[str, Any]) -> bool:
    if query := params.get("search") or params.get("search.semantic"):
        return len(set(terms_of(query)) & set(terms_of(paper["title"]))) > 1
    named = params.get("filter", "").replace(":", "|").replace(",", "|").split("|")
    if named[0] == "cites":
        return any(f"W{cited}" in named for cited in paper.get("cites", ()))
    return f"W{number}" in named or f"{_PREFIX}{number}" in named


def _as_openalex(number: int, paper: dict[str, Any]) -> dict[str, Any]:
    places: dict[str, list[int]] = {}
    for place, word in enumerate(paper["abstract"].split()):
        places.setdefault(word, []).append(place)
    return {
        "id": f"W{number}",
        "doi": f"{_PREFIX}{number}",
        "title": paper["title"],
        "publication_year": paper["year"],
        "type": paper.get("type", "article"),
        "authorships": [{"author": {"display_name": name}} for name in paper["authors"]],
        "primary_location": {"source": {"display_name": "Journal of Invented Cities"}},
        "abstract_inverted_index": places,
        "referenced_works": [f"W{cited}" for cited in paper.get("cites", ())],
    }


def _as_crossref(number: int, paper: dict[str, Any]) -> dict[str, Any]:
    return {
        "DOI": f"{_PREFIX}{number}",
        "title": [paper["title"]],
        "author": [{"name": name} for name in paper["authors"]],
        "issued": {"date-parts": [[paper["year"]]]},
        "updated-by": [{"type": "retraction"}] if paper.get("retracted") else [],
    }
