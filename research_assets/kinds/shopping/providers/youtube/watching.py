"""What both YouTube libraries share: a search result, the choice of a caption track, and the names of failures."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import UTC, datetime
from typing import Protocol, TypeVar

from pydantic import AliasChoices, Field

from research_assets.kinds.shopping.models import Video
from research_assets.kinds.shopping.reading.captions import Captions, CaptionSource, spoken_chunks
from research_assets.providers import http
from research_assets.providers.access import Access
from research_assets.providers.replies import ReplyModel, Text, WholeNumber
from research_assets.store.evidence import RESUME_LATER, Reply

WHO = "YouTube"
VIDEO_ID = re.compile(r"[\w-]{11}", re.ASCII)
_YEAR_2100 = 4_102_444_800
_REQUESTS_PER_CALL = 3

BLOCKED = Reply(
    "blocked",
    reason="YouTube blocked this address",
    remedy="Run `research resume` later, or from another network: YouTube blocks most cloud addresses.",
    retryable=True,
    stops_provider=True,
)
NO_CAPTIONS = Reply("empty", reason="the video has no captions")
UNAVAILABLE = Reply("give_up", reason="the video is unavailable or age-restricted")
UNREADABLE = Reply(
    "retry",
    reason="YouTube's reply could not be read",
    remedy="Run `pip install -U yt-dlp youtube-transcript-api`, then `research resume`.",
    retryable=True,
)
NEEDS_TOKEN = replace(BLOCKED, reason="YouTube gives these captions only to a browser", remedy=RESUME_LATER)


def watch_url(video_id: str) -> str:
    return f"https://www.youtube.com/watch?v={video_id}"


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


class Track(Protocol):
    language_code: str
    is_generated: bool


T = TypeVar("T", bound=Track)


def best_first(tracks: list[T], wanted: str, original: str | None) -> list[T]:
    """By the wanted language, then the one spoken, and then whether a person wrote them. None is of a dub."""
    spoken = {base_language(track.language_code) for track in tracks if track.is_generated}
    if len(spoken) > 1:
        spoken = {base_language(original or "")}

    def order(track: T) -> tuple[bool, bool, bool]:
        language = base_language(track.language_code)
        return language != wanted, language not in spoken, track.is_generated

    return sorted((t for t in tracks if not t.is_generated or base_language(t.language_code) in spoken), key=order)


def base_language(code: str) -> str:
    return code.partition("-")[0].lower()


def captions_reply(code: str, source: CaptionSource, lines: Iterable[tuple[float, float, str]]) -> Reply:
    if not (chunks := spoken_chunks(lines)):
        return NO_CAPTIONS
    captions = Captions(language=code, source=source, chunks=chunks)
    return Reply("ok", captions.model_dump_json().encode(), "application/json")


def is_bot_check(message: str) -> bool:
    return any(sign in message.lower() for sign in ("not a bot", "captcha", "rate-limited", "try again later"))


def in_time(access: Access, call: Callable[[], Reply]) -> Reply:
    """The reply to one search or transcript, which takes several requests."""
    return access.finish_within(_REQUESTS_PER_CALL * access.settings.request_timeout_s, call) or http.timed_out(WHO)
