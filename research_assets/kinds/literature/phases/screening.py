"""screen-batches/, screen.json, coverage.json and shortlist.json."""

import json
from collections import Counter
from collections.abc import Sequence
from functools import partial

from pydantic import BaseModel

from research_assets.engine.step import Step
from research_assets.kinds.literature.decisions import BY_A_REVIEWER
from research_assets.kinds.literature.models.judgements import (
    Batch,
    BatchPaper,
    Coverage,
    CriterionCoverage,
    Grade,
    Score,
    Screen,
    Shortlist,
)
from research_assets.kinds.literature.models.papers import Expanded, Paper, Pool
from research_assets.kinds.literature.models.task import ScanTask
from research_assets.kinds.literature.phases.eligibility import apply_criteria, raise_those_that_answer, stated_criteria
from research_assets.kinds.literature.phases.judge import BuiltInJudge, best_first
from research_assets.kinds.literature.phases.judging import (
    for_the_model,
    if_supported,
    judge_with,
    learnt_probabilities,
    reviewers_scores,
    score_of,
    scores_in,
)
from research_assets.kinds.literature.phases.progress import progress_of
from research_assets.kinds.literature.pools import by_id
from research_assets.providers.asking import Instructions
from research_assets.store.documents import Json, as_json

THIN = 5
_BATCH = 25
_BATCHES_FOR_A_MODEL = {"quick": 2, "standard": 6, "deep": 20}
_MIN_PROBABILITIES = (0.08, 0.2, 0.4)
_SPARE_PAPERS = 10


class _Decision(BaseModel):
    paper_id: str
    score: Grade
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


def score_for(probability: float) -> int:
    return sum(bool(probability >= least) for least in _MIN_PROBABILITIES)


def batch_files(task: ScanTask, pool: Pool, expanded: Expanded) -> dict[str, str]:
    def prefix(paper: Paper) -> str:
        first = paper.origins[0] if paper.origins else None
        return "x" if first is None or not first.gap_round else "r" if first.way == "query" else "xr"

    groups = {"": pool.papers} | {name: [p for p in expanded.papers if prefix(p) == name] for name in ("x", "r", "xr")}
    files = {}
    for name, papers in groups.items():
        for number, start in enumerate(range(0, len(papers), _BATCH), 1):
            batch = json.dumps(as_batch(task, papers[start : start + _BATCH]), indent=2, ensure_ascii=False)
            files[f"screen-batches/{name}{number:02}.json"] = batch + "\n"
    return files


def as_batch(task: ScanTask, papers: Sequence[Paper]) -> Json:
    """The papers as a judge reads them, in a file or in a prompt."""
    read = [BatchPaper(paper_id=p.id, title=p.title, year=p.year, abstract=p.abstract) for p in papers]
    return as_json(Batch(question=task.raw_query, criteria=task.criteria, papers=read))


def screen(step: Step, task: ScanTask, pool: Pool, expanded: Expanded) -> Screen:
    papers, given = [*pool.papers, *expanded.papers], reviewers_scores(step, task)
    judge = judge_with(step.models("Screening"), task, pool.papers, expanded.papers)
    by_model = _models_scores(step, task, judge) if step.providers.synthesis else {}
    probabilities = learnt_probabilities(judge, {key: each.score for key, each in by_model.items()} | given)
    scores, turns = [], {key: turn for turn, key in enumerate(scores_in(step.edits().edits), 1)}
    stated = {criterion.id for criterion in stated_criteria(task)}
    for place in (place for place in best_first(probabilities) if papers[place].id not in expanded.superseded):
        paper, probability = papers[place], float(probabilities[place])
        concepts = [key for key in judge.criteria_met[place] if key not in stated]
        entry = Score(
            paper_id=paper.id,
            score=score_for(probability),
            by="builtin",
            reason=_reason(task, paper, concepts, has_learnt=any(given.values())),
            criteria=concepts,
            title=paper.title,
            chance=round(min(max(probability, 0), 1), 5),
            turn=turns.get(paper.id),
        )
        if (own := score_of(paper, given)) is not None:
            entry.score, entry.by = own, "reviewer"
            entry.reason = "You gave it as a seed." if own == 3 and score_of(paper, {}) == 3 else BY_A_REVIEWER
        elif decided := by_model.get(paper.id):
            entry.score, entry.by, entry.reason = decided.score, "model", decided.reason
            # A stated criterion is met only by a finding with its quote.
            entry.criteria = [key for key in decided.criteria if key not in stated]
        scores.append(entry)
    raise_those_that_answer(step, task, scores, by_id(pool, expanded))
    screened = Screen(mission_id=task.mission_id, scores=scores).in_order()
    apply_criteria(step, task, screened.scores, by_id(pool, expanded))
    return screened.in_order().model_copy(update=step.completeness())


def coverage_of(task: ScanTask, expanded: Expanded, screened: Screen) -> Coverage:
    promising = [entry for entry in screened.scores if entry.score >= 2]
    counts = Counter(criterion for entry in promising for criterion in entry.criteria)
    read = Counter(finding.criterion for entry in promising for finding in entry.findings)
    criteria = [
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
    ]
    return progress_of(task, screened.scores).model_copy(update={"criteria": criteria})


def shortlist_of(task: ScanTask, screened: Screen) -> Shortlist:
    """The kept papers, then the best that no criterion rules out.

    The built-in judge's background papers must bear on most of the criteria, or of the question's concepts.
    """
    half = sum(not criterion.excludes for criterion in task.criteria) / 2
    scored = (entry for entry in screened.scores if entry.score and not entry.excluded_by)
    ids = [e.paper_id for e in scored if e.score >= 2 or e.by != "builtin" or len(e.criteria) > half]
    length = max(task.config.top + _SPARE_PAPERS, len(screened.kept))
    return Shortlist(mission_id=task.mission_id, paper_ids=ids[:length])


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


def _models_scores(step: Step, task: ScanTask, judge: BuiltInJudge) -> dict[str, _Decision]:
    """Of the most promising batches. The built-in judge learns from them, and scores the rest."""
    decided: dict[str, _Decision] = {}
    ordered = [judge.papers[place] for place in best_first(judge.probabilities())]
    papers = for_the_model(ordered, step)[: _BATCH * _BATCHES_FOR_A_MODEL[task.config.profile]]
    what, known = "The language model's screening", {criterion.id for criterion in task.criteria}
    for batch, answer in step.language_model.ask_in_batches(what, _SCREENING, papers, partial(as_batch, task)):
        asked, scores = {paper.id for paper in batch}, answer.scores if answer else []
        if all(each.paper_id in asked and known.issuperset(each.criteria) for each in scores):
            decided |= {each.paper_id: each for each in scores}
        else:
            step.language_model.refuse(what, "named an unknown paper or criterion")
    step.language_model.note_unanswered(what, len(papers) - len(decided), len(papers))
    for paper in (paper for paper in papers if paper.id in decided):
        decided[paper.id].reason = if_supported(step, paper, decided[paper.id].reason)
    return decided
