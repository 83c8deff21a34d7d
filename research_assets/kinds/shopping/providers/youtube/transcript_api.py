"""Captions through youtube-transcript-api."""

import io
from typing import TYPE_CHECKING, Any

import requests
import youtube_transcript_api as library
from pydantic import AliasPath, Field
from requests.adapters import HTTPAdapter
from urllib3.exceptions import MaxRetryError

from research_assets.kinds.shopping.providers.youtube import watching
from research_assets.kinds.shopping.providers.youtube.watching import WHO, base_language, captions_reply, track_order
from research_assets.kinds.shopping.reading.captions import spoken_chunks
from research_assets.providers import http
from research_assets.providers.access import Access
from research_assets.providers.background import finish_within
from research_assets.providers.replies import ReplyModel
from research_assets.store.evidence import Reply

if TYPE_CHECKING:
    import httpx

_REQUESTS_PER_TRANSCRIPT = 3
_CAPTIONS = ("captions", "playerCaptionsTracklistRenderer")


class _Audio(ReplyModel):
    id: str = Field("", validation_alias="audioTrackId")


class _Player(ReplyModel):
    """What the library leaves out of YouTube's reply."""

    tracks: list[_Audio] = Field([], validation_alias=AliasPath(*_CAPTIONS, "audioTracks"))
    default: int = Field(0, validation_alias=AliasPath(*_CAPTIONS, "defaultAudioTrackIndex"))

    @property
    def original_language(self) -> str | None:
        """A track's id is its language and its type, of which 4 is the original. The default can be a dub."""
        originals = [track for track in self.tracks if track.id.endswith(".4")] or self.tracks[self.default :]
        return originals[0].id.partition(".")[0] or None if originals else None


def captions_by_api(access: Access, video_id: str, language: str) -> Reply:
    timeout_s = access.settings.request_timeout_s

    def run() -> Reply:
        with requests.Session() as session:
            session.mount("https://", _Adapter(timeout_s, access.transport))
            try:
                return _fetch(session, video_id, language)
            except Exception as error:  # A reply of a new shape can raise anything.
                return _failure(error)

    return finish_within(access, _REQUESTS_PER_TRANSCRIPT * timeout_s, run) or http.timed_out(WHO)


def _fetch(session: requests.Session, video_id: str, language: str) -> Reply:
    replies: list[requests.Response] = []
    session.hooks["response"].append(lambda response, **_: replies.append(response))
    tracks = list(library.YouTubeTranscriptApi(http_client=session).list(video_id))
    recognised = {base_language(track.language_code) for track in tracks if track.is_generated}
    spoken = watching.spoken_languages(recognised, _Player.from_body(replies[-1].content).original_language)
    tracks = [track for track in tracks if not track.is_generated or base_language(track.language_code) in spoken]
    if not tracks:
        return watching.NO_CAPTIONS
    best = min(
        tracks, key=lambda t: track_order(t.language_code, generated=t.is_generated, wanted=language, spoken=spoken)
    )
    chunks = spoken_chunks((line.start, line.duration, line.text) for line in best.fetch())
    return captions_reply(best.language_code, "youtube_transcript_api", chunks)


def _failure(error: Exception) -> Reply:
    match error:
        case library.RequestBlocked():
            return watching.BLOCKED
        case library.TranscriptsDisabled():
            return watching.NO_CAPTIONS
        case library.VideoUnplayable() if watching.is_bot_check(f"{error.reason} {error.sub_reasons}"):
            return watching.BLOCKED
        case library.VideoUnplayable() | library.VideoUnavailable() | library.AgeRestricted():
            return watching.UNAVAILABLE
        case library.YouTubeRequestFailed() if error.reason.startswith("403"):
            return watching.BLOCKED
        case requests.ReadTimeout():
            return http.timed_out(WHO)
        case requests.ConnectionError() if _never_connected(error):
            return http.unreachable(WHO, "the connection failed")
    return watching.UNREADABLE


def _never_connected(error: requests.ConnectionError) -> bool:
    """urllib3 wraps only a failure to connect in its `MaxRetryError`."""
    return any(isinstance(cause, MaxRetryError) for cause in error.args)


class _Adapter(HTTPAdapter):
    """Adds the timeout that the library never sets, and keeps the demo off the network."""

    def __init__(self, timeout_s: float, transport: "httpx.BaseTransport | None") -> None:
        super().__init__()
        self._timeout_s = timeout_s
        self._transport = transport

    def send(self, request: Any, *args: Any, **options: Any) -> requests.Response:
        if self._transport is None:
            options["timeout"] = self._timeout_s
            return super().send(request, *args, **options)
        import httpx

        answer = self._transport.handle_request(httpx.Request(request.method, request.url, content=request.body))
        response = requests.Response()
        response.status_code, response.raw, response.encoding = answer.status_code, io.BytesIO(answer.read()), "utf-8"
        return response
