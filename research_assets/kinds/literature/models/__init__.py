"""The data models of a literature scan."""

from research_assets.kinds.literature.models.evidence import Findings, Flow, Packet, Packets, Verification
from research_assets.kinds.literature.models.judgements import (
    Batch,
    Coverage,
    CriterionCoverage,
    Queries,
    Query,
    Ranked,
    RankedPaper,
    Score,
    Screen,
    Shortlist,
)
from research_assets.kinds.literature.models.papers import Expanded, Origin, Paper, Pool
from research_assets.kinds.literature.models.task import Criterion, ScanOptions, ScanTask

__all__ = [
    "Batch",
    "Coverage",
    "Criterion",
    "CriterionCoverage",
    "Expanded",
    "Findings",
    "Flow",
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
    "Verification",
]
