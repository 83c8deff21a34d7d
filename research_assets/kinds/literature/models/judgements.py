"""The files that a judge writes, and those that lead up to them."""

from typing import Annotated, Literal

from pydantic import Field

from research_assets.kinds.literature.models.task import Criterion
from research_assets.models.base import Count, Document, Model, Share
from research_assets.models.findings import Reader
from research_assets.models.sources import Gathered

Judge = Literal["builtin", "model", "reviewer"]


class Query(Model):
    """One search."""

    text: Annotated[str, Field(pattern=r"\S", max_length=1000)]
    """What to search for."""
    kind: Literal["keyword", "boolean", "semantic"] = "keyword"
    """`keyword` requires every word. `boolean` knows quotes, brackets, AND, OR and NOT. `semantic` takes prose."""
    criterion: str | None = None
    """The id of the sub-criterion that it serves. Null means the whole question."""


class Queries(Gathered):
    """The query plan."""

    queries: Annotated[list[Query], Field(max_length=60)] = []
    """The most important first. Each is sent."""


class BatchPaper(Model):
    """A paper, as a judge reads it."""

    paper_id: str
    """Its id."""
    title: str
    """Its title."""
    year: int | None
    """Its year."""
    abstract: str | None
    """Its abstract."""


class Batch(Model):
    """One file of screen-batches/."""

    question: str
    """The scan's question."""
    criteria: list[Criterion]
    """Its sub-criteria."""
    papers: list[BatchPaper]
    """At most 25."""


class Score(Model):
    """The decision on one paper."""

    paper_id: str
    """The paper."""
    score: Annotated[int, Field(ge=0, le=3)]
    """0 does not belong, 1 is background, 2 probably belongs, 3 belongs."""
    by: Judge = "reviewer"
    """A reviewer's score is kept for good, and the built-in judge learns from it."""
    reason: str = ""
    """Why."""
    criteria: list[str] = []
    """The ids of the sub-criteria that it meets."""
    title: str = ""
    """The paper's title, so that this file can be read alone."""
    chance: Share | None = None
    """The built-in judge's estimate that it belongs."""

    @property
    def is_kept(self) -> bool:
        """Whether a reviewer has read it and wants it."""
        return self.by == "reviewer" and self.score >= 2


class Screen(Gathered):
    """A score for every paper of both pools."""

    scores: list[Score] = []
    """Those that a reviewer kept, then the most promising."""

    @property
    def kept(self) -> list[str]:
        return [entry.paper_id for entry in self.scores if entry.is_kept]


class CriterionCoverage(Model):
    """How well one sub-criterion is covered."""

    criterion: str
    """Its id."""
    text: str
    """Its words."""
    papers: Count
    """Papers that meet it and score 2 or more."""
    thin: bool
    """True when those are fewer than five."""
    searched_again: bool
    """Whether the gap round searched for it."""


class Coverage(Document):
    """Counts for each sub-criterion, and what may be left."""

    criteria: list[CriterionCoverage] = []
    """Those that say what to include."""
    reviewed: Count = 0
    """Papers that a reviewer has scored."""
    kept: Count = 0
    """How many of those scored 2 or more."""
    estimated_remaining: Count = 0
    """An estimate of the relevant papers in the pool that no reviewer has seen."""


class Shortlist(Document):
    """The papers for the reranker."""

    paper_ids: list[str] = []
    """Best first."""


class RankedPaper(Model):
    """One paper's place in the reading list."""

    paper_id: str
    """The paper."""
    by: Judge = "reviewer"
    """Who placed it."""
    relation: Literal["direct", "partial", "background"] = "direct"
    """How closely it answers the question."""
    key_finding: str | None = None
    """A verbatim sentence of its abstract."""
    key_finding_by: Reader | None = None
    """Who chose that sentence."""
    why: str = ""
    """Why it was chosen."""
    why_by: Reader | None = None
    """Who wrote that."""


class Ranked(Gathered):
    """The rerank."""

    papers: list[RankedPaper] = []
    """Best first."""
