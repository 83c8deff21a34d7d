"""JSON documents: parsing, validating, serialising and hashing. Errors name every offending path."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import to_json

from research_assets.errors import BadInputError, InvalidArtifactError
from research_assets.models.base import SCHEMA_VERSION
from research_assets.text_files import MAX_FILE_BYTES, read_bytes

M = TypeVar("M", bound=BaseModel)
Json = dict[str, Any]

_MAX_DEPTH = 64
# Python writes 1e-05 where pydantic, which is many times faster, writes 0.00001.
_TINY_OR_VAST = re.compile(rb"(?:\.0000\d+|e[-+]?\d+),?\n")


def read_json(path: Path) -> Json:
    """The object in a file, not yet validated against a model."""
    try:
        content = read_bytes(path)
    except BadInputError as error:
        raise InvalidArtifactError([str(error)]) from error
    try:
        data = json.loads(content, object_pairs_hook=_without_repeated_keys)
    except json.JSONDecodeError as error:
        problem = f"line {error.lineno}, column {error.colno}: not valid JSON: {error.msg}"
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        problem = f"line {line} is not UTF-8. Save the file as UTF-8."
    except RecursionError:
        problem = "nested too deeply"
    except ValueError as error:
        problem = str(error)
    else:
        if not (problem := _why_unusable(data)):
            return dict(data)
    raise InvalidArtifactError([f"{path.name}: {problem}"])


def read_document(path: Path, model: type[M]) -> M:
    """The validated file. Only one that is not exactly as this program writes it gets `read_json`'s slower checks."""
    with suppress(BadInputError, ValueError):
        document = model.model_validate_json(content := read_bytes(path))
        if document.model_dump_json(indent=2, exclude_unset=True, warnings=False).encode() + b"\n" == content:
            return document
    return validated(read_json(path), model, path.name)


def validated(data: Json, model: type[M], file_name: str) -> M:
    # Through JSON text, because strict models accept a date as a string only there.
    try:
        return model.model_validate_json(json.dumps(data))
    except ValidationError as error:
        raise InvalidArtifactError(problems_of(error, file_name)) from None


def problems_of(error: ValidationError, file_name: str) -> list[str]:
    return [f"{file_name}: {path_text(p['loc'])}: {_message(p['type'], p['msg'])}" for p in error.errors()]


def as_json(document: BaseModel) -> Json:
    return document.model_dump(mode="json", warnings=False)


def serialised(document: BaseModel, file_name: str) -> bytes:
    """The document as a file's bytes. Raises unless they would pass validation when read."""
    data = as_json(document)
    validated(data, type(document), file_name)
    if _TINY_OR_VAST.search(content := to_json(data, indent=2) + b"\n"):
        content = (json.dumps(data, indent=2, ensure_ascii=False) + "\n").encode()
    if len(content) > MAX_FILE_BYTES:
        raise InvalidArtifactError([f"{file_name}: larger than the limit of {MAX_FILE_BYTES // 2**20} MB"])
    return content


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:16]


def content_hash(data: Json) -> str:
    """Equal for two revisions that differ only in when they were written."""
    return digest({key: value for key, value in data.items() if key != "created_at"})


def as_stored(document: BaseModel) -> Json:
    """What the file of a loaded document holds, without the defaults of fields that a later release added."""
    return document.model_dump(mode="json", exclude_unset=True, warnings=False)


def stored_hash(document: BaseModel) -> str:
    return content_hash(as_stored(document))


def path_text(steps: Iterable[str | int]) -> str:
    """The path as jq spells it."""
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps).lstrip(".") or "(top level)"


def _message(kind: str, message: str) -> str:
    plainer = {"extra_forbidden": "unknown key", "missing": "missing"}
    return plainer.get(kind, message.removeprefix("Value error, "))


def _without_repeated_keys(pairs: list[tuple[str, Any]]) -> Json:
    data = dict(pairs)
    if len(data) < len(pairs):
        repeated = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise ValueError(f"the key {repeated!r} appears twice in one object")
    return data


def _why_unusable(data: object) -> str:
    if not isinstance(data, dict):
        return "must hold one JSON object"
    version = data.get("schema_version")
    if isinstance(version, int) and version > SCHEMA_VERSION:
        return (
            f"written in format version {version}, but this release reads up to {SCHEMA_VERSION}; "
            "upgrade research-assets to open it"
        )
    level: list[Any] = [data]
    for _ in range(_MAX_DEPTH):
        children = (child for parent in level for child in (parent.values() if isinstance(parent, dict) else parent))
        if not (level := [child for child in children if isinstance(child, dict | list)]):
            return ""
    return "nested too deeply"
