"""A few of `make soak`'s trials: each fault once, and every seed that has ever failed."""

import subprocess
import sys

import pytest

from research_assets_tests.support.dagster_ui import CHECKOUT

pytestmark = pytest.mark.slow

EACH_FAULT = (0, 4, 8, 9, 94, 98, 18, 22, 24, 25)
ONCE_FAILED = (35, 65, 79, 92, 106, 119, 160, 312, 424, 712, 826)


def test_no_promise_is_broken():
    seeds = list(map(str, (*EACH_FAULT, *ONCE_FAILED)))
    command = [sys.executable, "-m", "research_assets_tests.soak", "--processes", "1", *seeds]
    done = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True)

    assert done.returncode == 0, done.stderr
    assert f"| all | {len(seeds)} |" in done.stdout
