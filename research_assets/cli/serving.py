"""ui and worker: the verbs that run until they are stopped."""

import os
import signal
import socket
import subprocess
import sys

from research_assets.cli.environment import settings_for_dagster
from research_assets.cli.output import tell
from research_assets.errors import BadInputError
from research_assets.models.base import DEFAULT_KIND
from research_assets.orchestration.instance import open_instance
from research_assets.orchestration.launcher import launch_form_path
from research_assets.orchestration.runs import fail_dead_runs

_HOST = "127.0.0.1"


def serve_ui(port: int) -> None:
    settings = settings_for_dagster()
    with socket.socket() as probe:
        if probe.connect_ex((_HOST, port)) == 0:
            raise BadInputError(f"Port {port} is in use. Choose another with --port.")
    with open_instance(settings) as instance:
        fail_dead_runs(instance, settings, quiet_s=2)
    address = f"http://{_HOST}:{port}"
    tell(f"Starting Dagster on {address}. To begin a mission, open\n  {address}{launch_form_path(DEFAULT_KIND)}\n")
    # Away from the user's .env, which Dagster would load over the environment and cannot read in every encoding.
    os.chdir(settings.dagster_home)
    os.environ["PYTHONWARNINGS"] = "ignore"
    command = [sys.executable, "-m", "dagster", "dev", "-w", "workspace.yaml", "--host", _HOST, "--port", str(port)]
    command += ["--log-level", "warning", "--code-server-log-level", "warning"]
    if os.name == "posix":
        # A shell starts a background job with SIGINT ignored, and Dagster would then ignore SIGTERM too.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        # Replacing this process lets signals reach Dagster directly.
        os.execv(sys.executable, command)
    raise SystemExit(subprocess.call(command))


def serve_worker(concurrency: int) -> None:
    settings = settings_for_dagster()
    if not settings.broker_url:
        raise BadInputError(
            "A worker needs RESEARCH_BROKER_URL and RESEARCH_DATABASE_URL; docs/cluster.md explains them."
        )
    from research_assets.orchestration.cluster import serve_as_worker

    with open_instance(settings):
        tell(f"Working on the missions in {settings.runs_dir}")
    serve_as_worker(settings, concurrency)
