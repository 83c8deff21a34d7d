"""YouTube's search and captions. No video is downloaded."""

from research_assets.kinds.shopping.providers.youtube.search import FoundVideo, search_videos
from research_assets.kinds.shopping.providers.youtube.transcripts import fetch_transcript

__all__ = ["FoundVideo", "fetch_transcript", "search_videos"]
