"""Plugs the demo's invented web into the real providers. It opens no socket."""

import json
from datetime import date

import httpx

from research_assets.kinds.shopping.models import Chunk
from research_assets.kinds.shopping.providers.youtube import Captions, FoundVideo, stored_captions
from research_assets.kinds.shopping.sample import videos, web
from research_assets.providers.access import Access, ProviderResult
from research_assets.store.evidence import Reply, Request

_PROVIDER = "sample videos"


def sample_transport(today: date) -> httpx.BaseTransport:
    def handle(request: httpx.Request) -> httpx.Response:
        status, headers, body = web.respond(str(request.url), today)
        return httpx.Response(status, headers=headers, stream=httpx.ByteStream(body))

    return httpx.MockTransport(handle)


def search_videos(access: Access, query: str, _language: str = "en") -> ProviderResult[list[FoundVideo]]:
    entry = access.ask(
        Request("videos", _PROVIDER, query),
        lambda: Reply("ok", json.dumps(videos.search(query)).encode(), "application/json"),
    )
    found = json.loads(access.evidence.body(entry) or b"[]")
    return ProviderResult(entry, [FoundVideo(published_at=None, **video) for video in found])


def fetch_transcript(access: Access, video_id: str, *, language: str) -> ProviderResult[Captions | None]:
    def fetch() -> Reply:
        if (lines := videos.captions(video_id)) is None:
            return Reply("empty", reason="the video has no captions")
        chunks = [Chunk(start_s=start, duration_s=duration, text=text) for start, duration, text in lines]
        captions = Captions(language="en", source="youtube_transcript_api", chunks=chunks)
        return Reply("ok", captions.model_dump_json().encode(), "application/json")

    entry = access.ask(Request("transcript", _PROVIDER, video_id, {"language": language}), fetch)
    return ProviderResult(entry, stored_captions(access.evidence.body(entry)) if entry.status == "ok" else None)
