"""The phases of a mission, and what each one reads."""

from research_assets.kinds.shopping.models import (
    CandidateList,
    Prices,
    Ranking,
    Reviews,
    Synthesis,
    Task,
    Transcripts,
    VideoResults,
)
from research_assets.store.graph import Phase

_SUBJECT = ("parsed.topic", "parsed.category", "parsed.language", "parsed.location", "parsed.excluded_items")
_WEB = ("config.allow_partial", "config.region", "config.exclude_sites", "config.max_paid_calls", "config.sample_web")
_STAY = tuple(
    f"parsed.{name}"
    for name in ("start_date", "end_date", "adults", "children", "child_ages", "rooms", "budget_currency")
)
_VIDEO = ("config.allow_partial", "config.sample_web")
_SELECTION = ("parsed.named_items", "parsed.budget_max", "config.max_candidates")
_FINDINGS = ("candidates", "reviews", "prices")

GRAPH = (
    Phase("task", "F0", Task),
    Phase(
        "candidates",
        "F1",
        CandidateList,
        task_fields=(*_SUBJECT, *_WEB, *_STAY, *_SELECTION, "searches.candidates"),
    ),
    Phase(
        "reviews", "F2", Reviews, ("candidates",), (*_SUBJECT, *_WEB, *_STAY, "parsed.constraints", "searches.reviews")
    ),
    Phase(
        "prices",
        "F4",
        Prices,
        ("candidates",),
        (*_SUBJECT, *_WEB, *_STAY, "parsed.budget_max", "searches.prices"),
    ),
    Phase("youtube_search", "Y1", VideoResults, ("candidates",), (*_SUBJECT, *_VIDEO, "searches.videos")),
    Phase("transcripts", "Y2", Transcripts, ("youtube_search",), (*_VIDEO, "parsed.language")),
    Phase("ranking", "", Ranking, (*_FINDINGS, "transcripts"), ("parsed", "config.weights", "config.region")),
    Phase(
        "synthesis",
        "P3",
        Synthesis,
        (*_FINDINGS, "ranking"),
        (*_VIDEO, "raw_query", "config.max_synthesis_tokens", "config.max_paid_calls"),
        optional=True,
    ),
    Phase(
        "report",
        "F6",
        None,
        (*_FINDINGS, "youtube_search", "transcripts", "ranking", "synthesis"),
        ("raw_query", "parsed", "config"),
    ),
)
PHASES = {phase.name: phase for phase in GRAPH}

REFRESHED = ("reviews", "prices", "ranking", "synthesis", "report")
"""What a refresh asks anew. The candidates and videos stay."""
SKIPPABLE = ("reviews", "prices", "youtube_search", "transcripts", "synthesis")
CARRIED = ("candidates", "reviews", "prices", "ranking")
"""What a new round inherits, and what two revisions are compared by."""
CUMULATIVE = ("candidates", "prices")
"""These build on their own last result within a round too, so that no id changes and no price is lost."""
