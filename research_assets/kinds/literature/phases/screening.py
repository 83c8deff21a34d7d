"""screen-batches/, screen.json, coverage.json and shortlist.json."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Annotated

from pydantic import BaseModel, Field

from research_assets.engine.step import Step
from research_assets.kinds.literature.decisions import BY_A_REVIEWER
from research_assets.kinds.literature.models import (
    Batch,
    Coverage,
    CriterionCoverage,
    Expanded,
    Paper,
    Pool,
    ScanTask,
    Score,
    Screen,
    Shortlist,
)
from research_assets.kinds.literature.models.judgements import BatchPaper
from research_assets.kinds.literature.phases.eligibility import apply_criteria, stated_criteria
from research_assets.kinds.literature.phases.facts import raise_those_that_answer
from research_assets.kinds.literature.phases.judging import (
    for_the_model,
    if_supported,
    judge_of,
    learnt_verdicts,
    reviewers_scores,
    score_of,
    scores_in,
)
from research_assets.kinds.literature.phases.progress import with_progress
from research_assets.providers.asking import Instructions
from research_assets.store.documents import as_json

THIN = 5
_BATCH = 25
_BATCHES_FOR_A_MODEL = {"quick": 2, "standard": 6, "deep": 20}
_MIN_CHANCES = (0.08, 0.2, 0.4)
_SPARE_PAPERS = 10


class _Decision(BaseModel):
    paper_id: str
    score: Annotated[int, Field(ge=0, le=3)]
    reason: str
    criteria: list[str]


class _Decisions(BaseModel):
    scores: list[_Decision]


_SCREENING = Instructions(
    "Screen every paper for the question. Score 0 if it does not belong, 1 if it is background, 2 if it probably "
    "belongs and 3 if it belongs. As the reason, give one short sentence on what the paper did or found that decides "
    "this, keeping to its words. Give the ids of the criteria that it meets.",
    _Decisions,
    skill="screening papers",
)


def score_for(chance: float) -> int:
    return sum(bool(chance >= least) for least in _MIN_CHANCES)


def batch_files(task: ScanTask, pool: Pool, expanded: Expanded) -> dict[str, str]:
    def prefix(paper: Paper) -> str:
        first = paper.origins[0] if paper.origins else None
        return "x" if first is None or not first.gap_round else "r" if first.way == "query" else "xr"

    groups = {"": pool.papers} | {name: [p for p in expanded.papers if prefix(p) == name] for name in ("x", "r", "xr")}
    return {
        f"screen-batches/{name}{number:02}.json": json.dumps(as_json(batch), indent=2, ensure_ascii=False) + "\n"
        for name, papers in groups.items()
        for number, batch in enumerate(batches_of(task, papers), 1)
    }


def batches_of(task: ScanTask, papers: Sequence[Paper]) -> Iterator[Batch]:
    for start in range(0, len(papers), _BATCH):
        batch = papers[start : start + _BATCH]
        read = [BatchPaper(paper_id=p.id, title=p.title, year=p.year, abstract=p.abstract) for p in batch]
        yield Batch(question=task.raw_query, criteria=task.criteria, papers=read)


def as_prompt(task: ScanTask, papers: Sequence[Paper]) -> object:
    """One batch's worth of papers, as a language model reads them."""
    (batch,) = batches_of(task, papers)
    return as_json(batch)


def screen(step: Step, task: ScanTask, pool: Pool, expanded: Expanded) -> Screen:
    papers, given = [*pool.papers, *expanded.papers], reviewers_scores(step, task)
    judge = judge_of(step, task, pool.papers, expanded.papers)
    by_model = (
        _models_scores(step, task, [papers[at] for at in judge.verdicts().order]) if step.providers.synthesis else {}
    )
    verdicts = learnt_verdicts(judge, papers, {key: each.score for key, each in by_model.items()} | given)
    scores, turns = [], {key: turn for turn, key in enumerate(scores_in(step.edits().edits), 1)}
    stated = {criterion.id for criterion in stated_criteria(task)}
    for place in (place for place in verdicts.order if papers[place].id not in expanded.superseded):
        paper, promise = papers[place], float(verdicts.promise[place])
        concepts = [key for key in verdicts.criteria[place] if key not in stated]
        entry = Score(
            paper_id=paper.id,
            score=score_for(promise),
            by="builtin",
            reason=_reason(task, paper, concepts, has_learnt=any(given.values())),
            criteria=concepts,
            title=paper.title,
            chance=round(min(max(promise, 0), 1), 5),
            turn=turns.get(paper.id),
        )
        if (own := score_of(paper, given)) is not None:
            is_seed = own == 3 and score_of(paper, {}) == 3
            entry.score, entry.by, entry.reason = (
                own,
                "reviewer",
                "You gave it as a seed." if is_seed else BY_A_REVIEWER,
            )
        elif decided := by_model.get(paper.id):
            entry.score, entry.by, entry.reason = decided.score, "model", decided.reason
            # A stated criterion is met only by a finding with its quote.
            entry.criteria = [key for key in decided.criteria if key not in stated]
        scores.append(entry)
    by_id = {paper.id: paper for paper in papers}
    raise_those_that_answer(step, task, scores, by_id)
    screened = in_order(Screen(mission_id=task.mission_id, scores=scores))
    apply_criteria(step, task, screened.scores, by_id)
    return in_order(screened).model_copy(update=step.completeness())


