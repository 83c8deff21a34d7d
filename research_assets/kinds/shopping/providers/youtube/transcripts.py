"""One video's captions: by youtube-transcript-api, then by yt-dlp."""

import re
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

from pydantic import Field, OnErrorOmit

from research_assets.kinds.shopping.providers.youtube import watching
from research_assets.kinds.shopping.providers.youtube.watching import base_language
from research_assets.kinds.shopping.providers.youtube.ytdlp import WarningLog, with_ytdlp
from research_assets.kinds.shopping.reading.captions import Captions, stored_captions
from research_assets.providers.access import Access, ProviderResult
from research_assets.providers.replies import Number, ReplyModel, Text
from research_assets.store.evidence import Reply, Request

# Not the search's provider: YouTube refuses captions long before it refuses a search.
_PROVIDER = "youtube_captions"
_INTERVAL_S = 1.5
_MAX_CAPTION_BYTES = 20_000_000
_ORIGINAL_AUDIO = 10
_TRACKS_WITHHELD = re.compile(r"subtitles .*PO token", re.IGNORECASE)
_OPTIONS = {
    # Without these two, yt-dlp drops the tracks that need a token and does not say so.
    "writesubtitles": True,
    "writeautomaticsub": True,
    "ignore_no_formats_error": True,
    "noprogress": True,
    "retries": 0,
    "max_filesize": _MAX_CAPTION_BYTES,
    # No video is wanted, so neither are its manifests or the script that unlocks them.
    "extractor_args": {"youtube": {"skip": ["hls", "dash", "translated_subs"], "player_skip": ["js"]}},
}


class _CaptionFile(ReplyModel):
    language_code: str = ""
    is_generated: bool = False
    ext: str = ""
    url: Text = ""
    impersonate: bool | None = None


class _Format(ReplyModel):
    language: str | None = None
    language_preference: int | None = None


class _Video(ReplyModel):
    """The caption files by language code."""

    formats: list[OnErrorOmit[_Format]] = Field(default_factory=list)
    subtitles: dict[str, OnErrorOmit[list[OnErrorOmit[_CaptionFile]]]] = Field(default_factory=dict)
    automatic_captions: dict[str, OnErrorOmit[list[OnErrorOmit[_CaptionFile]]]] = Field(default_factory=dict)


class _Segment(ReplyModel):
    utf8: str = ""


class _Event(ReplyModel):
    start_ms: Number = Field(-1, validation_alias="tStartMs")
    duration_ms: Number = Field(0, validation_alias="dDurationMs")
    segs: list[OnErrorOmit[_Segment]] = Field(default_factory=list)


class _Json3(ReplyModel):
    """yt-dlp offers every track in this format, whose lines do not roll."""

    events: list[OnErrorOmit[_Event]] = Field(default_factory=list)


def fetch_transcript(access: Access, video_id: str, *, language: str) -> ProviderResult[Captions | None]:
    """The captions in `language` if the video has them, else in its own. Never a machine's translation."""
    wanted = base_language(language)
    request = Request("transcript", _PROVIDER, watching.watch_url(video_id), {"language": wanted})
    entry = access.ask(request, lambda: _fetch(access, video_id, wanted), interval_s=_INTERVAL_S)
    return ProviderResult(entry, stored_captions(access.evidence.body(entry)) if entry.status == "ok" else None)


def _fetch(access: Access, video_id: str, language: str) -> Reply:
    from research_assets.kinds.shopping.providers.youtube.transcript_api import captions_by_api

    if not watching.VIDEO_ID.fullmatch(video_id):
        return Reply("give_up", reason="that is not the id of a YouTube video")
    first = captions_by_api(access, video_id, language)
    if first not in (watching.UNREADABLE, watching.BLOCKED):
        return first
    second = with_ytdlp(access, _OPTIONS, lambda client, log: _captions_by_ytdlp(client, log, video_id, language))
    return first if first is watching.BLOCKED and second.status != "ok" else second


def _captions_by_ytdlp(client: Any, log: WarningLog, video_id: str, language: str) -> Reply:
    info = client.extract_info(watching.watch_url(video_id), download=False, process=False)
    video = _Video.model_validate(info)
    original = next((each.language for each in video.formats if each.language_preference == _ORIGINAL_AUDIO), None)
    tracks = watching.best_first(_tracks(video), language, original)
    withheld = any(_TRACKS_WITHHELD.search(message) for message in log.messages)
    if withheld and all(base_language(track.language_code) != language for track in tracks):
        return watching.NEEDS_TOKEN
    if not tracks:
        return log.failure() or watching.NO_CAPTIONS
    best = tracks[0]
    with tempfile.TemporaryDirectory() as folder:
        # Only its downloader heeds the mark that a caption's address needs a browser's handshake.
        path = Path(folder, "captions")
        client.dl(str(path), {"url": best.url, "ext": best.ext, "impersonate": best.impersonate}, subtitle=True)
        events = _Json3.from_body(path.read_bytes()[:_MAX_CAPTION_BYTES]).events if path.exists() else []
    lines = ((e.start_ms / 1000, e.duration_ms / 1000, "".join(part.utf8 for part in e.segs)) for e in events)
    reply = watching.captions_reply(best.language_code, "yt_dlp", lines)
    # YouTube lists the track, so an empty file means that it was refused.
    return reply if reply.status == "ok" else watching.UNREADABLE


def _tracks(video: _Video) -> list[_CaptionFile]:
    """Those that are not translations."""
    return [
        file.model_copy(update={"language_code": code.removesuffix("-orig"), "is_generated": is_generated})
        for is_generated, by_language in ((False, video.subtitles), (True, video.automatic_captions))
        for code, files in by_language.items()
        for file in files
        if file.ext == "json3" and file.url.startswith("https://www.youtube.com/")
        if "tlang" not in parse_qs(urlsplit(file.url).query)
    ]
