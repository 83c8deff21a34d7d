"""Sends the candidates' searches in rank order, so that a provider that stops early has answered for the best."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from research_assets.engine.step import Step
from research_assets.kinds.shopping.models import Candidate
from research_assets.providers.access import concurrently

R = TypeVar("R")


class SearchQueue:
    def __init__(self, candidates: list[Candidate], step: Step) -> None:
        self._candidates = candidates
        self._places = {id(candidate): place for place, candidate in enumerate(candidates)}
        self._finished = [threading.Event() for _ in candidates]
        is_keyless = step.providers.search[:1] == ["duckduckgo"]
        self._at_once = 1 if is_keyless else step.settings.searxng_at_once

    def for_each(self, work: Callable[[Candidate], R]) -> list[R]:
        """Side by side. One that fails before its turn does not hold up the rest."""

        def guarded(candidate: Candidate) -> R:
            try:
                return work(candidate)
            finally:
                self._finished[self._places[id(candidate)]].set()

        return concurrently(guarded, self._candidates)

    @contextmanager
    def turn_of(self, candidate: Candidate) -> Iterator[None]:
        place = self._places[id(candidate)]
        for earlier in self._finished[: max(place - self._at_once + 1, 0)]:
            earlier.wait()
        yield
        self._finished[place].set()
