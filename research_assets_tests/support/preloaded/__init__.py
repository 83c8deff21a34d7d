"""A stand-in for the `research` executable that skips the seconds of imports.

`server.py` imports everything once. `client.py` hands it the arguments, environment, directory and streams, and the
real entry point runs in a fork. Each command is still a process of its own, with its own exit code.
"""

import shlex
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

HERE = Path(__file__).parent


@contextmanager
def preloaded_command():
    """Yields the stand-in's path. It takes the client's process group, so signal the group and not the process."""
    with tempfile.TemporaryDirectory() as folder:
        address, executable = str(Path(folder, "socket")), Path(folder, "research")
        client = shlex.join([sys.executable, "-I", "-S", str(HERE / "client.py"), address])
        executable.write_text(f'#!/bin/sh\nexec {client} "$@"\n')
        executable.chmod(0o755)
        command = [sys.executable, "-P", HERE / "server.py", address]
        # The server ends when its stdin closes, so it cannot outlive the tests.
        with subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
            assert server.stdout.readline() == b"ready\n", "the preloaded command did not start"
            yield str(executable)
