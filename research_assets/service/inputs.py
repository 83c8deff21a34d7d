"""What a person brings to a mission, at the start or later: sources, and the options that go with them."""

import json
from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter
from pathlib import Path
from typing import Any

from research_assets.engine.assignments import assigned, field_of
from research_assets.engine.controls import Field
from research_assets.engine.kind import MissionKind, MissionResults
from research_assets.engine.phase import TASK
from research_assets.errors import BadInputError
from research_assets.models.task import BaseTask
from research_assets.registry import all_kinds
from research_assets.service.listing import source_name
from research_assets.settings import Settings
from research_assets.store.documents import as_json, validated
from research_assets.store.run_dir import TASK_FILE
from research_assets.store.uploads import safe_name, save_upload

_SHARING = Field(
    "config.share_local",
    "Words from your own files",
    choices=("False", "True"),
    labels={"False": "Stay on this machine", "True": "May go to search engines and remote models"},
)


def upload(name: str, content: bytes, settings: Settings) -> Path:
    """Keeps a file that some kind can read."""
    name = safe_name(name)
    if not (Path(name).suffix and any(kind.controls.inputs.list_for(name) for kind in all_kinds())):
        raise BadInputError(f"{name} is of a kind that cannot be read. Save it as PDF, Word, text, CSV, Excel or RIS.")
    return save_upload(settings.runs_dir, name, content)


def sources_of(kind: MissionKind[Any], task: BaseTask) -> list[str]:
    return [source for path in kind.controls.inputs.lists for source in attrgetter(path)(task)]


def source_assignments(kind: MissionKind[Any], sources: Sequence[str], before: Sequence[str] = ()) -> list[str]:
    """Those that add and remove just what differs, so that another tab's sources stay."""
    inputs, added = kind.controls.inputs, [each for each in sources if each not in before]
    if unfit := [source_name(each) for each in added if not inputs.list_for(each)]:
        raise BadInputError(f"This kind of mission cannot use {', '.join(unfit)}. It takes {inputs.hint}.")
    removed = [each for each in before if each not in sources]
    return [
        f"{path}{sign}={json.dumps(changed, ensure_ascii=False)}"
        for path in inputs.lists
        for sign, changed in (("-", removed), ("+", [each for each in added if inputs.list_for(each) == path]))
        if changed
    ]


def changeable(kind: MissionKind[Any], task: BaseTask) -> list[Field]:
    """What can be changed after the start, besides the sources, with its values."""
    inputs, sources = kind.controls.inputs, sources_of(kind, task)
    fields = [*inputs.options, *inputs.source_fields(sources), *([_SHARING] if sources else [])]
    return [replace(field, value=field_of(task, field.label, field.name).value) for field in fields]


def check_change(results: MissionResults, assignments: Sequence[str]) -> None:
    """Raises what the run would, had it to take in these assignments."""
    kind, task = results.kind, results.task
    edited = validated(assigned(kind.task_model, as_json(task), assignments), kind.task_model, TASK_FILE)
    kind.graph[TASK].editing.complete(edited, task, [])
