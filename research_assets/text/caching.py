"""A cache for what is costly to build."""

import threading
from collections.abc import Callable
from functools import cache, wraps
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


def once(function: Callable[P, T]) -> Callable[P, T]:
    """As `functools.cache`, under which threads that ask at the same time would each build their own."""
    lock, results = threading.RLock(), cache(function)

    @wraps(function)
    def locked(*arguments: P.args, **named: P.kwargs) -> T:
        with lock:
            return results(*arguments, **named)  # type: ignore[arg-type]

    return locked
