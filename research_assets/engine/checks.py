"""The checks of a phase: its own, and those that every kind gets."""

from collections.abc import Callable
from typing import Any

from research_assets.engine.claims import verify
from research_assets.engine.kind import MissionKind
from research_assets.engine.phase import Phase
from research_assets.engine.results import Results
from research_assets.models.sources import Gathered

Check = Callable[[Any, Results], list[str]]


def checks_of(kind: MissionKind[Any], phase: Phase[Any]) -> list[Check]:
    can_have_gaps = phase.model is not None and issubclass(phase.model, Gathered)
    return [*([complete] if can_have_gaps else []), *phase.checks, *([verified] if phase is kind.last else [])]


def complete(artifact: Gathered, _: Results) -> list[str]:
    """Every provider and page answered."""
    return [f"{gap.what}: {gap.reason}" for gap in artifact.gaps]


def verified(_: object, results: Results) -> list[str]:
    """Every figure and quote stands in the evidence."""
    return verify(results).failed
