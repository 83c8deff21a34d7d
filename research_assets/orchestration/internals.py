"""Every use of what Dagster does not mark as public. The release is pinned, and the tests exercise each of these."""

import queue
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any

import dagster as dg
from dagster._core.execution.api import ExecuteRunWithPlanIterable, execute_run
from dagster._core.execution.context.system import PlanExecutionContext
from dagster._core.execution.context.system import PlanOrchestrationContext as PlanOrchestrationContext
from dagster._core.execution.context_creation_job import PlanExecutionContextManager
from dagster._core.execution.plan.execute_plan import dagster_event_sequence_for_step
from dagster._core.execution.plan.plan import ExecutionPlan as ExecutionPlan
from dagster._core.execution.plan.step import ExecutionStep
from dagster._core.execution.retries import RetryMode as RetryMode
from dagster._core.instance.ref import InstanceRef
from dagster._core.launcher.base import LaunchRunContext as LaunchRunContext
from dagster._core.remote_origin import RegisteredCodeLocationOrigin, RemoteJobOrigin, RemoteRepositoryOrigin
from dagster._utils.hosted_user_process import recon_job_from_origin
from dagster._utils.interrupts import pop_captured_interrupt as pop_captured_interrupt

from research_assets.providers.background import in_background

LOCATION_NAME = "research_assets"
DEFINITIONS_MODULE = "research_assets.definitions"
PARTITION_TAG = "dagster/partition"
MANY_RUNS_TAGS = ("dagster/backfill", "dagster/schedule_name")
QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def execute_here(
    instance: dg.DagsterInstance, job: Any, run_id: str, partition: str, assets: Collection[dg.AssetKey] | None
) -> bool:
    """Runs a reconstructable job in this process. With an origin, the UI can re-execute the run."""
    selection = None if assets is None else frozenset(assets)
    repository = RemoteRepositoryOrigin(RegisteredCodeLocationOrigin(LOCATION_NAME), "__repository__")
    run = instance.create_run_for_job(
        job.get_subset(asset_selection=selection).get_definition(),
        run_id=run_id,
        run_config=QUIET,
        tags={**job.get_definition().run_tags, PARTITION_TAG: partition},
        asset_selection=selection,
        remote_job_origin=RemoteJobOrigin(repository, job.job_name),
    )
    return execute_run(job, run, instance).success


def reference_to(instance: dg.DagsterInstance) -> str:
    return dg.serialize_value(instance.get_ref())


def execute_stored(reference: str, run_id: str) -> bool:
    """Executes a run that the queue has released."""
    with dg.DagsterInstance.from_ref(dg.deserialize_value(reference, InstanceRef)) as instance:
        run = instance.get_run_by_id(run_id)
        assert run is not None
        assert run.job_code_origin is not None
        if run.status == dg.DagsterRunStatus.CANCELING:
            mark_cancelled(instance, run, "Terminated before it began.")
            return True
        return execute_run(recon_job_from_origin(run.job_code_origin), run, instance).success


def instance_at(home: Path) -> dg.DagsterInstance:
    return dg.DagsterInstance.from_config(str(home))


def add_run_tags(instance: dg.DagsterInstance, run_id: str, tags: dict[str, str]) -> None:
    instance.add_run_tags(run_id, tags)


def mark_failed(instance: dg.DagsterInstance, run: dg.DagsterRun, message: str) -> None:
    instance.report_run_failed(run, message)


def mark_cancelling(instance: dg.DagsterInstance, run: dg.DagsterRun) -> None:
    instance.report_run_canceling(run)


def mark_cancelled(instance: dg.DagsterInstance, run: dg.DagsterRun, message: str) -> None:
    instance.report_run_canceled(run, message)


def last_event_time(instance: dg.DagsterInstance, run_id: str) -> float:
    latest = instance.get_records_for_run(run_id, limit=1, ascending=False).records
    return latest[0].timestamp if latest else 0


def delete_run(instance: dg.DagsterInstance, run_id: str) -> None:
    """On SQLite, Dagster empties a run's own database file but leaves it there."""
    instance.delete_run(run_id)
    for path in Path(instance.root_directory, "history", "runs").glob(f"{run_id}.db*"):
        path.unlink(missing_ok=True)


def execute_in_threads(context: PlanOrchestrationContext) -> Iterator[dg.DagsterEvent]:
    """Dagster's in-process execution, with each ready step in a thread of its own."""
    manager = PlanExecutionContextManager(
        job=context.job,
        retry_mode=context.retry_mode,
        execution_plan=context.execution_plan,
        run_config=context.run_config,
        dagster_run=context.dagster_run,
        instance=context.instance,
        raise_on_error=False,
        output_capture=context.output_capture,
    )
    yield from ExecuteRunWithPlanIterable(context.execution_plan, _threaded_steps, manager)


def forward_events(events: Callable[[], Iterator[dg.DagsterEvent]], into: "queue.Queue[Any]", last: object) -> None:
    """In a thread, puts each event into the queue, then any exception, then `last`."""

    def forward() -> None:
        try:
            for event in events():
                into.put(event)
        except BaseException as error:
            into.put(error)
        finally:
            into.put(last)

    in_background(forward)


def _threaded_steps(job_context: PlanExecutionContext, execution_plan: ExecutionPlan) -> Iterator[dg.DagsterEvent]:
    arrivals: queue.Queue[dg.DagsterEvent | BaseException | ExecutionStep] = queue.Queue()
    with execution_plan.start(retry_mode=job_context.retry_mode) as active:

        def start(step: ExecutionStep) -> None:
            step_context = job_context.for_step(step, active.get_known_state())
            forward_events(lambda: dagster_event_sequence_for_step(step_context), arrivals, step)

        running = 0
        while running or not active.is_complete:
            for step in active.get_steps_to_execute():
                start(step)
                running += 1
            if running:
                arrival = arrivals.get()
                if isinstance(arrival, BaseException):
                    raise arrival
                if isinstance(arrival, dg.DagsterEvent):
                    yield arrival
                    active.handle_event(arrival)
                else:
                    running -= 1
                    active.verify_complete(job_context, arrival.key)
            yield from active.plan_events_iterator(job_context)
