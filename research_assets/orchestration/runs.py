"""Ties a Dagster run to its mission, and keeps Dagster's picture of the missions true."""

import re
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, get_args

import dagster as dg

from research_assets.engine.creation import task_for_query
from research_assets.engine.kind import MissionKind, MissionResults
from research_assets.engine.lifecycle import (
    Refresh,
    create,
    mission_open_here,
    open_mission,
    record_invalid,
    set_skipped,
)
from research_assets.engine.mission import Mission
from research_assets.engine.stored import kind_name_of, ledger_of
from research_assets.engine.watches import watch_settings
from research_assets.errors import BadInputError, InvalidArtifactError, ResearchError
from research_assets.orchestration.internals import (
    LOCATION_NAME,
    PARTITION_TAG,
    delete_partition_events,
    delete_run,
    last_event_time,
    mark_cancelled,
    mark_failed,
)
from research_assets.orchestration.metadata import metadata_as_stored
from research_assets.orchestration.naming import KIND_TAG, asset_key, kind_name_of_run, partitions_name, prefixed
from research_assets.registry import all_kinds, kind_named, kind_of
from research_assets.settings import Settings, load_settings
from research_assets.store.lease import Lease, LeaseLostError
from research_assets.store.run_dir import RunDir, is_mission_id

MISSION_DEADLINE_S = 1800
FORCED_TAG = "research/forced"
SCHEDULED_TAG = "research/scheduled"
LAUNCHER_TAG = "research/launcher"
LAUNCHED_TAG = "research/launched"

_REFRESH_RUNS_KEPT = 30
# A run takes its lease within moments of starting, and ends within moments of letting go.
_QUIET_FOR_DEAD_S = 30
_UNDER_WAY = [dg.DagsterRunStatus.STARTED, dg.DagsterRunStatus.CANCELING]
_WAITING = [dg.DagsterRunStatus.QUEUED, dg.DagsterRunStatus.NOT_STARTED, dg.DagsterRunStatus.STARTING]


@contextmanager
def mission_of_run(instance: dg.DagsterInstance, run: dg.DagsterRun) -> Iterator[Mission]:
    """The run's mission: as this process already holds it, as another does for a worker, or else taken now."""
    if mission := mission_open_here(run.run_id):
        yield mission
        return
    settings = load_settings()
    if PARTITION_TAG not in run.tags:
        raise BadInputError("Choose one mission, the partition, to run this for.")
    run_dir = RunDir.of(settings.runs_dir, run.tags[PARTITION_TAG])
    if SCHEDULED_TAG in run.tags:
        settings = watch_settings(run_dir, settings)
    if FORCED_TAG in run.tags and (lease := Lease(run_dir, run.run_id)).valid:
        with lease.attended():
            yield Mission(kind_of(run_dir), lease, settings, forced=run.tags[FORCED_TAG].split(","))
        return
    # A run that was deleted with its mission must not create it anew.
    if (stored := instance.get_run_by_id(run.run_id)) is None or stored.is_finished:
        raise LeaseLostError("This step's run has already ended.")
    kind = _kind_to_run(run, run_dir, settings)
    with ExitStack() as stack:
        try:
            mission = stack.enter_context(open_mission(kind, run_dir, settings, run.run_id, refresh=_refresh_of(run)))
        except InvalidArtifactError as error:
            record_invalid(kind, run_dir, settings, run.run_id, error)
            raise
        if len(selected := [key.path[-1] for key in run.asset_selection or ()]) == 1:
            set_skipped(mission, (), selected)
        update_instance(instance, mission)
        yield mission


def update_instance(instance: dg.DagsterInstance, mission: Mission) -> None:
    """Tells Dagster what it may not know: the partition, the death of the last run, and the edits just taken in."""
    kind_name, name = mission.kind.name, mission.run_dir.name
    instance.add_dynamic_partitions(partitions_name(kind_name), [name])
    dead = mission.lease.predecessor and instance.get_run_by_id(mission.lease.predecessor)
    if dead and not dead.is_finished:
        mark_failed(instance, dead, "Its process died.")
    records = ledger_of(mission.run_dir).phases
    for phase in mission.edited:
        edit = new_version(mission.results(), phase, records[phase].output or "", "Edited by hand.", mission.settings)
        instance.report_runless_asset_event(edit)
    refreshes = dg.RunsFilter(job_name=prefixed(kind_name, "refresh"), tags={PARTITION_TAG: name})
    for run in _runs(instance, refreshes)[_REFRESH_RUNS_KEPT:]:
        delete_run(instance, run.run_id)


def new_version(
    results: MissionResults, name: str, version: str, description: str, settings: Settings
) -> dg.AssetMaterialization:
    """A materialization outside any run. Unlike an observation, it marks the asset's children as unsynced."""
    tags = {"dagster/data_version": version, "dagster/data_version_is_user_provided": "true"}
    metadata = metadata_as_stored(results.kind.graph[name], results, settings)
    return dg.AssetMaterialization(
        asset_key(results.kind.name, name), description, metadata, results.run_dir.name, tags
    )


