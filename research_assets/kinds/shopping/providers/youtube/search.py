"""Searches YouTube through yt-dlp."""

import json
from datetime import UTC, datetime
from itertools import islice
from typing import Any

from pydantic import AliasChoices, Field, OnErrorOmit

from research_assets.kinds.shopping.models import Video
from research_assets.kinds.shopping.providers.youtube.watching import UNREADABLE, VIDEO_ID, watch_url
from research_assets.kinds.shopping.providers.youtube.ytdlp import WarningLog, with_ytdlp
from research_assets.providers.access import Access, ProviderResult
from research_assets.providers.replies import JsonObject, ReplyModel, Text, WholeNumber
from research_assets.store.evidence import Reply, Request

# Fewer than YouTube's first page holds, so that one request is enough.
_RESULTS = 12
_INTERVAL_S = 0.5
_LANGUAGES = ("de", "es", "fr", "it", "nl", "pt")
_KEPT_FIELDS = ("id", "title", "channel", "uploader", "description", "timestamp", "duration", "view_count")
_YEAR_2100 = 4_102_444_800


class FoundVideo(ReplyModel):
    """A search result of yt-dlp's, or of the demo's."""

    video_id: str = Field("", validation_alias=AliasChoices("id", "video_id"))
    url: str = ""
    title: Text = ""
    channel: Text = ""
    uploader: Text = ""
    description: Text = ""
    timestamp: WholeNumber | None = Field(None, lt=_YEAR_2100)
    duration_s: WholeNumber | None = Field(None, validation_alias=AliasChoices("duration", "duration_s"))
    view_count: WholeNumber | None = None

    def about(self, candidate_id: str) -> Video:
        """As the mission keeps it, before its relevance is judged."""
        return Video(
            **self.model_dump(include={"video_id", "title", "duration_s", "view_count"}),
            candidate_id=candidate_id,
            channel=self.channel or self.uploader,
            url=self.url or watch_url(self.video_id),
            published_at=datetime.fromtimestamp(self.timestamp, UTC).date() if self.timestamp else None,
            relevance_score=0,
        )


class _Listing(ReplyModel):
    entries: list[OnErrorOmit[FoundVideo]] = Field(default_factory=list)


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
    return ProviderResult(entry, _Listing.from_body(access.evidence.body(entry)).entries)


def _search(client: Any, log: WarningLog, query: str) -> Reply:
    listing = client.extract_info(f"ytsearch{_RESULTS}:{query}", download=False, process=False)
    results = filter(_is_finished_video, islice(listing["entries"], _RESULTS))
    videos = {result["id"]: {name: result.get(name) for name in _KEPT_FIELDS} for result in results}
    if not videos and log.messages:
        return log.failure() or UNREADABLE
    body = json.dumps({"entries": list(videos.values())}).encode()
    return Reply("ok" if videos else "empty", body, "application/json")


def _is_finished_video(result: JsonObject) -> bool:
    found = FoundVideo.model_validate(result)
    is_video = result.get("ie_key") == "Youtube" and VIDEO_ID.fullmatch(found.video_id)
    return bool(is_video and found.title) and result.get("live_status") not in ("is_live", "is_upcoming")
