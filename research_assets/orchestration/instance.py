"""The Dagster instance in `$RESEARCH_HOME/.dagster`, which the command and the UI share."""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import dagster as dg
import yaml
from sqlalchemy import NullPool, create_engine
from sqlalchemy.exc import SQLAlchemyError

from research_assets.errors import BadInputError, ResearchError
from research_assets.orchestration.environment import DATABASE_VARIABLE
from research_assets.orchestration.internals import KeptOpenEventLog, instance_at
from research_assets.settings import Settings
from research_assets.store.atomic import content_of, explained, keep_private, write_atomically
from research_assets.store.lease import brief_lock

_CLUSTER_RUNS_AT_ONCE = 16
_CHECK_POSTGRES = "Check RESEARCH_DATABASE_URL, and that PostgreSQL is running."
_HEADER = "# Written by the research command, which replaces any change.\n"


@contextmanager
def open_instance(settings: Settings) -> Iterator[dg.DagsterInstance]:
    home = settings.dagster_home
    if odd := not settings.database_url and re.search(r"\?|%[0-9A-Fa-f]{2}", str(home)):
        raise BadInputError(
            f"Dagster cannot keep its database under a path with “{odd[0]}” in it: {settings.home}. "
            "Rename that folder, or set RESEARCH_HOME to another."
        )
    try:
        # Several commands may be the first, and only one may create the tables.
        with brief_lock(home / "setup.lock"), explained(home):
            keep_private(home)
            _write_if_changed(home / "dagster.yaml", _instance_config(settings))
            _write_if_changed(home / "workspace.yaml", _packaged("workspace.yaml"))
            instance = instance_at(str(home))
        with instance:
            yield instance
    except (SQLAlchemyError, sqlite3.Error) as error:
        cause = settings.redact(str(getattr(error, "orig", error)).partition("\n")[0])
        local = f"Check that the disk has room and that {home} is writable. Deleting it loses no mission."
        raise ResearchError(
            f"Dagster's database failed: {cause}. {_CHECK_POSTGRES if settings.database_url else local}"
        ) from None


def _instance_config(settings: Settings) -> dict[str, Any]:
    config = _packaged("dagster.yaml")
    del config["storage"]
    if not settings.database_url:
        events = {"module": KeptOpenEventLog.__module__, "class": KeptOpenEventLog.__name__}
        folder = settings.dagster_home / "history" / "runs"
        return config | {"event_log_storage": events | {"config": {"base_dir": str(folder)}}}
    if find_spec("dagster_postgres") is None:
        raise BadInputError('RESEARCH_DATABASE_URL needs the cluster extra: pip install ".[cluster]" in the checkout.')
    # Tried first, since Dagster would retry for a minute, and then print the URL.
    engine = create_engine(os.environ[DATABASE_VARIABLE], connect_args={"connect_timeout": 10}, poolclass=NullPool)
    engine.connect().close()
    if settings.broker_url:
        config["concurrency"]["runs"]["max_concurrent_runs"] = _CLUSTER_RUNS_AT_ONCE
    return config | {"storage": {"postgres": {"postgres_url": {"env": DATABASE_VARIABLE}}}}


def _packaged(file_name: str) -> dict[str, Any]:
    return dict(yaml.safe_load(files(__package__).joinpath(file_name).read_bytes()))


def _write_if_changed(path: Path, config: dict[str, Any]) -> None:
    content = (_HEADER + yaml.safe_dump(config, sort_keys=False)).encode()
    if content_of(path) != content:
        write_atomically(path, content)
