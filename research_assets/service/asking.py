"""Reads a question before launch: which kind it is for, and what of that reading can be corrected."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from research_assets.engine.assignments import field_of
from research_assets.engine.controls import Field
from research_assets.engine.creation import task_for_query
from research_assets.engine.kind import MissionKind
from research_assets.models.task import BaseTask
from research_assets.registry import all_kinds, kind_named
from research_assets.settings import Settings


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


def kind_for(query: str, name: str | None = None) -> MissionKind[Any]:
    return kind_named(name) if name else max(all_kinds(), key=lambda kind: kind.controls.suits(query[:2000]))


def read_question(
    query: str, settings: Settings, kind_name: str | None, assignments: Sequence[str] = ()
) -> Interpretation:
    kind = kind_for(query, kind_name)
    return Interpretation(kind, task_for_query(kind, query, settings, assignments))
