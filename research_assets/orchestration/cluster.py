"""Steps on Celery workers, through Redis. Needs the `cluster` extra."""

import os
from collections.abc import Iterator
from importlib import import_module
from typing import Any

import dagster as dg

from research_assets.engine.mission import Mission
from research_assets.engine.watch_settings import watch_settings
from research_assets.engine.watches import watch_of
from research_assets.errors import BadInputError, ResearchError
from research_assets.orchestration.internals import (
    DEFINITIONS_MODULE,
    ExecutionPlan,
    PlanOrchestrationContext,
    RetryMode,
    add_run_tags,
)
from research_assets.orchestration.runs import FORCED_TAG, SCHEDULED_TAG
from research_assets.settings import Settings, reveal

try:
    from celery.signals import task_postrun, task_prerun
    from dagster_celery.core_execution_loop import core_celery_execution_loop
    from dagster_celery.executor import CeleryExecutor, _submit_task
    from dagster_celery.make_app import make_app
    from dagster_celery.tasks import create_task
    from redis import Redis, RedisError

    from research_assets.orchestration.redelivery import Delivery, Heartbeat
except ImportError:
    raise BadInputError(
        'RESEARCH_BROKER_URL needs the cluster extra: pip install ".[cluster]" in the checkout.'
    ) from None

_CELERY_OPTIONS = {
    # A step that a dead worker had only reserved would otherwise wait an hour.
    "worker_disable_prefetch": True,
    "broker_connection_retry_on_startup": True,
    "result_expires": 3600,
}


def celery_executor(settings: Settings) -> Any:
    """Built here and not from run config, which Dagster stores: the URL may hold a password."""
    url = reveal(settings.broker_url)
    return CeleryExecutor(RetryMode.DISABLED, broker=url, backend=url, config_source=_CELERY_OPTIONS)


def execute_on_workers(
    mission: Mission, context: PlanOrchestrationContext, plan: ExecutionPlan
) -> Iterator[dg.DagsterEvent]:
    try:
        check_broker(mission.settings)
    except ResearchError as error:
        mission.errors.append(error)
        raise
    tags = {FORCED_TAG: ",".join(mission.forced)}
    if mission.settings == watch_settings(mission.run_dir, mission.settings) and watch_of(mission.run_dir):
        tags[SCHEDULED_TAG] = "true"
    add_run_tags(context.instance, context.run_id, tags)
    with _redis(mission.settings) as redis:
        yield from core_celery_execution_loop(
            context, plan, lambda *step: Delivery(redis, lambda: _submit_task(*step), mission.errors)
        )


def _redis(settings: Settings) -> Redis:
    return Redis.from_url(reveal(settings.broker_url), socket_connect_timeout=5, socket_timeout=5)


def check_broker(settings: Settings) -> None:
    try:
        with _redis(settings) as redis:
            redis.ping()
    except (RedisError, ValueError) as error:
        raise ResearchError(
            f"Redis cannot be reached ({settings.redact(str(error))}). Check RESEARCH_BROKER_URL."
        ) from None


def count_workers(settings: Settings) -> int:
    check_broker(settings)
    if not (replies := make_app(celery_executor(settings).app_args()).control.ping(timeout=3)):
        raise ResearchError("No worker answers. Start one with `research worker`.")
    return len(replies)


def serve_as_worker(settings: Settings, concurrency: int) -> None:
    # Loaded before the pool forks, so that its processes share the memory and start at once.
    import_module(DEFINITIONS_MODULE)

    check_broker(settings)
    app = make_app(celery_executor(settings).app_args())
    create_task(app)
    heartbeat = Heartbeat(_redis(settings))
    task_prerun.connect(heartbeat.start)
    task_postrun.connect(heartbeat.stop)
    name = f"research-{os.getpid()}@%h"
    app.worker_main(
        ["worker", "--queues=dagster", f"--concurrency={concurrency}", f"--hostname={name}", "--loglevel=warning"]
    )
