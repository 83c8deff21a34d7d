"""Every use of what dagster-celery does not mark as public. It is apart from `internals`, since it needs an extra."""

import logging
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import dagster as dg
from celery import Celery, Task
from celery.exceptions import Ignore
from dagster_celery.core_execution_loop import core_celery_execution_loop
from dagster_celery.defaults import broker_transport_options
from dagster_celery.executor import CeleryExecutor, _submit_task
from dagster_celery.make_app import make_app
from dagster_celery.tasks import create_task
from filelock import FileLock, Timeout

from research_assets.orchestration.internals import ExecutionPlan, PlanOrchestrationContext, RetryMode
from research_assets.settings import Settings, reveal

_RESEND_AFTER_S = 20
_OPTIONS = {
    # A step that no worker has finished in that many seconds is sent again. The default is an hour.
    "task_acks_late": True,
    "broker_transport_options": broker_transport_options | {"visibility_timeout": 15, "unacked_restore_throttle": 1},
    "worker_disable_prefetch": True,
    "broker_connection_retry_on_startup": True,
    "result_expires": 3600,
}


class _StepTask(Task):  # type: ignore[misc]
    """Runs a step once. Redis cannot tell a slow worker from a dead one, so it also resends steps that are running."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        lock = self.locks / f"{self.request.id}.lock"
        with suppress(Timeout), FileLock(lock, timeout=0):
            try:
                if not self.AsyncResult(self.request.id).ready():
                    return self.run(*args, **kwargs)
            finally:
                lock.unlink(missing_ok=True)
        logging.getLogger(__name__).warning("A slow step was sent again. The first copy stands.")
        raise Ignore


class _SentStep:
    """A step's result. The step is sent again, ever more rarely, until it has one.

    Redis hands a step over before Celery notes who has it, so late acknowledgement misses a death in between.
    """

    def __init__(self, app: Any, *args: Any, **options: Any) -> None:
        self._send = partial(Celery.send_task, app, *args, **options)
        result = self._result = self._send()
        self.get, self.revoke = result.get, result.revoke
        self._sent_at, self._patience_s = time.monotonic(), _RESEND_AFTER_S

    def ready(self) -> bool:
        if not (is_ready := bool(self._result.ready())) and time.monotonic() > self._sent_at + self._patience_s:
            self._send(task_id=self._result.id)
            self._sent_at, self._patience_s = time.monotonic(), 2 * self._patience_s
        return is_ready


def _submit(app: Any, *step: Any) -> Any:
    app.send_task = partial(_SentStep, app)
    return _submit_task(app, *step)


def app_args(settings: Settings) -> dict[str, Any]:
    """Celery's arguments. They are not in run config, which Dagster stores: the URL may hold a password."""
    url = reveal(settings.broker_url)
    return dict(CeleryExecutor(RetryMode.DISABLED, broker=url, backend=url, config_source=_OPTIONS).app_args())


def worker_app(settings: Settings) -> Any:
    app = make_app(app_args(settings))
    create_task(app, base=_StepTask, locks=settings.dagster_home / "steps")
    return app


def execute_steps(context: PlanOrchestrationContext, plan: ExecutionPlan) -> Iterator[dg.DagsterEvent]:
    yield from core_celery_execution_loop(context, plan, _submit)
