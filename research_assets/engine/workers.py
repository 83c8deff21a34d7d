"""Child processes that stay alive between calls, so that libraries and models are loaded once.

Runs need a child: a stopped run leaves threads that only the end of their process removes, and a crash must not take
the caller along. A child whose parent has gone finishes its call, and ends.
"""

import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, TypeVar

from research_assets.errors import ResearchError

T = TypeVar("T")

# Bounds whatever a library keeps for the life of a process.
_CALLS_PER_WORKER = 50


class WorkerDiedError(ResearchError):
    """Its text is the last line that the process printed."""


class Worker:
    def __init__(self, environment: Mapping[str, str], warm_up: Callable[[], object] | None) -> None:
        self._log, self.calls = tempfile.TemporaryFile(), 0  # noqa: SIM115
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            # Through a pipe, since the arguments hold keys.
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=os.environ | dict(environment),
        )
        self._send(warm_up)

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        """Gives or raises what the function does."""
        assert self._process.stdout is not None
        self.calls += 1
        self._send((function, arguments))
        try:
            outcome: T | ResearchError = pickle.load(self._process.stdout)
        except (EOFError, pickle.UnpicklingError):
            code = self._process.wait()
            self._log.seek(0)
            last_words = self._log.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise WorkerDiedError(last_words if code > 0 and last_words else f"exit code {code}") from None
        if isinstance(outcome, ResearchError):
            raise outcome
        return outcome

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()

    def _send(self, message: object) -> None:
        assert self._process.stdin is not None
        with suppress(OSError):  # A dead child shows when its answer is read.
            self._process.stdin.write(pickle.dumps(message))
            self._process.stdin.flush()


class Workers:
    def __init__(
        self,
        most: int,
        environment: Mapping[str, str],
        warm_up: Callable[[], object] | None = None,
        idle_s: float | None = None,
    ) -> None:
        """Without `idle_s`, one worker is kept waiting. With it, all end after that long without a call."""
        self._new = partial(Worker, environment, warm_up)
        self._places, self._lock, self._idle_s = threading.Semaphore(most), threading.Lock(), idle_s
        self._idle: list[Worker] = [] if idle_s else [self._new()]
        self._timer: threading.Timer | None = None
        self._closed = False

    @contextmanager
    def one(self) -> Iterator[Worker]:
        """Waits for a place. Stop the worker if it must not be used again."""
        with self._places:
            with self._lock:
                self._idle = [worker for worker in self._idle if worker.alive]
                worker = self._idle.pop() if self._idle else self._new()
            try:
                yield worker
            finally:
                self._take_back(worker)

    def close(self) -> None:
        self._closed = True
        self._stop_idle()

    def _take_back(self, worker: Worker) -> None:
        if self._closed or worker.calls >= _CALLS_PER_WORKER:
            worker.stop()
        with self._lock:
            if worker.alive:
                self._idle.append(worker)
            elif not (self._idle or self._idle_s or self._closed):
                self._idle.append(self._new())
            if self._timer:
                self._timer.cancel()
            if self._idle_s:
                self._timer = threading.Timer(self._idle_s, self._stop_idle)
                self._timer.daemon = True
                self._timer.start()

    def _stop_idle(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().stop()


def _serve() -> None:
    # The answers get a descriptor of their own, so that whatever a library prints cannot mix with them.
    with os.fdopen(os.dup(sys.stdout.fileno()), "wb") as answers, suppress(EOFError, BrokenPipeError):
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        with suppress(ResearchError):  # The call will meet the same trouble, and report it.
            if warm_up := pickle.load(sys.stdin.buffer):
                warm_up()
        while True:
            function, arguments = pickle.load(sys.stdin.buffer)
            outcome: Any
            try:
                outcome = function(*arguments)
            except ResearchError as error:
                outcome = error
            answers.write(pickle.dumps(outcome))
            answers.flush()


if __name__ == "__main__":
    try:
        _serve()
    except BaseException as error:
        print(f"{type(error).__name__}: {error}", file=sys.stderr, flush=True)
    # A normal exit would wait for the threads that a stopped run has left on the network.
    os._exit(1)
