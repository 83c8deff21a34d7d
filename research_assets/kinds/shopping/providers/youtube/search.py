"""Searches YouTube through yt-dlp."""

import json
from dataclasses import dataclass
from datetime import UTC, date, datetime
from itertools import islice
from typing import Any

from pydantic import Field, OnErrorOmit

from research_assets.kinds.shopping.providers.youtube.watching import UNREADABLE, VIDEO_ID, watch_url
from research_assets.kinds.shopping.providers.youtube.ytdlp import WarningLog, with_ytdlp
from research_assets.providers.access import Access, ProviderResult
from research_assets.providers.replies import (
    JsonObject,
    ReplyModel,
    Text,
    WholeNumber,
)
from research_assets.store.evidence import Reply, Request

# Fewer than YouTube's first page holds, so that one request is enough.
_RESULTS = 12
_INTERVAL_S = 0.5
_LANGUAGES = ("de", "es", "fr", "it", "nl", "pt")
_KEPT_FIELDS = ("id", "title", "channel", "uploader", "description", "timestamp", "duration", "view_count")
_YEAR_2100 = 4_102_444_800


@dataclass(frozen=True)
class FoundVideo:
    video_id: str
    title: str
    channel: str
    url: str
    description: str
    """Its first lines only."""
    published_at: date | None
    """Estimated from words such as "2 years ago"."""
    duration_s: int | None
    view_count: int | None


class _VideoResult(ReplyModel):
    id: str = ""
    ie_key: str = ""
    live_status: str = ""
    title: Text = ""
    channel: Text = ""
    uploader: Text = ""
    description: Text = ""
    timestamp: WholeNumber | None = None
    duration: WholeNumber | None = None
    view_count: WholeNumber | None = None


class _Listing(ReplyModel):
    entries: list[OnErrorOmit[_VideoResult]] = Field(default_factory=list)


def search_videos(access: Access, query: str, language: str = "en") -> ProviderResult[list[FoundVideo]]:
    """Finished videos, in YouTube's order: no live streams, channels or playlists."""
    # Without a language, YouTube translates titles into English.
    languages = [language if language in _LANGUAGES else "en"]
    options = {
        "extract_flat": True,
        "extractor_args": {"youtubetab": {"approximate_date": [""]}, "youtube": {"lang": languages}},
    }
    entry = access.ask(
        Request("videos", "youtube", query),
        lambda: with_ytdlp(access, options, lambda client, log: _search(client, log, query)),
        interval_s=_INTERVAL_S,
    )
    stored = _Listing.from_body(access.evidence.body(entry))
    return ProviderResult(entry, [_video(result) for result in stored.entries])


def _search(client: Any, log: WarningLog, query: str) -> Reply:
    listing = client.extract_info(f"ytsearch{_RESULTS}:{query}", download=False, process=False)
    results = filter(_is_finished_video, islice(listing["entries"], _RESULTS))
    videos = {result["id"]: {name: result.get(name) for name in _KEPT_FIELDS} for result in results}
    if not videos and log.messages:
        return log.failure() or UNREADABLE
    body = json.dumps({"entries": list(videos.values())}).encode()
    return Reply("ok" if videos else "empty", body, "application/json")


def _is_finished_video(found: JsonObject) -> bool:
    result = _VideoResult.model_validate(found)
    is_video = result.ie_key == "Youtube" and VIDEO_ID.fullmatch(result.id)
    return bool(is_video and result.title) and result.live_status not in ("is_live", "is_upcoming")


def _video(result: _VideoResult) -> FoundVideo:
    timestamp = result.timestamp
    return FoundVideo(
        video_id=result.id,
        title=result.title,
        channel=result.channel or result.uploader,
        url=watch_url(result.id),
        description=result.description,
        published_at=datetime.fromtimestamp(timestamp, UTC).date() if timestamp and timestamp < _YEAR_2100 else None,
        duration_s=result.duration,
        view_count=result.view_count,
    )
