"""The files that a judge writes, and those that lead up to them."""

from typing import Annotated, Literal, Self

from pydantic import Field

from research_assets.kinds.literature.models.task import Criterion
from research_assets.models.base import Count, Document, Model, Share
from research_assets.models.findings import BaseFinding, Reader
from research_assets.models.sources import Gathered

Judge = Literal["builtin", "model", "agent", "reviewer"]
Grade = Annotated[int, Field(ge=0, le=3)]
MAX_NAME_CHARS, MAX_NOTE_CHARS = 60, 2000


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


class CriterionFinding(BaseFinding):
    """Whether a paper is what a criterion describes. For one that says what to leave out, `met` excludes."""

    criterion: str
    """Its id."""


class Vote(Model):
    """One reviewer's decision on a paper."""

    name: Annotated[str, Field(max_length=MAX_NAME_CHARS)] = ""
    """The reviewer. A vote without a name is the agreed decision, and settles a conflict."""
    score: Grade
    """As the paper's."""
    excluded_by: str | None = None
    """With a score under 2, the id of the criterion that rules it out."""
    note: Annotated[str, Field(max_length=MAX_NOTE_CHARS)] = ""
    """The reviewer's own words."""


class Score(Model):
    """The decision on one paper."""

    paper_id: str
    """The paper."""
    score: Grade
    """0 does not belong, 1 is background, 2 probably belongs, 3 belongs."""
    by: Judge = "reviewer"
    """A reviewer's score, or an agent's, is kept for good, and the built-in judge learns from it."""
    reason: str = ""
    """Why."""
    criteria: list[str] = []
    """The ids of the criteria that it was found to meet, and of the question's concepts that it bears on."""
    title: str = ""
    """The paper's title, so that this file can be read alone."""
    chance: Share | None = None
    """The built-in judge's estimate that it belongs."""

    findings: list[CriterionFinding] = []
    """What its title and abstract say of each criterion. Only the leading papers are read for this."""
    excluded_by: str | None = None
    """The id of the criterion that rules it out."""
    votes: list[Vote] = []
    """Each reviewer's own decision. While they are in conflict, the paper scores 2."""
    turn: Count | None = None
    """Its place in the order of the decisions, from 1. Null for a machine's score, and for a DOI of the brief."""

    @property
    def is_decided(self) -> bool:
        """Whether a reviewer or an agent has scored it."""
        return self.by in ("reviewer", "agent")

    @property
    def is_kept(self) -> bool:
        """Whether a reviewer or an agent has read it and wants it."""
        return self.is_decided and self.score >= 2

    @property
    def is_conflict(self) -> bool:
        """Whether one reviewer keeps it, another does not, and that is unsettled."""
        return all(vote.name for vote in self.votes) and len({vote.score >= 2 for vote in self.votes}) > 1


class Screen(Gathered):
    """A score for every paper of both pools."""

    scores: list[Score] = []
    """Those that a reviewer kept, then the most promising."""

    @property
    def kept(self) -> list[str]:
        return [entry.paper_id for entry in self.scores if entry.is_kept]

    def in_order(self) -> Self:
        """What a reviewer has kept comes first. Among equal scores, what someone has turned down comes last."""

        def standing(entry: Score) -> tuple[bool, int, int]:
            return entry.is_kept, entry.score, 0 if entry.by == "builtin" else 1 if entry.score >= 2 else -1

        return self.model_copy(update={"scores": sorted(self.scores, key=standing, reverse=True)})


class CriterionCoverage(Model):
    """How well one sub-criterion is covered."""

    criterion: str
    """Its id."""
    text: str
    """Its words."""
    papers: Count
    """Papers that meet it and score 2 or more."""
    read: Count | None = None
    """How many of the papers that score 2 or more were read for it. Null for a concept of the question."""
    thin: bool
    """True when those are fewer than five."""
    searched_again: bool
    """Whether the gap round searched for it."""


class Remaining(Model):
    """The relevant papers of the pool that are still unscreened, from the rate at which the decisions find them."""

    low: Count
    """The lower end of a 90% interval."""
    likely: Count
    """The median."""
    high: Count
    """The upper end."""


class Stopping(Model):
    """The hypergeometric test of Callaghan and Müller-Hansen (2020)."""

    recall: Share
    """The share of the pool's relevant papers that is to be found."""
    p: Share
    """The p-value of the hypothesis that fewer were."""
    may_stop: bool
    """True when `p` is under 0.05."""
    exclusions_needed: Count = 0
    """How many more papers would have to be excluded in a row for that."""


class Agreement(Model):
    """How two reviewers agree on keeping or excluding."""

    reviewers: list[str]
    """Their names."""
    papers: Count
    """Those that both decided on."""
    disagreed: Count
    """Those that only one of them kept."""
    kappa: float | None
    """Cohen's kappa. Null where both gave one and the same decision throughout."""


class Coverage(Document):
    """Counts for each sub-criterion, and what may be left."""

    criteria: list[CriterionCoverage] = []
    """Those that say what to include."""
    reviewed: Count = 0
    """Papers that a reviewer or an agent has scored."""
    kept: Count = 0
    """How many of those scored 2 or more."""
    remaining: Remaining | None = None
    """Null until there are enough decisions."""
    estimated_remaining: Count | None = None
    """The same as `remaining.likely`."""
    stopping: Stopping | None = None
    """Null until a paper has been kept."""
    agreement: list[Agreement] = []
    """For each two named reviewers who decided on the same papers."""
    conflicts: list[str] = []
    """The papers on which they disagree, and that are not settled."""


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
