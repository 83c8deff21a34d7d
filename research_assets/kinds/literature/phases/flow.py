"""What became of each record, from the searches to the reading list."""

from collections import Counter
from collections.abc import Collection
from typing import Literal

from research_assets.engine.step import Step
from research_assets.kinds.literature.models.evidence import Flow, Outcome
from research_assets.kinds.literature.models.judgements import Score, Screen
from research_assets.kinds.literature.models.papers import Expanded, Pool
from research_assets.kinds.literature.models.task import ScanTask

JUDGES = {"reviewer": "a reviewer", "agent": "an agent", "model": "a language model", "builtin": "the built-in judge"}


def flow_of(task: ScanTask, pool: Pool, expanded: Expanded, screened: Screen, listed: Collection[str]) -> Flow:
    papers = {paper.id for paper in (*pool.papers, *expanded.papers)} - set(expanded.superseded)
    papers |= {entry.paper_id for entry in screened.scores}
    fates = Counter((*_fate(task, entry, listed), entry.by) for entry in screened.scores)
    outcomes = [Outcome(step=step, by=by, reason=reason, papers=n) for (step, reason, by), n in fates.most_common()]
    at = {step: sum(each.papers for each in outcomes if each.step == step) for step in ("screening", "included")}
    # A paper that was typed into a pool is a record too.
    later = max(expanded.records, len(expanded.papers))
    first = max(pool.records + sum(not paper.origins for paper in pool.papers), len(papers) - later)
    return Flow(
        records=first,
        expansion_records=later,
        duplicates=first + later - len(papers),
        unscreened=len(papers) - fates.total(),
        screened=fates.total(),
        excluded=fates.total() - at["included"],
        shortlisted=fates.total() - at["screening"],
        included=at["included"],
        outcomes=outcomes,
    )


def drop_unlisted(step: Step, task: ScanTask, screened: Screen, listed: Collection[str]) -> None:
    """Tells manifest.json of every screened paper that is not in the reading list."""
    for entry in (entry for entry in screened.scores if entry.paper_id not in listed):
        why = f"{_fate(task, entry, listed)[1]} (scored {entry.score} by {JUDGES[entry.by]})"
        step.drop("paper", f"{entry.title[:200]} ({entry.paper_id})".strip(), why, ranked=True)


def exclusion_reasons(task: ScanTask) -> dict[str, str]:
    """By criterion, the reason for which it excludes a paper."""
    return {c.id: f"{'Ruled out' if c.excludes else 'Does not meet'}: {c.text}" for c in task.criteria}


def _fate(
    task: ScanTask, entry: Score, listed: Collection[str]
) -> tuple[Literal["screening", "eligibility", "included"], str]:
    if entry.paper_id in listed:
        return "included", ""
    if entry.score >= 2:
        return "eligibility", "Ranked below the reading list"
    by_score = "Background only" if entry.score else "Not relevant"
    return "screening", exclusion_reasons(task).get(entry.excluded_by or "", by_score)
