"""Skips the waits for the disk. They guard against a power cut, which no test makes."""

import os
import sqlite3

from sqlalchemy import Engine, event


def install():
    os.fsync = lambda _descriptor: None

    @event.listens_for(Engine, "connect")
    def without_sync(connection, _record):
        if isinstance(connection, sqlite3.Connection):
            connection.execute("PRAGMA synchronous = OFF")
