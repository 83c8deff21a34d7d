"""The job that starts a mission from a query typed into the UI."""

from typing import Any
from urllib.parse import quote

import dagster as dg

from research_assets.errors import BadInputError
from research_assets.missions.alerts import start_watch
from research_assets.missions.creation import run_dir_for, task_for_query
from research_assets.missions.holding import create, is_finished
from research_assets.missions.watching import next_due
from research_assets.models.base import now
from research_assets.orchestration.internals import LOCATION_NAME, enqueue_beside
from research_assets.orchestration.resources import as_step_failure
from research_assets.orchestration.runs import PARTITIONS_NAME
from research_assets.settings import load_settings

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
LAUNCH_FORM_PATH = f"/locations/{LOCATION_NAME}/jobs/new_mission/playground/setup?config={quote(_FORM, safe='')}"
"""The Launchpad with the query as a YAML block, in which every character is plain text."""


class NewMission(dg.Config):
    query: str
    watch_every: str = ""
    alert_below: float | None = None
    options: list[str] = []  # noqa: RUF012


@dg.op(out=dg.Out(dg.Nothing))
def create_and_queue(context: dg.OpExecutionContext, config: NewMission) -> None:
    """Writes task.json, adds the partition and queues the mission's run."""
    with as_step_failure():
        if config.query.strip() in (_QUOTED_PLACEHOLDER, _BLOCK_PLACEHOLDER):
            raise BadInputError("Type a query in place of the placeholder, then launch again.")
        if config.watch_every:
            next_due(config.watch_every, now())
        settings = load_settings()
        task = task_for_query(config.query, settings, config.options)
        run_dir = run_dir_for(task, settings)
        create(run_dir, task, context.run_id)
        if config.watch_every:
            start_watch(run_dir, config.watch_every, config.alert_below)
        job = context.repository_def.get_job("rediscover" if is_finished(run_dir) else "mission")
    context.instance.add_dynamic_partitions(PARTITIONS_NAME, [run_dir.name])
    run_id = enqueue_beside(context.instance, context.run, job, run_dir.name)
    links = {
        "mission run": dg.MetadataValue.dagster_run(run_id),
        "report": dg.MetadataValue.md(
            f"[{run_dir.name}](/assets/report?view=partitions&partition={quote(run_dir.name)})"
        ),
        "directory": dg.MetadataValue.path(run_dir.path),
    }
    context.log.info(f"Mission {run_dir.name} is queued as run {run_id}: /runs/{run_id}")
    context.add_output_metadata(links)


@dg.config_mapping(
    config_schema={
        "query": dg.Field(str, default_value=_QUOTED_PLACEHOLDER, description="What to choose."),
        "watch_every": dg.Field(str, default_value="", description="Optional: refresh this often, as 1d, 6h or cron."),
        "alert_below": dg.Field(
            dg.Noneable(float), default_value=None, description="With watch_every: alert on an offer under this."
        ),
        "options": dg.Field([str], default_value=[], description="KEY=VALUE, as for `research run --set`."),
    }
)
def _flat_config(config: dict[str, Any]) -> dict[str, Any]:
    return {"ops": {"create_and_queue": {"config": config}}}


@dg.job(
    description=f"Start here: [open the form]({LAUNCH_FORM_PATH}), type a query, and launch.",
    config=_flat_config,
    executor_def=dg.in_process_executor,
    resource_defs={"io_manager": dg.mem_io_manager},
)
def new_mission() -> None:
    create_and_queue()
