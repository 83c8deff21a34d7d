"""Imports what the `research` command needs, then runs the command in a fork for each client."""

import gc
import marshal
import os
import pkgutil
import select
import signal
import socket
import sys
import tempfile
import threading
from contextlib import nullcontext
from importlib import import_module
from importlib.util import find_spec

import dagster as dg
from pydantic import BaseModel

from research_assets import api, definitions, kinds
from research_assets.cli.main import main
from research_assets.rendering.html import environment as templates_of
from research_assets.text.sites import site_of
from research_assets_tests.support import shortcuts
from research_assets_tests.support.direct import WITHOUT_DAGSTER, without_dagster

# What a mission imports on its way. None may start a thread, or read a variable that tests set, as it is imported.
LIBRARIES = (
    "anyio",
    "babel.numbers",
    "dotenv",
    "httpcore",
    "markdown_it",
    "protego",
    "requests",
    "rich.console",
    "tldextract",
)
QUERY = "quiet kettle under $50"
PAGES = (
    "<title>The best kettles</title><h1>The best kettles</h1>"
    + "".join(
        f"<h2>{n}. Vela Uno {n}00</h2><p>This kettle is quiet, and costs $4{n}.</p><h4>Pros</h4><ul><li>Quick</li></ul>"
        for n in (1, 2, 3)
    ),
    "<title>Vela Uno 100 | Shop</title><h1>Vela Uno 100</h1><p class=price>$41.00</p><p>Rated 4.5 out of 5</p>",
)


def preload():
    """Fills only caches that no setting affects: modules, validators, word lists and compiled patterns."""
    for name in filter(lambda name: find_spec(name.partition(".")[0]), LIBRARIES):
        import_module(name)
    for module in pkgutil.walk_packages(kinds.__path__, f"{kinds.__name__}."):
        import_module(module.name)
    assert "huggingface_hub.constants" not in sys.modules, "it would ignore the tests' HF_HUB_OFFLINE"
    site_of("https://www.example.com/")
    for templates in map(templates_of, ("research_assets.rendering", "research_assets.kinds.shopping.report")):
        for name in templates.list_templates(["html"]):
            templates.get_template(name)
    definitions.defs.get_repository_def().load_all_definitions()
    run_a_job()
    for model in subclasses(BaseModel):
        if model.__module__.startswith("research_assets."):
            model.model_rebuild(raise_errors=False)
    api.parse_query(QUERY)
    for page in PAGES:
        api.read_page(f"<html lang=en>{page}".encode(), "https://www.example.com/kettles", QUERY)
    assert threading.active_count() == 1, "a fork would lose a thread"
    gc.collect()
    gc.freeze()


def run_a_job():
    """Dagster imports its storage, and builds its serializers, on first use."""

    @dg.asset
    def nothing():
        return None

    with (
        tempfile.TemporaryDirectory() as home,
        dg.DagsterInstance.local_temp(home, {"telemetry": {"enabled": False}}) as instance,
    ):
        quiet = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
        dg.materialize([nothing], instance=instance, run_config=quiet)


def subclasses(base):
    return [found for child in base.__subclasses__() for found in (child, *subclasses(child))]


def next_client(address):
    """Returns only in a fork, with that fork's client."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    with socket.create_server(address, family=socket.AF_UNIX) as listener:
        print("ready", flush=True)
        while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
            client, _ = listener.accept()
            if os.fork() == 0:
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                return client
            client.close()
    os._exit(0)


def take_the_place_of(client):
    _, streams, _, _ = socket.recv_fds(client, 1, 3)
    with client.makefile("rb") as request:
        arguments, environment, directory, group, priority = marshal.load(request)
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    # The old objects remember whether the server's own streams could seek.
    sys.stdin = os.fdopen(0, closefd=False)
    sys.stdout = os.fdopen(1, "w", closefd=False)
    sys.stderr = os.fdopen(2, "w", buffering=1, errors="backslashreplace", closefd=False)
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(directory)
    os.setpgid(0, group)
    os.setpriority(os.PRIO_PROCESS, 0, priority)
    sys.argv = ["research", *arguments]


def report_the_end(command, client):
    ended = threading.Event()

    def kill_when_abandoned():
        client.recv(1)
        if not ended.is_set():
            os.kill(command, signal.SIGKILL)

    threading.Thread(target=kill_when_abandoned, daemon=True).start()
    try:
        _, status = os.waitpid(command, 0)
        ended.set()
        client.sendall(b"%d\n" % os.waitstatus_to_exitcode(status))
    finally:
        os._exit(0)


if __name__ == "__main__":
    shortcuts.install()
    preload()
    with next_client(sys.argv[1]) as client:
        take_the_place_of(client)
        if command := os.fork():
            report_the_end(command, client)
    with without_dagster() if os.environ.get(WITHOUT_DAGSTER) else nullcontext():
        sys.exit(main())
