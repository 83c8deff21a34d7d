"""The faults. Each strikes at the nth request that a server gets, or just before the nth write of the run."""

import errno
import os
import signal
import threading
from contextlib import ExitStack, contextmanager
from itertools import count
from unittest.mock import patch

from research_assets.providers.encoders import loading
from research_assets.store import atomic, lease
from research_assets_tests.support.servers import Raw, Response

OF_PROVIDERS = ("provider error", "provider stall", "cut reply", "malformed reply")
OF_THE_MACHINE = ("kill", "full disk", "cancel", "second writer", "edit during the run")
_ERRORS = (429, 500, 502, 503, 403)
_MALFORMED = (
    Raw([b"\x00\xff no status line\r\n\r\n"]),
    Response(body=b"not what it says", headers={"Content-Encoding": "gzip"}),
    Response(body='{"results": [{"ur', content_type="application/json"),
    Response.of_json({"results": 7, "message": 7}),
)


@contextmanager
def at_requests(server, strike):
    """`strike(number, good_reply)` gives the reply."""
    answer, numbers = server.answer, count()
    with patch.object(server, "answer", lambda request: strike(next(numbers), answer(request))):
        yield


@contextmanager
def at_writes(strike):
    """Calls `strike(number, path)` before each."""
    numbers = count()

    def before(write):
        def struck(path, *arguments, **options):
            strike(next(numbers), path)
            return write(path, *arguments, **options)

        return struck

    with ExitStack() as stack:
        for module, name in ((atomic, "draft_of"), (lease, "draft_of"), (lease, "append_line")):
            stack.enter_context(patch.object(module, name, before(getattr(module, name))))
        yield


def spoilt(fault, reply, variant, over):
    """`over` is set when the run has ended."""
    if fault == "provider error":
        return Response(_ERRORS[variant % len(_ERRORS)], "No.")
    if fault == "provider stall":
        over.wait(30)
        return Raw([])
    if fault == "cut reply":
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        head = f"HTTP/1.1 200 OK\r\nContent-Type: {reply.content_type}\r\nContent-Length: {len(body) + 1}\r\n\r\n"
        return Raw([head.encode(), body[: len(body) // 2]])
    return _MALFORMED[variant % len(_MALFORMED)]


def fill_the_disk(path):
    with atomic.explained(path):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def in_a_fork(work):
    """Whether it was killed."""
    if (child := os.fork()) == 0:
        try:
            # A fork has none of the models' threads. The old ones are held, since freeing them would wait for those.
            _held, loading._loaded = loading._loaded, {}
            # It may also inherit an OpenSSL lock that a server's thread held. It then dies there instead.
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(120)
            work()
        finally:
            os._exit(0)
    return os.WIFSIGNALED(os.waitpid(child, 0)[1])


def alongside(work, threads, wait_s):
    threads.append(threading.Thread(target=work))
    threads[-1].start()
    threads[-1].join(wait_s)
