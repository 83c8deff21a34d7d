"""Keeps the tests, and the Python processes that they start, from reaching any host but loopback and the model hub."""

import os
import socket
from functools import cache
from pathlib import Path

from research_assets_tests.support.loopback_only.guard import guard_sockets

_STARTUP = str(Path(__file__).parent / "startup")
_PROXY_VARIABLES = ("http_proxy", "https_proxy", "all_proxy")


def install():
    guard_sockets()
    paths = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    os.environ["PYTHONPATH"] = os.pathsep.join(dict.fromkeys([_STARTUP, *paths]))
    # A developer's proxy on loopback would be a way out.
    for name in [name for name in os.environ if name.lower() in _PROXY_VARIABLES]:
        del os.environ[name]
    # These two connect from Rust, where the guard cannot see.
    os.environ["DDGS_PROXY"] = f"http://127.0.0.1:{_dead_socket().getsockname()[1]}"
    os.environ["HF_HUB_DISABLE_XET"] = "1"


@cache
def _dead_socket():
    """Bound, so that no server can take its port, but never listening."""
    dead = socket.socket()
    dead.bind(("127.0.0.1", 0))
    return dead
