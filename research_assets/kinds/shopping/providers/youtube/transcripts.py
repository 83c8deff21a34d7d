"""One video's captions: by youtube-transcript-api, then by yt-dlp."""

import re
from typing import Any, NamedTuple
from urllib.parse import parse_qs, urlsplit

from research_assets.kinds.shopping.providers.youtube import watching
from research_assets.kinds.shopping.providers.youtube.watching import base_language, captions_reply, track_order
from research_assets.kinds.shopping.providers.youtube.ytdlp import Complaints, with_ytdlp
from research_assets.kinds.shopping.reading.captions import Captions, parse_captions, stored_captions
from research_assets.providers.access import Access, Answer
from research_assets.providers.loose_json import Object, as_object, as_objects, as_text
from research_assets.store.evidence import Reply, Request

# Not the search's provider: YouTube refuses captions long before it refuses a search.
_PROVIDER = "youtube_captions"
_INTERVAL_S = 1.5
_MAX_CAPTION_BYTES = 20_000_000
_FORMATS = ("json3", "srv3", "srv1", "vtt")
_TRACKS_WITHHELD = re.compile(r"subtitles .*PO token", re.IGNORECASE)
_OPTIONS = {
    # Without these two, yt-dlp drops the tracks that need a token and does not say so.
    "writesubtitles": True,
    "writeautomaticsub": True,
    "ignore_no_formats_error": True,
    # No video is wanted, so neither are its manifests or the script that unlocks them.
    "extractor_args": {"youtube": {"skip": ["hls", "dash", "translated_subs"], "player_skip": ["js"]}},
}


class _Track(NamedTuple):
    code: str
    generated: bool
    format: str
    url: str


def fetch_transcript(access: Access, video_id: str, *, language: str) -> Answer[Captions | None]:
    """The captions in `language` if the video has them, else in its own. Never a machine's translation."""
    wanted = base_language(language)
    request = Request("transcript", _PROVIDER, watching.watch_url(video_id), {"language": wanted})
    entry = access.ask(request, lambda: _fetch(access, video_id, wanted), interval_s=_INTERVAL_S)
    return Answer(entry, stored_captions(access.evidence.body(entry)) if entry.status == "ok" else None)


def _fetch(access: Access, video_id: str, language: str) -> Reply:
    from research_assets.kinds.shopping.providers.youtube.transcript_api import captions_by_api

    if not watching.VIDEO_ID.fullmatch(video_id):
        return Reply("give_up", reason="that is not the id of a YouTube video")
    return captions_by_api(access, video_id, language) or with_ytdlp(
        access, _OPTIONS, lambda client, complaints: _captions_by_ytdlp(client, complaints, video_id, language)
    )


def _captions_by_ytdlp(client: Any, complaints: Complaints, video_id: str, language: str) -> Reply:
    tracks = _tracks(client.extract_info(watching.watch_url(video_id), download=False, process=False))
    withheld = any(_TRACKS_WITHHELD.search(message) for message in complaints.messages)
    if withheld and all(base_language(track.code) != language for track in tracks):
        return watching.NEEDS_TOKEN
    if not tracks:
        return complaints.failure() or watching.NO_CAPTIONS
    spoken = {base_language(track.code) for track in tracks if track.generated}
    best = min(tracks, key=lambda t: track_order(t.code, generated=t.generated, wanted=language, spoken=spoken))
    with client.urlopen(best.url) as response:
        chunks = parse_captions(response.read(_MAX_CAPTION_BYTES))
    # YouTube lists the track, so a file without lines is a refusal and no proof of silence.
    return captions_reply(best.code, "yt_dlp", chunks) if chunks else watching.UNREADABLE


def _tracks(video: Object) -> list[_Track]:
    """Those that are no translation, the better formats first."""
    tracks = [
        _Track(code.removesuffix("-orig"), group == "automatic_captions", file["ext"], url)
        for group in ("subtitles", "automatic_captions")
        for code, files in as_object(video.get(group)).items()
        for file in as_objects(files)
        if file.get("ext") in _FORMATS and _is_original(url := as_text(file.get("url")))
    ]
    return sorted(tracks, key=lambda track: _FORMATS.index(track.format))


def _is_original(url: str) -> bool:
    return url.startswith("https://www.youtube.com/") and "tlang" not in parse_qs(urlsplit(url).query)
