"""Captions through youtube-transcript-api."""

from typing import Any

import requests
import youtube_transcript_api as library
from pydantic import AliasPath, Field
from urllib3.exceptions import MaxRetryError

from research_assets.kinds.shopping.providers.youtube import watching
from research_assets.kinds.shopping.providers.youtube.watching import WHO
from research_assets.providers import http
from research_assets.providers.access import Access
from research_assets.providers.replies import ReplyModel
from research_assets.store.evidence import Reply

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


def captions(access: Access, video_id: str, language: str) -> Reply:
    replies: list[requests.Response] = []

    class Session(requests.Session):
        """Adds the timeout that the library never sets, and keeps YouTube's replies."""

        def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
            options["timeout"] = access.settings.request_timeout_s
            replies.append(super().send(request, **options))
            return replies[-1]

    def run() -> Reply:
        try:
            with Session() as session:
                tracks = list(library.YouTubeTranscriptApi(http_client=session).list(video_id))
                original = _Player.from_body(replies[-1].content).original_language
                if not (tracks := watching.best_first(tracks, language, original)):
                    return watching.NO_CAPTIONS
                lines = ((line.start, line.duration, line.text) for line in tracks[0].fetch())
                return watching.captions_reply(tracks[0].language_code, "youtube_transcript_api", lines)
        except Exception as error:  # A reply of a new shape can raise anything.
            return _failure(error)

    return watching.in_time(access, run)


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
        # urllib3 wraps only a failure to connect in its `MaxRetryError`.
        case requests.ConnectionError() if any(isinstance(cause, MaxRetryError) for cause in error.args):
            return http.unreachable(WHO, "the connection failed")
    return watching.UNREADABLE
