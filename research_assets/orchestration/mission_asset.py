"""Makes a Dagster asset of a phase: its inputs, versions and checks come from the graph."""

import inspect
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import dagster as dg

from research_assets.missions.graph import PHASES
from research_assets.missions.mission import Mission
from research_assets.missions.steps import Artifact, Outcome, run_phase
from research_assets.orchestration.checks import CHECKS, result_of
from research_assets.orchestration.metadata import metadata_of
from research_assets.orchestration.resources import as_step_failure
from research_assets.orchestration.runs import PARTITIONS_NAME

# Checks on partitioned assets are a preview feature of the pinned release.
warnings.filterwarnings("ignore", category=dg.PreviewWarning)
warnings.filterwarnings("ignore", category=dg.BetaWarning)

missions = dg.DynamicPartitionsDefinition(name=PARTITIONS_NAME)


def mission_asset(body: Callable[..., Artifact]) -> dg.AssetsDefinition:
    """`body` is named for its phase, and takes the step and then the artifacts that the phase needs."""
    phase = PHASES[body.__name__]
    checks = CHECKS[phase.name]

    @dg.asset(
        name=phase.name,
        description=inspect.getdoc(body),
        group_name="mission",
        code_version=phase.code_version,
        partitions_def=missions,
        ins={name: dg.AssetIn() for name in (("task", *phase.needs) if phase.name != "task" else ())},
        check_specs=[
            dg.AssetCheckSpec(c.__name__, asset=phase.name, description=c.__doc__, partitions_def=missions)
            for c in checks
        ],
        kinds={"json" if phase.model else "markdown"},
        required_resource_keys={"mission"},
    )
    def asset(context: dg.AssetExecutionContext, **inputs: Any) -> Iterator[dg.MaterializeResult[Outcome]]:
        mission: Mission = context.resources.mission
        with as_step_failure():
            outcome = run_phase(mission, phase.name, lambda step: body(step, **inputs))
        yield dg.MaterializeResult(
            value=outcome,
            data_version=dg.DataVersion(outcome.data_version),
            metadata=metadata_of(outcome, mission.run_dir, inputs.get("candidates")),
            check_results=[result_of(check, outcome.artifact, mission.run_dir) for check in checks],
        )

    return asset
