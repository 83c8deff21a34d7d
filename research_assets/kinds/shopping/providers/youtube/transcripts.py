"""One video's captions: by youtube-transcript-api, then by yt-dlp."""

import re
import tempfile
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qs, urlsplit

from pydantic import Field, OnErrorOmit

from research_assets.kinds.shopping.providers.youtube import watching
from research_assets.kinds.shopping.providers.youtube.watching import base_language, captions_reply, track_order
from research_assets.kinds.shopping.providers.youtube.ytdlp import WarningLog, with_ytdlp
from research_assets.kinds.shopping.reading.captions import Captions, parse_captions, stored_captions
from research_assets.providers.access import Access, ProviderResult
from research_assets.providers.replies import (
    ReplyModel,
    Text,
)
from research_assets.store.evidence import Reply, Request

# Not the search's provider: YouTube refuses captions long before it refuses a search.
_PROVIDER = "youtube_captions"
_INTERVAL_S = 1.5
_MAX_CAPTION_BYTES = 20_000_000
_ORIGINAL_AUDIO = 10
_FORMATS = ("json3", "srv3", "srv1", "vtt")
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


class _Track(NamedTuple):
    code: str
    generated: bool
    format: str
    url: str
    impersonate: bool | None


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
    tracks = _tracks(video)
    original = next((each.language for each in video.formats if each.language_preference == _ORIGINAL_AUDIO), None)
    spoken = watching.spoken_languages({base_language(track.code) for track in tracks if track.generated}, original)
    tracks = [track for track in tracks if not track.generated or base_language(track.code) in spoken]
    withheld = any(_TRACKS_WITHHELD.search(message) for message in log.messages)
    if withheld and all(base_language(track.code) != language for track in tracks):
        return watching.NEEDS_TOKEN
    if not tracks:
        return log.failure() or watching.NO_CAPTIONS
    best = min(tracks, key=lambda t: track_order(t.code, generated=t.generated, wanted=language, spoken=spoken))
    with tempfile.TemporaryDirectory() as folder:
        # Only its downloader heeds the mark that a caption's address needs a browser's handshake.
        path = Path(folder, "captions")
        client.dl(str(path), {"url": best.url, "ext": best.format, "impersonate": best.impersonate}, subtitle=True)
        chunks = parse_captions(path.read_bytes()[:_MAX_CAPTION_BYTES]) if path.exists() else []
    # YouTube lists the track, so an empty file means that it was refused.
    return captions_reply(best.code, "yt_dlp", chunks) if chunks else watching.UNREADABLE


def _tracks(video: _Video) -> list[_Track]:
    """The tracks that are not translations, the better formats first."""
    tracks = [
        _Track(code.removesuffix("-orig"), generated, file.ext, file.url, file.impersonate)
        for generated, by_language in ((False, video.subtitles), (True, video.automatic_captions))
        for code, files in by_language.items()
        for file in files
        if file.ext in _FORMATS and _is_original(file.url)
    ]
    return sorted(tracks, key=lambda track: _FORMATS.index(track.format))


def _is_original(url: str) -> bool:
    return url.startswith("https://www.youtube.com/") and "tlang" not in parse_qs(urlsplit(url).query)
