"""ui, mcp and worker: the verbs that run until they are stopped."""

import multiprocessing.util
import signal
import socket
import sys
import webbrowser
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from subprocess import DEVNULL, Popen, TimeoutExpired
from typing import Annotated

from typer import Option

from research_assets.cli.arguments import settings_for_dagster
from research_assets.cli.output import tell
from research_assets.errors import BadInputError
from research_assets.models.base import DEFAULT_KIND
from research_assets.orchestration.environment import APP_ADDRESS_FILE
from research_assets.providers.background import in_background
from research_assets.registry import kind_named
from research_assets.service.background import Runner
from research_assets.settings import Settings
from research_assets.store.atomic import write_atomically

_HOST, _ANY_PORT = "127.0.0.1", 0
_DAGSTER_STOPS_WITHIN_S = 60


def ui(
    port: Annotated[int, Option(min=1, max=65535, help="Dagster's port on 127.0.0.1.")] = 3000,
    app_port: Annotated[int | None, Option(min=1, max=65535, help="The app's. Default: the next one.")] = None,
    open_browser: Annotated[bool, Option("--open/--no-open", help="Open the app in a browser.")] = True,
) -> None:
    import uvicorn

    from research_assets.web.app import build_app

    settings = settings_for_dagster()
    with _listening("--port", port):
        listener = _listening("--app-port", app_port) if app_port else _listening("--app-port", port + 1, _ANY_PORT)
    address = f"http://{_HOST}:{listener.getsockname()[1]}"
    tell(f"Research Assets: {address}")
    write_atomically(settings.dagster_home / APP_ADDRESS_FILE, address.encode())
    with _runner(settings) as runner:
        app = build_app(runner, f"http://{_HOST}:{port}")
        server = uvicorn.Server(uvicorn.Config(app, log_level="warning", proxy_headers=False, lifespan="off"))
        # A shell starts a background job with SIGINT ignored, and Dagster would inherit that.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: setattr(server, "should_exit", True))
        # In a thread, so that the app answers while Dagster loads.
        serving = in_background(lambda: server.run([listener]))
        if open_browser:
            in_background(lambda: webbrowser.open(address))
        with _dagster(settings, port):
            serving.result()


@contextmanager
def _runner(settings: Settings) -> Iterator[Runner]:
    try:
        with closing(Runner(settings)) as runner:
            yield runner
    finally:
        # The command ends with os._exit, which skips these. The workers' semaphores would be reported as leaked.
        multiprocessing.util._run_finalizers(0)  # type: ignore[attr-defined]


@contextmanager
def _dagster(settings: Settings, port: int) -> Iterator[None]:
    from research_assets.orchestration.instance import open_instance
    from research_assets.orchestration.launcher import launch_form_path
    from research_assets.orchestration.runs import fail_dead_runs

    with open_instance(settings) as instance:
        fail_dead_runs(instance, settings, quiet_s=2)
    address, log = f"http://{_HOST}:{port}", settings.dagster_home / "dagster.log"
    tell(f"\nDagster, for lineage, schedules and single assets: {address}")
    tell(f"  Its launch form: {address}{launch_form_path(kind_named(DEFAULT_KIND))}")
    tell(f"  Its log: {log}\n\nCtrl-C stops both.")
    command = [sys.executable, "-m", "dagster", "dev", "-w", "workspace.yaml", "--host", _HOST, "--port", str(port)]
    command += ["--log-level", "warning", "--code-server-log-level", "warning"]
    with log.open("wb") as output:
        # Away from the user's .env, which Dagster would load over the environment, and only as UTF-8.
        process = Popen(command, cwd=settings.dagster_home, stdin=DEVNULL, stdout=output, stderr=output)

    def tell_of_a_crash() -> None:
        if process.wait() > 0 and not stopping:
            tell(f"Dagster has stopped, so no watch is refreshed. See {log}.")

    stopping = False
    in_background(tell_of_a_crash)
    try:
        yield
    finally:
        stopping = True
        process.terminate()
        with suppress(TimeoutExpired):
            process.wait(_DAGSTER_STOPS_WITHIN_S)


def _listening(option: str, *ports: int) -> socket.socket:
    """On the first of those ports that is free."""
    for port in ports:
        with suppress(OSError, OverflowError):
            return socket.create_server((_HOST, port))
    raise BadInputError(f"Port {ports[0]} is in use. Choose another with {option}.")


def mcp() -> None:
    with _runner(settings_for_dagster()) as runner:
        from research_assets.mcp.server import serve

        serve(runner)


def worker(concurrency: Annotated[int, Option(min=1, help="Steps at once.")] = 4) -> None:
    settings = settings_for_dagster()
    if not settings.broker_url:
        raise BadInputError(
            "A worker needs RESEARCH_BROKER_URL and RESEARCH_DATABASE_URL; docs/cluster.md explains them."
        )
    from research_assets.orchestration.cluster import serve_as_worker
    from research_assets.orchestration.instance import open_instance

    with open_instance(settings):
        tell(f"Working on the missions in {settings.runs_dir}")
    serve_as_worker(settings, concurrency)
