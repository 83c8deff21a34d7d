"""Real processes, killed at seeded points; a full disk; a read-only directory; many missions at once."""

import ctypes
import gzip
import itertools
import json
import os
import random
import re
import resource
import sqlite3
import sys
import threading
from contextlib import ExitStack, closing

import pytest

from research_assets_tests.support.command import Research
from research_assets_tests.support.servers import Response
from research_assets_tests.support.shop_web import BRISA, QUERY

pytestmark = pytest.mark.slow

# Kills the process with SIGKILL just before its Nth rename, which is how every file is put in place.
KILLER = """
import itertools, os, signal, sys
from research_assets.cli.main import main
renames = itertools.count(1)
def kill_at_rename(event, arguments):
    if event == "os.rename" and "/runs/" in str(arguments[1]) and next(renames) == int(os.environ["KILL_AT"]):
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(kill_at_rename)
main()
"""


def killed_at(research, point, *arguments):
    with Research(research.home, research.environment | {"KILL_AT": str(point)}).started(
        "-c", KILLER, *arguments, executable=sys.executable
    ) as process:
        return process.wait(120) == -9


def run_statuses(research):
    with closing(sqlite3.connect(research.home / ".dagster/history/runs.db")) as database:
        return {status for (status,) in database.execute("SELECT status FROM runs")}


def assert_nothing_half_written(mission):
    for path in mission.path.rglob("*.json"):
        assert json.loads(path.read_bytes())["schema_version"] == 1


def test_a_run_killed_again_and_again_is_finished_by_resume(research, web, finished_elsewhere):
    mission, points = research.mission("m"), random.Random(1)
    assert killed_at(research, 12, "run", QUERY, "--id", "m")
    kills = 1
    while kills < 6 and killed_at(research, points.randint(3, 45), "resume", "m"):
        kills += 1
        assert_nothing_half_written(mission)
        assert research.json("list")[0]["status"] != "running"
    assert kills >= 3
    assert research.json("resume", "m")["status"] == "done"

    assert mission.read("ranking")["entries"][0]["parts"] == finished_elsewhere.read("ranking")["entries"][0]["parts"]
    assert not (mission.path / "edits.json").exists()
    assert not list(mission.path.rglob("*.draft"))
    assert run_statuses(research) <= {"SUCCESS", "FAILURE"}


@pytest.mark.parametrize("point", [random.Random(start).randrange(start, start + 9) for start in (3, 12, 21, 30)])
def test_a_killed_refresh_loses_no_price_history(research, web, mission, point):
    web.prices[BRISA] = 430.0
    assert killed_at(research, point, "refresh", mission.id)
    assert_nothing_half_written(mission)
    seen_so_far = [snapshot["amount"] for snapshot in mission.series(BRISA)["snapshots"]]

    web.prices[BRISA] = 410.0
    research("refresh", mission.id)
    amounts = [snapshot["amount"] for snapshot in mission.series(BRISA)["snapshots"]]
    assert amounts in ([449, 410], [449, 430, 410])
    assert set(seen_so_far) <= set(amounts)
    assert not (mission.path / "edits.json").exists()
    assert research.json("verify", mission.id)["failed"] == []


@pytest.mark.parametrize("largest_file", [500, 20_000])
def test_a_full_disk_is_named_and_resume_finishes_the_job(research, web, mission, largest_file):
    web.prices[BRISA] = 430.0
    limit = (largest_file, largest_file)
    done = research("refresh", mission.id, code=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit))
    assert "disk" in done.stderr
    assert_nothing_half_written(mission)

    research("refresh", mission.id)
    assert [snapshot["amount"] for snapshot in mission.series(BRISA)["snapshots"]] == [449, 430]


def without_roots_right_to_write():
    """Root ignores permissions, unless it drops CAP_DAC_OVERRIDE (1) through PR_CAPBSET_DROP (24)."""
    if os.geteuid() == 0:
        ctypes.CDLL(None).prctl(24, 1)


