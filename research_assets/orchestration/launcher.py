"""The job that creates a mission from a query typed into the UI, and the sensor that then starts it."""

import time
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

import dagster as dg

from research_assets.engine.alerts import start_watch
from research_assets.engine.creation import run_dir_for, task_for_query
from research_assets.engine.kind import MissionKind
from research_assets.engine.lifecycle import create, is_finished
from research_assets.engine.results import Results
from research_assets.engine.watches import next_due
from research_assets.errors import BadInputError
from research_assets.models.base import now
from research_assets.orchestration.internals import LOCATION_NAME, PARTITION_TAG, add_run_tags
from research_assets.orchestration.naming import KIND_TAG, asset_key, partitions_name, prefixed
from research_assets.orchestration.resources import as_step_failure
from research_assets.orchestration.runs import LAUNCHER_TAG
from research_assets.settings import load_settings

# On a launcher's run, these tell the sensor what to start.
_MISSION_TAG = "research/launch_mission"
_JOB_TAG = "research/launch_job"
# The database's clock may be another machine's.
_CLOCK_SLACK_S = 60

# The colon makes the Launchpad put it in quotes, where `#` starts no comment. Only an apostrophe needs care there.
_QUOTED_PLACEHOLDER = "Type your query in place of this: write an apostrophe twice"
_BLOCK_PLACEHOLDER = "Type your query in place of this line"
_FORM = f"""query: >-
  {_BLOCK_PLACEHOLDER}

# Optional:
# watch_every: 1d
# alert_below: 450
# options: [max_candidates=5, region=de-DE]
"""
_FIELDS = {
    "query": dg.Field(str, default_value=_QUOTED_PLACEHOLDER, description="What to research."),
    "watch_every": dg.Field(str, default_value="", description="Optional: refresh this often, as 1d, 6h or cron."),
    "alert_below": dg.Field(
        dg.Noneable(float), default_value=None, description="With watch_every: alert on an offer under this."
    ),
    "options": dg.Field([str], default_value=[], description="KEY=VALUE, as for `research run --set`."),
}


def launch_form_path(kind_name: str) -> str:
    """The Launchpad with the query as a YAML block, in which every character is plain text."""
    job = prefixed(kind_name, "new_mission")
    return f"/locations/{LOCATION_NAME}/jobs/{job}/playground/setup?config={quote(_FORM, safe='')}"


class NewMission(dg.Config):
    query: str
    watch_every: str = ""
    alert_below: float | None = None
    options: list[str] = []  # noqa: RUF012


def launcher_of(kind: MissionKind[Any]) -> dg.JobDefinition:
    @dg.op(name=prefixed(kind.name, "create_and_queue"), out=dg.Out(dg.Nothing))
    def create_and_queue(context: dg.OpExecutionContext, config: NewMission) -> None:
        """Writes task.json, adds the partition and asks for the mission's run."""
        with as_step_failure():
            _create(kind, context, config)

    @dg.config_mapping(config_schema=_FIELDS)
    def flat_config(config: dict[str, Any]) -> dict[str, Any]:
        return {"ops": {create_and_queue.name: {"config": config}}}

    @dg.job(
        name=prefixed(kind.name, "new_mission"),
        description=f"Start here: [open the form]({launch_form_path(kind.name)}), type a query, and launch.",
        config=flat_config,
        executor_def=dg.in_process_executor,
        resource_defs={"io_manager": dg.mem_io_manager},
        run_tags={LAUNCHER_TAG: "true", KIND_TAG: kind.name},
    )
    def new_mission() -> None:
        create_and_queue()

    return new_mission


def launch_sensor(jobs: Sequence[Any]) -> dg.SensorDefinition:
    @dg.sensor(jobs=jobs, minimum_interval_seconds=1, default_status=dg.DefaultSensorStatus.RUNNING)
    def launch_missions(context: dg.SensorEvaluationContext) -> dg.SensorResult:
        """Starts the missions that the launch form has created."""
        started, since = time.time(), max(float(context.cursor or 0) - _CLOCK_SLACK_S, 0)
        finished = dg.RunsFilter(
            tags={LAUNCHER_TAG: "true"},
            statuses=[dg.DagsterRunStatus.SUCCESS],
            updated_after=datetime.fromtimestamp(since, UTC),
        )
        launchers = [record.dagster_run for record in context.instance.get_run_records(finished, ascending=True)]
        # The run key makes Dagster start each only once, however often it is asked.
        requests = [
            dg.RunRequest(run_key=run.run_id, job_name=run.tags[_JOB_TAG], tags={PARTITION_TAG: run.tags[_MISSION_TAG]})
            for run in launchers
            if run.tags.get(_JOB_TAG) in {job.name for job in jobs}
        ]
        return dg.SensorResult(run_requests=requests, cursor=str(started))

    return launch_missions


def _create(kind: MissionKind[Any], context: dg.OpExecutionContext, config: NewMission) -> None:
    if config.query.strip() in (_QUOTED_PLACEHOLDER, _BLOCK_PLACEHOLDER):
        raise BadInputError("Type a query in place of the placeholder, then launch again.")
    if config.watch_every:
        next_due(config.watch_every, now())
    settings = load_settings()
    task = task_for_query(kind, config.query, settings, config.options)
    run_dir = run_dir_for(task, settings)
    create(run_dir, task, context.run_id)
    if config.watch_every:
        start_watch(Results(kind, run_dir), config.watch_every, config.alert_below, notifies=bool(settings.notify_urls))
    job_name = prefixed(kind.name, "rediscover" if is_finished(kind, run_dir) else "mission")
    context.instance.add_dynamic_partitions(partitions_name(kind.name), [run_dir.name])
    # A launch through GraphQL lacks the job's own tags.
    tags = {LAUNCHER_TAG: "true", _MISSION_TAG: run_dir.name, _JOB_TAG: job_name}
    add_run_tags(context.instance, context.run_id, tags)
    runs = f"/runs?q%5B0%5D={quote(f'tag:{PARTITION_TAG}={run_dir.name}', safe='')}"
    report = f"/assets/{asset_key(kind.name, kind.last.name).to_user_string()}?view=partitions&partition={run_dir.name}"
    context.log.info(f"Mission {run_dir.name} starts in a few seconds: {runs}")
    context.add_output_metadata(
        {
            "mission run": dg.MetadataValue.url(runs),
            "report": dg.MetadataValue.url(report),
            "directory": dg.MetadataValue.path(run_dir.path),
        }
    )
