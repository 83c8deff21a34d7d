"""The executor: holds the mission for the whole run, and runs its steps in threads or on Celery workers."""

import queue
import time
from collections.abc import Iterator
from typing import Any

import dagster as dg

from research_assets.engine.mission import Mission
from research_assets.errors import ResearchError
from research_assets.orchestration.internals import (
    ExecutionPlan,
    PlanOrchestrationContext,
    RetryMode,
    execute_in_threads,
    forward_events,
    mark_cancelling,
    pop_captured_interrupt,
)
from research_assets.orchestration.runs import MISSION_DEADLINE_S, mission_of_run
from research_assets.settings import load_settings

_WATCH_EVERY_S = 0.2


class MissionExecutor(dg.Executor):
    @property
    def retries(self) -> RetryMode:
        # Providers retry their own requests, and `research resume` a failed phase.
        return RetryMode.DISABLED

    def execute(
        self, plan_context: PlanOrchestrationContext, execution_plan: ExecutionPlan
    ) -> Iterator[dg.DagsterEvent]:
        with mission_of_run(plan_context.instance, plan_context.dagster_run) as mission:
            arrivals: queue.Queue[dg.DagsterEvent | BaseException | None] = queue.Queue()
            forward_events(lambda: self._events(mission, plan_context, execution_plan), arrivals, None)
            deadline = time.monotonic() + MISSION_DEADLINE_S
            while True:
                try:
                    arrival = arrivals.get(timeout=_WATCH_EVERY_S)
                except queue.Empty:
                    _stop_if_needed(mission, plan_context, deadline)
                    continue
                if arrival is None:
                    return
                if isinstance(arrival, BaseException):
                    raise arrival
                yield arrival
                if pop_captured_interrupt():
                    _cancel(mission, plan_context)

    def app_args(self) -> dict[str, Any]:
        """Celery's execution loop asks the run's executor for these."""
        from research_assets.orchestration.celery_internals import app_args

        return app_args(load_settings())

    def _events(
        self, mission: Mission, context: PlanOrchestrationContext, plan: ExecutionPlan
    ) -> Iterator[dg.DagsterEvent]:
        if not mission.settings.broker_url:
            return execute_in_threads(context)
        from research_assets.orchestration.cluster import execute_on_workers

        return execute_on_workers(mission, context, plan)


def _stop_if_needed(mission: Mission, context: PlanOrchestrationContext, deadline: float) -> None:
    """Steps cannot be killed, but once the run lets go of the lease they can neither ask nor write."""
    if pop_captured_interrupt() or not mission.lease.valid:
        _cancel(mission, context)
    if (died := mission.lease.lost_a_worker()) or time.monotonic() > deadline:
        cause = "A worker died" if died else "The mission ran out of time"
        mission.errors.append(ResearchError(f"{cause}. Continue with `research resume {mission.run_dir.name}`."))
        raise mission.errors[-1]


def _cancel(mission: Mission, context: PlanOrchestrationContext) -> None:
    mission.cancelled = True
    run = context.instance.get_run_by_id(context.run_id)
    if run and run.status == dg.DagsterRunStatus.STARTED:
        mark_cancelling(context.instance, run)
    raise dg.DagsterExecutionInterruptedError


@dg.executor(name="mission")
def mission_executor(_context: dg.InitExecutorContext) -> dg.Executor:
    return MissionExecutor()
