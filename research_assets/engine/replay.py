"""Prepares a directory for a replay, and compares the result with the original."""

import shutil
from pathlib import Path
from typing import Any

from research_assets.engine.kind import MissionKind
from research_assets.engine.phase import Phase
from research_assets.errors import BadInputError, InvalidArtifactError
from research_assets.store.atomic import explained, make_private_dir
from research_assets.store.documents import as_json, content_hash
from research_assets.store.ledger import EDITS_FILE
from research_assets.store.rounds import all_rounds
from research_assets.store.run_dir import TASK_FILE, RunDir


def copy_for_replay(kind: MissionKind[Any], original: RunDir, out: Path) -> RunDir:
    """Only the task, the edits and the evidence are taken along."""
    out = out.resolve()
    original.read(TASK_FILE, kind.task_model)
    if not all_rounds(original):
        raise BadInputError(f"{original.name} has no evidence/ to replay. Copy the whole run directory.")
    if out.is_relative_to(original.path.resolve()) or (out.exists() and (not out.is_dir() or any(out.iterdir()))):
        raise BadInputError(f"{out} must be a new or empty directory outside the mission.")
    wanted = [original.path / TASK_FILE, original.path / EDITS_FILE, *original.evidence.rglob("*")]
    with explained(out):
        # A directory from someone else could link to this machine's files.
        for path in (path for path in wanted if path.is_file() and not path.is_symlink()):
            target = out / path.relative_to(original.path)
            make_private_dir(target.parent)
            shutil.copyfile(path, target)
    return RunDir(out)


def differing_files(kind: MissionKind[Any], original: RunDir, replayed: RunDir) -> list[str]:
    """Of the artifacts that the original has, those whose content the replay did not reproduce."""
    present = (phase for phase in kind.graph.values() if (original.path / phase.file_name).exists())
    return [phase.file_name for phase in present if _content(original, phase) != _content(replayed, phase)]


def _content(run_dir: RunDir, phase: Phase[Any]) -> object:
    path = run_dir.path / phase.file_name
    try:
        return content_hash(as_json(run_dir.read(phase.file_name, phase.model))) if phase.model else path.read_bytes()
    except (InvalidArtifactError, OSError):
        return None
