"""Steps on Celery workers, through Redis. Needs the `cluster` extra."""

import os
from collections.abc import Iterator
from importlib import import_module

import dagster as dg

from research_assets.engine.mission import Mission
from research_assets.engine.watches import watch_of, watch_settings
from research_assets.errors import BadInputError, ResearchError
from research_assets.orchestration.internals import (
    DEFINITIONS_MODULE,
    ExecutionPlan,
    PlanOrchestrationContext,
    add_run_tags,
)
from research_assets.orchestration.runs import FORCED_TAG, SCHEDULED_TAG
from research_assets.settings import Settings, reveal

try:
    from redis import Redis, RedisError

    from research_assets.orchestration.celery_internals import execute_steps, worker_app
except ImportError:
    raise BadInputError(
        'RESEARCH_BROKER_URL needs the cluster extra: pip install ".[cluster]" in the checkout.'
    ) from None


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
    yield from execute_steps(context, plan)


def check_broker(settings: Settings) -> None:
    try:
        with Redis.from_url(reveal(settings.broker_url), socket_connect_timeout=5, socket_timeout=5) as redis:
            redis.ping()
    except (RedisError, ValueError) as error:
        raise ResearchError(
            f"Redis cannot be reached ({settings.redact(str(error))}). Check RESEARCH_BROKER_URL."
        ) from None


def count_workers(settings: Settings) -> int:
    check_broker(settings)
    if not (replies := worker_app(settings).control.ping(timeout=3)):
        raise ResearchError("No worker answers. Start one with `research worker`.")
    return len(replies)


def serve_as_worker(settings: Settings, concurrency: int) -> None:
    # Loaded before the pool forks, so that its processes share the memory and start at once.
    import_module(DEFINITIONS_MODULE)

    check_broker(settings)
    name = f"research-{os.getpid()}@%h"
    worker_app(settings).worker_main(
        ["worker", "--queues=dagster", f"--concurrency={concurrency}", f"--hostname={name}", "--loglevel=warning"]
    )
