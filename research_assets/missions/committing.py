"""Stores a phase's outcome: its artifact, then the manifest, the ledger and the log."""

from research_assets.engine.tools import Tools
from research_assets.errors import ResearchError
from research_assets.kinds.shopping.models import CandidateList
from research_assets.kinds.shopping.phases.candidates import why_no_candidates
from research_assets.kinds.shopping.phases.report import Report
from research_assets.missions.graph import CARRIED
from research_assets.missions.manifest import record_in_manifest
from research_assets.missions.mission import Mission
from research_assets.missions.steps import Outcome, failures_recorded
from research_assets.missions.stored import task_of
from research_assets.missions.summaries import summary_of
from research_assets.models.base import Document, now
from research_assets.models.sources import Gathered
from research_assets.models.state import PhaseState
from research_assets.store.evidence import NO_RECORDING


def commit(mission: Mission, outcome: Outcome) -> None:
    """Writes the artifact and its records. Raises if what the phase found is too little to go on with."""
    if (tools := outcome.tools) is None:
        return
    name, result = outcome.phase.name, outcome.artifact
    with failures_recorded(mission, name):
        _write(mission, outcome)
        record_in_manifest(mission, tools)
        _record_for_replay(mission, tools)
        gaps = result.gaps if isinstance(result, Gathered) else []
        state, error = _state_of(mission, outcome, tools)
        with mission.ledger() as ledger:
            record = ledger.phases[name]
            record.state, record.error, record.finished_at = state, error, now()
            record.inputs, record.summary = outcome.inputs or {}, summary_of(result)
            record.retryable = any(gap.retryable for gap in gaps)
            record.switched_off = outcome.skipped and name not in mission.round_of(name).skipped
            behind = {other: written for other in CARRIED if (written := ledger.phases[other].written)}
            if isinstance(result, Report) and behind != ledger.reported:
                ledger.reported_before, ledger.reported = ledger.reported, behind
        for gap in gaps:
            mission.log(name, "gap", f"{gap.what}: {gap.reason}" + (f" ({gap.url})" if gap.url else ""))
        mission.log(name, state, error or record.summary)
    if error:
        mission.errors.append(ResearchError(error))
        raise mission.errors[-1]


def _write(mission: Mission, outcome: Outcome) -> None:
    phase, result, path = outcome.phase, outcome.artifact, mission.run_dir.path
    if isinstance(result, Document):
        assert isinstance(outcome.generated, Document)
        mission.replace(phase.name, result, outcome.generated)
        return
    files = {name: text.encode("utf-8", "replace") for name, text in result.files.items()} if result else {}
    if not (path / phase.file_name).exists() or (path / phase.file_name).read_bytes() != files.get(phase.file_name):
        mission.archive(phase.file_name)
    for file_name, content in files.items():
        mission.lease.write(path / file_name, content)
    if result is None:
        mission.lease.remove(path / phase.file_name)
    with mission.record(phase.name) as record:
        record.output, record.written, record.generated = outcome.data_version if result else None, None, None


def _state_of(mission: Mission, outcome: Outcome, tools: Tools) -> tuple[PhaseState, str | None]:
    result = outcome.artifact
    if outcome.skipped:
        return "skipped", None
    gaps = result.gaps if isinstance(result, Gathered) else []
    failed: PhaseState = "failed_retryable" if any(gap.retryable for gap in gaps) else "failed_terminal"
    if isinstance(result, CandidateList) and not result.candidates:
        return failed, why_no_candidates(result, tools)
    if gaps and not task_of(mission.run_dir).config.allow_partial:
        first = f"{gaps[0].what}: {gaps[0].reason}" + (f", and {len(gaps) - 1} more" if len(gaps) > 1 else "")
        remedy = "Fix that and resume, or accept gaps with `research resume --set allow_partial=true`."
        return failed, f"{outcome.phase.name} has gaps, and allow_partial is false. {first}. {remedy}"
    return "partial" if gaps else "done", None


def _record_for_replay(mission: Mission, tools: Tools) -> None:
    evidence = tools.access.evidence
    if mission.replaying:
        mission.unrecorded += [entry for entry in evidence.used if entry.reason == NO_RECORDING]
    elif evidence.used:
        with mission.changing_round_of(tools.phase) as round_:
            round_.lines_seen[tools.phase] = evidence.lines_seen
