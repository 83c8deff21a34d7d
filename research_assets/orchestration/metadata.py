"""What the UI shows of each materialization: counts, a preview, and the file's path."""

from collections.abc import Sequence
from typing import Any

import dagster as dg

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
from research_assets.kinds.shopping.report.descriptions import average_rating, describe_query
from research_assets.missions.steps import Outcome
from research_assets.missions.summaries import summary_of
from research_assets.models.sources import Gathered
from research_assets.rendering.escaping import markdown_table
from research_assets.rendering.wording import money
from research_assets.store.run_dir import RunDir

Table = tuple[Sequence[str], Sequence[Sequence[object]]]

_PREVIEW_ROWS = 25


def metadata_of(outcome: Outcome, run_dir: RunDir, candidates: CandidateList | None) -> dict[str, Any]:
    artifact = outcome.artifact
    metadata: dict[str, Any] = {"summary": summary_of(artifact)}
    if artifact is not None:
        metadata["path"] = dg.MetadataValue.path(run_dir.path / outcome.phase.file_name)
    if isinstance(artifact, Report):
        metadata["html"] = dg.MetadataValue.path(run_dir.path / "report.html")
        metadata["report"] = dg.MetadataValue.md(artifact.markdown)
    elif artifact is not None:
        headers, rows = _table(artifact, {c.id: c.name for c in candidates.candidates} if candidates else {})
        metadata["dagster/row_count"] = len(rows)
        metadata["preview"] = dg.MetadataValue.md(markdown_table(headers, rows[:_PREVIEW_ROWS]))
    if isinstance(artifact, Gathered):
        metadata["gaps"] = len(artifact.gaps)
    return metadata


def _table(artifact: object, names: dict[str, str]) -> Table:
    match artifact:
        case Task():
            return ["Field", "Value"], [
                *describe_query(artifact),
                *(("Search", s) for s in artifact.searches.candidates),
            ]
        case CandidateList():
            return ["Name", "Pages", "Confidence", "Id"], [
                (c.name, len(c.source_ids), c.confidence, c.id) for c in artifact.candidates
            ]
        case Reviews():
            return ["Candidate", "Rating", "Reviews read", "Praise", "Complaints"], [
                (
                    names.get(s.candidate_id),
                    average_rating(s) or "unknown",
                    s.total_reviews,
                    s.sentiment.positive,
                    s.sentiment.negative,
                )
                for s in artifact.summaries
            ]
        case Prices():
            return ["Candidate", "Price", "Snapshots", "Trend"], [
                (
                    names.get(s.candidate_id),
                    "unknown" if s.current is None else money(s.current, artifact.currency, s.per),
                    len(s.snapshots),
                    s.trend,
                )
                for s in artifact.series
            ]
        case VideoResults():
            return ["Candidate", "Video", "Channel", "Relevance"], [
                (names.get(v.candidate_id), v.title, v.channel, v.relevance_score) for v in artifact.results
            ]
        case Transcripts():
            return ["Video", "Language", "Lines", "Source"], [
                (t.title, t.language, len(t.chunks), t.source) for t in artifact.transcripts
            ]
        case Ranking():
            return ["Rank", "Name", "Score", "Sites"], [
                (e.rank, e.name, f"{e.score:.2f}", len(e.sites)) for e in artifact.entries
            ]
        case Synthesis():
            return ["Candidate", "Summary"], [(names.get(n.candidate_id), n.summary) for n in artifact.summaries]
    raise TypeError(f"no preview for {type(artifact).__name__}")
