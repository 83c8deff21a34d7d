"""Reads what a run directory holds, without changing it."""

import json
from typing import TypeVar

from research_assets.errors import ResearchError
from research_assets.kinds.shopping.models import Task
from research_assets.missions.graph import GRAPH, PHASES
from research_assets.models import Phases
from research_assets.models.base import Document
from research_assets.store.blobs import MissingEvidenceError, read_blob
from research_assets.store.documents import Json, validated
from research_assets.store.ledger import PHASE_FILE
from research_assets.store.run_dir import TASK_FILE, RunDir

D = TypeVar("D", bound=Document)

NAME_OF_MODEL = {phase.model: phase.name for phase in GRAPH if phase.model}


def task_of(run_dir: RunDir) -> Task:
    return run_dir.read(TASK_FILE, Task)


def ledger_of(run_dir: RunDir) -> Phases:
    return run_dir.read_if_present(PHASE_FILE, Phases) or Phases(mission_id="new")


def artifact(run_dir: RunDir, model: type[D]) -> D:
    file_name = PHASES[NAME_OF_MODEL[model]].file_name
    if (document := run_dir.read_if_present(file_name, model)) is None:
        raise ResearchError(f"{run_dir.name} has no {file_name} yet. Run `research resume {run_dir.name}` first.")
    return document


def revision(run_dir: RunDir, sha256: str | None) -> Json | None:
    """An artifact's copy in the evidence, or None if that has been removed."""
    try:
        return dict(json.loads(read_blob(run_dir, sha256))) if sha256 else None
    except MissingEvidenceError:
        return None


def revision_as(run_dir: RunDir, sha256: str | None, model: type[D]) -> D | None:
    data = revision(run_dir, sha256)
    return None if data is None else validated(data, model, f"evidence/blobs/{sha256}.gz")
