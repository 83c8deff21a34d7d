"""A kind of mission, declared once. Its assets, jobs, validation and verbs all follow from this."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Protocol, TypeVar

from research_assets.engine.controls import Controls
from research_assets.engine.draft import TaskDraft
from research_assets.engine.phase import STEP, TASK, Files, Memory, Phase
from research_assets.engine.results import Result, Results
from research_assets.errors import BadInputError
from research_assets.models.base import Document
from research_assets.models.changes import Change
from research_assets.models.diagnosis import Diagnosis
from research_assets.models.state import Watch
from research_assets.models.task import BaseTask
from research_assets.rendering.tables import Table
from research_assets.store.documents import Json
from research_assets.store.ledger import ALERTS_FILE, EDITS_FILE, MANIFEST_FILE, PHASE_FILE, WATCH_FILE
from research_assets.store.run_dir import RunDir

if TYPE_CHECKING:
    import httpx

    from research_assets.engine.step import Step
    from research_assets.providers.access import Access
    from research_assets.reading.documents import ParsedDocument

T = TypeVar("T", bound=BaseTask)
W = TypeVar("W", bound=Watch)
JsonPath = tuple[str | int, ...]

_NAME = re.compile(r"[a-z][a-z0-9_]*")
# Parameters of `run` and of the asset that wraps it.
_RESERVED = (STEP, "mission", "context", "config")


class HeldMission(Protocol):
    """What an amendment can read of the mission, while a run holds it."""

    @property
    def run_dir(self) -> RunDir: ...

    def results(self) -> Results: ...

    def step_for(self, name: str) -> "Step": ...


@dataclass(frozen=True, kw_only=True)
class Demo:
    """A mission on an invented web, which opens no connection."""

    query: str
    assignments: tuple[str, ...] = ()
    notice: str
    search_url: str | None = None
    transport: "Callable[[date], httpx.BaseTransport]"


@dataclass(frozen=True, kw_only=True)
class Diffing:
    """What `diff` and `refresh` say of two revisions."""

    changes: Callable[[Results, Results], list[Change]]
    describe: Callable[[Change], str]
    unchanged: str


@dataclass(frozen=True, kw_only=True)
class Alerting(Generic[W]):
    """What a watch tells."""

    news: Callable[[Results, W], tuple[list[str], W]]
    """What the user does not know yet, and the watch as it stands once they do."""
    failure: Callable[[Results], str | None]
    """Why a refresh that finished still counts as failed."""
    read_amount: Callable[[str, Results], tuple[float, str]] | None = None
    """Reads `--below` as an amount and its unit, for a kind whose watch takes a threshold."""
    model: type[Watch] = Watch
    """The model of watch.json, with the kind's own fields."""


class Amendment(NamedTuple):
    """A change of mind in one line, such as `refine` and "under $300"."""

    verb: str
    words: str


class Amended(NamedTuple):
    document: Document
    """The artifact as the user would have edited it."""
    understood: str


class PageExplanation(NamedTuple):
    data: Json
    text: str


