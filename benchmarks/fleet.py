"""Many missions: the schedule's tick, and a backfill through the daemon."""

import os
import time
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from unittest.mock import patch

import dagster as dg

from benchmarks.commands import QUERY, with_model
from benchmarks.measuring import Figure, seconds
from research_assets.definitions import defs
from research_assets.engine.creation import task_for_query
from research_assets.engine.lifecycle import create
from research_assets.kinds.shopping.kind import KIND
from research_assets.models.base import now
from research_assets.orchestration.environment import environment_for
from research_assets.orchestration.instance import open_instance
from research_assets.schema import Watch
from research_assets.settings import Settings
from research_assets.store.documents import serialised
from research_assets.store.ledger import WATCH_FILE
from research_assets.store.run_dir import RunDir
from research_assets_tests.support.dagster_ui import DagsterUi

_WATCHED = 10_000
_BACKFILLED = 20


def tick_figures(folder: Path) -> Iterator[Figure]:
    """All are overdue, as after downtime, and one in ten has a cron expression."""
    settings, names = Settings(home=folder / "watched"), [f"m{number}" for number in range(_WATCHED)]
    for number, name in enumerate(names):
        watch = Watch(
            mission_id=name, every="1d" if number % 10 else "0 7 * * *", last_attempt_at=now() - timedelta(days=3)
        )
        (settings.runs_dir / name).mkdir(parents=True)
        (settings.runs_dir / name / WATCH_FILE).write_bytes(serialised(watch, WATCH_FILE))
    with patch.dict(os.environ, environment_for(settings)), open_instance(settings) as instance:
        instance.add_dynamic_partitions("missions", names)
        context = dg.build_schedule_context(instance, now(), repository_def=defs.get_repository_def())
        took = seconds(lambda: defs.get_schedule_def("refresh_watched").evaluate_tick(context))
    yield Figure("The schedule's tick, 10,000 watched missions, all due", f"{took:.1f} s", "10 s", took < 10)


def backfill_figures(folder: Path, web: dict[str, str]) -> Iterator[Figure]:
    settings, names = Settings(home=folder / "backfill"), [f"m{number}" for number in range(_BACKFILLED)]
    for name in names:
        create(RunDir.of(settings.runs_dir, name), task_for_query(KIND, QUERY, settings, mission_id=name), "bench")
    with patch.dict(os.environ, environment_for(settings)), open_instance(settings) as instance:
        instance.add_dynamic_partitions("missions", names)
    repository = {"repositoryLocationName": "research_assets", "repositoryName": "__repository__"}
    backfill = {
        "selector": {"partitionSetName": "mission_partition_set", "repositorySelector": repository},
        "partitionNames": names,
    }
    with DagsterUi.started(with_model(settings.home, web)) as ui:
        started = time.perf_counter()
        ui.ask(
            "mutation($p: LaunchBackfillParams!) { launchPartitionBackfill(backfillParams: $p) { __typename } }",
            p=backfill,
        )
        assert all(ui.finished_runs(name, 1)[0]["status"] == "SUCCESS" for name in names)
        minutes = (time.perf_counter() - started) / 60
    yield Figure("Missions per minute in a backfill of 20", f"{_BACKFILLED / minutes:.1f}")
