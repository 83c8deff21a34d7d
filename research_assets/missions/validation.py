"""Checks a mission's files: against their models, and their references to candidates and sources."""

from collections.abc import Collection, Iterator
from pathlib import Path

from research_assets.errors import BadInputError, InvalidArtifactError
from research_assets.missions.graph import GRAPH
from research_assets.missions.stored import ledger_of, revision
from research_assets.missions.watching import WATCH_FILE
from research_assets.models import Edits, Manifest, Phases, Watch
from research_assets.models.base import Document
from research_assets.store.documents import Json, path_text, read_json, validated
from research_assets.store.ledger import EDITS_FILE, MANIFEST_FILE, PHASE_FILE
from research_assets.store.run_dir import RunDir

MODEL_OF_FILE: dict[str, type[Document]] = {
    **{phase.file_name: phase.model for phase in GRAPH if phase.model},
    PHASE_FILE: Phases,
    MANIFEST_FILE: Manifest,
    EDITS_FILE: Edits,
    WATCH_FILE: Watch,
}

_CANDIDATE_KEYS = ("candidate_id", "candidate_ids", "pick", "runner_up", "budget_choice")
_KEYED_LISTS = {"candidates": "id", "summaries": "candidate_id", "series": "candidate_id", "entries": "candidate_id"}
Steps = tuple[str | int, ...]


def read_mission(run_dir: RunDir, replaced: dict[str, Json] | None = None) -> tuple[dict[str, Document], list[str]]:
    """The valid files by name, and every problem in the others. `replaced` stands in for files on disk."""
    problems: list[str] = []
    contents = dict(replaced or {})
    for file_name in MODEL_OF_FILE:
        if file_name not in contents and (run_dir.path / file_name).exists():
            try:
                contents[file_name] = read_json(run_dir.path / file_name)
            except InvalidArtifactError as error:
                problems += error.problems
    documents = {}
    for file_name, data in contents.items():
        found = []
        try:
            document = validated(data, MODEL_OF_FILE[file_name], file_name)
        except InvalidArtifactError as error:
            found = error.problems
        if not (found := found + _new_reference_problems(run_dir, file_name, contents)):
            documents[file_name] = document
        problems += found
    return documents, problems


def problems_in_file(path: Path) -> list[str]:
    """The file's name says what it should hold; a revision in history/ counts as its artifact."""
    file_name = f"{path.name.lower().split('.')[0]}.json"
    if file_name not in MODEL_OF_FILE:
        raise BadInputError(f"{path.name} is not one of a mission's files: {', '.join(MODEL_OF_FILE)}.")
    run_dir = RunDir(path.parent)
    if run_dir.exists() and path.name == file_name:
        return [problem for problem in read_mission(run_dir)[1] if problem.startswith(file_name)]
    try:
        data = read_json(path)
        problems = [f"{path.name}: {path_text(steps)}: {text}" for steps, text in _dangling(data, (), None, None)]
    except InvalidArtifactError as error:
        return error.problems
    try:
        validated(data, MODEL_OF_FILE[file_name], path.name)
    except InvalidArtifactError as error:
        return error.problems + problems
    return problems


def _new_reference_problems(run_dir: RunDir, file_name: str, contents: dict[str, Json]) -> list[str]:
    """Only what an edit brought in. A reference that was left dangling by a change upstream is merely stale."""
    listed = contents.get("candidates.json", {}).get("candidates")
    known = _values(listed, "id") if isinstance(listed, list) else None
    if not (found := list(_dangling(contents[file_name], (), known, None))):
        return []
    try:
        record = ledger_of(run_dir).phases.get(file_name.removesuffix(".json"))
    except InvalidArtifactError:
        return []
    before = revision(run_dir, record.written) if record else None
    inherited = {text for _, text in _dangling(before or {}, (), known, None)}
    return [f"{file_name}: {path_text(steps)}: {text}" for steps, text in found if text not in inherited]


def _dangling(
    node: object, steps: Steps, candidates: Collection[str] | None, sources: Collection[str] | None
) -> Iterator[tuple[Steps, str]]:
    """None for `candidates` or `sources` means that they are not at hand, and so not checked."""
    key = next((step for step in reversed(steps) if isinstance(step, str)), "")
    if key in ("metadata", "former_series", "edits", "alerted_prices"):
        return
    if isinstance(node, dict):
        if "sources" in node or "snapshots" in node or (key == "summaries" and "summary" not in node):
            sources = _values(node.get("sources"), "id")
        for name, child in node.items():
            yield from _dangling(child, (*steps, name), candidates, sources)
    elif isinstance(node, list):
        yield from _repeated(node, steps, _KEYED_LISTS.get(key))
        for index, child in enumerate(node):
            yield from _dangling(child, (*steps, index), candidates, sources)
    elif isinstance(node, str):
        if key in _CANDIDATE_KEYS and candidates is not None and node not in candidates:
            yield steps, f"candidates.json has no candidate with the id {node!r}"
        if key in ("source_id", "source_ids") and sources is not None and node not in sources:
            yield steps, f"`sources` has no source with the id {node!r}"


def _repeated(elements: list[object], steps: Steps, id_key: str | None) -> Iterator[tuple[Steps, str]]:
    seen = set()
    for index, element in enumerate(elements):
        if id_key and isinstance(element, dict) and isinstance(value := element.get(id_key), str) and value:
            if value in seen:
                yield (*steps, index, id_key), f"{value!r} appears twice"
            seen.add(value)


def _values(elements: object, key: str) -> set[str]:
    found = (
        (element.get(key) for element in elements if isinstance(element, dict)) if isinstance(elements, list) else ()
    )
    return {value for value in found if isinstance(value, str)}
