"""What Dagster's daemon does: a schedule refreshes the watched missions, and a sensor follows the runs directory."""

import math
import time
from collections.abc import Iterator
from itertools import islice
from typing import Any

import dagster as dg

from research_assets.engine.kind import MissionKind, MissionResults
from research_assets.engine.stored import kind_name_of, record_of
from research_assets.engine.watches import due_missions
from research_assets.errors import InvalidArtifactError
from research_assets.models.base import now
from research_assets.orchestration.internals import PARTITION_TAG
from research_assets.orchestration.naming import asset_key, partitions_name, prefixed
from research_assets.orchestration.runs import SCHEDULED_TAG, busy_partitions, fail_dead_runs, new_version
from research_assets.registry import all_kinds
from research_assets.settings import load_settings
from research_assets.store.documents import stored_hash
from research_assets.store.lease import is_leased
from research_assets.store.ledger import PHASE_FILE
from research_assets.store.run_dir import RunDir, all_missions

# More than a machine can finish in a minute. The rest are still due at the next tick.
_MAX_WAITING_RUNS = 100
_REGISTERED_PER_TICK = 50
# File times can be coarse, and a shared disk's clock can lag.
_CLOCK_SLACK_S = 5


def schedule_of(kind_name: str, refresh_job: Any) -> dg.ScheduleDefinition:
    @dg.schedule(
        name=prefixed(kind_name, "refresh_watched"),
        job=refresh_job,
        cron_schedule="* * * * *",
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def refresh_watched(context: dg.ScheduleEvaluationContext) -> Iterator[dg.RunRequest | dg.SkipReason]:
        """Refreshes each watched mission that is due. After downtime, each is refreshed once."""
        due, problems = due_missions(load_settings().runs_dir, now())
        for problem in problems:
            context.log.warning(problem)
        busy = busy_partitions(context.instance)
        waiting = (run_dir.name for run_dir in due if run_dir.name not in busy and kind_name_of(run_dir) == kind_name)
        if not (names := list(islice(waiting, max(_MAX_WAITING_RUNS - len(busy), 0)))):
            yield dg.SkipReason("No watched mission is due.")
            return
        context.instance.add_dynamic_partitions(partitions_name(kind_name), names)
        yield from (dg.RunRequest(run_key=name, tags={PARTITION_TAG: name, SCHEDULED_TAG: "true"}) for name in names)

    return refresh_watched


@dg.sensor(minimum_interval_seconds=10, default_status=dg.DefaultSensorStatus.RUNNING)
def sync_missions(context: dg.SensorEvaluationContext) -> dg.SensorResult:
    """Registers run directories that Dagster does not know, reports hand edits, and fails runs whose process died."""
    settings, started = load_settings(), time.time()
    dead = fail_dead_runs(context.instance, settings)
    since = float(context.cursor or 0) - _CLOCK_SLACK_S
    known = {
        kind.name: set(context.instance.get_dynamic_partitions(partitions_name(kind.name))) for kind in all_kinds()
    }
    missions = all_missions(settings.runs_dir)
    unknown = [(kind_name_of(m), m) for m in missions if not any(m.name in names for names in known.values())]
    found: list[dg.AssetMaterialization] = []
    edits: list[dg.AssetMaterialization] = []
    requests = []
    for kind in all_kinds():
        if new := [run_dir for kind_name, run_dir in unknown if kind_name == kind.name][:_REGISTERED_PER_TICK]:
            requests.append(dg.AddDynamicPartitionsRequest(partitions_name(kind.name), [m.name for m in new]))
        for run_dir in new:
            found += _unseen_versions(context, kind, run_dir, 0, "Found in the runs directory.")
        for run_dir in (run_dir for run_dir in missions if run_dir.name in known[kind.name]):
            # Whatever is older than phase.json, a run has already reported.
            after = max(since, _changed_at(run_dir, PHASE_FILE))
            edits += _unseen_versions(context, kind, run_dir, after, "Changed outside a run.")
    registered = sum(len(request.partition_keys) for request in requests)
    return dg.SensorResult(
        skip_reason=f"Registered {registered} missions, reported {len(edits)} edits, and failed {dead} dead runs.",
        dynamic_partitions_requests=requests,
        asset_events=[*found, *edits],
        cursor=str(started),
    )


def _unseen_versions(
    context: dg.SensorEvaluationContext, kind: MissionKind[Any], run_dir: RunDir, since: float, description: str
) -> Iterator[dg.AssetMaterialization]:
    """Of each artifact touched since then whose content Dagster has not seen."""
    touched = [phase for phase in kind.graph.values() if _changed_at(run_dir, phase.file_name) > since]
    if not touched or is_leased(run_dir):
        return
    for phase in touched:
        try:
            record = record_of(run_dir, phase.name)
            version = stored_hash(run_dir.read(phase.file_name, phase.model)) if phase.model else record.output
        except InvalidArtifactError as error:
            context.log.warning(f"{run_dir.name}: {error}")
            continue
        key = asset_key(kind.name, phase.name)
        if version and version != _version_in_dagster(context.instance, run_dir.name, key):
            yield new_version(MissionResults(kind, run_dir), phase.name, version, description, load_settings())


def _changed_at(run_dir: RunDir, file_name: str) -> float:
    try:
        # ctime too, since a file that is moved into place keeps its mtime.
        status = (run_dir.path / file_name).stat()
    except OSError:
        return -math.inf
    return max(status.st_mtime, status.st_ctime)


def _version_in_dagster(instance: dg.DagsterInstance, partition: str, asset: dg.AssetKey) -> str | None:
    wanted = dg.AssetRecordsFilter(asset, asset_partitions=[partition])
    latest = instance.fetch_materializations(wanted, limit=1).records
    materialization = latest[0].asset_materialization if latest else None
    return (materialization.tags or {}).get("dagster/data_version") if materialization else None