def in_order(screened: Screen) -> Screen:
    """What a reviewer has kept comes first. Among equal scores, what someone has turned down comes last."""

    def promise(entry: Score) -> tuple[bool, int, int]:
        return entry.is_kept, entry.score, 0 if entry.by == "builtin" else 1 if entry.score >= 2 else -1

    return screened.model_copy(update={"scores": sorted(screened.scores, key=promise, reverse=True)})


def coverage_of(task: ScanTask, expanded: Expanded, screened: Screen) -> Coverage:
    counts = Counter(criterion for entry in screened.scores if entry.score >= 2 for criterion in entry.criteria)
    read = Counter(finding.criterion for entry in screened.scores if entry.score >= 2 for finding in entry.findings)
    coverage = Coverage(
        mission_id=task.mission_id,
        criteria=[
            CriterionCoverage(
                criterion=c.id,
                text=c.text,
                papers=counts[c.id],
                read=read.get(c.id),
                thin=counts[c.id] < THIN,
                searched_again=c.id in expanded.thin_criteria,
            )
            for c in task.criteria
            if not c.excludes
        ],
    )
    return with_progress(coverage, screened.scores)


def shortlist_of(task: ScanTask, screened: Screen) -> Shortlist:
    """The kept papers, then the best that no criterion rules out.

    The built-in judge's background papers must bear on most of the criteria, or of the question's concepts.
    """
    half = sum(not criterion.excludes for criterion in task.criteria) / 2
    scored = (entry for entry in screened.scores if entry.score and not entry.excluded_by)
    ids = [
        entry.paper_id for entry in scored if entry.score >= 2 or entry.by != "builtin" or len(entry.criteria) > half
    ]
    return Shortlist(
        mission_id=task.mission_id, paper_ids=ids[: max(task.config.top + _SPARE_PAPERS, len(screened.kept))]
    )


def _reason(task: ScanTask, paper: Paper, concepts: list[str], *, has_learnt: bool) -> str:
    """Of a paper that was not read against any criterion."""
    named = ", ".join(f"“{criterion.text}”" for criterion in task.criteria if criterion.id in concepts)
    parts = [
        "Scored only by its likeness to the question" + " and to the kept papers" * has_learnt,
        named and f"it bears on {named}",
        "" if paper.abstract else "it has no abstract",
        "it is retracted" * paper.retracted,
    ]
    return "; ".join(filter(None, parts)) + "."


def _models_scores(step: Step, task: ScanTask, papers: list[Paper]) -> dict[str, _Decision]:
    """Of the most promising batches. The built-in judge learns from them, and scores the rest."""
    decided: dict[str, _Decision] = {}
    papers = for_the_model(papers, step)[: _BATCH * _BATCHES_FOR_A_MODEL[task.config.profile]]
    what, known = "The language model's screening", {criterion.id for criterion in task.criteria}
    for batch, answer in step.language_model.ask_in_batches(what, _SCREENING, papers, partial(as_prompt, task)):
        asked, scores = {paper.id for paper in batch}, answer.scores if answer else []
        if all(each.paper_id in asked and known.issuperset(each.criteria) for each in scores):
            decided |= {each.paper_id: each for each in scores}
        else:
            step.language_model.refuse(what, "named an unknown paper or criterion")
    step.language_model.note_unanswered(what, len(papers) - len(decided), len(papers))
    for paper in (paper for paper in papers if paper.id in decided):
        decided[paper.id].reason = if_supported(step, paper, decided[paper.id].reason)
    return decided
