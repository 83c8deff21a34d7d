"""A pool of child processes that stay alive between calls, so that libraries and models are loaded once.

Runs need a child: a stopped run leaves threads that only the end of their process removes, and a crash must not take
the caller along. Each child has an executor of its own, since loky fails all of an executor's calls when one dies.
"""

import os
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing import Pipe
from typing import Any, TypeVar

from loky.process_executor import ProcessPoolExecutor, ShutdownExecutorError

from research_assets.errors import ResearchError
from research_assets.providers.background import in_background

T = TypeVar("T")

# Bounds whatever a library keeps for the life of a process.
MAX_CALLS = 50
_calling = threading.Lock()


class WorkerDiedError(ResearchError):
    """The process ended during a call."""


class Worker:
    def __init__(self, environment: Mapping[str, str], warm_up: Callable[[], object]) -> None:
        self.calls, self._lifeline = 0, Pipe(duplex=False)
        self._executor = ProcessPoolExecutor(1, initializer=_prepare, initargs=self._lifeline[:1], env=environment)
        # If it fails, the first call meets the same trouble and reports it.
        self._executor.submit(warm_up)

    @property
    def usable(self) -> bool:
        with suppress(BrokenExecutor, ShutdownExecutorError):
            self._executor.submit(int)
            return self.calls < MAX_CALLS
        return False

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        """Returns or raises what the function does in the child."""
        self.calls += 1
        try:
            outcome: T = self._executor.submit(_call, function, *arguments).result()
        except (BrokenExecutor, ShutdownExecutorError) as error:
            raise WorkerDiedError("The run's process died.") from error
        return outcome

    def stop(self) -> None:
        self._executor.shutdown(kill_workers=True)


class Workers:
    """Lends out at most `size` workers at once, and keeps at least one warm."""

    def __init__(self, size: int, environment: Mapping[str, str], warm_up: Callable[[], object]) -> None:
        self._new = partial(Worker, environment, warm_up)
        self._places, self._lock = threading.Semaphore(size), threading.Lock()
        self._idle, self._closed = [self._new()], False

    @contextmanager
    def one(self) -> Iterator[Worker]:
        """Waits for a free worker. Stop it if it must not be used again."""
        with self._places:
            with self._lock:
                self._idle = [worker for worker in self._idle if worker.usable]
                worker = self._idle.pop() if self._idle else self._new()
            try:
                yield worker
            finally:
                with self._lock:
                    if worker.usable and not self._closed:
                        self._idle.append(worker)
                    else:
                        worker.stop()
                    if not (self._idle or self._closed):
                        self._idle.append(self._new())

    def close(self) -> None:
        """Stops the idle workers. The others finish their calls first."""
        with self._lock:
            self._closed = True
            while self._idle:
                self._idle.pop().stop()


def _call(function: Callable[..., T], *arguments: object) -> T:
    with _calling:
        return function(*arguments)


def _prepare(lifeline: Any) -> None:
    """Silences the child, whose streams may be the MCP server's, and has it end with its parent."""
    with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        for stream in (1, 2):
            os.dup2(nowhere.fileno(), stream)

    def end_with_parent() -> None:
        with suppress(EOFError):
            lifeline.recv()
        with _calling:
            os._exit(0)

    in_background(end_with_parent)
