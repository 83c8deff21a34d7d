import signal
import socket
import subprocess
import sys

import pytest

from research_assets_tests.support.command import EXECUTABLE, Research
from research_assets_tests.support.shop_web import QUERY


@pytest.mark.parametrize("arguments", [["--version"], ["show", "café"]])
def test_the_preloaded_command_answers_as_a_cold_one_does(research, arguments):
    quick, cold = (research(*arguments, code=None, cold=cold) for cold in (False, True))
    assert quick.args[0] != cold.args[0]
    assert (quick.returncode, quick.stdout, quick.stderr) == (cold.returncode, cold.stdout, cold.stderr)


def test_a_preloaded_command_dies_with_its_client(research):
    with socket.create_server(("127.0.0.1", 0)) as search:
        search.settimeout(120)
        research.environment["RESEARCH_SEARXNG_URL"] = f"http://127.0.0.1:{search.getsockname()[1]}"
        research.environment["RESEARCH_REQUEST_TIMEOUT_S"] = "600"
        command = [research.executable, "run", QUERY]
        with subprocess.Popen(command, **research.options, stderr=subprocess.PIPE) as client, search.accept()[0]:
            client.kill()
            # The pipe closes only when the command is gone too.
            client.communicate(timeout=120)
    assert client.returncode == -signal.SIGKILL


def test_a_pythonpath_adds_entry_points_to_cold_and_guarded_commands(tmp_path):
    (tmp_path / "toy-1.dist-info").mkdir()
    (tmp_path / "toy-1.dist-info/METADATA").write_text("Name: toy\nVersion: 1\n")
    (tmp_path / "toy-1.dist-info/entry_points.txt").write_text("[invented]\ntoy = toy:KIND\n")
    research = Research(tmp_path / "home", {"PYTHONPATH": str(tmp_path)}, preloaded="unused")
    code = "import importlib.metadata as m,socket; socket.loopback_only; print(*m.entry_points(group='invented').names)"

    assert research.executable == EXECUTABLE
    assert subprocess.check_output([sys.executable, "-c", code], **research.options) == "toy\n"
