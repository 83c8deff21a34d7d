"""Reads what a run directory holds, without changing it."""

import json
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from research_assets.errors import InvalidArtifactError
from research_assets.models.base import DEFAULT_KIND, Document
from research_assets.models.state import PhaseRecord, Phases
from research_assets.store.blobs import MissingEvidenceError, read_blob
from research_assets.store.documents import Json, read_json, validated
from research_assets.store.ledger import PHASE_FILE
from research_assets.store.run_dir import TASK_FILE, RunDir, all_missions

D = TypeVar("D", bound=Document)


def kind_name_of(run_dir: RunDir) -> str:
    """The ledger has the first word, so that a mistake in task.json cannot turn a mission into another kind."""
    for file_name in (PHASE_FILE, TASK_FILE):
        with suppress(InvalidArtifactError):
            return str(read_json(run_dir.path / file_name).get("kind", DEFAULT_KIND))
    return DEFAULT_KIND


def follow_ups_of(mission_id: str, runs_dir: Path) -> Iterator[RunDir]:
    """The questions that were asked of a mission."""
    for run_dir in all_missions(runs_dir):
        with suppress(InvalidArtifactError):
            if read_json(run_dir.path / TASK_FILE).get("follows") == mission_id:
                yield run_dir


def ledger_of(run_dir: RunDir) -> Phases:
    return run_dir.read_if_present(PHASE_FILE, Phases) or Phases(mission_id="new")


def record_of(run_dir: RunDir, phase: str) -> PhaseRecord:
    return ledger_of(run_dir).phases.get(phase, PhaseRecord())


def recorded_error(run_dir: RunDir, phases: Collection[str]) -> str | None:
    """Why the first of those phases that failed did so."""
    failed = (r for name, r in ledger_of(run_dir).phases.items() if name in phases and r.state.startswith("failed"))
    return next((record.error for record in failed if record.error), None)


def revision(run_dir: RunDir, sha256: str | None) -> Json | None:
    """An artifact's copy in the evidence, or None if that has been removed."""
    try:
        return dict(json.loads(read_blob(run_dir, sha256))) if sha256 else None
    except MissingEvidenceError:
        return None


def revision_as(run_dir: RunDir, sha256: str | None, model: type[D]) -> D | None:
    data = revision(run_dir, sha256)
    return None if data is None else validated(data, model, f"evidence/blobs/{sha256}.gz")
