"""Starts real processes for the tests of locking."""

import subprocess
import sys


def python(code, *arguments):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def together(code, *arguments):
    """What two processes print. Each stops at `input("ready\\n")` until both are there."""
    with python(code, *arguments) as first, python(code, *arguments) as second:
        assert [process.stdout.readline() for process in (first, second)] == ["ready\n"] * 2
        for process in (first, second):
            print(file=process.stdin, flush=True)
        return [process.stdout.read() for process in (first, second)]
