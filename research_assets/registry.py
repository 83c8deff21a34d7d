"""The kinds of mission: built in, from plug-ins and from graph files. Each is loaded when first needed."""

import json
import logging
from contextlib import suppress
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from research_assets.engine.kind import MissionKind
from research_assets.engine.phase import TASK
from research_assets.engine.stored import kind_name_of, record_of, revision
from research_assets.errors import BadInputError, InvalidArtifactError
from research_assets.settings import Settings, load_settings
from research_assets.store.atomic import write_atomically
from research_assets.store.documents import Json, read_json
from research_assets.store.run_dir import TASK_FILE, RunDir
from research_assets.text_files import decode_file, read_bytes

ENTRY_POINT_GROUP = "research_assets.kinds"

_BUILT_IN = {name: f"research_assets.kinds.{name}.kind:KIND" for name in ("shopping", "literature", "answers")}
_GRAPH_KIND = "research_assets.kinds.answers.kind:graph_kind"
_MAX_GRAPH_BYTES = 2**20
GRAPH_SUFFIXES = (".yaml", ".yml")

logger = logging.getLogger(__name__)


def kind_named(name: str) -> MissionKind[Any]:
    if target := _BUILT_IN.get(name) or _plug_ins().get(name):
        return _loaded(name, target)
    if name in (graphs := _graphs()):
        return graphs[name]
    raise BadInputError(
        f"There is no kind of mission {name[:80]!r}. Install the package that has it, "
        f"or use one of these: {', '.join([*_BUILT_IN, *_plug_ins(), *graphs])}."
    )


def kind_in_file(path: Path) -> MissionKind[Any]:
    kind = _graph_kind(_graph_text(path), str(path.resolve().parent), path.name)
    if kind.name in _BUILT_IN | _plug_ins():
        raise BadInputError(f"{path.name}: the name {kind.name} is taken by another kind of mission.")
    return kind


def remember_graph(path: Path, settings: Settings) -> None:
    """So that Dagster shows the lineage of a graph that lies outside the home's `graphs`."""
    content = json.dumps({"graph": _graph_text(path), "graph_folder": str(path.resolve().parent)})
    write_atomically(settings.cache_dir / "graphs" / f"{kind_in_file(path).name}.json", content.encode())


@cache
def _loaded(name: str, target: str) -> MissionKind[Any]:
    try:
        kind = resolve_name(target)
    except Exception as error:
        raise BadInputError(f"The kind {name} cannot be loaded from {target}: {error}") from error
    if not isinstance(kind, MissionKind) or kind.name != name:
        raise BadInputError(f"{target} must be a MissionKind with the name of its entry point, {name!r}.")
    return kind


def kind_of(run_dir: RunDir) -> MissionKind[Any]:
    """A mission of a graph file has its own copy of that."""
    name = kind_name_of(run_dir)
    if name in _BUILT_IN or name in _plug_ins():
        return kind_named(name)
    try:
        task = read_json(run_dir.path / TASK_FILE)
    except InvalidArtifactError:
        task = revision(run_dir, record_of(run_dir, TASK).written) or {}
    return _copied_graph(task) if task.get("graph") else kind_named(name)


def all_kinds() -> list[MissionKind[Any]]:
    """A broken plug-in or graph is left out with a warning, so that it stops no other kind."""
    kinds = [kind_named(name) for name in _BUILT_IN]
    for name in sorted(_plug_ins().keys() - _BUILT_IN.keys()):
        try:
            kinds.append(kind_named(name))
        except BadInputError as error:
            logger.warning("%s", error)
    return [*kinds, *_graphs().values()]


def _graphs() -> dict[str, MissionKind[Any]]:
    settings, found = load_settings(), {}
    own = sorted(path for path in settings.graphs_dir.glob("*") if path.suffix.lower() in GRAPH_SUFFIXES)
    for path in (*sorted(settings.cache_dir.glob("graphs/*.json")), *own):
        try:
            kind = kind_in_file(path) if path in own else _copied_graph(read_json(path))
            found[kind.name] = kind
        except BadInputError as error:
            if path in own:
                logger.warning("%s", error)
            else:
                with suppress(OSError):  # A damaged copy. The graph's next run writes another.
                    path.unlink()
    return found


def _graph_text(path: Path) -> str:
    return decode_file(read_bytes(path, _MAX_GRAPH_BYTES), path.name)


def _copied_graph(task: Json) -> MissionKind[Any]:
    return _graph_kind(str(task.get("graph")), str(task.get("graph_folder", "")), "task.json: graph")


def _graph_kind(text: str, folder: str, file_name: str) -> MissionKind[Any]:
    kind: MissionKind[Any] = resolve_name(_GRAPH_KIND)(text, folder, file_name)
    return kind


@cache
def _plug_ins() -> dict[str, str]:
    # Imported here, as it is slow and the built-in kinds do not need it.
    from importlib.metadata import entry_points

    return {entry.name: entry.value for entry in entry_points(group=ENTRY_POINT_GROUP)}
