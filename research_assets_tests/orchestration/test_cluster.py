"""The same assets on Celery workers, with Dagster's storage in PostgreSQL."""

import json
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import psycopg2
import pytest

from research_assets.kinds.literature.models.judgements import Query
from research_assets.kinds.literature.providers import openalex
from research_assets.kinds.literature.providers.service import Years
from research_assets.providers.pacing import RedisPacer
from research_assets_tests.support.cluster import PASSWORD, cluster_servers
from research_assets_tests.support.command import Research, kill_group, wait_for
from research_assets_tests.support.library import QUESTION, SENSORS, Library
from research_assets_tests.support.servers import Response, Server, closed_port_url
from research_assets_tests.support.shop_web import BRISA, QUERY

pytestmark = pytest.mark.slow

QUERIES = {"a": QUERY, "b": "espresso machine under $400", "c": "quiet espresso machine"}
TAKE_A_STEP_AND_DIE = """
import os, sys, kombu
connection = kombu.Connection(sys.argv[1])
connection.Consumer([kombu.Queue("dagster")], callbacks=[lambda *_: os._exit(0)]).consume()
connection.drain_events(timeout=120)
"""
DIE_BEFORE_CELERY_NOTES_THE_STEP = f"""
import os, kombu.transport.redis
kombu.transport.redis.QoS.append = lambda *_: os._exit(0)
{TAKE_A_STEP_AND_DIE}"""


@pytest.fixture(scope="module")
def servers():
    with cluster_servers() as settings:
        yield settings


@pytest.fixture
def cluster(tmp_path, web, servers, preloaded):
    return Research(tmp_path / "cluster", web.environment | servers, preloaded)


def timeless(mission):
    """Snapshot ids derive from the time too."""
    return re.sub(r'\d{4}-\d\d-\d\dT[\d:]+Z|"p[0-9a-f]{9}"', "", json.dumps(mission.contents(), indent=1))


def stored_events(servers):
    with closing(psycopg2.connect(servers["RESEARCH_DATABASE_URL"])) as database, database.cursor() as cursor:
        cursor.execute("SELECT event FROM event_logs UNION ALL SELECT run_body FROM runs")
        return "\n".join(text for (text,) in cursor)


def test_missions_on_two_workers_equal_those_run_locally(research, cluster, servers):
    with ExitStack() as stack:
        workers = [stack.enter_context(cluster.started("worker", "--concurrency", "2")) for _ in range(2)]
        local = [research.run(query, "--id", name) for name, query in QUERIES.items()]
        with ThreadPoolExecutor() as pool:
            spread = list(pool.map(lambda name: cluster.run(QUERIES[name], "--id", name), QUERIES))
        checks = {check["subject"]: check["detail"] for check in cluster.json("doctor")["checks"]}

    assert list(map(timeless, spread)) == list(map(timeless, local))
    assert checks["workers"].startswith("2 ")
    events = stored_events(servers)
    assert all(f"research-{worker.pid}@" in events for worker in workers)
    assert PASSWORD not in events
    assert not [path for path in cluster.home.rglob("*") if path.is_file() and PASSWORD.encode() in path.read_bytes()]


def test_a_killed_workers_mission_fails_and_resumes(cluster, web):
    release, mission = threading.Event(), cluster.mission("m")
    web.faults["shop.example"] = lambda _request: release.wait(120) and None
    cluster.environment["RESEARCH_REQUEST_TIMEOUT_S"] = "120"
    with cluster.started("worker") as worker, cluster.started("run", QUERY, "--id", "m") as run:
        wait_for(lambda: mission.states.get("prices") == "running")
        kill_group(worker)
        assert run.wait(120) == 1
    assert "A worker died" in run.log.read_text()
    assert mission.states["prices"] == "failed_retryable"

    release.set()
    with cluster.started("worker"):
        cluster("resume", "m")
    assert mission.pick == BRISA


def test_a_slow_step_that_is_sent_again_runs_once(cluster, web):
    release, mission = threading.Event(), cluster.mission("slow")
    web.faults["shop.example"] = lambda _request: release.wait(120) and None
    cluster.environment["RESEARCH_REQUEST_TIMEOUT_S"] = "120"
    with (
        cluster.started("worker", "--concurrency", "3") as worker,
        cluster.started("run", QUERY, "--id", "slow") as run,
    ):
        wait_for(lambda: mission.states.get("prices") == "running")
        wait_for(lambda: "sent again" in worker.log.read_text(), 90)
        release.set()
        assert run.wait(120) == 0, run.log.read_text()
    assert (mission.pick, mission.records["prices"]["attempts"]) == (BRISA, 1)


@pytest.mark.parametrize("death", [TAKE_A_STEP_AND_DIE, DIE_BEFORE_CELERY_NOTES_THE_STEP], ids=["noted", "unnoted"])
def test_a_scan_and_a_question_run_on_a_worker_though_a_step_is_taken_and_lost(cluster, servers, tmp_path, death):
    (notes := tmp_path / "notes.md").write_text("# Backups\n\nBackups are kept for 30 days, and are then removed.")
    with Server() as server:
        cluster.environment |= Library(server).environment
        with cluster.started("ask", "How long are backups kept?", "--in", notes, "--id", "asked") as asking:
            subprocess.run([sys.executable, "-c", death, servers["RESEARCH_BROKER_URL"]], check=True)
            with cluster.started("worker") as worker:
                cluster("scan", QUESTION, "--id", "scanned")
                assert asking.wait(120) == 0, asking.log.read_text()

    assert "30 days" in cluster.mission("asked").report
    assert SENSORS in [packet["title"] for packet in cluster.mission("scanned").read("findings")["packets"]]
    assert f"research-{worker.pid}@" in stored_events(servers)


def test_once_one_worker_finds_openalexs_budget_spent_no_other_asks(servers, new_access):
    with Server({"*": Response.of_json({"error": "Insufficient budget"}, 429)}) as server:
        shared = {"broker_url": servers["RESEARCH_BROKER_URL"], "database_url": servers["RESEARCH_DATABASE_URL"]}
        replies = [
            openalex.search(new_access(openalex_url=server.url, **shared), Query(text=text), Years()).entry
            for text in ("moss", "lichen")
        ]

    assert [entry.reason for entry in replies] == ["today's OpenAlex credits are spent"] * 2
    assert len(server.requests) == 1


def test_workers_share_one_queue_for_each_provider(servers):
    first, second = (RedisPacer(servers["RESEARCH_BROKER_URL"]) for _ in range(2))
    waits = [pacer.book(name, 1000) for pacer, name in ((first, "a"), (second, "a"), (first, "a"), (second, "b"))]
    assert [round(wait / 1000) for wait in waits] == [0, 1, 2, 0]


@pytest.mark.parametrize(
    ("setting", "scheme"), [("RESEARCH_BROKER_URL", "redis"), ("RESEARCH_DATABASE_URL", "postgresql")]
)
def test_a_server_that_is_down_is_named(cluster, setting, scheme):
    cluster.environment[setting] = closed_port_url().replace("http://", f"{scheme}://me:{PASSWORD}@")
    done = cluster("run", QUERY, code=1)
    assert setting in done.stderr
    assert PASSWORD not in done.stderr
