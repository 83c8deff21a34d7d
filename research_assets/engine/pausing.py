"""Stops a run before a judged file, so that a person or an agent can write it."""

from collections.abc import Sequence

from research_assets.engine.mission import Mission
from research_assets.engine.stored import ledger_of


def awaited_among(mission: Mission, phases: Sequence[str]) -> str | None:
    """The first judged phase that has neither run nor been waited for."""
    if not getattr(mission.task().config, "pause", False):
        return None
    records = ledger_of(mission.run_dir).phases
    judged = (name for name in phases if mission.kind.graph[name].editing.judged)
    return next((name for name in judged if not records[name].written), None)


def pause_before(mission: Mission, name: str) -> str:
    """What is then written counts as an edit to an empty file, and so is kept. Returns what to tell the user."""
    phase, folder = mission.kind.graph[name], mission.run_dir.name
    assert phase.model is not None
    empty = mission.keep_revision(name, phase.model(mission_id=mission.mission_id))
    with mission.record(name) as record:
        record.state, record.summary = "paused", f"waiting for {phase.file_name}"
        record.written = record.generated = empty
    return (
        f"Paused: write {mission.run_dir.path / phase.file_name}, then run `research resume {folder}`. Its schema: "
        f"`research schema --kind {mission.kind.name} --name {name}`. Without that file, the usual judge writes it."
    )
