"""What an artifact holds, in a few words."""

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
from research_assets.kinds.shopping.phases.report import Report
from research_assets.models.sources import Gathered
from research_assets.rendering.wording import counted


def summary_of(artifact: object) -> str:
    gaps = artifact.gaps if isinstance(artifact, Gathered) else []
    if len(gaps) == 1 and not gaps[0].url and (words := _contents(artifact)).startswith("0 "):
        return f"{words}: {gaps[0].reason}"
    return _contents(artifact) + (f"; {counted(len(gaps), 'gap')}" if gaps else "")


def _contents(artifact: object) -> str:
    match artifact:
        case Task():
            return f"{counted(len(artifact.searches.candidates), 'search', 'searches')} planned"
        case CandidateList():
            sites = {source.site for source in artifact.sources}
            return f"{counted(len(artifact.candidates), 'candidate')} from {counted(len(sites), 'site')}"
        case Reviews():
            read = sum(summary.total_reviews for summary in artifact.summaries)
            return f"{counted(read, 'review')} read, {sum(bool(s.ratings) for s in artifact.summaries)} rated"
        case Prices():
            return f"{sum(series.current is not None for series in artifact.series)} of {len(artifact.series)} priced"
        case VideoResults():
            return counted(len(artifact.results), "video")
        case Transcripts():
            return counted(len(artifact.transcripts), "transcript")
        case Ranking():
            return next((f"pick: {e.name}" for e in artifact.entries if e.candidate_id == artifact.pick), "no pick")
        case Synthesis():
            return f"{counted(len(artifact.summaries), 'narrative')}, {counted(artifact.tokens_used, 'token')}"
        case Report():
            return ", ".join(artifact.files)
    return "no language model is in use"
