"""YouTube's search and captions. No video is downloaded."""

from pydantic import Field, OnErrorOmit

from research_assets.kinds.shopping.providers.youtube import watching, ytdlp
from research_assets.kinds.shopping.providers.youtube.watching import FoundVideo
from research_assets.kinds.shopping.reading.captions import Captions
from research_assets.providers.access import Access, ProviderResult
from research_assets.providers.replies import ReplyModel
from research_assets.store.evidence import Reply, Request

_SEARCH_INTERVAL_S, _CAPTIONS_INTERVAL_S = 0.5, 1.5


class _Listing(ReplyModel):
    entries: list[OnErrorOmit[FoundVideo]] = Field(default_factory=list)


def search_videos(access: Access, query: str, language: str = "en") -> ProviderResult[list[FoundVideo]]:
    request = Request("videos", "youtube", query)
    entry = access.ask(request, lambda: ytdlp.search(access, query, language), interval_s=_SEARCH_INTERVAL_S)
    return ProviderResult(entry, _Listing.from_body(access.evidence.body(entry)).entries)


def fetch_transcript(access: Access, video_id: str, *, language: str) -> ProviderResult[Captions | None]:
    """The captions in `language` if the video has them, else in its own. Never a machine's translation."""
    wanted = watching.base_language(language)
    # Not the search's provider: YouTube refuses captions long before it refuses a search.
    request = Request("transcript", "youtube_captions", watching.watch_url(video_id), {"language": wanted})
    entry = access.ask(request, lambda: _captions(access, video_id, wanted), interval_s=_CAPTIONS_INTERVAL_S)
    body = access.evidence.body(entry)
    return ProviderResult(entry, Captions.model_validate_json(body) if entry.status == "ok" else None)


def _captions(access: Access, video_id: str, language: str) -> Reply:
    """By youtube-transcript-api, then by yt-dlp."""
    from research_assets.kinds.shopping.providers.youtube import transcript_api

    if not watching.VIDEO_ID.fullmatch(video_id):
        return Reply("give_up", reason="that is not the id of a YouTube video")
    first = transcript_api.captions(access, video_id, language)
    if first not in (watching.UNREADABLE, watching.BLOCKED):
        return first
    second = ytdlp.captions(access, video_id, language)
    return first if first is watching.BLOCKED and second.status != "ok" else second
