"""Makes a Dagster asset of each phase. Its inputs, versions, checks and metadata come from the declaration."""

import inspect
from collections.abc import Iterator
from typing import Any

import dagster as dg

from research_assets.engine.checks import Check, checks_of, verified
from research_assets.engine.commit import commit, stop_if_failed
from research_assets.engine.execution import Outcome, run_phase
from research_assets.engine.failures import failures_recorded
from research_assets.engine.kind import MissionKind
from research_assets.engine.mission import Mission
from research_assets.engine.mission_results import MissionResults
from research_assets.engine.phase import TASK, Phase
from research_assets.models.base import Document
from research_assets.orchestration.internals import disable_dagster_warnings
from research_assets.orchestration.metadata import metadata_of
from research_assets.orchestration.naming import asset_key, partitions_name, prefixed
from research_assets.orchestration.resources import as_step_failure
from research_assets.rendering.escaping import markdown_text

MAX_PROBLEMS_SHOWN = 30


def assets_of(kind: MissionKind[Any]) -> list[dg.AssetsDefinition]:
    partitions = dg.DynamicPartitionsDefinition(name=partitions_name(kind.name))
    # Checks on partitioned assets are a preview feature of the pinned release.
    with disable_dagster_warnings():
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
        output_required=phase.failure is None,
        kinds={"json" if phase.model else "markdown"},
    )
    def asset(context: dg.AssetExecutionContext, mission: dg.ResourceParam[Mission], **inputs: Any) -> Iterator[Any]:
        with as_step_failure():
            outcome = run_phase(mission, phase.name, inputs)
            if outcome.found_nothing:
                # Without an output, Dagster skips the assets below, and paints none of them red.
                commit(mission, outcome)
                context.log.warning(outcome.error)
                yield from (_not_passed(check, outcome.error or "") for check in checks)
                return
            stop_if_failed(mission, outcome)
            with failures_recorded(mission, phase.name):
                own = {phase.name: outcome.artifact} if isinstance(outcome.artifact, Document) else {}
                results = MissionResults(kind, mission.run_dir, inputs | own)
                metadata = metadata_of(phase, outcome.artifact, results, mission.settings)
                check_results = [_check_result(check, outcome, results) for check in checks]
        yield dg.MaterializeResult(
            value=outcome, data_version=dg.DataVersion(outcome.version), metadata=metadata, check_results=check_results
        )

    return asset


def _not_passed(check: Check, reason: str) -> dg.AssetCheckResult:
    severity = dg.AssetCheckSeverity.WARN
    return dg.AssetCheckResult(check_name=check.__name__, passed=False, severity=severity, description=reason)


def _check_result(check: Check, outcome: Outcome, results: MissionResults) -> dg.AssetCheckResult:
    problems = [] if outcome.artifact is None else check(outcome.artifact, results)
    listed = "\n".join(f"- {markdown_text(problem)}" for problem in problems[:MAX_PROBLEMS_SHOWN])
    return dg.AssetCheckResult(
        check_name=check.__name__,
        passed=not problems,
        severity=dg.AssetCheckSeverity.ERROR if check is verified else dg.AssetCheckSeverity.WARN,
        metadata={"problems": len(problems), "details": dg.MetadataValue.md(listed)} if problems else {},
    )
