"""Runs a mission's assets in this process."""

import gc
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Any

import dagster as dg

from research_assets.engine.kind import MissionKind
from research_assets.engine.mission import Mission
from research_assets.models.base import DEFAULT_KIND
from research_assets.orchestration.assets import RESOURCES, assets_of, jobs_of
from research_assets.orchestration.executor import mission_executor
from research_assets.orchestration.instance import open_instance
from research_assets.orchestration.internals import QUIET, execute_here
from research_assets.orchestration.naming import asset_key, partitions_name
from research_assets.orchestration.runs import update_instance
from research_assets.providers.encoders.catalog import EMBEDDER
from research_assets.providers.encoders.loading import preload
from research_assets.registry import kind_named, kind_of
from research_assets.settings import load_settings
from research_assets.store.run_dir import RunDir


def run_assets(mission: Mission, job_name: str, phases: Collection[str]) -> bool:
    """True if every step succeeded. The run's id is the lease's token."""
    kind, keys = mission.kind, [asset_key(mission.kind.name, name) for name in phases]
    if mission.replaying or mission.run_dir.path.resolve().parent != mission.settings.runs_dir.resolve():
        return _run_unrecorded(mission, keys)
    with open_instance(mission.settings) as instance:
        update_instance(instance, mission)
        selection = None if set(phases) == set(kind.graph) else keys
        job = reconstructable_job(mission.run_dir, job_name)
        return execute_here(instance, job, mission.lease.token, mission.run_dir.name, selection)


def reconstructable_job(run_dir: RunDir, job_name: str) -> Any:
    arguments = {"path": str(run_dir.path), "job_name": job_name}
    return dg.build_reconstructable_job(__name__, job_of_mission.__name__, reconstructable_kwargs=arguments)


def warm_up() -> None:
    """Loads what a run would, in a worker that waits for one."""
    with open_instance(load_settings()):
        job_of_kind(kind := kind_named(DEFAULT_KIND), "mission")
    kind.controls.warm_up()
    preload(EMBEDDER)
    gc.freeze()


def job_of_mission(path: str, job_name: str) -> dg.JobDefinition:
    """From the mission's own graph, here or on a worker. No other kind is loaded."""
    return job_of_kind(kind_of(RunDir(Path(path))), job_name)


@cache
def job_of_kind(kind: MissionKind[Any], name: str) -> dg.JobDefinition:
    job = jobs_of(kind)[name]
    definitions = dg.Definitions(assets_of(kind), jobs=[job], resources=RESOURCES, executor=mission_executor)
    return definitions.resolve_job_def(job.name)


def _run_unrecorded(mission: Mission, keys: list[dg.AssetKey]) -> bool:
    """A directory elsewhere is no partition of this home, so its run leaves no trace in Dagster's history."""
    with dg.DagsterInstance.ephemeral(settings={"telemetry": {"enabled": False}}) as instance:
        instance.add_dynamic_partitions(partitions_name(mission.kind.name), [mission.mission_id])
        result = job_of_kind(mission.kind, "mission").execute_in_process(
            run_config=QUIET,
            instance=instance,
            partition_key=mission.mission_id,
            asset_selection=keys,
            run_id=mission.lease.token,
            raise_on_error=False,
        )
    return result.success
