"""Reads and writes a mission's files for an agent, which has no editor."""

import json
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path
from typing import Any

from research_assets.engine.edits import valid_documents
from research_assets.engine.phase import Files
from research_assets.engine.validation import models_by_file
from research_assets.errors import BadInputError, InvalidArtifactError
from research_assets.registry import kind_of
from research_assets.service.running import new_run_id
from research_assets.store.documents import Json, read_json
from research_assets.store.lease import hold_lease
from research_assets.store.run_dir import RunDir


def files_of(run_dir: RunDir) -> list[str]:
    """The declared files that exist. One that links to a place outside the mission is not among them."""
    kind = kind_of(run_dir)
    names = [*(name for phase in kind.graph.values() for name in phase.file_names), *models_by_file(kind)]
    for folder in (phase.output.folder for phase in kind.phases if isinstance(phase.output, Files)):
        names += sorted(f"{folder}/{path.name}" for path in (run_dir.path / folder).glob("*.json")) if folder else []
    paths = {name: (run_dir.path / name).resolve() for name in names}
    return [name for name, path in paths.items() if path.is_file() and path.is_relative_to(run_dir.path.resolve())]


def file_of(run_dir: RunDir, name: str) -> Path:
    names = files_of(run_dir)
    if found := next((each for each in (name, f"{name}.json") if each in names), None):
        return run_dir.path / found
    raise BadInputError(f"{run_dir.name} has no file {name[:80]!r}. It has: {', '.join(names)}.")


def write_artifact(run_dir: RunDir, name: str, content: Json, *, merge: bool) -> str:
    """As an edit that the next resume takes in. Nothing is written unless all is valid. Returns the file's name."""
    kind = kind_of(run_dir)
    phases = {phase.file_name: phase for phase in kind.graph.values() if phase.model}
    if (file_name := f"{name.removesuffix('.json')}.json") not in phases:
        raise BadInputError(f"{name[:80]!r} cannot be written. These can: {', '.join(phases)}.")
    with hold_lease(run_dir, new_run_id()) as lease:
        path, keys = run_dir.path / file_name, ("id", *phases[file_name].editing.identifying_keys)
        before = read_json(path) if path.exists() else {}
        data = phases[file_name].editing.sign(_merged(before, content, keys) if merge else content, before)
        data = {"mission_id": read_json(run_dir.path / "task.json").get("mission_id"), **data}
        try:
            text = json.dumps(data, indent=2, ensure_ascii=False, allow_nan=False).encode()
        except ValueError as error:
            raise InvalidArtifactError([f"{file_name}: {error}"]) from None
        valid_documents(kind, run_dir, files={file_name: data})
        lease.write(path, text + b"\n")
    return file_name


def _merged(old: Any, new: Any, keys: Collection[str]) -> Any:
    """Objects are merged by key, and lists by what identifies their elements. Anything else is replaced."""

    def identity(element: object) -> list[tuple[str, object]]:
        return [(key, element[key]) for key in keys if element.get(key)] if isinstance(element, dict) else []

    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: _merged(old.get(key), value, keys) for key, value in new.items()}
    if not (isinstance(old, list) and isinstance(new, list) and old and all(map(identity, old))):
        return new
    merged, places = list(old), defaultdict(list)
    for place, element in enumerate(old):
        places[str(identity(element)[:1])].append(place)
    for element in new:
        found = places.get(str(identity(element)[:1]), [])
        fitting = [place for place in found if all(old[place].get(key) == value for key, value in identity(element))]
        if len(found) > 1 and len(fitting) != 1:
            raise BadInputError(f"{dict(identity(element))} fits several elements. Give the whole file, without merge.")
        if found:
            place = (fitting or found)[0]
            merged[place] = _merged(merged[place], element, keys)
        else:
            merged.append(element)
    return merged
