"""Makes a Dagster asset of each phase, with its checks, the IO manager that stores it, and the jobs that run it."""

import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import dagster as dg

from research_assets.engine.checks import Check, checks_of, verified
from research_assets.engine.commit import commit, stop_if_failed
from research_assets.engine.execution import Outcome, failures_recorded, load_input, run_phase
from research_assets.engine.kind import MissionKind, MissionResults
from research_assets.engine.mission import Mission
from research_assets.engine.phase import TASK, Phase
from research_assets.errors import ResearchError
from research_assets.models.base import Document
from research_assets.orchestration.internals import disable_dagster_warnings
from research_assets.orchestration.metadata import metadata_of
from research_assets.orchestration.naming import KIND_TAG, asset_key, partitions_name, prefixed
from research_assets.orchestration.runs import MISSION_DEADLINE_S, mission_of_run
from research_assets.rendering.escaping import markdown_text

MAX_PROBLEMS_SHOWN = 30
_WARN = dg.AssetCheckSeverity.WARN
# Dagster's own limit is the backstop for a run too stuck to keep its deadline.
_MAX_RUNTIME = {"dagster/max_runtime": str(MISSION_DEADLINE_S + 120)}
_JOBS = {
    "mission": "Runs a mission's assets on the evidence that it has, asking only for what is missing.",
    "refresh": "Asks anew for what changes over time, such as prices and reviews.",
    "rediscover": "Researches the query afresh. Edits and history are kept.",
}


class MissionResource(dg.ConfigurableResource[Mission]):
    """The mission of the run's partition. It has no config: options are in task.json, and keys in the environment."""

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Mission]:
        assert context.instance is not None
        assert context.run is not None
        with mission_of_run(context.instance, context.run) as mission:
            yield mission


class ArtifactIOManager(dg.ConfigurableIOManager):
    """Validated JSON in the run directory, replaced atomically."""

    mission: dg.ResourceDependency[Mission]

    def handle_output(self, context: dg.OutputContext, obj: Outcome) -> None:
        with as_step_failure():
            commit(self.mission, obj)

    def load_input(self, context: dg.InputContext) -> object:
        with as_step_failure():
            return load_input(self.mission, context.asset_key.path[-1])


_mission = MissionResource()
RESOURCES = {"mission": _mission, "io_manager": ArtifactIOManager(mission=_mission)}


@contextmanager
def as_step_failure() -> Iterator[None]:
    """So that the UI shows the sentence and not a traceback."""
    try:
        yield
    except ResearchError as error:
        raise dg.Failure(str(error), allow_retries=False) from None


def assets_of(kind: MissionKind[Any]) -> list[dg.AssetsDefinition]:
    partitions = dg.DynamicPartitionsDefinition(name=partitions_name(kind.name))
    # Checks on partitioned assets are a preview feature of the pinned release.
    with disable_dagster_warnings():
        return [_asset(kind, phase, partitions) for phase in kind.graph.values()]


def jobs_of(kind: MissionKind[Any]) -> dict[str, Any]:
    """By their names without the kind's prefix. They differ only in the round that they use."""
    return {
        name: dg.define_asset_job(
            prefixed(kind.name, name),
            selection=dg.AssetSelection.assets(*(asset_key(kind.name, phase) for phase in kind.graph)),
            description=description,
            run_tags={**_MAX_RUNTIME, KIND_TAG: kind.name},
        )
        for name, description in _JOBS.items()
    }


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
                for check in checks:
                    yield dg.AssetCheckResult(
                        check_name=check.__name__, passed=False, severity=_WARN, description=outcome.error
                    )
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


def _check_result(check: Check, outcome: Outcome, results: MissionResults) -> dg.AssetCheckResult:
    problems = [] if outcome.artifact is None else check(outcome.artifact, results)
    listed = "\n".join(f"- {markdown_text(problem)}" for problem in problems[:MAX_PROBLEMS_SHOWN])
    return dg.AssetCheckResult(
        check_name=check.__name__,
        passed=not problems,
        severity=dg.AssetCheckSeverity.ERROR if check is verified else _WARN,
        metadata={"problems": len(problems), "details": dg.MetadataValue.md(listed)} if problems else {},
    )