def fail_dead_runs(instance: dg.DagsterInstance, settings: Settings, *, quiet_s: float = _QUIET_FOR_DEAD_S) -> int:
    """Dagster does not notice a killed run, which would keep its place in the queue for good."""
    under_way = _runs(instance, dg.RunsFilter(statuses=_UNDER_WAY))
    dead = [run for run in under_way if _is_dead(instance, run, settings, quiet_s)]
    for run in dead:
        mark_failed(instance, run, "Its process died. `research resume` continues the mission.")
    return len(dead)


def busy_partitions(instance: dg.DagsterInstance) -> set[str]:
    return {run.tags.get(PARTITION_TAG, "") for run in _runs(instance, dg.RunsFilter(statuses=_WAITING + _UNDER_WAY))}


def cancel_queued_runs(instance: dg.DagsterInstance, partition: str) -> int:
    queued = _runs(instance, dg.RunsFilter(statuses=[dg.DagsterRunStatus.QUEUED], tags={PARTITION_TAG: partition}))
    for run in queued:
        mark_cancelled(instance, run, "Cancelled with `research cancel`.")
    return len(queued)


def delete_partition(instance: dg.DagsterInstance, name: str, *, is_ours: bool = False) -> bool:
    """Removes a mission's partition, runs and events. False, and nothing is removed, if Dagster has no such mission."""
    kinds = [kind for kind in all_kinds() if instance.has_dynamic_partition(partitions_name(kind.name), name)]
    if not (kinds or is_ours):
        return False
    for run in _runs(instance, dg.RunsFilter(tags={PARTITION_TAG: name})):
        # The instance may be shared with other code locations.
        if (origin := run.remote_job_origin) is None or origin.location_name == LOCATION_NAME or KIND_TAG in run.tags:
            for launcher in _runs(instance, dg.RunsFilter(tags={LAUNCHED_TAG: run.run_id})):
                delete_run(instance, launcher.run_id)
            delete_run(instance, run.run_id)
    for kind in kinds:
        delete_partition_events(instance, [asset_key(kind.name, phase) for phase in kind.graph], name)
        instance.delete_dynamic_partition(partitions_name(kind.name), name)
    return True


def _kind_to_run(run: dg.DagsterRun, run_dir: RunDir, settings: Settings) -> MissionKind[Any]:
    """The mission's kind, which must be the one that the run's assets were made from."""
    defined, name = kind_named(kind_name_of_run(run)), run_dir.name
    if not run_dir.exists():
        if re.search(r"-[0-9a-f]{6}$", name):
            raise ResearchError(
                f"The run directory of {name} is gone. Launch the job new_mission to research it again."
            )
        # A partition added in the UI has no task, so its key serves as the query.
        create(run_dir, task_for_query(defined, re.sub(r"[-_]+", " ", name), settings, mission_id=name), run.run_id)
    if (actual := kind_name_of(run_dir)) != defined.name:
        raise BadInputError(f"{name} is a {actual} mission, and these assets are for {defined.name} missions.")
    kind = kind_of(run_dir)
    if [(p.name, p.needs) for p in defined.phases] != [(p.name, p.needs) for p in kind.phases]:
        raise BadInputError(f"{name} has an earlier form of this graph. Run `research resume {name}`.")
    return kind


def _refresh_of(run: dg.DagsterRun) -> Refresh | None:
    if run.parent_run_id and run.step_keys_to_execute:
        return None  # Re-executing part of a refresh continues its round.
    return next((job for job in get_args(Refresh) if run.job_name == prefixed(kind_name_of_run(run), job)), None)


def _is_dead(instance: dg.DagsterInstance, run: dg.DagsterRun, settings: Settings, quiet_s: float) -> bool:
    partition = run.tags.get(PARTITION_TAG, "")
    run_dir = RunDir.of(settings.runs_dir, partition) if is_mission_id(partition) else None
    # The instance may be shared with other code locations, whose runs are none of our business.
    is_ours = run.job_name == "new_mission" or LAUNCHER_TAG in run.tags or (run_dir is not None and run_dir.exists())
    if not is_ours or (run_dir and Lease(run_dir, run.run_id).valid):
        return False
    if launched := LAUNCHED_TAG in run.tags and instance.get_run_by_id(run.tags[LAUNCHED_TAG]):
        return _is_dead(instance, launched, settings, quiet_s)
    return time.time() - last_event_time(instance, run.run_id) >= quiet_s


def _runs(instance: dg.DagsterInstance, wanted: dg.RunsFilter) -> list[dg.DagsterRun]:
    """Newest first."""
    return [record.dagster_run for record in instance.get_run_records(wanted)]
