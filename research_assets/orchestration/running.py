"""Runs a mission's assets in this process, for the command line."""

from collections.abc import Collection

import dagster as dg

from research_assets.missions.graph import PHASES
from research_assets.missions.mission import Mission
from research_assets.orchestration.assets import ASSETS
from research_assets.orchestration.instance import open_instance
from research_assets.orchestration.internals import QUIET, execute_here
from research_assets.orchestration.resources import RESOURCES
from research_assets.orchestration.runs import PARTITIONS_NAME, settle_in


def run_assets(mission: Mission, job_name: str, assets: Collection[str]) -> bool:
    """True if every step succeeded. The run's id is the lease's token."""
    if mission.replaying or mission.run_dir.path.resolve().parent != mission.settings.runs_dir.resolve():
        return _run_unrecorded(mission, assets)
    with open_instance(mission.settings) as instance:
        settle_in(instance, mission)
        selection = None if set(assets) == set(PHASES) else assets
        return execute_here(instance, job_name, mission.lease.token, mission.run_dir.name, selection)


def _run_unrecorded(mission: Mission, assets: Collection[str]) -> bool:
    """A directory elsewhere is no partition of this home, so its run leaves no trace in Dagster's history."""
    job = dg.Definitions(ASSETS, resources=RESOURCES).resolve_implicit_global_asset_job_def()
    with dg.DagsterInstance.ephemeral(settings={"telemetry": {"enabled": False}}) as instance:
        instance.add_dynamic_partitions(PARTITIONS_NAME, [mission.mission_id])
        result = job.execute_in_process(
            run_config=QUIET,
            instance=instance,
            partition_key=mission.mission_id,
            asset_selection=[dg.AssetKey(name) for name in assets],
            run_id=mission.lease.token,
            raise_on_error=False,
        )
    return result.success
