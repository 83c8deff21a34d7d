import os
import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from research_assets.service.workers import WorkerDiedError, Workers
from research_assets_tests.support.command import wait_for

ORPHAN = """
import os, pathlib, sys, time
from research_assets.providers.background import in_background
from research_assets.service.workers import Workers

def work(folder):
    (folder / "begun").touch()
    while not (folder / "go").exists():
        time.sleep(0.05)
    (folder / "finished").touch()

folder = pathlib.Path(sys.argv[1])
with Workers(1, {}, int).one() as worker:
    print(worker.call(os.getpid), flush=True)
    in_background(lambda: worker.call(work, folder))
    while not (folder / "begun").exists():
        time.sleep(0.05)
    os._exit(0)
"""


@pytest.fixture
def workers():
    with closing(Workers(2, {"GREETING": "hello"}, int)) as workers:
        yield workers


def call(workers, *arguments):
    with workers.one() as worker:
        return worker.call(*arguments)


def is_gone(pid):
    try:
        return ") Z " in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return True


def test_a_worker_is_reused_with_its_environment_and_prints_nothing(capfd, workers):
    pid = call(workers, os.getpid)
    call(workers, os.write, 1, b"noise")
    with pytest.raises(ValueError, match="seven"):
        call(workers, int, "seven")
    assert (call(workers, os.getpid), call(workers, os.getenv, "GREETING")) == (pid, "hello")
    assert capfd.readouterr().out == ""


@pytest.mark.slow
def test_a_worker_that_dies_fails_no_call_but_its_own(workers):
    with workers.one() as other:
        pid = other.call(os.getpid)
        with pytest.raises(WorkerDiedError):
            call(workers, os._exit, 1)
        assert other.call(os.getpid) == pid

    os.kill(pid, signal.SIGKILL)
    wait_for(lambda: not other.usable)
    assert call(workers, os.getpid) != pid


@pytest.mark.slow
def test_a_worker_whose_parent_has_gone_finishes_its_call_and_ends(tmp_path):
    with subprocess.Popen([sys.executable, "-c", ORPHAN, tmp_path], stdout=subprocess.PIPE) as parent:
        pid = int(parent.stdout.readline())
        assert parent.wait(60) == 0
    (tmp_path / "go").touch()
    wait_for(lambda: is_gone(pid))
    assert (tmp_path / "finished").exists()
