"""The checks of a phase: its own, and those that every kind gets. Each returns what is wrong."""

from collections.abc import Callable
from typing import Any

from research_assets.engine.claims import verify
from research_assets.engine.kind import MissionKind, MissionResults
from research_assets.engine.phase import TASK, Phase
from research_assets.engine.stored import ledger_of
from research_assets.models.base import Document
from research_assets.models.sources import Gathered
from research_assets.models.task import BaseTask
from research_assets.text.terms import terms_of

Check = Callable[[Any, MissionResults], list[str]]


def checks_of(kind: MissionKind[Any], phase: Phase[Any]) -> list[Check]:
    """The phase's checks, of which there is always one that can fail."""
    checks: list[Check] = [complete, *phase.checks] if _can_have_gaps(phase) else [*phase.checks]
    if phase is kind.last and any(other.claims is not vars(Phase)["claims"] for other in kind.phases):
        return [*checks, verified]
    return checks or [_default_check(kind, phase)]


def _default_check(kind: MissionKind[Any], phase: Phase[Any]) -> Check:
    upstream = [name for name in kind.ancestors(phase.name) if _can_have_gaps(kind.graph[name])]

    def inputs_complete(_: object, results: MissionResults) -> list[str]:
        """Nothing that it is built from has gaps."""
        records = ledger_of(results.run_dir).phases
        return [f"{name} is {records[name].state}." for name in upstream if records[name].state != "done"]

    return searchable if phase.name == TASK else inputs_complete if upstream else not_empty


def _can_have_gaps(phase: Phase[Any]) -> bool:
    return phase.model is not None and issubclass(phase.model, Gathered)


def complete(artifact: Gathered, _: MissionResults) -> list[str]:
    """Every provider and page answered."""
    return [f"{gap.what}: {gap.reason}" for gap in artifact.gaps]


def verified(_: object, results: MissionResults) -> list[str]:
    """Every figure and quote stands in the evidence."""
    return verify(results).failed


def searchable(task: BaseTask, _: MissionResults) -> list[str]:
    """The query has a word to search for."""
    return [] if terms_of(task.raw_query) else ["The query has only common words."]


def not_empty(artifact: Document | dict[str, str], _: MissionResults) -> list[str]:
    """It holds something."""
    if isinstance(artifact, dict):
        return [f"{name} is blank." for name, text in artifact.items() if not text.strip()]
    values = [value for name, value in artifact if name not in Document.model_fields]
    return ["Every field is empty."] if all(value in (None, "", [], {}) for value in values) else []
