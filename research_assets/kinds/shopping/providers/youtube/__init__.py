"""YouTube's search and captions. No video is downloaded."""

from research_assets.kinds.shopping.providers.youtube.search import FoundVideo, search_videos
from research_assets.kinds.shopping.providers.youtube.transcripts import fetch_transcript
from research_assets.kinds.shopping.reading.captions import Captions, stored_captions

__all__ = ["Captions", "FoundVideo", "fetch_transcript", "search_videos", "stored_captions"]
