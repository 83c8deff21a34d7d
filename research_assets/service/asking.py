"""Reads a question before launch: which kind it is for, and what of that reading can be corrected."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from research_assets.engine.assignments import field_of
from research_assets.engine.controls import Field
from research_assets.engine.creation import task_for_query
from research_assets.engine.draft import plain
from research_assets.engine.kind import MissionKind
from research_assets.models.task import BaseTask
from research_assets.registry import all_kinds, kind_named
from research_assets.service.listing import overviews, sources_in
from research_assets.settings import Settings
from research_assets.store.documents import as_json
from research_assets.store.run_dir import RunDir


@dataclass(frozen=True)
class Interpretation:
    kind: MissionKind[Any]
    task: BaseTask

    @property
    def description(self) -> list[tuple[str, str]]:
        return self.kind.describe(self.task)

    @property
    def fields(self) -> list[Field]:
        return [field_of(self.task, label, path) for label, path in self.kind.controls.fields(self.task).items()]


def kind_for(query: str, name: str | None = None, sources: Sequence[str] = ()) -> MissionKind[Any]:
    """The named kind, or else the one that suits the words best, of those that take most of the sources."""

    def fit(kind: MissionKind[Any]) -> tuple[int, float]:
        inputs = kind.controls.inputs
        taken = sum(bool(inputs.list_for(source)) for source in sources)
        return taken, kind.controls.suits(query[:2000]) + (inputs.preference if sources else 0)

    return kind_named(name) if name else max(all_kinds(), key=fit)


def asked_before(task: BaseTask, settings: Settings) -> dict[str, Any] | None:
    """The overview of the latest mission that asked the same of the same sources, and did not fail."""
    asked = task.kind, plain(task.raw_query), set(sources_in(as_json(task)))
    same = (m for m in overviews(settings) if (m["kind"], plain(m["query"]), set(m["sources"])) == asked)
    return next((m for m in same if not m["status"].startswith("failed")), None)


def read_follow_up(question: str, run_dir: RunDir, settings: Settings) -> Interpretation:
    """A question to a mission, as it would be understood. `Runner.start` runs its task."""
    return read_question(question, settings, "answers", [f"sources={json.dumps([str(run_dir.path)])}"])


def read_question(
    query: str, settings: Settings, kind_name: str | None, assignments: Sequence[str] = ()
) -> Interpretation:
    kind = kind_for(query, kind_name)
    return Interpretation(kind, task_for_query(kind, query, settings, assignments))
