"""From a query or a task file to a task with its mission id."""

from collections.abc import Sequence
from datetime import date, datetime
from operator import attrgetter
from pathlib import Path

from research_assets.engine.assignments import assigned
from research_assets.engine.draft import T, TaskDraft, plain
from research_assets.engine.kind import MissionKind
from research_assets.engine.phase import TASK
from research_assets.engine.stored import kind_name_of, record_of
from research_assets.errors import BadInputError, InvalidArtifactError
from research_assets.models.base import DEFAULT_KIND, Document
from research_assets.models.task import BaseTask
from research_assets.settings import Settings
from research_assets.store.documents import as_json, digest, read_json, stored_hash
from research_assets.store.queue import queued
from research_assets.store.run_dir import TASK_FILE, RunDir


def local_today() -> date:
    return datetime.now().astimezone().date()


def task_for_query(
    kind: MissionKind[T], query: str, settings: Settings, assignments: Sequence[str] = (), mission_id: str | None = None
) -> T:
    draft = TaskDraft(kind.name, kind.task_model, {"raw_query": query}, settings, assignments, mission_id, TASK_FILE)
    return _planned(kind, draft)


def task_from_file(
    kind: MissionKind[T], path: Path, settings: Settings, assignments: Sequence[str] = (), mission_id: str | None = None
) -> T:
    """The file need hold only `raw_query`."""
    data = read_json(path)
    if data.get("kind", kind.name) != kind.name:
        raise BadInputError(f"{path.name} is not a {kind.name} task. Leave out --kind.")
    if mission_id is None and data.get("mission_id") is not None:
        mission_id = str(data["mission_id"])
    task = _planned(kind, TaskDraft(kind.name, kind.task_model, data, settings, assignments, mission_id, path.name))
    if (run_dir := run_dir_for(task, settings)).exists():
        stored = assigned(kind.task_model, as_json(run_dir.read(TASK_FILE, kind.task_model)), assignments)
        given = as_json(task)
        if any(stored[part] != given[part] for part in data.keys() - {*Document.model_fields, "raw_query"}):
            raise BadInputError(
                f"The mission {run_dir.name} exists, and its task differs from {path.name}. "
                "Edit its own task.json and resume it, or choose another --id."
            )
    return task


def demo_task(kind: MissionKind[T], settings: Settings) -> T:
    if kind.demo is None:
        raise BadInputError(f"The kind {kind.name} has no demo.")
    mission_id = "demo" if kind.name == DEFAULT_KIND else f"demo-{kind.name}"
    return task_for_query(kind, kind.demo.query, settings, ["sample_web=true", *kind.demo.assignments], mission_id)


def run_dir_for(task: BaseTask, settings: Settings) -> RunDir:
    """Refuses an id that holds another query or another kind of mission."""
    run_dir = RunDir.of(settings.runs_dir, task.mission_id)
    if run_dir.exists():
        held = read_json(run_dir.path / TASK_FILE).get("raw_query")
        if plain(str(held)) != plain(task.raw_query):
            raise BadInputError(f"The mission {run_dir.name} holds another query, {held!r}. Choose another --id.")
        if (kind_name := kind_name_of(run_dir)) != task.kind:
            raise BadInputError(f"The mission {run_dir.name} is of the kind {kind_name}. Choose another --id.")
    return run_dir


def with_unused_id(task: T, settings: Settings) -> T:
    """The task as a new mission, beside those that asked the same."""
    while RunDir.of(settings.runs_dir, task.mission_id).exists():
        task = task.model_copy(update={"mission_id": _next_id(task.mission_id)})
    return task


def _planned(kind: MissionKind[T], draft: TaskDraft[T]) -> T:
    runs_dir = draft.settings.runs_dir
    if draft.given_id is not None:
        RunDir.of(runs_dir, draft.given_id)  # Refuses what is no id.
    if isinstance(query := draft.data.get("raw_query"), str):
        # Bytes that were not text on the command line cannot be stored.
        draft = draft.with_data(raw_query=query.encode("utf-8", "replace").decode())
    task = kind.plan(draft)
    # A mission that was changed since answers another question. It is kept, and this one gets an id of its own.
    while draft.given_id is None and _reads_otherwise(kind, RunDir.of(runs_dir, task.mission_id), task):
        task.mission_id = _next_id(task.mission_id)
    return task


def _next_id(mission_id: str) -> str:
    return f"{mission_id.rsplit('-', 1)[0]}-{digest(mission_id)[:6]}"


def _reads_otherwise(kind: MissionKind[T], run_dir: RunDir, task: T) -> bool:
    """Whether there is a mission whose task differs from this one in what a preview shows, or may soon."""

    def preview(each: T) -> str:
        values = [attrgetter(path)(each) for path in kind.controls.fields(each).values()]
        return plain(" ".join([*(value for _, value in kind.describe(each)), *map(str, values)]))

    try:
        query = plain(task.raw_query)
        stored = run_dir.read_if_present(TASK_FILE, kind.task_model)
        record = record_of(run_dir, TASK)
        if stored and record.output == stored_hash(stored) and plain(stored.raw_query) == query:
            stored = stored.as_planned()
        return stored is not None and bool(queued(run_dir) or preview(stored) != preview(task))
    except InvalidArtifactError:
        return False  # The run names what is wrong.
