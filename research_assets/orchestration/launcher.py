"""The job that creates a mission from a query typed into the UI, runs it, and ends as it does."""

import uuid
from typing import Any
from urllib.parse import quote

import dagster as dg

from research_assets.engine.alerts import checked_watch, start_watch
from research_assets.engine.creation import run_dir_for, task_for_query
from research_assets.engine.kind import MissionKind, MissionResults
from research_assets.engine.lifecycle import create, is_finished
from research_assets.engine.stored import recorded_error
from research_assets.errors import BadInputError
from research_assets.orchestration.assets import as_step_failure
from research_assets.orchestration.environment import app_address, lineage_path
from research_assets.orchestration.internals import LOCATION_NAME, add_run_tags, execute_here
from research_assets.orchestration.naming import KIND_TAG, partitions_name, prefixed
from research_assets.orchestration.running import reconstructable_job
from research_assets.orchestration.runs import LAUNCHED_TAG, LAUNCHER_TAG
from research_assets.settings import load_settings
from research_assets.store.run_dir import RunDir

_PLACEHOLDER = "Type your query in place of these words"
_FIELDS = {
    # The tab makes the plain Launchpad show double quotes, in which an apostrophe, a colon and `#` are plain text.
    "query": dg.Field(str, default_value=f"{_PLACEHOLDER}\t", description="What to research."),
    "watch_every": dg.Field(str, default_value="", description="Optional: refresh this often, as 1d, 6h or cron."),
    "options": dg.Field([str], default_value=[], description="KEY=VALUE, as for `research run --set`."),
}
_ALERT_BELOW = dg.Field(dg.Noneable(float), default_value=None, description="With watch_every: alert under this price.")


def launch_form_path(kind: MissionKind[Any]) -> str:
    """The path of the Launchpad with the query as a YAML block, in which every character is plain text."""
    alert = "# alert_below: 450\n" if _has_prices(kind) else ""
    form = f"query: >-\n  {_PLACEHOLDER}\n\n# Optional:\n# watch_every: 1d\n{alert}# options: [allow_partial=false]\n"
    job = prefixed(kind.name, "new_mission")
    return f"/locations/{LOCATION_NAME}/jobs/{job}/playground/setup?config={quote(form, safe='')}"


def _has_prices(kind: MissionKind[Any]) -> bool:
    return bool(kind.alerting and kind.alerting.read_amount)


class NewMission(dg.Config):
    query: str
    watch_every: str = ""
    alert_below: float | None = None
    options: list[str] = []  # noqa: RUF012


def launcher_of(kind: MissionKind[Any]) -> dg.JobDefinition:
    @dg.op(name=prefixed(kind.name, "create_and_queue"), out=dg.Out(dg.Nothing))
    def create_and_queue(context: dg.OpExecutionContext, config: NewMission) -> None:
        """Writes task.json, adds the partition and runs the mission."""
        with as_step_failure():
            _launch(kind, context, config)

    @dg.config_mapping(config_schema=_FIELDS | ({"alert_below": _ALERT_BELOW} if _has_prices(kind) else {}))
    def flat_config(config: dict[str, Any]) -> dict[str, Any]:
        return {"ops": {create_and_queue.name: {"config": config}}}

    @dg.job(
        name=prefixed(kind.name, "new_mission"),
        description=f"Start here: [open the form]({launch_form_path(kind)}), type a query, and launch.",
        config=flat_config,
        executor_def=dg.in_process_executor,
        resource_defs={"io_manager": dg.mem_io_manager},
        run_tags={LAUNCHER_TAG: "true", KIND_TAG: kind.name},
    )
    def new_mission() -> None:
        create_and_queue()

    return new_mission


def _launch(kind: MissionKind[Any], context: dg.OpExecutionContext, config: NewMission) -> None:
    run_dir, run_id = _create(kind, config, context.run_id), str(uuid.uuid4())
    context.instance.add_dynamic_partitions(partitions_name(kind.name), [run_dir.name])
    # A launch through GraphQL lacks the job's own tags.
    add_run_tags(context.instance, context.run_id, {LAUNCHER_TAG: "true", LAUNCHED_TAG: run_id})
    links = {
        "in the app": dg.MetadataValue.url(f"{app_address(load_settings())}/missions/{run_dir.name}"),
        "mission run": dg.MetadataValue.url(f"/runs/{run_id}"),
        "report": dg.MetadataValue.url(lineage_path(kind.name, kind.last.name, run_dir.name)),
        "directory": dg.MetadataValue.path(run_dir.path),
    }
    context.log_event(dg.ExpectationResult(True, "started", f"Researching {run_dir.name}.", links))
    job = reconstructable_job(run_dir, "rediscover" if is_finished(kind, run_dir) else "mission")
    succeeded = execute_here(context.instance, job, run_id, run_dir.name, None)
    if (error := recorded_error(run_dir, kind.graph)) or not succeeded:
        raise dg.Failure(error or "The mission did not finish. Its run says why.", links, allow_retries=False)
    context.add_output_metadata({"result": kind.result(MissionResults(kind, run_dir)).headline})


def _create(kind: MissionKind[Any], config: NewMission, token: str) -> RunDir:
    """Everything is checked first, so that a refused form leaves nothing behind."""
    if config.query.strip() == _PLACEHOLDER:
        raise BadInputError("Type a query in place of the placeholder, then launch again.")
    if config.alert_below is not None and not config.watch_every:
        raise BadInputError("alert_below needs watch_every, such as 1d: only a watched mission raises alerts.")
    settings = load_settings()
    task = task_for_query(kind, config.query.strip(), settings, config.options)
    if config.watch_every:
        checked_watch(kind, task.mission_id, config.watch_every, config.alert_below)
    create(run_dir := run_dir_for(task, settings), task, token)
    if config.watch_every:
        start_watch(MissionResults(kind, run_dir), settings, config.watch_every, config.alert_below)
    return run_dir
