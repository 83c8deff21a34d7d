"""Makes a Dagster asset of each phase. Its inputs, versions, checks and metadata come from the declaration."""

import inspect
import warnings
from collections.abc import Iterator
from typing import Any

import dagster as dg

from research_assets.engine.alerts import alerts_for_report
from research_assets.engine.checks import Check, checks_of, verified
from research_assets.engine.commit import stop_if_failed
from research_assets.engine.execution import Outcome, run_phase
from research_assets.engine.failures import failures_recorded
from research_assets.engine.kind import MissionKind
from research_assets.engine.mission import Mission
from research_assets.engine.phase import TASK, Phase
from research_assets.engine.results import Results
from research_assets.models.sources import Gathered
from research_assets.orchestration.naming import asset_key, partitions_name, prefixed
from research_assets.orchestration.resources import as_step_failure
from research_assets.rendering.escaping import markdown_table, markdown_text

# Checks on partitioned assets are a preview feature of the pinned release.
warnings.filterwarnings("ignore", category=dg.PreviewWarning)
warnings.filterwarnings("ignore", category=dg.BetaWarning)

_PREVIEW_ROWS = 25
_PROBLEMS_SHOWN = 30


def assets_of(kind: MissionKind[Any]) -> list[dg.AssetsDefinition]:
    partitions = dg.DynamicPartitionsDefinition(name=partitions_name(kind.name))
    return [_asset(kind, phase, partitions) for phase in kind.graph.values()]


def _asset(
    kind: MissionKind[Any], phase: Phase[Any], partitions: dg.DynamicPartitionsDefinition
) -> dg.AssetsDefinition:
    key, checks = asset_key(kind.name, phase.name), checks_of(kind, phase)
    needs = () if phase.name == TASK else (TASK, *phase.needs)

    @dg.asset(
        key=key,
        description=inspect.getdoc(phase.run),
        group_name=prefixed(kind.name, "mission"),
        code_version=phase.code_version,
        partitions_def=partitions,
        ins={name: dg.AssetIn(asset_key(kind.name, name)) for name in needs},
        check_specs=[
            dg.AssetCheckSpec(check.__name__, asset=key, description=check.__doc__, partitions_def=partitions)
            for check in checks
        ],
        kinds={"json" if phase.model else "markdown"},
    )
    def asset(mission: dg.ResourceParam[Mission], **inputs: Any) -> Iterator[dg.MaterializeResult[Outcome]]:
        with as_step_failure():
            outcome = run_phase(mission, phase.name, inputs)
            stop_if_failed(mission, outcome)
            with failures_recorded(mission, phase.name):
                results = mission.results(*inputs.values(), outcome.artifact)
                metadata = _metadata(outcome, results)
                check_results = [_check_result(check, outcome, results) for check in checks]
        yield dg.MaterializeResult(
            value=outcome, data_version=dg.DataVersion(outcome.version), metadata=metadata, check_results=check_results
        )

    return asset


def _metadata(outcome: Outcome, results: Results) -> dict[str, Any]:
    phase, artifact, folder = outcome.phase, outcome.artifact, results.run_dir.path
    metadata: dict[str, Any] = {"summary": outcome.summary}
    if artifact is None:
        return metadata
    metadata["path"] = dg.MetadataValue.path(folder / phase.file_name)
    for name, text in artifact.items() if isinstance(artifact, dict) else ():
        if name.endswith(".html"):
            metadata["html"] = dg.MetadataValue.path(folder / name)
        elif name.endswith(".md"):
            metadata[name.removesuffix(".md")] = dg.MetadataValue.md(text)
    if phase.preview:
        headers, rows = phase.preview(artifact, results)
        metadata["dagster/row_count"] = len(rows)
        metadata["preview"] = dg.MetadataValue.md(markdown_table(headers, rows[:_PREVIEW_ROWS]))
    if isinstance(artifact, Gathered):
        metadata["gaps"] = len(artifact.gaps)
        if artifact.gaps:
            failures = [(gap.what, gap.reason, gap.url, gap.remedy) for gap in artifact.gaps[:_PREVIEW_ROWS]]
            metadata["what failed"] = dg.MetadataValue.md(markdown_table(["What", "Why", "Page", "Remedy"], failures))
    if phase is results.kind.last and (alerts := alerts_for_report(results)):
        metadata["alerts"] = dg.MetadataValue.md("\n".join(f"- {markdown_text(a)}" for a in alerts[:_PREVIEW_ROWS]))
    return metadata


def _check_result(check: Check, outcome: Outcome, results: Results) -> dg.AssetCheckResult:
    problems = [] if outcome.artifact is None else check(outcome.artifact, results)
    listed = "\n".join(f"- {markdown_text(problem)}" for problem in problems[:_PROBLEMS_SHOWN])
    return dg.AssetCheckResult(
        check_name=check.__name__,
        passed=not problems,
        severity=dg.AssetCheckSeverity.ERROR if check is verified else dg.AssetCheckSeverity.WARN,
        metadata={"problems": len(problems), "details": dg.MetadataValue.md(listed)} if problems else {},
    )
