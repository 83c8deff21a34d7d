"""PostgreSQL and Redis of the tests' own, on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from research_assets_tests.support.command import wait_for
from research_assets_tests.support.servers import closed_port_url

PASSWORD = "planted-cluster-password"
NO_SERVERS = "Cluster tests need PostgreSQL and Redis. On Debian: apt-get install postgresql redis-server."


@contextmanager
def cluster_servers():
    """Yields the two settings. Without the servers the test is skipped, except in CI, where it fails."""
    initdb = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None) or shutil.which("initdb")
    if not (initdb and shutil.which("redis-server")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(NO_SERVERS)
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        # PostgreSQL refuses to run as root.
        owner = {"user": "postgres"} if os.geteuid() == 0 else {}
        if owner:
            shutil.chown(folder, "postgres")
        subprocess.run(
            [initdb, "-D", "data", "-U", "research", "-A", "trust", "--no-sync"],
            cwd=folder,
            check=True,
            capture_output=True,
            **owner,
        )
        postgres = [Path(initdb).with_name("postgres"), "-D", "data", "-h", "127.0.0.1", "-k", folder, "-F", "-p"]
        redis = ["redis-server", "--bind", "127.0.0.1", "--save", "", "--requirepass", PASSWORD, "--port"]
        database_port = stack.enter_context(_serving(postgres, folder, **owner))
        broker_port = stack.enter_context(_serving(redis, folder))
        ready = [Path(initdb).with_name("pg_isready"), "-q", "-h", "127.0.0.1", "-p", database_port]
        wait_for(lambda: subprocess.run(ready, check=False).returncode == 0)
        yield {
            "RESEARCH_DATABASE_URL": f"postgresql://research:{PASSWORD}@127.0.0.1:{database_port}/postgres",
            "RESEARCH_BROKER_URL": f"redis://:{PASSWORD}@127.0.0.1:{broker_port}/0",
        }


@contextmanager
def _serving(command, folder, **options):
    port = closed_port_url().rpartition(":")[2]
    with subprocess.Popen(
        [*command, port], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options
    ) as server:
        try:
            wait_for(lambda: _accepts(int(port)))
            yield port
        finally:
            server.send_signal(signal.SIGINT)


def _accepts(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
