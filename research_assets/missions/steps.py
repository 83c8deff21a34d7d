"""One phase's turn: whether it has to run, what it is given, and what becomes of its failure."""

import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date

from pydantic import ValidationError

from research_assets.engine.tools import Tools
from research_assets.errors import InvalidArtifactError, ResearchError
from research_assets.kinds.shopping.models import Prices, Task
from research_assets.kinds.shopping.phases.report import Report
from research_assets.kinds.shopping.phases.skipping import SKIPPED_BY_USER, YOUTUBE_OFF, empty_artifact
from research_assets.kinds.shopping.providers.sentiment import load_judge, model_is_downloaded
from research_assets.missions.absorbing import absorb_late_edit
from research_assets.missions.editing import with_derived
from research_assets.missions.graph import CUMULATIVE, PHASES
from research_assets.missions.mission import Mission
from research_assets.missions.status import FINISHED, inputs_of, is_switched_off, why_stale
from research_assets.missions.stored import NAME_OF_MODEL, D, artifact, ledger_of, revision_as, task_of
from research_assets.models import PhaseRecord
from research_assets.models.base import Document, now
from research_assets.models.evidence import Carried
from research_assets.models.state import PhaseState
from research_assets.store.documents import as_json, content_hash, digest, problems_of, validated
from research_assets.store.edits import applied
from research_assets.store.graph import Phase
from research_assets.store.rounds import all_rounds

Artifact = Document | Report | None


class BugError(ResearchError):
    """An exception that nothing expected."""


@dataclass(frozen=True)
class Step:
    """What an asset's body is given."""

    mission: Mission
    tools: Tools

    @property
    def today(self) -> date:
        return self.tools.today

    def earlier(self, model: type[D], *, edited: bool = False) -> D | None:
        """The artifact that this round builds on; by default without the user's edits."""
        carried = self.mission.round_of(self.tools.phase).carried.get(NAME_OF_MODEL[model])
        if carried is None:
            return None
        return revision_as(self.mission.run_dir, carried.written if edited else carried.generated, model)


@dataclass(frozen=True)
class Outcome:
    phase: Phase
    artifact: Artifact
    """With the user's edits applied."""
    generated: Artifact = None
    tools: Tools | None = None
    """None when the artifact was up to date, and nothing ran."""
    inputs: dict[str, str] | None = None
    skipped: bool = False

    @property
    def data_version(self) -> str:
        if isinstance(self.artifact, Report):
            return digest(self.artifact.files)
        return content_hash(self.artifact) if self.artifact else "absent"


def run_phase(mission: Mission, name: str, work: Callable[[Step], Artifact]) -> Outcome:
    """Runs the phase, unless it is up to date, skipped or switched off. `commit` stores the outcome."""
    phase = PHASES[name]
    with failures_recorded(mission, name):
        task, records = task_of(mission.run_dir), ledger_of(mission.run_dir).phases
        hashes = {other: record.output or "" for other, record in records.items()}
        inputs = inputs_of(phase, task, hashes, all_rounds(mission.run_dir), mission.edits())
        step = Step(mission, mission.tools_for(name))
        if name not in mission.forced and _is_current(mission, phase, records[name], inputs, step.tools):
            return Outcome(phase, load(mission, name))
        _begin(mission, name, step.tools)
        _warm_up_model(mission, name, task, records["reviews"])
        skipped = name in mission.round_of(name).skipped
        if skipped or is_switched_off(name, step.tools.providers):
            generated: Artifact = empty_artifact(
                name, task, SKIPPED_BY_USER if skipped else YOUTUBE_OFF, step.earlier(Prices)
            )
            return Outcome(phase, generated, generated, step.tools, inputs, skipped=True)
        generated = work(step)
        if absorb_late_edit(mission, phase):
            inputs = inputs_of(phase, task, hashes, all_rounds(mission.run_dir), mission.edits())
        return Outcome(phase, _with_edits(mission, phase, generated, step.tools), generated, step.tools, inputs)


def load(mission: Mission, name: str) -> Document | None:
    phase = PHASES[name]
    assert phase.model is not None
    if phase.optional:
        return mission.run_dir.read_if_present(phase.file_name, phase.model)
    return artifact(mission.run_dir, phase.model)


@contextmanager
def failures_recorded(mission: Mission, name: str) -> Iterator[None]:
    """Marks the phase as failed, and raises an error whose text holds no secret."""
    try:
        yield
    except Exception as cause:
        error = _as_research_error(mission, name, cause)
        mission.errors.append(error)
        terminal = isinstance(error, InvalidArtifactError | BugError)
        state: PhaseState = "failed_terminal" if terminal else "failed_retryable"
        with suppress(ResearchError):  # The failure may be that nothing can be written.
            with mission.record(name) as record:
                record.state, record.error, record.finished_at = state, str(error), now()
            mission.log(name, state, traceback.format_exc() if isinstance(error, BugError) else str(error))
        raise error from None


def _as_research_error(mission: Mission, name: str, cause: Exception) -> ResearchError:
    if isinstance(cause, ResearchError):
        return cause
    if isinstance(cause, ValidationError):
        return InvalidArtifactError(
            map(mission.settings.redact, problems_of(cause, f"{PHASES[name].file_name} ({cause.title})"))
        )
    text = mission.settings.redact(f"{type(cause).__name__}: {cause}")
    return BugError(f"{name} hit a bug ({text}). logs/mission.log has the traceback; please report it.")


def _is_current(mission: Mission, phase: Phase, record: PhaseRecord, inputs: dict[str, str], tools: Tools) -> bool:
    if phase.model is None or record.state not in FINISHED:
        return False  # A report cannot be loaded, only written.
    return not why_stale(mission.run_dir, phase, record, inputs, tools.providers)


def _begin(mission: Mission, name: str, tools: Tools) -> None:
    with mission.record(name) as record:
        record.state, record.started_at, record.finished_at, record.error = "running", now(), None, None
        record.attempts += 1
    with mission.changing_round_of(name) as round_:
        if name in CUMULATIVE and record.generated and record.written and not mission.replaying:
            # What the report compares with stays as it was when the round opened.
            compared = round_.carried[name].written if name == "prices" and name in round_.carried else record.written
            round_.carried[name] = Carried(generated=record.generated, written=compared)
        round_.providers = dict(sorted({**round_.providers, name: tools.providers}.items()))
    mission.log(name, "started", f"attempt {record.attempts}")


def _warm_up_model(mission: Mission, name: str, task: Task, reviews: PhaseRecord) -> None:
    """Loads the sentiment model during the waits for the web, if this round has sentences yet to judge."""
    if name not in ("candidates", "reviews") or mission.replaying or not model_is_downloaded(task.parsed.language):
        return
    if reviews.inputs.get("round") != str(mission.round_of("reviews").number):
        threading.Thread(
            target=load_judge, args=[task.parsed.language], kwargs={"download": False}, daemon=True
        ).start()


def _with_edits(mission: Mission, phase: Phase, generated: Artifact, tools: Tools) -> Artifact:
    edits = [edit for edit in mission.edits().edits if edit.artifact == phase.name]
    # The task is never generated anew, so its file already holds its edits.
    if not edits or not isinstance(generated, Document) or isinstance(generated, Task):
        return generated
    edited = validated(
        applied(as_json(generated), edits), type(generated), f"{phase.file_name} with edits.json applied"
    )
    return with_derived(edited, task_of(mission.run_dir), tools)
