"""youtube_search.json and transcripts.json: video evidence."""

from datetime import date
from typing import Literal

from research_assets.models.base import Amount, Count, Model, Share, Timestamp
from research_assets.models.sources import Gathered, Sha256


class Video(Model):
    """A video about one candidate."""

    candidate_id: str
    """The candidate."""
    video_id: str
    """YouTube's id."""
    title: str
    """Its title."""
    channel: str
    """Who published it. Empty if YouTube did not say."""
    url: str
    """Where to watch it."""
    published_at: date | None = None
    """Approximate: estimated from words such as "2 years ago"."""
    duration_s: Count | None = None
    """Its length."""
    view_count: Count | None = None
    """Its views."""
    relevance_score: Share
    """How surely it is an independent review of this very candidate."""
    transcribe: bool = False
    """Whether its captions are fetched."""


class VideoResults(Gathered):
    """Videos found. Nothing is downloaded."""

    results: list[Video] = []
    """By candidate, most relevant first."""


class Chunk(Model):
    """A line of captions."""

    start_s: Amount
    """When it starts."""
    duration_s: Amount
    """How long it shows."""
    text: str
    """Its words."""


class Transcript(Model):
    """One video's captions."""

    video_id: str
    """YouTube's id."""
    url: str
    """Where to watch it."""
    title: str = ""
    """The video's title."""
    candidate_ids: list[str] = []
    """The candidates that the video is about."""
    language: str
    """The captions' language."""
    source: Literal["youtube_transcript_api", "yt_dlp"]
    """The library that fetched them."""
    retrieved_at: Timestamp | None = None
    """When."""
    evidence: Sha256 | None = None
    """The hash that names the captions in `evidence/`."""
    chunks: list[Chunk]
    """Timed lines, without rolling duplicates."""
    full_text: str
    """All lines, joined."""


class Transcripts(Gathered):
    """Captions of the most relevant videos."""

    transcripts: list[Transcript] = []
    """One per video."""
