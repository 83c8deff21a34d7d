"""The schedule that serves every watch, and the sensor that keeps Dagster in step with the runs directory."""

import math
import time
from collections.abc import Iterator

import dagster as dg

from research_assets.errors import InvalidArtifactError
from research_assets.missions.graph import GRAPH
from research_assets.missions.stored import ledger_of
from research_assets.missions.watching import due_missions
from research_assets.models.base import now
from research_assets.orchestration.internals import PARTITION_TAG
from research_assets.orchestration.jobs import JOBS
from research_assets.orchestration.runs import PARTITIONS_NAME, busy_partitions, fail_dead_runs, report_version
from research_assets.settings import load_settings
from research_assets.store.documents import content_hash
from research_assets.store.lease import is_leased
from research_assets.store.ledger import PHASE_FILE
from research_assets.store.run_dir import RunDir, all_missions

# More than a machine can finish in a minute. The rest are still due at the next tick.
_MAX_WAITING_RUNS = 100
_REGISTERED_PER_TICK = 50
# File times can be coarse, and a shared disk's clock can lag.
_CLOCK_SLACK_S = 5


@dg.schedule(job=JOBS["refresh"], cron_schedule="* * * * *", default_status=dg.DefaultScheduleStatus.RUNNING)
def refresh_watched(context: dg.ScheduleEvaluationContext) -> Iterator[dg.RunRequest | dg.SkipReason]:
    """Refreshes each watched mission that is due. After downtime, each is refreshed once."""
    due, problems = due_missions(load_settings().runs_dir, now())
    for problem in problems:
        context.log.warning(problem)
    busy = busy_partitions(context.instance)
    names = [run_dir.name for run_dir in due if run_dir.name not in busy][: max(_MAX_WAITING_RUNS - len(busy), 0)]
    if not names:
        yield dg.SkipReason("No watched mission is due.")
        return
    context.instance.add_dynamic_partitions(PARTITIONS_NAME, names)
    yield from (dg.RunRequest(run_key=name, tags={PARTITION_TAG: name}) for name in names)


@dg.sensor(minimum_interval_seconds=10, default_status=dg.DefaultSensorStatus.RUNNING)
def sync_missions(context: dg.SensorEvaluationContext) -> dg.SkipReason:
    """Registers run directories that Dagster does not know, reports hand edits, and fails runs whose process died."""
    settings, instance, started = load_settings(), context.instance, time.time()
    dead = fail_dead_runs(instance, settings)
    known, since = set(instance.get_dynamic_partitions(PARTITIONS_NAME)), float(context.cursor or 0) - _CLOCK_SLACK_S
    missions = all_missions(settings.runs_dir)
    new = [run_dir for run_dir in missions if run_dir.name not in known][:_REGISTERED_PER_TICK]
    for run_dir in new:
        _report_files(context, run_dir, 0, "Found in the runs directory.")
        instance.add_dynamic_partitions(PARTITIONS_NAME, [run_dir.name])
    edits = sum(
        # Whatever is older than phase.json, a run has already reported.
        _report_files(context, run_dir, max(since, _changed_at(run_dir, PHASE_FILE)), "Changed outside a run.")
        for run_dir in missions
        if run_dir.name in known
    )
    context.update_cursor(str(started))
    return dg.SkipReason(f"Registered {len(new)} missions, reported {edits} edits, and failed {dead} dead runs.")


def _report_files(context: dg.SensorEvaluationContext, run_dir: RunDir, since: float, description: str) -> int:
    """Reports each artifact touched since then whose content Dagster has not seen."""
    touched = [phase for phase in GRAPH if _changed_at(run_dir, phase.file_name) > since]
    if not touched or is_leased(run_dir):
        return 0
    reported = 0
    for phase in touched:
        try:
            record = ledger_of(run_dir).phases.get(phase.name)
            version = (
                content_hash(run_dir.read(phase.file_name, phase.model)) if phase.model else record and record.output
            )
        except InvalidArtifactError as error:
            context.log.warning(f"{run_dir.name}: {error}")
            continue
        if version and version != _version_in_dagster(context.instance, run_dir.name, phase.name):
            report_version(context.instance, run_dir.name, phase.name, version, description)
            reported += 1
    return reported


def _changed_at(run_dir: RunDir, file_name: str) -> float:
    try:
        # ctime too, since a file that is moved into place keeps its mtime.
        status = (run_dir.path / file_name).stat()
    except OSError:
        return -math.inf
    return max(status.st_mtime, status.st_ctime)


def _version_in_dagster(instance: dg.DagsterInstance, partition: str, asset: str) -> str | None:
    latest = instance.fetch_materializations(
        dg.AssetRecordsFilter(dg.AssetKey(asset), asset_partitions=[partition]), limit=1
    ).records
    materialization = latest[0].asset_materialization if latest else None
    return (materialization.tags or {}).get("dagster/data_version") if materialization else None
