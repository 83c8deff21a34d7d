"""Many missions: the schedule's tick, and a backfill through the daemon."""

import os
import time
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from unittest.mock import patch

import dagster as dg

from benchmarks.commands import with_model
from benchmarks.measuring import Figure, seconds
from research_assets.definitions import defs
from research_assets.models.base import now
from research_assets.orchestration.environment import environment_for
from research_assets.orchestration.instance import open_instance
from research_assets.schema import Watch
from research_assets.settings import Settings
from research_assets.store.documents import serialised
from research_assets.store.ledger import WATCH_FILE
from research_assets_tests.support.dagster_ui import DagsterUi

_WATCHED = 10_000
_LEADS = ("best", "the-best", "top", "good")
_TOPICS = ("espresso-machine", "slack-alternatives", "zoom-alternatives", "wireless-earbuds", "sewing-machine")
_ADD_PARTITION = """mutation($r: RepositorySelector!, $k: String!) {
    addDynamicPartition(repositorySelector: $r, partitionsDefName: "missions", partitionKey: $k) { __typename }
}"""
_LAUNCH_BACKFILL = "mutation($p: LaunchBackfillParams!) { launchPartitionBackfill(backfillParams: $p) { __typename } }"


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
    yield Figure("The schedule's tick, 10,000 watched missions, all due", f"{took:.1f} s")


def backfill_figures(home: Path, web: dict[str, str]) -> Iterator[Figure]:
    """A partition that is added by hand serves as its own query."""
    names = [f"{lead}-{topic}" for lead in _LEADS for topic in _TOPICS]
    repository = {"repositoryLocationName": "research_assets", "repositoryName": "__repository__"}
    backfill = {
        "selector": {"partitionSetName": "mission_partition_set", "repositorySelector": repository},
        "partitionNames": names,
    }
    with DagsterUi.started(with_model(home, web | {"BROWSER": "true"}), "ui") as ui:
        for name in names:
            ui.ask(_ADD_PARTITION, r=repository, k=name)
        started = time.perf_counter()
        ui.ask(_LAUNCH_BACKFILL, p=backfill)
        assert all(ui.finished_runs(name, 1)[0]["status"] == "SUCCESS" for name in names)
        minutes = (time.perf_counter() - started) / 60
    assert all((home / "runs" / name / "report.html").exists() for name in names)
    yield Figure("Missions per minute in a backfill of 20", f"{len(names) / minutes:.1f}")
