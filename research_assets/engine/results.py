"""A mission's artifacts for reading, and the result that a kind makes of them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol, Self, cast

from research_assets.engine.stored import D, revision_as
from research_assets.errors import ResearchError
from research_assets.models.base import Document
from research_assets.models.task import BaseTask
from research_assets.rendering.tables import Table
from research_assets.store.rounds import all_rounds
from research_assets.store.run_dir import RunDir


class MissingArtifactError(ResearchError):
    """A phase has not written its file yet."""


@dataclass(frozen=True)
class Result:
    """A mission's answer in brief."""

    headline: str
    table: Table
    """The first column that holds text names the row."""
    summary: Mapping[str, Any] = field(default_factory=dict)
    """Its cells in the summary of a batch: `pick`, `price`, `currency` and `per`."""
    quotes: Sequence[Mapping[str, Any]] = ()
    """The words that the headline rests on, each with all that is needed to cite it."""


class Outline(Protocol):
    """What must be known of a kind to read its artifacts, by their phases' names."""

    @property
    def models(self) -> Mapping[str, type[Document]]: ...

    @property
    def optional(self) -> Collection[str]: ...

    @property
    def carried(self) -> Collection[str]: ...


@dataclass(frozen=True)
class Results:
    """The artifacts of one mission, by their phase's name or their model. Each is read once."""

    kind: Outline
    run_dir: RunDir
    loaded: dict[str, Document | None] = field(default_factory=dict)
    """By phase, the artifacts in hand. They stand in for the files."""

    def __getitem__(self, model: type[D]) -> D:
        if (document := self.get(model)) is None:
            raise self._missing(self.name_of(model))
        return document

    def get(self, model: type[D]) -> D | None:
        document = self._read(self.name_of(model))
        return document if isinstance(document, model) else None

    def name_of(self, model: type[Document]) -> str:
        """The phase that writes that model. Of several, the last."""
        return {each: name for name, each in self.kind.models.items()}[model]

    def of_phase(self, name: str) -> Document | None:
        """That phase's artifact. None for text files, and for an optional one that is absent."""
        if name not in self.kind.models:
            return None
        if (document := self._read(name)) is None and name not in self.kind.optional:
            raise self._missing(name)
        return document

    def written(self) -> list[Document]:
        """The JSON artifacts that exist, in the graph's order."""
        return [document for name in self.kind.models if (document := self._read(name))]

    @property
    def task(self) -> BaseTask:
        return cast(BaseTask, self.of_phase("task"))

    def at(self, revisions: Mapping[str, str]) -> Self | None:
        """The artifacts as they were in those revisions, by phase. None if one is no longer stored."""
        earlier = {n: revision_as(self.run_dir, revisions.get(n), self.kind.models[n]) for n in self.kind.carried}
        whole = revisions and all(document or name in self.kind.optional for name, document in earlier.items())
        return replace(self, loaded=earlier) if whole else None

    def before_this_round(self) -> Self | None:
        """The artifacts as they were when the latest round opened. None in the first."""
        rounds = all_rounds(self.run_dir)
        return self.at({name: kept.written for name, kept in rounds[-1].carried.items()} if rounds else {})

    def _read(self, name: str) -> Document | None:
        if name not in self.loaded:
            self.loaded[name] = self.run_dir.read_if_present(f"{name}.json", self.kind.models[name])
        return self.loaded[name]

    def _missing(self, name: str) -> MissingArtifactError:
        mission = self.run_dir.name
        return MissingArtifactError(f"{mission} has no {name}.json yet. Run `research resume {mission}` first.")
