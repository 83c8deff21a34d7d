"""Skips work that each test would repeat, and that none is about."""

import gc
import os
import sqlite3

from alembic.script import ScriptDirectory
from sqlalchemy import Engine, event


def install():
    gc.set_threshold(50_000)
    never_wait_for_the_disk()
    read_migrations_once()


def never_wait_for_the_disk():
    """That guards against a power cut, which no test makes."""
    os.fsync = lambda _descriptor: None

    @event.listens_for(Engine, "connect")
    def without_sync(connection, _record):
        if isinstance(connection, sqlite3.Connection):
            connection.execute("PRAGMA synchronous = OFF")


def read_migrations_once():
    """Alembic executes Dagster's migration scripts again for each new database."""
    read, known = ScriptDirectory.from_config, {}

    def from_config(config):
        return known.setdefault(config.get_main_option("script_location"), read(config))

    ScriptDirectory.from_config = from_config
