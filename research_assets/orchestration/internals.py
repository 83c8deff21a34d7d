"""Every use of what Dagster does not mark as public, apart from those in `celery_internals`. The release is pinned."""

import os
import queue
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import dagster as dg
from dagster._core.execution.api import ExecuteRunWithPlanIterable, execute_run
from dagster._core.execution.context.system import PlanExecutionContext
from dagster._core.execution.context.system import PlanOrchestrationContext as PlanOrchestrationContext
from dagster._core.execution.context_creation_job import PlanExecutionContextManager
from dagster._core.execution.plan.execute_plan import dagster_event_sequence_for_step
from dagster._core.execution.plan.plan import ExecutionPlan as ExecutionPlan
from dagster._core.execution.plan.step import ExecutionStep
from dagster._core.execution.retries import RetryMode as RetryMode
from dagster._core.instance.utils import RUNLESS_RUN_ID
from dagster._core.remote_origin import RegisteredCodeLocationOrigin, RemoteJobOrigin, RemoteRepositoryOrigin
from dagster._core.storage.event_log import SqlEventLogStorage, SqliteEventLogStorage
from dagster._core.storage.event_log.schema import (
    AssetCheckExecutionsTable,
    AssetEventTagsTable,
    AssetKeyTable,
    SqlEventLogStorageTable,
)
from dagster._core.storage.noop_compute_log_manager import NoOpComputeLogManager as NoOpComputeLogManager
from dagster._core.storage.sqlite import SQLITE_BUSY_TIMEOUT_SECONDS
from dagster._utils.interrupts import pop_captured_interrupt as pop_captured_interrupt
from dagster._utils.warnings import disable_dagster_warnings as disable_dagster_warnings
from sqlalchemy import Connection, NullPool, create_engine, select

from research_assets.providers.background import in_background

LOCATION_NAME = "research_assets"
DEFINITIONS_MODULE = "research_assets.definitions"
PARTITION_TAG = "dagster/partition"
QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}

MAX_OPEN_DATABASES = 8

instance_at = dg.DagsterInstance.from_config
add_run_tags = dg.DagsterInstance.add_run_tags
mark_failed = dg.DagsterInstance.report_run_failed
mark_cancelling = dg.DagsterInstance.report_run_canceling
mark_cancelled = dg.DagsterInstance.report_run_canceled


class KeptOpenEventLog(SqliteEventLogStorage):
    """Dagster's event log with its connections kept open, which saves a quarter of the demo's CPU time."""

    def __init__(self, base_dir: str, inst_data: Any = None) -> None:
        self._open: dict[str, Connection] = {}
        self._tables: set[str] = set()
        super().__init__(base_dir, inst_data)

    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> Self:
        return cls(inst_data=inst_data, **config_value)

    def has_table(self, table_name: str) -> bool:
        if table_name not in self._tables and super().has_table(table_name):
            self._tables.add(table_name)
        return table_name in self._tables

    def store_event(self, event: dg.EventLogEntry) -> None:
        super().store_event(event)
        # The UI follows a run by this file's changes, and an open connection writes only to the log beside it.
        os.utime(self.path_for_shard(event.run_id))

    def delete_events(self, run_id: str) -> None:
        super().delete_events(run_id)
        self._close()

    def dispose(self) -> None:
        super().dispose()
        self._close()

    def _close(self) -> None:
        with self._db_lock:
            while self._open:
                self._open.popitem()[1].close()

    @contextmanager
    def _connect(self, shard: str) -> Iterator[Connection]:
        with self._db_lock:
            connection = self._open.pop(shard) if shard in self._open else self._new_connection(shard)
            self._open[shard] = connection
            if len(self._open) > MAX_OPEN_DATABASES:
                self._open.pop(next(iter(self._open))).close()
            with connection.begin():
                yield connection

    def _new_connection(self, shard: str) -> Connection:
        options = {"timeout": SQLITE_BUSY_TIMEOUT_SECONDS, "check_same_thread": False}
        engine = create_engine(self.conn_string_for_shard(shard), poolclass=NullPool, connect_args=options)
        if shard not in self._initialized_dbs:
            self._initdb(engine)
            self._initialized_dbs.add(shard)
        connection = engine.connect()
        # A power cut may then lose the last events, but cannot damage the file. No mission depends on them.
        connection.exec_driver_sql("PRAGMA synchronous = NORMAL")
        connection.commit()
        return connection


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


def last_event_time(instance: dg.DagsterInstance, run_id: str) -> float:
    latest = instance.get_records_for_run(run_id, limit=1, ascending=False).records
    return latest[0].timestamp if latest else 0


def delete_run(instance: dg.DagsterInstance, run_id: str) -> None:
    """On SQLite, Dagster empties a run's own database file but leaves it there."""
    instance.delete_run(run_id)
    for path in Path(instance.root_directory, "history", "runs").glob(f"{run_id}.db*"):
        path.unlink(missing_ok=True)


def delete_partition_events(instance: dg.DagsterInstance, assets: Collection[dg.AssetKey], partition: str) -> None:
    """Removes what outlives a partition's runs: edits, checks, and each asset's copy of its latest event.

    Dagster's own `wipe_asset_partitions` is not implemented for SQL storage.
    """
    if not isinstance(storage := instance.event_log_storage, SqlEventLogStorage):
        return
    keys, events, checks = [key.to_string() for key in assets], SqlEventLogStorageTable, AssetCheckExecutionsTable
    own = events.c.asset_key.in_(keys) & (events.c.partition == partition)
    latest = AssetKeyTable.c.last_materialization.contains(f'"partition": "{partition}"', autoescape=True)
    ours = AssetKeyTable.update().where(AssetKeyTable.c.asset_key.in_(keys))
    with storage.index_transaction() as connection:
        tagged = AssetEventTagsTable.c.event_id.in_(select(events.c.id).where(own))
        connection.execute(AssetEventTagsTable.delete().where(tagged))
        connection.execute(events.delete().where(own))
        connection.execute(checks.delete().where(checks.c.asset_key.in_(keys) & (checks.c.partition == partition)))
        connection.execute(ours.where(latest).values(last_materialization=None, last_run_id=None))
        connection.execute(ours.values(cached_status_data=None))
    with storage.run_connection(RUNLESS_RUN_ID) as connection:
        connection.execute(events.delete().where(own))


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
