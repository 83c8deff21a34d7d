"""Stores a phase's outcome: its artifact, then the manifest, the ledger and the log."""

from typing import Any, TypeVar

from research_assets import __version__
from research_assets.engine.execution import Artifact, Outcome, failures_recorded, load_input, run_phase
from research_assets.engine.kind import MissionKind
from research_assets.engine.mission import Mission
from research_assets.engine.phase import Files
from research_assets.engine.step import Step
from research_assets.errors import ResearchError
from research_assets.models.base import Document, now
from research_assets.models.evidence import Entry
from research_assets.models.state import Decision, Failure, Manifest, SearchRecord, Usage
from research_assets.store.evidence import entries_in
from research_assets.store.ledger import MANIFEST_FILE, changing
from research_assets.store.rounds import rounds_in_use
from research_assets.store.run_dir import RunDir

Record = TypeVar("Record", SearchRecord, Failure, Decision)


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


def record_in_manifest(mission: Mission, step: Step) -> None:
    name, used = step.phase, step.evidence.used
    searches = [
        SearchRecord(phase=name, kind=e.kind, provider=e.provider, query=e.target, status=e.status)
        for e in used
        if e.kind in ("search", *mission.kind.searches)
    ]
    # A robots.txt that fails shows as the failure of the page that it guards.
    failures = [
        Failure(phase=name, url=_address(e), reason=e.reason, retryable=e.retryable)
        for e in used
        if e.failed and e.kind != "robots"
    ]
    order = list(mission.kind.graph)

    def replaced(records: list[Record], new: list[Record]) -> list[Record]:
        merged = [record for record in records if record.phase != name and record.phase in order] + new
        return sorted(merged, key=lambda record: order.index(record.phase))

    with changing(mission.lease, MANIFEST_FILE, Manifest, mission.mission_id) as manifest:
        manifest.searches = replaced(manifest.searches, searches)
        manifest.failures = replaced(manifest.failures, failures)
        manifest.kept = replaced(manifest.kept, step.in_stable_order(step.kept))
        manifest.dropped = replaced(manifest.dropped, step.in_stable_order(step.dropped))
        manifest.usage = usage_of(mission.kind, mission.run_dir)
        versions = {**manifest.versions, "research-assets": __version__, name: mission.kind.graph[name].code_version}
        manifest.versions = dict(sorted(versions.items()))


def usage_of(kind: MissionKind[Any], run_dir: RunDir) -> Usage:
    rounds = rounds_in_use(run_dir)
    sent = [entry for entry in entries_in(run_dir, rounds) if entry.status != "not_sent"]
    return Usage(
        searches=sum(entry.kind in ("search", *kind.searches) for entry in sent),
        pages=sum(entry.kind == "page" for entry in sent),
        paid_calls=sum(round_.paid_calls for round_ in rounds),
        credits=sum(entry.credits for entry in sent),
        tokens=sum(entry.tokens for entry in sent),
    )


def search_is_blocked(run_dir: RunDir) -> bool:
    """Some search of the mission was refused, for now, by every provider."""
    manifest = run_dir.read_if_present(MANIFEST_FILE, Manifest)
    searches = [search for search in manifest.searches if search.kind == "search"] if manifest else []
    refused = {search.query for search in searches if search.status in ("blocked", "retry", "needs_user")}
    return bool(refused - {search.query for search in searches if search.status in ("ok", "empty")})


def _address(entry: Entry) -> str:
    return entry.target if entry.kind in ("page", "transcript") else f"{entry.provider}:{entry.target}"
