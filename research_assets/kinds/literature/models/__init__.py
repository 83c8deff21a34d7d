"""The data models of a literature scan."""

from research_assets.kinds.literature.models.evidence import (
    Findings,
    Flow,
    FullText,
    FullTexts,
    Packet,
    Packets,
    Summary,
    Verification,
)
from research_assets.kinds.literature.models.judgements import (
    Batch,
    Coverage,
    CriterionCoverage,
    CriterionFinding,
    Queries,
    Query,
    Ranked,
    RankedPaper,
    Score,
    Screen,
    Shortlist,
    Vote,
)
from research_assets.kinds.literature.models.papers import Expanded, Origin, Paper, Pool
from research_assets.kinds.literature.models.task import Criterion, ScanOptions, ScanTask

__all__ = [
    "Batch",
    "Coverage",
    "Criterion",
    "CriterionCoverage",
    "CriterionFinding",
    "Expanded",
    "Findings",
    "Flow",
    "FullText",
    "FullTexts",
    "Origin",
    "Packet",
    "Packets",
    "Paper",
    "Pool",
    "Queries",
    "Query",
    "Ranked",
    "RankedPaper",
    "ScanOptions",
    "ScanTask",
    "Score",
    "Screen",
    "Shortlist",
    "Summary",
    "Verification",
    "Vote",
]