@dataclass(frozen=True, kw_only=True, eq=False)
class MissionKind(Generic[T]):
    name: str
    task_model: type[T]
    phases: Sequence[Phase[Any]]
    """Each after those that it needs. The last one finishes a revision."""
    result: Callable[[Results], Result]
    plan: Callable[[TaskDraft[T]], T] = lambda draft: draft.task()
    """The task, from what was typed. It uses no network."""

    describe: Callable[[T], list[tuple[str, str]]] = lambda task: [("Query", task.raw_query)]
    export: Callable[[Results], Table] | None = None
    """By default, the result's table."""
    formats: Mapping[str, Callable[[Results], str]] = field(default_factory=dict)
    """What else `export` writes, by the file's suffix."""
    kept: Callable[[Results], Results] | None = None
    """The results cut to what a person has screened and kept, for `export --kept`."""
    documents: Callable[[Results], Iterable[tuple[str, "ParsedDocument"]]] = lambda _results: ()
    """What follow-ups search besides its pages and its table, each with its address."""
    comparison: Diffing | None = None
    """By default, the results' tables are compared."""
    alerting: Alerting[Any] | None = None
    """By default, any change in the result is told."""
    references: Callable[[Json, Mapping[str, Json]], Iterable[tuple[JsonPath, str]]] = lambda _data, _files: ()
    """The ids in a file that lead nowhere, given the mission's other files."""
    probes: Sequence[Callable[["Access"], Diagnosis]] = ()
    switches: Sequence[str] = ()
    """Its own providers, which `RESEARCH_<NAME>=false` turns off. Phases find them in `providers.switches`."""
    searches: Sequence[str] = ()
    """The kinds of its own requests that the manifest lists as searches, beside those of the web."""
    demo: Demo | None = None
    explain: Callable[[bytes, str, str | None, str | None], PageExplanation] | None = None
    """How it reads a page, given the bytes, the URL, a query and the content type."""
    why_not: Callable[[Results, str], dict[str, str]] | None = None
    """By name, why each listed thing that the words fit is not the pick."""
    amendments: Mapping[str, Callable[[HeldMission, str], Amended]] = field(default_factory=dict)
    """By verb."""
    outside_edits: Callable[[Results, Callable[[Amended], None]], None] = lambda _results, _take_in: None
    """Passes to the callback, as edits to its artifacts, what the user has written in other files."""
    controls: Controls = field(default_factory=Controls)
    claims_noun: str = "figures and quotes"

    def __post_init__(self) -> None:
        if problems := list(self._problems()):
            raise BadInputError(f"The kind {self.name!r} is declared wrongly: {'; '.join(problems)}.")

    @cached_property
    def graph(self) -> dict[str, Phase[Any]]:
        """Every phase by name, the task's first."""
        task: Phase[Any] = Phase(
            name=TASK, output=self.task_model, run=_task, refreshed=False, memory=Memory(carried=False)
        )
        return {TASK: task} | {phase.name: phase for phase in self.phases}

    @property
    def last(self) -> Phase[Any]:
        return self.phases[-1]

    @property
    def carried(self) -> list[str]:
        return [name for name, phase in self.graph.items() if phase.memory.carried and phase.model]

    @cached_property
    def models(self) -> dict[str, type[Document]]:
        """The model of each JSON artifact, by phase."""
        return {name: phase.model for name, phase in self.graph.items() if phase.model}

    @property
    def watch_model(self) -> type[Watch]:
        return self.alerting.model if self.alerting else Watch

    @property
    def optional(self) -> list[str]:
        return [name for name, phase in self.graph.items() if phase.skipping and not phase.skipping.empty]

    def with_descendants(self, names: Collection[str]) -> list[str]:
        """The named phases and all that depend on them."""
        reached: list[str] = []
        for phase in self.graph.values():
            if phase.name in names or any(need in reached for need in phase.needs):
                reached.append(phase.name)
        return reached

    def ancestors(self, name: str) -> list[str]:
        """All that the phase depends on, apart from the task."""
        return [other for other in self.graph if other != name and name in self.with_descendants([other])]

    def _problems(self) -> Iterable[str]:
        if not self.phases:
            yield "it has no phase"
        names = [phase.name for phase in self.phases]
        for name in (self.name, *names):
            if not _NAME.fullmatch(name) or name in _RESERVED:
                yield f"{name!r} is reserved, or not made of small letters, digits and underscores"
        taken: set[object] = {PHASE_FILE, MANIFEST_FILE, EDITS_FILE, WATCH_FILE, ALERTS_FILE}
        for place, phase in enumerate(self.phases):
            own = {phase.name, *phase.file_names}
            if own & taken:
                yield f"the name or file of {phase.name} is already in use"
            taken |= own
            if isinstance(phase.output, type) and phase.model is None:
                yield f"the output of {phase.name} is neither a Document nor Files"
            for need in phase.needs:
                if need not in names[:place] or self.graph[need].model is None:
                    yield f"{phase.name} needs {need}, which is no earlier phase with a JSON artifact"
            for path in phase.task_fields or ():
                if not _has_field(self.task_model, path):
                    yield f"{phase.name} reads {path}, which the task does not have"


def _task(step: "Step") -> BaseTask:
    """The query and the mission's options."""
    return step.task


def _has_field(model: Any, path: str) -> bool:
    for name in path.split("."):
        if name not in (fields := getattr(model, "model_fields", {})):
            return False
        model = fields[name].annotation
    return True


@dataclass(frozen=True)
class MissionResults(Results):
    kind: MissionKind[Any]

    @property
    def files(self) -> list[Path]:
        """The last phase's files for people that exist, a page before any other."""
        written = [phase for phase in self.kind.phases if isinstance(phase.output, Files)]
        names = written[-1].file_names if written else ()
        paths = (self.run_dir.path / name for name in sorted(names, key=lambda name: not name.endswith(".html")))
        return [path for path in paths if path.exists()]

    def row_names(self) -> list[str]:
        """The whole name of each row of `table`."""
        return [next((cell for cell in row if isinstance(cell, str)), "") for row in self.table().rows]

    def table(self) -> Table:
        """What `export` writes."""
        return self.kind.export(self) if self.kind.export else self.kind.result(self).table
