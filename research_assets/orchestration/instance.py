"""The Dagster instance in `$RESEARCH_HOME/.dagster`, which the command and the UI share."""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import dagster as dg
import yaml
from sqlalchemy import NullPool, create_engine
from sqlalchemy.exc import SQLAlchemyError

from research_assets.errors import BadInputError, ResearchError
from research_assets.orchestration.internals import DEFINITIONS_MODULE, LOCATION_NAME, PARTITION_TAG
from research_assets.settings import Settings, reveal, setting_variables
from research_assets.store.atomic import explained, write_atomically
from research_assets.store.lease import brief_lock

INSTANCE_CONFIG: dict[str, Any] = {
    "telemetry": {"enabled": False},
    "nux": {"enabled": False},
    # Steps share a process, so its output belongs to none of them. Each writes to the mission's logs/.
    "compute_logs": {"module": "dagster._core.storage.noop_compute_log_manager", "class": "NoOpComputeLogManager"},
    "concurrency": {
        "runs": {
            "max_concurrent_runs": 4,
            "tag_concurrency_limits": [{"key": PARTITION_TAG, "limit": 1, "value": {"applyLimitPerUniqueValue": True}}],
        }
    },
    "run_queue": {"dequeue_interval_seconds": 1, "dequeue_use_threads": True},
    "run_monitoring": {"enabled": True, "poll_interval_seconds": 30},
    "retention": {"schedule": {"purge_after_days": 7}, "sensor": {"purge_after_days": 7}},
}
WORKSPACE_CONFIG = {
    "load_from": [{"python_module": {"module_name": DEFINITIONS_MODULE, "location_name": LOCATION_NAME}}]
}

_DATABASE_VARIABLE = "RESEARCH_DAGSTER_POSTGRES_URL"
_CLUSTER_RUNS_AT_ONCE = 16
_CHECK_POSTGRES = "Check RESEARCH_DATABASE_URL, and that PostgreSQL is running."
_HEADER = "# Written by the research command, which replaces any change.\n"


@contextmanager
def open_instance(settings: Settings) -> Iterator[dg.DagsterInstance]:
    export_settings(settings)
    home = settings.dagster_home
    try:
        # Several commands may be the first, and only one may create the tables.
        with brief_lock(home / "setup.lock"), explained(home):
            _write_if_changed(home / "dagster.yaml", _instance_config(settings))
            _write_if_changed(home / "workspace.yaml", WORKSPACE_CONFIG)
            instance = dg.DagsterInstance.from_config(str(home))
        with instance:
            yield instance
    except (SQLAlchemyError, sqlite3.Error) as error:
        cause = settings.redact(str(getattr(error, "orig", error)).partition("\n")[0])
        local = f"Check that the disk has room and that {home} is writable. Deleting it loses no mission."
        raise ResearchError(
            f"Dagster's database failed: {cause}. {_CHECK_POSTGRES if settings.database_url else local}"
        ) from None


def export_settings(settings: Settings) -> None:
    """For the processes that Dagster starts, which have another working directory and so another `.env`."""
    os.environ.update(
        setting_variables(),
        RESEARCH_HOME=str(settings.home),
        DAGSTER_HOME=str(settings.dagster_home),
        DAGSTER_DISABLE_TELEMETRY="1",
    )
    if settings.database_url:
        # Named by variable, so that the password reaches neither dagster.yaml nor the database.
        os.environ[_DATABASE_VARIABLE] = re.sub(
            r"^postgres(ql)?://", "postgresql+psycopg2://", reveal(settings.database_url)
        )


def _instance_config(settings: Settings) -> dict[str, Any]:
    if not settings.database_url:
        return INSTANCE_CONFIG
    if find_spec("dagster_postgres") is None:
        raise BadInputError('RESEARCH_DATABASE_URL needs the cluster extra: pip install ".[cluster]" in the checkout.')
    _check_postgres()
    runs = INSTANCE_CONFIG["concurrency"]["runs"] | (
        {"max_concurrent_runs": _CLUSTER_RUNS_AT_ONCE} if settings.broker_url else {}
    )
    return INSTANCE_CONFIG | {
        "concurrency": {"runs": runs},
        "storage": {"postgres": {"postgres_url": {"env": _DATABASE_VARIABLE}}},
    }


def _check_postgres() -> None:
    """Dagster would retry for a minute, and then print the URL."""
    engine = create_engine(os.environ[_DATABASE_VARIABLE], connect_args={"connect_timeout": 10}, poolclass=NullPool)
    engine.connect().close()


def _write_if_changed(path: Path, config: dict[str, Any]) -> None:
    content = (_HEADER + yaml.safe_dump(config, sort_keys=False)).encode()
    if not path.exists() or path.read_bytes() != content:
        write_atomically(path, content)
