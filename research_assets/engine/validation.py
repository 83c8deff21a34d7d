"""Checks a mission's files: against their models, and their references to one another."""

import re
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from research_assets.engine.kind import MissionKind
from research_assets.engine.phase import Files
from research_assets.engine.stored import record_of, revision
from research_assets.errors import BadInputError, InvalidArtifactError
from research_assets.models.base import Document
from research_assets.models.state import Alerts, Edits, Manifest, Phases, Watch
from research_assets.models.task import BaseTask
from research_assets.store.documents import Json, path_text, problems_of, read_json, validated
from research_assets.store.ledger import ALERTS_FILE, EDITS_FILE, MANIFEST_FILE, PHASE_FILE, WATCH_FILE
from research_assets.store.run_dir import RunDir
from research_assets.text_files import read_bytes


def models_by_file(kind: MissionKind[Any]) -> dict[str, type[Document]]:
    artifacts = {phase.file_name: phase.model for phase in kind.graph.values() if phase.model}
    return artifacts | {
        PHASE_FILE: Phases,
        MANIFEST_FILE: Manifest,
        EDITS_FILE: Edits,
        WATCH_FILE: kind.watch_model,
        ALERTS_FILE: Alerts,
    }


def contracts_of_outputs(kind: MissionKind[Any]) -> dict[str, type[BaseModel]]:
    """Of the JSON files that are written for others to read, and never read back."""
    outputs = (phase.output for phase in kind.phases if isinstance(phase.output, Files))
    return {files.names[0]: files.contract for files in outputs if files.contract}


def problems_in_outputs(kind: MissionKind[Any], run_dir: RunDir) -> list[str]:
    problems = []
    for name, model in contracts_of_outputs(kind).items():
        for path in sorted(run_dir.path.glob(re.sub(r"/\w+", "/*", name))):
            try:
                model.model_validate_json(read_bytes(path))
            except ValidationError as error:
                problems += problems_of(error, path.relative_to(run_dir.path).as_posix())
    return problems


def read_mission(
    kind: MissionKind[Any], run_dir: RunDir, replaced: dict[str, Json] | None = None
) -> tuple[dict[str, Document], list[str]]:
    """The valid files by name, and every problem in the others. `replaced` stands in for files on disk."""
    problems: list[str] = []
    models, contents = models_by_file(kind), dict(replaced or {})
    for file_name in models:
        if file_name not in contents and (run_dir.path / file_name).exists():
            try:
                contents[file_name] = read_json(run_dir.path / file_name)
            except InvalidArtifactError as error:
                problems += error.problems
    documents = {}
    for file_name, data in contents.items():
        found = []
        try:
            document = validated(data, models[file_name], file_name)
            if isinstance(document, BaseTask) and document.kind != kind.name:
                found = [f"{file_name}: kind: must stay {kind.name!r}"]
            found += _unknown_keys(kind, document, file_name)
        except InvalidArtifactError as error:
            found = error.problems
        if not (found := found + _new_reference_problems(kind, run_dir, file_name, contents)):
            documents[file_name] = document
        problems += found
    return documents, problems


def problems_in_file(kind: MissionKind[Any], path: Path) -> list[str]:
    """The file's name says what it should hold; a revision in history/ counts as its artifact."""
    models, file_name = models_by_file(kind), f"{path.name.lower().split('.')[0]}.json"
    if file_name not in models:
        raise BadInputError(f"{path.name} is not one of a mission's files: {', '.join(models)}.")
    run_dir = RunDir(path.parent)
    if run_dir.exists() and path.name == file_name:
        return [problem for problem in read_mission(kind, run_dir)[1] if problem.startswith(file_name)]
    problems = []
    try:
        data = read_json(path)
        problems = [f"{path.name}: {path_text(steps)}: {text}" for steps, text in kind.references(data, {})]
        return problems + _unknown_keys(kind, validated(data, models[file_name], path.name), path.name)
    except InvalidArtifactError as error:
        return error.problems + problems


def _unknown_keys(kind: MissionKind[Any], document: Document, file_name: str) -> list[str]:
    """Those of a watch that its model lets pass, since it is also read without knowing its kind."""
    if not isinstance(document, Watch):
        return []
    # Earlier releases wrote one kind's fields, empty, into every kind's watch.
    keys = [key for key, value in (document.model_extra or {}).items() if value not in (None, {})]
    switches = document.providers.switches if document.providers else {}
    keys += [f"providers.{name}" for name in switches if name not in kind.switches]
    return [f"{file_name}: {key}: unknown key" for key in keys]


def _new_reference_problems(
    kind: MissionKind[Any], run_dir: RunDir, file_name: str, contents: dict[str, Json]
) -> list[str]:
    """Only what an edit brought in. A reference that was left dangling by a change upstream is merely stale."""
    if not (found := list(kind.references(contents[file_name], contents))):
        return []
    try:
        record = record_of(run_dir, file_name.removesuffix(".json"))
    except InvalidArtifactError:
        return []
    # After a crash between the ledger and the file, the file is still the revision that was being replaced.
    ours = [revision(run_dir, sha256) for sha256 in (record.written, record.replacing)]
    inherited = {text for before in ours if before for _, text in kind.references(before, contents)}
    return [f"{file_name}: {path_text(steps)}: {text}" for steps, text in found if text not in inherited]
