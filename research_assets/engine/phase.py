"""One phase of a mission's graph: what it reads, what it writes, and how that is checked, shown and edited."""

import inspect
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from pydantic import BaseModel

from research_assets.engine.results import Results
from research_assets.models.base import Document
from research_assets.models.evidence import Providers
from research_assets.models.sources import Gap, Source
from research_assets.models.state import Edit
from research_assets.rendering.tables import Table
from research_assets.store.documents import Json, content_hash, digest
from research_assets.store.edits import differences

# These bring in the providers, which `research list` does without.
if TYPE_CHECKING:
    from research_assets.engine.sources import Claim
    from research_assets.engine.step import Step

A = TypeVar("A")

TASK = "task"
STEP = "step"


class Files:
    """The output of a phase that writes text files for people. The phase returns each file's text by its name."""

    def __init__(
        self, main: str, *others: str, whole_folder: bool = False, contract: type[BaseModel] | None = None
    ) -> None:
        """With `whole_folder`, it may write any files beside `main`. `contract` is the model of its JSON files."""
        self.names, self.contract = (main, *others), contract
        self.folder = main.rpartition("/")[0] if whole_folder else None

    def fit(self, files: Collection[str]) -> bool:
        others = set(files) - set(self.names)
        return set(self.names) <= set(files) and all(name.rpartition("/")[0] == self.folder for name in others)


@dataclass(frozen=True, kw_only=True)
class Editing(Generic[A]):
    """How a user's edits to an artifact are understood. By default they are taken as typed."""

    complete: Callable[[A, A, list[Edit]], A] = lambda edited, _before, _earlier_edits: edited
    """Fills in what the user left out. It is given a copy, which it may change."""
    derive: Callable[[A, Any, "Step"], A] | None = None
    """Recomputes the derived values, given the task."""
    problems: Callable[[A, A], list[str]] = lambda _edited, _before: []
    """Edits that are valid, but would have no effect."""
    sign: Callable[[dict[str, Any], dict[str, Any]], dict[str, Any]] = lambda written, _before: written
    """Marks what an agent has changed in the file's JSON as an agent's."""
    identifying_keys: tuple[str, ...] = ()
    """What tells apart the elements of a list that have no `id`."""
    derived_keys: tuple[str, ...] = ()
    """A difference in these is no edit."""
    pinned_keys: tuple[str, ...] = ()
    """Any edit to an element also fixes these, as they then are."""
    keeps_order: bool = True
    """Whether moving a list's elements is an edit."""
    judged: bool = False
    """Whether a mission that pauses stops before the phase, so that someone else can write its file."""


@dataclass(frozen=True, kw_only=True)
class Skipping(Generic[A]):
    """What a phase does when the user skips it, or a provider that it needs is off."""

    empty: Callable[["Step", Gap], A] | None = None
    """Makes the artifact that it then writes. Without this it writes none, and its file is optional."""
    absent: str = "nothing to write"
    """The summary when it writes none."""
    unavailable: Callable[[Providers], Gap | None] = lambda _providers: None
    """Why it cannot run with these providers."""


@dataclass(frozen=True, kw_only=True)
class Memory(Generic[A]):
    """What a phase keeps from one run to the next."""

    carried: bool = True
    """Whether a new round inherits its artifact, and two revisions are compared by it."""
    cumulative: bool = False
    """Whether it builds on its own last result within a round too."""
    learns_from: tuple[str, ...] = ()
    """The artifacts whose edits it reads, and which therefore make it stale."""
    rereads: Callable[[A], Iterable[Source]] = lambda _artifact: ()
    """The sources whose stored copy a later round reads if the page is refused. They are kept whole."""


@dataclass(frozen=True, kw_only=True)
class Display(Generic[A]):
    """How a phase is shown by the command, the app and Dagster."""

    short_code: str = ""
    summary: Callable[[A], str] | None = None
    preview: Callable[[A, Results], Table] | None = None


@dataclass(frozen=True, kw_only=True)
class Phase(Generic[A]):
    name: str
    """The asset's name, and the stem of its JSON file."""
    output: type[A] | Files
    run: Callable[..., A]
    """Its parameters are `step`, `task` and the names of the phases that it needs. Its docstring describes it."""
    task_fields: tuple[str, ...] | None = None
    """The parts of the task that make it stale, as dotted paths. None means all but the columns."""
    claims: Callable[[A, Results], Iterable["Claim"]] = lambda _artifact, _results: ()
    """What `verify` checks, and so which evidence outlives its round."""
    code_version: str = "1"
    """Raise it when the same inputs would now give another result."""
    refreshed: bool = True
    """Whether a refresh makes its requests anew."""
    reads: tuple[str, ...] = ()
    """The phases that it needs besides its parameters. It finds them in `step.results`."""
    failure: Callable[[A, "Step"], str | None] | None = None
    """Why its artifact is too little to go on with."""
    checks: Sequence[Callable[[A, Results], list[str]]] = ()
    """Each returns what is wrong, and becomes an asset check that only warns."""
    skipping: Skipping[A] | None = None
    """None for a phase that cannot be skipped."""
    memory: Memory[A] = field(default_factory=Memory)
    editing: Editing[A] = field(default_factory=Editing)
    display: Display[A] = field(default_factory=Display)

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        return tuple(inspect.signature(self.run).parameters)

    @cached_property
    def needs(self) -> tuple[str, ...]:
        """The artifacts that it reads, apart from the task."""
        return tuple(name for name in self.parameters if name not in (STEP, TASK)) + self.reads

    @property
    def model(self) -> type[Document] | None:
        return self.output if isinstance(self.output, type) and issubclass(self.output, Document) else None

    @property
    def file_names(self) -> tuple[str, ...]:
        return self.output.names if isinstance(self.output, Files) else (f"{self.name}.json",)

    @property
    def file_name(self) -> str:
        return self.file_names[0]

    def differences(self, before: Json, after: Json) -> list[Edit]:
        """The edits that turn one revision of its artifact into the other."""
        rules = self.editing
        ignored = ("created_at", "mission_id", *rules.derived_keys)
        return differences(
            self.name, before, after, identifying=rules.identifying_keys, ignored=ignored, pinned=rules.pinned_keys
        )

    def task_hash(self, task: Json) -> str:
        """A field that the file lacks is left out, so that adding one to the model makes nothing stale."""
        if self.task_fields is None:
            return content_hash({key: value for key, value in task.items() if key != "asked_columns"})
        return digest([value for path in self.task_fields for value in _value_at(task, path)])


def _value_at(data: Any, path: str) -> list[object]:
    """The value in a list, which is empty if there is none."""
    for key in path.split("."):
        if not isinstance(data, dict) or key not in data:
            return []
        data = data[key]
    return [data]
