"""Reads the leading papers, to exclude those that a criterion rules out and to list those that give a wanted figure."""

import re
from collections.abc import Mapping, Sequence

from research_assets.engine.step import Step
from research_assets.kinds.literature.models.judgements import CriterionFinding, Score
from research_assets.kinds.literature.models.papers import Paper
from research_assets.kinds.literature.models.task import Criterion, ScanTask
from research_assets.kinds.literature.phases.flow import exclusion_reasons
from research_assets.kinds.literature.reading.abstracts import own_sentences
from research_assets.kinds.literature.reading.brief import concepts_of
from research_assets.kinds.literature.reading.criteria import findings_on
from research_assets.kinds.literature.reading.studies import front_matter
from research_assets.kinds.literature.reading.verdicts import research_answers
from research_assets.providers.access import concurrently
from research_assets.rendering.wording import shortened
from research_assets.text.terms import terms_of

_SPARE_PAPERS = 3
_MAX_READ_PER_PLACE = 3
_MAX_CRITERION_CHARS = 70
_STATUSES = {"met": "Meets", "unknown": "Not found in its title or abstract"}
_MAX_READ_FOR_A_FIGURE = 20
_OF_FACT = re.compile(r"(?i)what (?:is|was) (?!the effect)|how (?:many|much|long|often) ")


def stated_criteria(task: ScanTask) -> list[Criterion]:
    """Without the question's own concepts, which stand in where a brief includes nothing."""
    concepts = concepts_of(task.raw_query)
    return [criterion for criterion in task.criteria if criterion.excludes or criterion.text not in concepts]


def apply_criteria(step: Step, task: ScanTask, scores: Sequence[Score], papers: Mapping[str, Paper]) -> None:
    """Reads the kept papers, and the undecided ones in order until enough have passed to fill the reading list."""
    if not (criteria := stated_criteria(task)):
        return
    models, wanted = step.models("The reading of the criteria"), task.config.top + _SPARE_PAPERS
    waiting = [entry for entry in scores if entry.score and not entry.is_decided][: wanted * _MAX_READ_PER_PLACE]
    batch = [entry for entry in scores if entry.is_kept]
    while batch := [*batch, *waiting[:wanted]]:
        del waiting[:wanted]
        read = concurrently(lambda entry: findings_on(papers[entry.paper_id], criteria, models), batch, at_once=4)
        for entry, findings in zip(batch, read, strict=True):
            entry.findings = findings
            entry.criteria += [f.criterion for c, f in _paired(task, entry) if f.status == "met" and not c.excludes]
            if not entry.is_decided:
                _decide(task, entry)
        wanted -= sum(not (entry.is_decided or entry.excluded_by) for entry in batch)
        batch = []


def _paired(task: ScanTask, entry: Score) -> list[tuple[Criterion, CriterionFinding]]:
    """What to leave out comes first."""
    criteria = {criterion.id: criterion for criterion in task.criteria}
    return sorted(((criteria[each.criterion], each) for each in entry.findings), key=lambda pair: not pair[0].excludes)


def _decide(task: ScanTask, entry: Score) -> None:
    """Unknown never excludes. A paper that only fails an inclusion is still background."""
    pairs = _paired(task, entry)
    for criterion, finding in pairs:
        if finding.quote and finding.status == ("met" if criterion.excludes else "not_met"):
            entry.score, entry.by, entry.excluded_by = int(not criterion.excludes), "builtin", criterion.id
            entry.reason = f"{exclusion_reasons(task)[criterion.id]}. It says “{finding.quote.text}”"
            return
    if entry.by == "model":
        return
    sentences = []
    for status, words in _STATUSES.items():
        texts = [shortened(c.text, _MAX_CRITERION_CHARS) for c, f in pairs if f.status == status and not c.excludes]
        sentences += [f"{words}: {'; '.join(texts)}."] if texts else []
    entry.reason = " ".join(sentences) or "No exclusion was found in its title or abstract."


def raise_those_that_answer(step: Step, task: ScanTask, scores: Sequence[Score], papers: Mapping[str, Paper]) -> None:
    """For a question of fact, however unlike it they are otherwise."""
    if not (opening := _OF_FACT.match(question := task.raw_query)):
        return
    asked = set(terms_of(" ".join(concepts_of(question[opening.end() :]))))

    def may_answer(paper: Paper, sentence: str) -> bool:
        return any(map(str.isdigit, sentence)) and asked <= set(terms_of(f"{paper.title} {sentence}"))

    undecided = ((entry, papers[entry.paper_id]) for entry in scores if entry.by == "builtin")
    likely = [(e, p) for e, p in undecided if any(may_answer(p, each) for each in own_sentences(p.abstract or ""))]
    models = step.models("The search for the figure")
    for entry, paper in likely[:_MAX_READ_FOR_A_FIGURE]:
        for found in research_answers(question, front_matter(paper), models)[:1]:
            if found.kind == "value" and may_answer(paper, found.excerpt.text):
                entry.score, entry.reason = 3, f"It gives a figure: “{found.excerpt.text}”"
