"""The schedule that serves every watch of one kind."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import dagster as dg

from research_assets.engine.stored import kind_name_of
from research_assets.engine.watches import due_missions
from research_assets.models.base import now
from research_assets.orchestration.internals import PARTITION_TAG
from research_assets.orchestration.naming import partitions_name, prefixed
from research_assets.orchestration.runs import SCHEDULED_TAG, busy_partitions
from research_assets.settings import load_settings

# More than a machine can finish in a minute. The rest are still due at the next tick.
_MAX_WAITING_RUNS = 100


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
