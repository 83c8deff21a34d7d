"""Imports a kind's modules when they are first used, so that the verbs that only read start quickly."""

from collections.abc import Callable
from importlib import import_module
from typing import Any


class LazyModule:
    """Stands in at run time for a module of functions that is imported under `TYPE_CHECKING`, where mypy checks it."""

    def __init__(self, package: str, name: str) -> None:
        self._path = f"{package}.{name}"

    def __getattr__(self, function: str) -> Callable[..., Any]:
        return lambda *args, **kwargs: getattr(import_module(self._path), function)(*args, **kwargs)
