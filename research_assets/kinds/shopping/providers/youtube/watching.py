"""What both YouTube libraries share: ids, the choice of a caption track, and the names of failures."""

import re
from dataclasses import replace

from research_assets.kinds.shopping.models.videos import Chunk
from research_assets.kinds.shopping.reading.captions import Captions, CaptionSource
from research_assets.providers import http
from research_assets.providers.access import RESUME_LATER
from research_assets.store.evidence import Reply

WHO = "YouTube"
VIDEO_ID = re.compile(r"[\w-]{11}", re.ASCII)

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


def track_order(code: str, *, generated: bool, wanted: str, spoken: set[str]) -> tuple[bool, ...]:
    """Sorts first the wanted language, then the one spoken, and captions that a person wrote."""
    return base_language(code) != wanted, base_language(code) not in spoken, generated


def spoken_languages(recognised: set[str], original: str | None) -> set[str]:
    """Of the languages with automatic captions. Where there are several, all but the original are of dubs."""
    return recognised if len(recognised) < 2 else {base_language(original)} if original else set()


def base_language(code: str) -> str:
    return code.partition("-")[0].lower()


def captions_reply(code: str, source: CaptionSource, chunks: list[Chunk]) -> Reply:
    if not chunks:
        return NO_CAPTIONS
    captions = Captions(language=code, source=source, chunks=chunks)
    return Reply("ok", captions.model_dump_json().encode(), "application/json")


def status_failure(status: int) -> Reply:
    return BLOCKED if status in (403, 429) else http.status_failure(status, WHO)


def is_bot_check(message: str) -> bool:
    return any(sign in message.lower() for sign in ("not a bot", "captcha", "rate-limited", "try again later"))
