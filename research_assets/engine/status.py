"""Where each phase of a mission stands, and what a resume has to run."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import urlsplit

from research_assets.engine.kind import MissionKind
from research_assets.engine.phase import TASK, Phase
from research_assets.engine.stored import ledger_of
from research_assets.engine.validation import read_mission
from research_assets.models.evidence import Providers, Round
from research_assets.models.state import Edit, Edits, PhaseRecord, Phases, PhaseState
from research_assets.models.task import BaseTask
from research_assets.settings import Settings
from research_assets.store.documents import as_json, as_stored, digest, stored_hash
from research_assets.store.lease import is_leased
from research_assets.store.ledger import EDITS_FILE, PHASE_FILE
from research_assets.store.rounds import all_rounds, round_covering
from research_assets.store.run_dir import TASK_FILE, RunDir

MissionStatus = Literal["done", "partial", "stale", "pending", "running", "failed", "cancelled", "paused"]

FINISHED = ("done", "partial", "skipped")
INTERRUPTED = "its run was interrupted"
_WHAT_CHANGED = {
    "code": "its code changed",
    "task": "the task changed",
    "round": "a refresh began",
    "edits": "edits.json changed",
    "lessons": "there are new edits to learn from",
}


@dataclass(frozen=True)
class PhaseStatus:
    name: str
    state: PhaseState
    note: str
    retryable: bool = False
    inherited: bool = False
    """Stale only because a phase above it is."""

    @property
    def must_run(self) -> bool:
        return self.retryable or (self.state not in FINISHED and not self.inherited)


def providers_from(settings: Settings, task: BaseTask, switches: Iterable[str] = ()) -> Providers:
    own: dict[str, Any] = {name: task.config.sample_web or settings.is_on(name) for name in switches}
    if task.config.sample_web:
        return Providers(search=["searxng"], papers=["openalex"], **own)
    return Providers(
        search=list(settings.search_chain),
        google=settings.serpapi_api_key is not None,
        papers=list(settings.paper_sources),
        synthesis=settings.synthesis_provider,
        model=settings.synthesis_model,
        context_tokens=settings.llm_context_tokens if settings.llm_url else 0,
        remote_model=_is_model_remote(settings),
        share_local=task.config.share_local,
        **own,
    )


def _is_model_remote(settings: Settings) -> bool:
    if settings.synthesis_provider != "llm":
        return settings.synthesis_provider is not None
    from research_assets.providers.http.addresses import is_loopback

    # An Ollama on this machine passes its cloud models' prompts on.
    is_passed_on = settings.synthesis_model.lower().endswith((":cloud", "-cloud"))
    return is_passed_on or not is_loopback(urlsplit(settings.llm_url or "").hostname or "")


def inputs_of(
    phase: Phase[Any], task: BaseTask, hashes: Mapping[str, str], rounds: list[Round], edits: Sequence[Edit]
) -> dict[str, str]:
    """What the phase would read now. It is stale when this differs from what it last read."""
    if phase.name == TASK:
        return {"code": phase.code_version}
    inputs = {"code": phase.code_version, TASK: phase.task_hash(as_stored(task))}
    inputs |= {name: hashes.get(name, "") for name in phase.needs}
    if phase.memory.learns_from:
        inputs["lessons"] = edits_hash(edits, *phase.memory.learns_from)
    if task.config.share_local:
        inputs["share_local"] = "true"
    round_ = round_covering(rounds, phase.name)
    return inputs | {"round": str(round_.number if round_ else 0), "edits": edits_hash(edits, phase.name)}


def edits_hash(edits: Sequence[Edit], *artifacts: str) -> str:
    return digest([as_json(edit) for edit in edits if edit.artifact in artifacts])


def why_stale(
    run_dir: RunDir, phase: Phase[Any], record: PhaseRecord, inputs: dict[str, str], providers: Providers
) -> str:
    if changed := [key for key, value in inputs.items() if record.inputs.get(key) != value]:
        return _WHAT_CHANGED.get(changed[0], f"{changed[0]} changed")
    if record.switched_off and not (phase.skipping and phase.skipping.unavailable(providers)):
        return "its provider is now available"
    missing = next((name for name in phase.file_names if not (run_dir.path / name).exists()), None)
    return f"{missing} is missing" if missing and record.output else ""


def first_record(phase: Phase[Any], records: Mapping[str, PhaseRecord]) -> PhaseRecord:
    """A phase that a later release added leaves a mission stale, and not unfinished."""
    return PhaseRecord(code=phase.display.short_code, state="stale" if records else "pending")


def assess(kind: MissionKind[Any], run_dir: RunDir, settings: Settings) -> list[PhaseStatus]:
    """From the files as they are now, so that an edit shows before it is resumed."""
    documents, problems = read_mission(kind, run_dir)
    ledger, task, edits = (documents.get(name) for name in (PHASE_FILE, TASK_FILE, EDITS_FILE))
    records = ledger.phases if isinstance(ledger, Phases) else {}
    hashes = {name: stored_hash(documents[p.file_name]) for name, p in kind.graph.items() if p.file_name in documents}
    rounds, running = all_rounds(run_dir), is_leased(run_dir)
    statuses: dict[str, PhaseStatus] = {}
    for phase in kind.graph.values():
        record, name = records.get(phase.name) or first_record(phase, records), phase.name
        status = PhaseStatus(name, record.state, record.error or record.summary, record.retryable)
        if invalid := [problem for problem in problems if problem.startswith(phase.file_name)]:
            status = PhaseStatus(name, "failed_terminal", "; ".join(invalid))
        elif record.state == "running" and not running:
            status = PhaseStatus(name, "failed_retryable", INTERRUPTED)
        elif record.state in (*FINISHED, "stale") and isinstance(task, BaseTask):
            inputs = inputs_of(phase, task, hashes, rounds, edits.edits if isinstance(edits, Edits) else ())
            above = next((need for need in phase.needs if statuses[need].state not in FINISHED), None)
            if reason := why_stale(run_dir, phase, record, inputs, providers_from(settings, task, kind.switches)):
                status = PhaseStatus(name, "stale", reason)
            elif above and record.state != "stale":
                status = PhaseStatus(name, "stale", f"it waits for {above}", record.retryable, inherited=True)
        statuses[name] = status
    return list(statuses.values())


def has_results(run_dir: RunDir) -> bool:
    """Whether the last run left every phase finished."""
    records = ledger_of(run_dir).phases
    return bool(records) and all(record.state in FINISHED for record in records.values())


def overall(states: Iterable[str]) -> MissionStatus:
    seen = set(states)
    by_precedence: tuple[tuple[MissionStatus, set[str]], ...] = (
        ("running", {"running"}),
        ("failed", {"failed_retryable", "failed_terminal"}),
        ("cancelled", {"cancelled"}),
        ("paused", {"paused"}),
        ("pending", {"pending"}),
        ("stale", {"stale"}),
        ("partial", {"partial"}),
    )
    return next((status for status, signs in by_precedence if seen & signs), "done")
