"""Everything that a report is made from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date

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
from research_assets.models import Manifest
from research_assets.models.changes import Change
from research_assets.rendering.spans import Section


@dataclass(frozen=True)
class ReportInputs:
    """After a single asset is run, these can disagree: any of them may lack a candidate that another has."""

    task: Task
    candidates: CandidateList
    reviews: Reviews
    prices: Prices
    videos: VideoResults
    transcripts: Transcripts
    ranking: Ranking
    synthesis: Synthesis | None
    manifest: Manifest
    changes: list[Change] | None
    """Since the previous run or refresh. None on the first."""
    today: date
    """The day of the research. A report reads no clock, so that a replay gives the same one."""
    alerts: list[str] = field(default_factory=list)
    sent: Section | None = None
    """What left this machine."""
    pictures: Mapping[str, str] = field(default_factory=dict)
    """Data URIs, by candidate id."""
