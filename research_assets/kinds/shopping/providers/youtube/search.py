"""Searches YouTube through yt-dlp."""

import json
from dataclasses import dataclass
from datetime import UTC, date, datetime
from itertools import islice
from typing import Any

from research_assets.kinds.shopping.providers.youtube.watching import UNREADABLE, VIDEO_ID, watch_url
from research_assets.kinds.shopping.providers.youtube.ytdlp import Complaints, with_ytdlp
from research_assets.providers.access import Access, Answer
from research_assets.providers.loose_json import Object, as_count, as_objects, as_text, parse_object
from research_assets.store.evidence import Reply, Request

# Fewer than YouTube's first page holds, so that one page does.
_RESULTS = 12
_INTERVAL_S = 0.5
_OPTIONS = {"extract_flat": True, "extractor_args": {"youtubetab": {"approximate_date": [""]}}}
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


def search_videos(access: Access, query: str) -> Answer[list[FoundVideo]]:
    """Finished videos, in YouTube's order: no live streams, channels or playlists."""
    entry = access.ask(
        Request("videos", "youtube", query),
        lambda: with_ytdlp(access, _OPTIONS, lambda client, complaints: _search(client, complaints, query)),
        interval_s=_INTERVAL_S,
    )
    stored = parse_object(access.evidence.body(entry)) or {}
    return Answer(entry, [_video(result) for result in as_objects(stored.get("entries"))])


def _search(client: Any, complaints: Complaints, query: str) -> Reply:
    listing = client.extract_info(f"ytsearch{_RESULTS}:{query}", download=False, process=False)
    results = filter(_is_finished_video, islice(listing["entries"], _RESULTS))
    videos = {result["id"]: {name: result.get(name) for name in _KEPT_FIELDS} for result in results}
    if not videos and complaints.messages:
        return complaints.failure() or UNREADABLE
    body = json.dumps({"entries": list(videos.values())}).encode()
    return Reply("ok" if videos else "empty", body, "application/json")


def _is_finished_video(result: Object) -> bool:
    is_video = result.get("ie_key") == "Youtube" and VIDEO_ID.fullmatch(str(result.get("id")))
    return bool(is_video and as_text(result.get("title"))) and result.get("live_status") not in (
        "is_live",
        "is_upcoming",
    )


def _video(result: Object) -> FoundVideo:
    timestamp = as_count(result.get("timestamp"))
    return FoundVideo(
        video_id=result["id"],
        title=as_text(result.get("title")),
        channel=as_text(result.get("channel") or result.get("uploader")),
        url=watch_url(result["id"]),
        description=as_text(result.get("description")),
        published_at=datetime.fromtimestamp(timestamp, UTC).date() if timestamp and timestamp < _YEAR_2100 else None,
        duration_s=as_count(result.get("duration")),
        view_count=as_count(result.get("view_count")),
    )