def test_a_read_only_mission_can_be_read_and_says_why_it_cannot_run(research, mission):
    folders = [research.home / "runs", mission.path, *(path for path in mission.path.rglob("*") if path.is_dir())]
    for folder in folders:
        folder.chmod(0o555)
    try:
        restricted = {"preexec_fn": without_roots_right_to_write}
        assert "writable" in research("refresh", mission.id, code=1, **restricted).stderr
        assert "writable" in research("run", "quiet kettle", code=1, **restricted).stderr
        assert "home" in research("doctor", code=3, **restricted).stdout
        assert BRISA in research("show", mission.id, **restricted).stdout
        assert "Confirmed" in research("verify", mission.id, **restricted).stdout
    finally:
        for folder in folders:
            folder.chmod(0o755)


def test_twenty_missions_at_once_leak_nothing_into_each_other(research, web):
    names = {f"m{number}": (f"Vela Uno {number}00", f"Orbe Due {number}50") for number in range(1, 21)}
    web.prices = {name: float(name.split()[-1]) for pair in names.values() for name in pair}
    web.lists = {}
    research.environment["RESEARCH_REQUEST_TIMEOUT_S"] = "200"
    # At a low priority, so as not to starve the tests beside this one.
    run = ("-n", "10", research.executable, "run")
    with ExitStack() as stack:
        processes = [
            stack.enter_context(research.started(*run, " vs ".join(pair), "--id", id_, executable="nice"))
            for id_, pair in names.items()
        ]
        assert [process.wait(1200) for process in processes] == [0] * 20
    missions = map(research.mission, names)

    for mission in missions:
        own = names[mission.id]
        assert {name: mission.series(name)["current"] for name in mission.ids} == {
            name: web.prices[name] for name in own
        }
        text = "".join(
            path.read_text() for path in mission.path.rglob("*") if path.suffix in (".json", ".jsonl", ".md", ".log")
        )
        assert set(re.findall(r"(?:Vela Uno|Orbe Due) \d+", text)) == set(own)
    assert run_statuses(research) == {"SUCCESS"}


def at_most_a_gigabyte():
    resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))


def test_input_past_the_limits_is_refused_within_a_memory_cap(research, web, mission):
    capped = {"preexec_fn": at_most_a_gigabyte}
    with (research.home / "prices.json").open("wb") as huge:
        huge.truncate(3 * 2**30)
    assert "limit of 64 MB" in research("validate", "prices.json", code=2, **capped).stderr
    (research.home / "task.json").write_text("[" * 1_000_000)
    assert "nested too deeply" in research("run", "--task", "task.json", code=2, **capped).stderr

    bomb = Response(body=gzip.compress(b" " * 2**28, 1), headers={"Content-Encoding": "gzip"})
    web.faults = {
        "beanlab.example": bomb,
        "homebarista.example": Response(body=itertools.repeat(b"<p>more</p>" * 9999)),
    }
    research("refresh", mission.id, **capped)
    assert {"10 MB" in failure["reason"] for failure in mission.read("manifest")["failures"]} == {True}

    with mission.editing("candidates") as listing:
        listing["candidates"] += [{"name": f"Thing {number}"} for number in range(1000)]
    assert "at most 200 items" in research("resume", mission.id, code=2, **capped).stderr


def test_a_run_past_its_deadline_is_stopped_and_resumes(research, web):
    release = threading.Event()
    web.faults["search.example"] = lambda _request: release.wait(60) and None
    no_time = (
        "from research_assets.orchestration import runs; runs.MISSION_DEADLINE_S = 0; import research_assets.__main__"
    )
    with research.started("-c", no_time, "run", QUERY, "--id", "m", executable=sys.executable) as process:
        assert process.wait(120) == 1
    assert "ran out of time" in process.log.read_text()

    release.set()
    assert research.json("resume", "m")["status"] == "done"
