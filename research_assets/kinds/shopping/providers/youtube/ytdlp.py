"""Search and captions through yt-dlp, set up to be silent and to keep nothing, and what its errors mean."""

import json
import os
import re
import tempfile
from collections.abc import Callable, Mapping
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

from pydantic import Field, OnErrorOmit

from research_assets.kinds.shopping.providers.youtube import watching
from research_assets.kinds.shopping.providers.youtube.watching import WHO, FoundVideo, base_language
from research_assets.providers import http
from research_assets.providers.access import Access
from research_assets.providers.replies import JsonObject, Number, ReplyModel, Text
from research_assets.store.evidence import Reply

# Fewer than YouTube's first page holds, so that one request is enough.
_RESULTS = 12
_LANGUAGES = ("de", "es", "fr", "it", "nl", "pt")
_KEPT_FIELDS = ("id", "title", "channel", "uploader", "description", "timestamp", "duration", "view_count")
_MAX_CAPTION_BYTES = 20_000_000
_ORIGINAL_AUDIO = 10
_TRACKS_WITHHELD = re.compile(r"subtitles .*PO token", re.IGNORECASE)
_CAPTION_OPTIONS = {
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
_HTTP_STATUS = re.compile(r"HTTP Error (\d{3})")
_NETWORK_FAULT = re.compile(r"TransportError|ProxyError|SSLError|CertificateVerifyError|IncompleteRead")
_GONE = re.compile(r"unavailable|private video|confirm your age|age-restricted|members|removed", re.IGNORECASE)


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


class _WarningLog:
    """yt-dlp's logger. Some refusals show only as warnings."""

    def __init__(self) -> None:
        self.messages: list[str] = []

    def debug(self, message: str) -> None:
        """Discards progress messages."""

    def warning(self, message: str) -> None:
        self.messages.append(message)

    error = warning

    def failure(self) -> Reply | None:
        """The most serious failure that was logged, if it is a known one."""
        text = "\n".join(self.messages)
        statuses = [int(status) for status in _HTTP_STATUS.findall(text)]
        if watching.is_bot_check(text) or 429 in statuses or statuses[-1:] == [403]:
            return watching.BLOCKED
        if statuses:
            return http.status_failure(statuses[-1], WHO)
        if _NETWORK_FAULT.search(text):
            return http.timed_out(WHO) if "timed out" in text else http.unreachable(WHO, "the connection failed")
        return watching.UNAVAILABLE if _GONE.search(text) else None


def search(access: Access, query: str, language: str) -> Reply:
    """Finished videos, in YouTube's order: no live streams, channels or playlists."""

    def work(client: Any, log: _WarningLog) -> Reply:
        listing = client.extract_info(f"ytsearch{_RESULTS}:{query}", download=False, process=False)
        results = filter(_is_finished_video, islice(listing["entries"], _RESULTS))
        videos = {result["id"]: {name: result.get(name) for name in _KEPT_FIELDS} for result in results}
        if not videos and log.messages:
            return log.failure() or watching.UNREADABLE
        body = json.dumps({"entries": list(videos.values())}).encode()
        return Reply("ok" if videos else "empty", body, "application/json")

    # Without a language, YouTube translates titles into English.
    languages = [language if language in _LANGUAGES else "en"]
    arguments = {"youtubetab": {"approximate_date": [""]}, "youtube": {"lang": languages}}
    return _with_client(access, {"extract_flat": True, "extractor_args": arguments}, work)


def captions(access: Access, video_id: str, language: str) -> Reply:
    return _with_client(access, _CAPTION_OPTIONS, lambda client, log: _captions(client, log, video_id, language))


def _is_finished_video(result: JsonObject) -> bool:
    found = FoundVideo.model_validate(result)
    is_video = result.get("ie_key") == "Youtube" and watching.VIDEO_ID.fullmatch(found.video_id)
    return bool(is_video and found.title) and result.get("live_status") not in ("is_live", "is_upcoming")


def _captions(client: Any, log: _WarningLog, video_id: str, language: str) -> Reply:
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


def _with_client(access: Access, options: Mapping[str, object], work: Callable[[Any, _WarningLog], Reply]) -> Reply:
    """Calls `work` with a `YoutubeDL`, and returns its reply or the failure."""
    from yt_dlp import YoutubeDL  # type: ignore[import-untyped]
    from yt_dlp.extractor.youtube import YoutubeIE, YoutubeSearchIE  # type: ignore[import-untyped]

    log = _WarningLog()
    usual = {
        "logger": log,
        "cachedir": False,
        "color": "never",
        "socket_timeout": access.settings.request_timeout_s,
        "extractor_retries": 1,
        # yt-dlp ignores the user's certificates otherwise.
        "compat_opts": {"no-certifi"} if os.getenv("SSL_CERT_FILE") or os.getenv("SSL_CERT_DIR") else set(),
    }

    def run() -> Reply:
        try:
            # Loading its other thousand extractors would take longer than the search.
            with YoutubeDL({**usual, **options}, auto_init=False) as client:
                client.add_info_extractor(YoutubeSearchIE())
                client.add_info_extractor(YoutubeIE())
                return work(client, log)
        except Exception as error:  # A reply of a new shape can raise anything.
            log.error(f"{error!r} {error}")
            return log.failure() or watching.UNREADABLE

    return watching.in_time(access, run)
