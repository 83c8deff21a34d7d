"""Sets up the built-in judge for a phase: the papers' vectors, and the scores that reviewers have given."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from research_assets.engine.step import Step
from research_assets.errors import InvalidArtifactError
from research_assets.kinds.literature.decisions import unrecorded_scores
from research_assets.kinds.literature.models.papers import Paper, Pool
from research_assets.kinds.literature.models.task import ScanTask
from research_assets.kinds.literature.phases.judge import BuiltInJudge, Floats
from research_assets.kinds.literature.reading.abstracts import says
from research_assets.kinds.literature.reading.duplicates import merged
from research_assets.models.state import Edit
from research_assets.providers.encoders.local_models import LocalModels

_WANTED = (0, 0.2, 0.8, 1)


def reviewers_scores(step: Step, task: ScanTask) -> dict[str, int]:
    """By paper id or, for the papers that the task leaves out, by DOI."""
    return dict.fromkeys(task.config.excluded, 0) | scores_in(step.edits().edits)


def scores_in(edits: Sequence[Edit]) -> dict[str, int]:
    """By paper id, in the order of the decisions. They are read from edits.json, which outlives any screen.json."""
    scores: dict[str, object] = {}
    for edit in (edit for edit in edits if edit.artifact == "screen" and len(edit.path) > 1):
        paper_id = edit.path[1].get("paper_id", "") if isinstance(edit.path[1], dict) else ""
        scores.setdefault(paper_id, None)
        if edit.path[2:] == ["score"]:
            scores[paper_id] = edit.value
        elif edit.action == "add" and not edit.path[2:] and isinstance(edit.value, dict):
            scores[paper_id] = edit.value.get("score")
    return {paper_id: score for paper_id, score in scores.items() if isinstance(score, int) and 0 <= score <= 3}


def score_of(paper: Paper, scores: dict[str, int]) -> int | None:
    """A seed counts as a reviewer's 3."""
    given = next((scores[name] for name in (paper.id, *paper.also_known_as, paper.doi or "") if name in scores), None)
    return 3 if given is None and any(origin.way == "seed" for origin in paper.origins) else given


def screened_but_lost(step: Step, earlier: Pool | None, found: Sequence[Paper]) -> list[Paper]:
    """The earlier papers that a reviewer has scored, even during this run, and that were not found again as such."""
    if earlier is None:
        return []
    scored = {*scores_in(step.edits().edits)}
    with suppress(InvalidArtifactError):  # A file that is being edited is for the next run to report.
        scored |= {*unrecorded_scores(step.results)}
    again = {(paper.id, paper.doi): paper for paper in found}
    papers = (paper for paper in earlier.papers if scored & {paper.id, *paper.also_known_as})
    return [p for p in papers if (p.id, p.doi) not in again or merged([p], [again[p.id, p.doi]])]


def is_local(paper: Paper) -> bool:
    """Whether its words may be the user's own, even if a search has found it too."""
    return not paper.origins or any(origin.way == "import" for origin in paper.origins)


def shareable(step: Step, papers: Sequence[Paper]) -> list[Paper]:
    """Those whose DOI a service may be told. One that only an imported file gave is the user's own."""
    return [p for p in papers if step.providers.share_local or any(origin.way != "import" for origin in p.origins)]


def for_the_model(papers: Sequence[Paper], step: Step) -> list[Paper]:
    """The papers that the language model may read."""
    if any(map(is_local, papers)) and not step.may_prompt_local("The language model's reading of your own papers"):
        return [paper for paper in papers if not is_local(paper)]
    return list(papers)


def if_supported(step: Step, paper: Paper, reason: str) -> str:
    """A language model's reason, or nothing if the paper was not found to say so."""
    if not reason or says(paper, reason, step.models("The check of the language model's reasons")):
        return reason
    step.drop("sentence", reason, "the abstract was not found to support it")
    return ""


def judge_with(models: LocalModels | None, task: ScanTask, *pools: Sequence[Paper]) -> BuiltInJudge:
    """Each pool is encoded apart, so that one that has not changed is found in the evidence."""
    parts = [models.vectors([paper.text for paper in pool]) if models else None for pool in pools if pool]
    whole = [part for part in parts if part is not None]
    vectors = np.concatenate(whole) if whole and len(whole) == len(parts) else None
    papers = [paper for pool in pools for paper in pool]
    return BuiltInJudge(task, papers, vectors, lambda texts: models.vectors(texts) if models else None)


def learnt_probabilities(judge: BuiltInJudge, scores: dict[str, int]) -> Floats:
    given = ((place, score_of(paper, scores)) for place, paper in enumerate(judge.papers))
    return judge.probabilities({place: _WANTED[score] for place, score in given if score is not None})
