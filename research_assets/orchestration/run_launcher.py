"""Gives the runs of a backfill or a schedule to warm workers. A new process would spend most of its time on imports.

Any other run gets a new process, so that an asset that is materialized after a fix has the fixed code.
"""

import sys

import dagster as dg

from research_assets.engine.workers import WorkerDiedError, Workers
from research_assets.orchestration.internals import (
    LOCATION_NAME,
    MANY_RUNS_TAGS,
    PARTITION_TAG,
    LaunchRunContext,
    add_run_tags,
    execute_stored,
    mark_cancelling,
    mark_failed,
    reference_to,
)
from research_assets.providers.background import in_background
from research_assets.settings import load_settings
from research_assets.store.lease import Lease, revoke_lease
from research_assets.store.run_dir import RunDir
from research_assets.text.caching import once

_WARM_TAG = "research/warm"
# The queue decides how many run at once. This is only above any of its limits.
_MOST_WORKERS = 64
_IDLE_S = 30


class WarmRunLauncher(dg.DefaultRunLauncher):
    def launch_run(self, context: LaunchRunContext) -> None:
        run, instance = context.dagster_run, self._instance
        code, location = run.job_code_origin, run.remote_job_origin and run.remote_job_origin.location_name
        is_ours = location == LOCATION_NAME and code is not None and code.executable_path == sys.executable
        if is_ours and PARTITION_TAG in run.tags and not run.tags.keys().isdisjoint(MANY_RUNS_TAGS):
            add_run_tags(instance, run.run_id, {_WARM_TAG: "true"})
            in_background(lambda: _supervise(instance, run))
        else:
            super().launch_run(context)

    def terminate(self, run_id: str) -> bool:
        run = self._instance.get_run_by_id(run_id)
        if not run or run.is_finished or _WARM_TAG not in run.tags:
            return bool(super().terminate(run_id))  # type: ignore[no-untyped-call]
        mark_cancelling(self._instance, run)
        if Lease(run_dir := RunDir.of(load_settings().runs_dir, run.tags[PARTITION_TAG]), run_id).valid:
            revoke_lease(run_dir)
        return True


def _supervise(instance: dg.DagsterInstance, run: dg.DagsterRun) -> None:
    with _workers().one() as worker:
        try:
            if not worker.call(execute_stored, reference_to(instance), run.run_id):
                worker.stop()
        except WorkerDiedError:
            mark_failed(instance, run, "Its process died. `research resume` continues the mission.")


@once
def _workers() -> Workers:
    return Workers(_MOST_WORKERS, {}, idle_s=_IDLE_S)
