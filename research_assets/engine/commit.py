"""Stores a phase's outcome: its artifact, then the manifest, the ledger and the log."""

from research_assets.engine.execution import Artifact, Outcome, failures_recorded, load_input, run_phase
from research_assets.engine.manifest import record_in_manifest
from research_assets.engine.mission import Mission
from research_assets.engine.phase import Files
from research_assets.errors import ResearchError
from research_assets.models.base import Document, now


def commit(mission: Mission, outcome: Outcome) -> None:
    if (step := outcome.step) is None:
        return
    name = outcome.phase.name
    with failures_recorded(mission, name):
        _write(mission, outcome)
        record_in_manifest(mission, step)
        if mission.replaying:
            mission.unrecorded += [entry for entry in step.evidence.used if entry.code == "unrecorded"]
        elif step.evidence.used:
            with mission.changing_round_of(name) as round_:
                round_.lines_seen[name] = step.evidence.lines_seen
        with mission.ledger() as ledger:
            record = ledger.phases[name]
            record.state, record.error, record.finished_at = outcome.state, outcome.error, now()
            record.inputs, record.summary, record.outage = outcome.inputs, outcome.summary, outcome.outage
            record.retryable = any(gap.retryable for gap in outcome.gaps)
            record.switched_off = outcome.state == "skipped" and name not in mission.round_of(name).skipped
            behind = {other: written for other in mission.kind.carried if (written := ledger.phases[other].written)}
            if name == mission.kind.last.name and behind != ledger.reported:
                ledger.reported_before, ledger.reported = ledger.reported, behind
        for gap in outcome.gaps:
            mission.log(name, "gap", f"{gap.what}: {gap.reason}" + (f" ({gap.url})" if gap.url else ""))
        mission.log(name, outcome.state, outcome.error or record.summary)


def stop_if_failed(mission: Mission, outcome: Outcome) -> None:
    """Raises for a phase that found too little. Its artifact is stored first, for the user to complete."""
    if outcome.error:
        commit(mission, outcome)
        mission.errors.append(error := ResearchError(outcome.error))
        raise error


def materialize(mission: Mission, name: str) -> Artifact:
    """What an asset and its IO manager do, for a caller that keeps no mission."""
    outcome = run_phase(mission, name, {need: load_input(mission, need) for need in mission.kind.graph[name].needs})
    stop_if_failed(mission, outcome)
    commit(mission, outcome)
    return outcome.artifact


def _write(mission: Mission, outcome: Outcome) -> None:
    phase, artifact, path = outcome.phase, outcome.artifact, mission.run_dir.path
    if isinstance(artifact, Document):
        assert isinstance(outcome.generated, Document)
        mission.save(phase.name, artifact, outcome.generated)
        return
    files = {name: text.encode("utf-8", "replace") for name, text in (artifact or {}).items()}
    main = path / phase.file_name
    if main.parent == path and (not main.exists() or main.read_bytes() != files.get(phase.file_name)):
        mission.archive(phase.file_name)
    for file_name, content in files.items():
        mission.lease.write(path / file_name, content)
    if isinstance(phase.output, Files) and phase.output.folder:
        for left_over in set((path / phase.output.folder).iterdir()) - {path / name for name in files}:
            mission.lease.remove(left_over)
    if artifact is None:
        mission.lease.remove(path / phase.file_name)
    with mission.record(phase.name) as record:
        record.output, record.written, record.generated = outcome.version if artifact else None, None, None
