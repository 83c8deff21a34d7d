"""What a kind offers in the app, beyond what every mission has. It is all data: a kind writes no page."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, Protocol

from research_assets.engine.results import Results
from research_assets.settings import Settings

SET = "set"
"""The verb of a form whose fields are paths in the task."""


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    value: str = ""
    type: Literal["text", "number", "date", "list", "lines"] = "text"
    choices: Sequence[str] = ()
    labels: Mapping[str, str] = field(default_factory=dict)
    """What to show for the choices that are ids."""


@dataclass(frozen=True)
class Form:
    """An amendment. Its words are the field `words`, or else JSON: each field's `[before, after]` by name."""

    verb: str
    title: str
    fields: Sequence[Field]
    hint: str = ""


@dataclass(frozen=True)
class Point:
    when: datetime
    amount: float
    label: str


@dataclass(frozen=True)
class ScreeningItem:
    id: str
    title: str
    about: str
    text: str
    url: str | None


@dataclass(frozen=True)
class ScreeningState:
    next: ScreeningItem | None
    kept: Sequence[bool]
    """Each decision so far, oldest first."""
    pending: int
    """Decisions that the report does not have yet. These can be undone."""
    left: int
    estimate: int
    """Of the relevant ones among those left."""


class Screening(Protocol):
    def state(self) -> ScreeningState: ...

    def decide(self, item_id: str, score: int) -> None: ...

    def undo(self, item_id: str) -> None: ...

    def last(self) -> ScreeningItem | None:
        """The latest decision that can be undone."""


@dataclass(frozen=True, kw_only=True)
class Controls:
    title: str = ""
    suits: Callable[[str], float] = lambda _query: 0
    """How much a question sounds like one for this kind, from 0 to 1. The highest is offered."""
    fields: Callable[[Any], Mapping[str, str]] = lambda _task: {}
    """By label, the paths in the task that can be corrected before launch."""
    forms: Callable[[Results], Sequence[Form]] = lambda _results: ()
    history: Callable[[Results], Mapping[str, Sequence[Point]]] = lambda _results: {}
    screening: Callable[[Results, Settings], Screening] | None = None
    warm_up: Callable[[], object] = lambda: None
    """Loads what a run would, in a worker that waits for one."""


def probability_of(query: str, name: str) -> float:
    """That the query is of this class, by the tagger. It is imported late, as most verbs do not need numpy."""
    from research_assets.reading.tagger import tag

    return tag(query).classes[name]
