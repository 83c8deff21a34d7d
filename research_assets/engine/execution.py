"""Runs one phase: whether it may and must, what it is given, and how it ended. `commit` stores the outcome."""

import traceback
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from pydantic import ValidationError

from research_assets.engine.alerts import recorded_alerts
from research_assets.engine.edits import record_late_edit
from research_assets.engine.mission import Mission
from research_assets.engine.phase import STEP, TASK, Files, Phase
from research_assets.engine.status import FINISHED, inputs_of, why_stale
from research_assets.engine.step import Step
from research_assets.engine.stored import ledger_of
from research_assets.errors import InvalidArtifactError, ResearchError
from research_assets.models.base import Document, now
from research_assets.models.evidence import Carried, Providers
from research_assets.models.sources import Gap, Gathered
from research_assets.models.state import PhaseState
from research_assets.rendering.wording import counted
from research_assets.store.documents import as_json, content_hash, digest, problems_of, validated
from research_assets.store.edits import applied
from research_assets.store.rounds import all_rounds

Artifact = Document | dict[str, str] | None
"""A JSON document, text files by name, or nothing from an optional phase."""


class StaleInputsError(ResearchError):
    """A phase was to be built on others that are out of date."""


class BugError(ResearchError):
    """An exception that nothing expected."""


@dataclass(frozen=True)
class Outcome:
    phase: Phase[Any]
    artifact: Artifact
    """With the user's edits applied."""
    version: str
    generated: Artifact = None
    step: Step | None = None
    """None when the artifact was up to date, and nothing ran."""
    inputs: dict[str, str] = field(default_factory=dict)
    state: PhaseState = "done"
    error: str | None = None
    """Why the artifact is too little to go on with."""

    @property
    def gaps(self) -> list[Gap]:
        return _gaps_of(self.artifact, self.step)

    @property
    def outage(self) -> str:
        """Why it rests on earlier replies alone, if it does."""
        carried = self.step.access.carried if self.step and not self.step.access.answered else {}
        return carried[min(carried)].reason if carried else ""

    @property
    def found_nothing(self) -> bool:
        """Its sources answered, and had too little. That is an answer, not a fault."""
        if not (self.step and self.phase.failure and self.state == "failed_terminal"):
            return False
        answered = any(not entry.failed for entry in self.step.evidence.used if entry.kind != "robots")
        return answered and self.phase.failure(self.artifact, self.step) is not None

    @property
    def summary(self) -> str:
        words = summary_of(self.phase, self.artifact)
        if len(self.gaps) == 1 and not self.gaps[0].url and words.startswith("0 "):
            return f"{words}: {self.gaps[0].reason}"
        return words + (f"; {counted(len(self.gaps), 'gap')}" if self.gaps else "")


def summary_of(phase: Phase[Any], artifact: Artifact) -> str:
    """What the artifact holds, in a few words."""
    if artifact is None:
        return phase.skipping.absent if phase.skipping else ""
    return phase.display.summary(artifact) if phase.display.summary else ", ".join(phase.file_names)


def run_phase(mission: Mission, name: str, artifacts: Mapping[str, Document | None]) -> Outcome:
    """Runs the phase on the artifacts that it needs, unless it is up to date, skipped or switched off."""
    phase = mission.kind.graph[name]
    with failures_recorded(mission, name):
        task, records = mission.task(), ledger_of(mission.run_dir).phases
        hashes = {other: record.output or "" for other, record in records.items()}
        rounds, edits = all_rounds(mission.run_dir), mission.edits().edits

    def is_current(other_name: str) -> bool:
        other, record = mission.kind.graph[other_name], records[other_name]
        inputs, providers = inputs_of(other, task, hashes, rounds, edits), mission.providers_for(other_name, task)
        return record.state in FINISHED and not why_stale(mission.run_dir, other, record, inputs, providers)

    # Outside the block below, since a phase that is refused has not failed: it stays as it was.
    require_fresh(mission, name, [other for other in mission.kind.ancestors(name) if not is_current(other)])
    with failures_recorded(mission, name):
        # Text files cannot be loaded for the phases below, so they are always written.
        if name not in mission.forced and phase.model and is_current(name):
            return Outcome(phase, mission.results().of_phase(name), records[name].output or "absent")
        _begin(mission, phase, mission.providers_for(name, task))
        step = mission.step_for(name, {TASK: task, **artifacts})
        step = replace(step, alerts=partial(recorded_alerts, mission.kind, step))
        if phase.skipping and (why := _why_skipped(step) or phase.skipping.unavailable(step.providers)):
            empty = phase.skipping.empty(step, why) if phase.skipping.empty else None
            inputs = inputs_of(phase, task, hashes, rounds, edits)
            return Outcome(phase, empty, _version_of(empty), empty, step, inputs, "skipped")
        generated = _generate(phase, step, artifacts)
        inputs = inputs_of(phase, task, hashes, rounds, edits)
        if record_late_edit(mission, phase):
            # The artifact gets this edit, but the phase has not learnt from it, so its "lessons" stay as they were.
            inputs["edits"] = inputs_of(phase, task, hashes, rounds, mission.edits().edits)["edits"]
        artifact = _with_edits(mission, phase, generated, step)
        state, error = _verdict(phase, artifact, step)
        return Outcome(phase, artifact, _version_of(artifact), generated, step, inputs, state, error)


def load_input(mission: Mission, name: str) -> Document | None:
    """An artifact for the phase that needs it. That phase has not failed if it is missing: it stays as it was."""
    try:
        return mission.results().of_phase(name)
    except ResearchError as error:
        mission.errors.append(error)
        raise


