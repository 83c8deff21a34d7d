"""`--set KEY=VALUE`: changes a task without an editor. `KEY+=` adds to a list, and `KEY-=` takes from it."""

import json
from collections.abc import Iterable, Iterator
from copy import deepcopy
from datetime import date
from difflib import get_close_matches
from operator import attrgetter
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel

from research_assets.engine.controls import Field
from research_assets.errors import BadInputError
from research_assets.models.task import BaseTask
from research_assets.store.documents import Json


def assigned(model: type[BaseTask], task: Json, assignments: Iterable[str]) -> Json:
    """The task's data with each assignment made. Whether the values are valid is for the schema to say."""
    fields = {path: kind for path, kind in _fields(model, "") if path not in BaseTask.model_fields}
    task = deepcopy(task)
    for assignment in assignments:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise BadInputError(f"--set takes KEY=VALUE, such as budget_max=300, not {assignment[:80]!r}.")
        sign, key = key[-1:], "_".join(key.lower().rstrip("+").replace("-", " ").split())
        path = model.labels.get(key) or _full_path(key, list(fields))
        *way, last = path.split(".")
        parent: object = task
        for step in way:
            parent = parent.setdefault(step, {}) if isinstance(parent, dict) else {}
        if isinstance(parent, dict):
            value = _value(text, fields[path])
            parent[last] = _changed_list(parent.get(last, []), sign, value, key) if sign in ("+", "-") else value
    return task


def field_of(task: BaseTask, label: str, path: str) -> Field:
    """One of the task's values, for a form."""
    kind, value = dict(_fields(type(task), ""))[path], attrgetter(path)(task)
    if isinstance(value, list):
        return Field(path, label, ", ".join(map(str, value)), "list")
    text = "" if value is None else str(value).removesuffix(".0" * isinstance(value, float))
    if get_origin(kind) is Literal:
        return Field(path, label, text, choices=get_args(kind))
    types = _types_in(kind)
    return Field(path, label, text, "date" if date in types else "number" if types & {int, float} else "text")


def assignment_of(field: Field, text: str) -> str:
    return f"{field.name}={text if text or field.type == 'list' else 'null'}"


def _changed_list(items: object, sign: str, given: object, key: str) -> list[object]:
    if not (isinstance(items, list) and isinstance(given, list)):
        raise BadInputError(f"{sign}= is for lists, and {key} takes =.")
    return [*(each for each in items if each not in given), *(given if sign == "+" else ())]


def _types_in(kind: Any) -> set[type]:
    return {kind} if isinstance(kind, type) else {each for part in get_args(kind) for each in _types_in(part)}


def _fields(model: type[BaseModel], prefix: str) -> Iterator[tuple[str, object]]:
    for name, field in model.model_fields.items():
        if isinstance(field.annotation, type) and issubclass(field.annotation, BaseModel):
            yield from _fields(field.annotation, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", field.annotation


def _full_path(key: str, paths: list[str]) -> str:
    """A path's first part, such as `config.`, may be left out."""
    short = {path.partition(".")[2] or path: path for path in reversed(paths)}
    if path := key if key in paths else short.get(key):
        return path
    close = get_close_matches(key, short, n=3, cutoff=0.5)
    hint = f"Did you mean {' or '.join(close)}?" if close else "`research schema --name Task --md` lists them."
    raise BadInputError(f"The task has no field {key[:80]!r}. {hint}")


def _value(text: str, kind: object) -> object:
    if get_origin(kind) is list and not text.startswith("["):
        return [_value(part.strip(), get_args(kind)[0]) for part in text.split(",") if part.strip()]
    if text.lower() == "null":
        return None
    if kind is str or (str in get_args(kind) and get_origin(kind) is not list):
        return text
    try:
        return json.loads(text.lower() if text.lower() in ("true", "false") else text)
    except (ValueError, RecursionError):
        return text
