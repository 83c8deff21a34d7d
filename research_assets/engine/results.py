"""A mission's artifacts for reading, and the result that a kind makes of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from research_assets.engine.kind import MissionKind
from research_assets.engine.phase import Files
from research_assets.engine.stored import D, revision_as
from research_assets.errors import ResearchError
from research_assets.models.base import Document
from research_assets.models.task import BaseTask
from research_assets.rendering.tables import Table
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


@dataclass(frozen=True)
class Results:
    """The artifacts of one mission, by model. Each is read once."""

    kind: MissionKind[Any]
    run_dir: RunDir
    loaded: dict[str, Document | None] = field(default_factory=dict)
    """By phase, the artifacts in hand. They stand in for the files."""

    def __getitem__(self, model: type[D]) -> D:
        if (document := self.get(model)) is None:
            name, file_name = self.run_dir.name, self.kind.phase_of(model).file_name
            raise MissingArtifactError(f"{name} has no {file_name} yet. Run `research resume {name}` first.")
        return document

    def get(self, model: type[D]) -> D | None:
        phase = self.kind.phase_of(model)
        if phase.name not in self.loaded:
            self.loaded[phase.name] = self.run_dir.read_if_present(phase.file_name, model)
        document = self.loaded[phase.name]
        return document if isinstance(document, model) else None

    def of_phase(self, name: str) -> Document | None:
        """None for text files, and for an optional artifact that is absent."""
        phase = self.kind.graph[name]
        if phase.model is None:
            return None
        return self.get(phase.model) if phase.optional else self[phase.model]

    @property
    def task(self) -> BaseTask:
        task: BaseTask = self[self.kind.task_model]
        return task

    @property
    def files(self) -> list[Path]:
        """The last phase's files for people that exist, a page before any other."""
        written = [phase for phase in self.kind.phases if isinstance(phase.output, Files)]
        names = written[-1].file_names if written else ()
        paths = (self.run_dir.path / name for name in sorted(names, key=lambda name: not name.endswith(".html")))
        return [path for path in paths if path.exists()]

    def at(self, revisions: Mapping[str, str]) -> "Results | None":
        """As they were in those revisions, by phase. None if one is no longer stored."""
        phases = [self.kind.graph[name] for name in self.kind.carried]
        earlier = {p.name: revision_as(self.run_dir, revisions.get(p.name), p.model) for p in phases if p.model}
        whole = revisions and all(earlier[phase.name] or phase.optional for phase in phases)
        return Results(self.kind, self.run_dir, earlier) if whole else None

    def table(self) -> Table:
        """What `export` writes."""
        return self.kind.export(self) if self.kind.export else self.kind.result(self).table