def require_fresh(mission: Mission, name: str, stale: Collection[str], running_too: Collection[str] = ()) -> None:
    """Refuses the phase if it depends on any of `stale`, unless that and all in between run with it."""
    behind = mission.kind.with_descendants(stale)
    if needed := [other for other in mission.kind.ancestors(name) if other in behind and other not in running_too]:
        error = StaleInputsError(
            f"{name} would be built from inputs that are out of date. Materialize {', '.join(needed)} "
            f"first or with it, or run `research resume {mission.run_dir.name}`."
        )
        mission.errors.append(error)
        raise error


@contextmanager
def failures_recorded(mission: Mission, name: str) -> Iterator[None]:
    """Marks the phase as failed, and raises an error whose text holds no secret."""
    try:
        yield
    except Exception as cause:
        if isinstance(cause, ResearchError):
            error = cause
        elif isinstance(cause, ValidationError):
            problems = problems_of(cause, f"{mission.kind.graph[name].file_name} ({cause.title})")
            error = InvalidArtifactError(map(mission.settings.redact, problems))
        else:
            text = mission.settings.redact(f"{type(cause).__name__}: {cause}")
            error = BugError(f"{name} hit a bug ({text}). logs/mission.log has the traceback; please report it.")
        mission.errors.append(error)
        terminal = isinstance(error, InvalidArtifactError | BugError)
        state: PhaseState = "failed_terminal" if terminal else "failed_retryable"
        with suppress(ResearchError):  # The failure may be that nothing can be written.
            with mission.record(name) as record:
                record.state, record.error, record.finished_at = state, str(error), now()
            mission.log(name, state, traceback.format_exc() if isinstance(error, BugError) else str(error))
        raise error from None


def _begin(mission: Mission, phase: Phase[Any], providers: Providers) -> None:
    with mission.record(phase.name) as record:
        record.state, record.started_at, record.finished_at, record.error = "running", now(), None, None
        record.attempts, record.summary = record.attempts + 1, ""
    with mission.changing_round_of(phase.name) as round_:
        if phase.memory.cumulative and not mission.replaying and record.generated and record.written:
            # A refresh's report compares with `written`, which must stay as it was when the round opened.
            is_compared = phase.refreshed and phase.name in round_.carried
            written = round_.carried[phase.name].written if is_compared else record.written
            round_.carried[phase.name] = Carried(generated=record.generated, written=written)
        round_.providers = dict(sorted({**round_.providers, phase.name: providers}.items()))
    mission.log(phase.name, "started", f"attempt {record.attempts}")


def _why_skipped(step: Step) -> Gap | None:
    if step.phase not in step.round.skipped:
        return None
    remedy = f"Run it with `research resume --only {step.phase}`."
    return Gap(what=step.phase, reason="you skipped this phase", remedy=remedy)


def _generate(phase: Phase[Any], step: Step, artifacts: Mapping[str, Document | None]) -> Artifact:
    given = {STEP: step, TASK: step.task, **artifacts}
    generated: Artifact = phase.run(**{name: given[name] for name in phase.parameters})
    if phase.model is None:
        if not (isinstance(generated, dict) and isinstance(phase.output, Files) and phase.output.fit(generated)):
            raise TypeError(f"it must return the text of {' and '.join(phase.file_names)}, by file name")
    elif not isinstance(generated, phase.model):
        raise TypeError(f"it must return a {phase.model.__name__}")
    for gap in step.access.carried.values():
        step.note(gap)
    if isinstance(generated, Gathered) and (step.access.carried or not generated.gaps):
        gaps = [*generated.gaps, *(gap for gap in step.completeness()["gaps"] if gap not in generated.gaps)]
        return generated.model_copy(update={"partial": bool(gaps), "gaps": gaps})
    return generated


def _with_edits(mission: Mission, phase: Phase[Any], generated: Artifact, step: Step) -> Artifact:
    edits = [edit for edit in mission.edits().edits if edit.artifact == phase.name]
    # The task is never generated anew, so its file already holds its edits.
    if not edits or not isinstance(generated, Document) or phase.name == TASK:
        return generated
    file_name = f"{phase.file_name} with edits.json applied"
    edited = validated(applied(as_json(generated), edits), type(generated), file_name)
    return phase.editing.derive(edited, mission.task(), step) if phase.editing.derive else edited


def _verdict(phase: Phase[Any], artifact: Artifact, step: Step) -> tuple[PhaseState, str | None]:
    gaps = _gaps_of(artifact, step)
    failed: PhaseState = "failed_retryable" if any(gap.retryable for gap in gaps) else "failed_terminal"
    if phase.failure and (error := phase.failure(artifact, step)):
        return failed, error
    if gaps and not step.task.config.allow_partial:
        first = f"{gaps[0].what}: {gaps[0].reason}" + (f", and {len(gaps) - 1} more" if len(gaps) > 1 else "")
        remedy = "Fix that and resume, or accept gaps with `research resume --set allow_partial=true`."
        return failed, f"{phase.name} has gaps, and allow_partial is false. {first}. {remedy}"
    return "partial" if gaps else "done", None


def _gaps_of(artifact: Artifact, step: Step | None) -> list[Gap]:
    if isinstance(artifact, Gathered):
        return artifact.gaps
    # It has no place for gaps, yet old replies must not pass for new ones.
    return step.completeness()["gaps"] if step and step.access.carried else []


def _version_of(artifact: Artifact) -> str:
    if artifact is None:
        return "absent"
    return content_hash(as_json(artifact)) if isinstance(artifact, Document) else digest(artifact)
