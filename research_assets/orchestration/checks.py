"""Asset checks. Each returns what is wrong, and none stops the run: the report names every gap."""

from collections.abc import Callable
from typing import Any

import dagster as dg

from research_assets.kinds.shopping.models import CandidateList, Prices, Ranking, Synthesis, Task
from research_assets.kinds.shopping.phases.report import Report
from research_assets.missions.verifying import verify
from research_assets.models.sources import Gathered
from research_assets.rendering.escaping import markdown_text
from research_assets.store.run_dir import RunDir

Check = Callable[[Any, RunDir], list[str]]

_MAX_SHOWN = 30


def searches_planned(task: Task, _: RunDir) -> list[str]:
    """There is something to search for."""
    return [] if task.searches.candidates or task.parsed.named_items else ["No search for candidates is planned."]


def complete(artifact: Gathered | None, _: RunDir) -> list[str]:
    """Every provider and page answered."""
    return [f"{gap.what}: {gap.reason}" for gap in artifact.gaps] if artifact else []


def sites_agree(found: CandidateList, _: RunDir) -> list[str]:
    """Some candidate is listed by more than one site."""
    site_of = {source.id: source.site for source in found.sources}
    agreed = any(len({site_of.get(source_id) for source_id in c.source_ids}) > 1 for c in found.candidates)
    return [] if agreed else ["No candidate is listed by two sites."]


def most_priced(prices: Prices, _: RunDir) -> list[str]:
    """At least half of the candidates have a price."""
    priced = sum(series.current is not None for series in prices.series)
    return [] if 2 * priced >= len(prices.series) else [f"Only {priced} of {len(prices.series)} have a price."]


def has_pick(ranking: Ranking, _: RunDir) -> list[str]:
    """The evidence is enough for a pick."""
    return [] if ranking.pick else [ranking.explanation]


def grounded(synthesis: Synthesis | None, _: RunDir) -> list[str]:
    """The model stayed within the evidence."""
    dropped = synthesis.dropped_statements if synthesis else 0
    return [f"{dropped} statements were dropped."] if dropped else []


def verified(report: Report, run_dir: RunDir) -> list[str]:
    """Every price, rating and quote stands in the evidence."""
    return verify(run_dir, report.inputs).failed


CHECKS: dict[str, list[Check]] = {
    "task": [searches_planned],
    "candidates": [complete, sites_agree],
    "reviews": [complete],
    "prices": [complete, most_priced],
    "youtube_search": [complete],
    "transcripts": [complete],
    "ranking": [has_pick],
    "synthesis": [complete, grounded],
    "report": [verified],
}


def result_of(check: Check, artifact: object, run_dir: RunDir) -> dg.AssetCheckResult:
    problems = check(artifact, run_dir)
    listed = "\n".join(f"- {markdown_text(problem)}" for problem in problems[:_MAX_SHOWN])
    return dg.AssetCheckResult(
        check_name=check.__name__,
        passed=not problems,
        severity=dg.AssetCheckSeverity.ERROR if check is verified else dg.AssetCheckSeverity.WARN,
        metadata={"problems": len(problems), "details": dg.MetadataValue.md(listed)} if problems else {},
    )
