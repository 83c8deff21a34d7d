"""Serves the demo's invented web to the real providers: its search engine, pages and videos. It opens no socket."""

import json
from datetime import date

import httpx

from research_assets.kinds.shopping.providers.youtube.watching import FoundVideo, captions_reply
from research_assets.kinds.shopping.reading.captions import Captions
from research_assets.kinds.shopping.sample import SEARCH_URL
from research_assets.kinds.shopping.sample.pages import all_pages, data_file, names_hotel, search
from research_assets.providers.access import Access, ProviderResult
from research_assets.store.evidence import Reply, Request

_PROVIDER = "sample videos"
_LINE_S = 6.0


def sample_transport(today: date) -> httpx.BaseTransport:
    return httpx.MockTransport(lambda request: respond(request.url, today))


def respond(url: httpx.URL | str, today: date) -> httpx.Response:
    """What a GET of `url` gives. The pages date themselves from `today`, so the demo never grows old."""
    url = httpx.URL(url)
    address = f"{url.scheme}://{url.host}{url.path}"
    if url.path == "/robots.txt":
        return _response(200, "text/plain", "User-agent: *\nDisallow: /account/\n")
    if address == f"{SEARCH_URL}/search":
        found = [{"url": p.url, "title": p.title, "content": p.snippet} for p in search(url.params.get("q", ""))]
        return _response(200, "application/json", json.dumps({"results": found}))
    if page := all_pages().get(address):
        return _response(page.status, "text/html", page.html(today))
    return _response(404, "text/plain", "Not found")


def _response(status: int, media_type: str, text: str) -> httpx.Response:
    headers = {"content-type": f"{media_type}; charset=utf-8"}
    return httpx.Response(status, headers=headers, stream=httpx.ByteStream(text.encode()))


def search_videos(access: Access, query: str, _language: str = "en") -> ProviderResult[list[FoundVideo]]:
    """The videos about any hotel that the query names."""
    named = [hotel["name"] for hotel in data_file("hotels").values() if names_hotel(query, hotel["name"])]
    found = [
        video | {"url": f"https://videos.example/watch?v={video['video_id']}"}
        for video in data_file("videos")["videos"]
        if any(names_hotel(video["title"], name) for name in named)
    ]
    reply = Reply("ok", json.dumps(found).encode(), "application/json")
    entry = access.ask(Request("videos", _PROVIDER, query), lambda: reply)
    return ProviderResult(entry, list(map(FoundVideo.model_validate, json.loads(access.evidence.body(entry) or b"[]"))))


def fetch_transcript(access: Access, video_id: str, *, language: str) -> ProviderResult[Captions | None]:
    lines = [
        (video["first_line_s"] + at * _LINE_S, _LINE_S, line)
        for video in data_file("videos")["videos"]
        if video["video_id"] == video_id
        for at, line in enumerate(video.get("captions", ()))
    ]
    request = Request("transcript", _PROVIDER, video_id, {"language": language})
    entry = access.ask(request, lambda: captions_reply("en", "youtube_transcript_api", lines))
    body = access.evidence.body(entry)
    return ProviderResult(entry, Captions.model_validate_json(body) if entry.status == "ok" else None)
