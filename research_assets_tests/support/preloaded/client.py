"""Has the server run `research` in this process's place, and ends as that command ends."""

import marshal
import os
import socket
import sys

address, *arguments = sys.argv[1:]
with socket.socket(socket.AF_UNIX) as server:
    server.connect(address)
    socket.send_fds(server, [b"."], [0, 1, 2])
    directory = os.getcwd()  # noqa: PTH109
    server.sendall(marshal.dumps((arguments, dict(os.environ), directory, os.getpgrp(), os.nice(0))))
    code = int(server.makefile().readline())
if code < 0:
    os.kill(os.getpid(), -code)
sys.exit(code)
