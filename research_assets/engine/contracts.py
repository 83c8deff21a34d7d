"""The contracts, as JSON Schema and as the Markdown of docs/contracts.md."""

import json
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from research_assets.engine.kind import MissionKind
from research_assets.engine.validation import contracts_of_outputs, models_by_file
from research_assets.errors import BadInputError
from research_assets.models.evidence import Entry, Excerpts, Round

Schema = dict[str, Any]


_INTRODUCTION = """# Contracts

Generated from the models by `research schema --md`. `research schema` prints the same as JSON Schema.

Every file is UTF-8 JSON, indented and in a stable order. Unknown keys are errors, except inside `metadata`. Amounts
are numbers, and times are UTC. A field that is not required may be left out when you edit."""


def _files(kind: MissionKind[Any]) -> dict[str, type[BaseModel]]:
    return {
        **models_by_file(kind),
        **contracts_of_outputs(kind),
        "evidence/rounds/NNNN.json": Round,
        "evidence/rounds/NNNN.jsonl": Entry,
        "evidence/excerpts.json": Excerpts,
    }


def json_schema(kind: MissionKind[Any], name: str | None = None) -> Schema:
    """Of one model or file, or of all of them under `$defs`."""
    if name:
        return {
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            **_model_named(kind, name).model_json_schema(),
        }
    return models_json_schema([(model, "validation") for model in _files(kind).values()], title="Research Assets")[1]


def markdown(kind: MissionKind[Any], name: str | None = None) -> str:
    definitions = json_schema(kind)["$defs"]
    if name:
        return (
            "\n\n".join(_section(model.__name__, definitions) for model in _within([_model_named(kind, name)])) + "\n"
        )
    files = "\n".join(f"| `{file}` | {_link(model.__name__)} |" for file, model in _files(kind).items())
    sections = (_section(model.__name__, definitions) for model in _within(list(_files(kind).values())))
    return "\n\n".join([_INTRODUCTION, f"| File | Model |\n|---|---|\n{files}", *sections]) + "\n"


def _model_named(kind: MissionKind[Any], name: str) -> type[BaseModel]:
    models = {model.__name__: model for model in _within(list(_files(kind).values()))}
    known = {
        **{file.removesuffix(".json"): model for file, model in _files(kind).items()},
        **{n.lower(): m for n, m in models.items()},
    }
    if (model := known.get(name.lower().removesuffix(".json"))) is None:
        raise BadInputError(f"There is no model {name[:80]!r}. These exist: {', '.join(sorted(models))}.")
    return model


def _within(models: list[type[BaseModel]]) -> list[type[BaseModel]]:
    """Each model, followed by those that it contains."""

    seen = set()

    def reached(annotation: object) -> Iterator[type[BaseModel]]:
        if isinstance(annotation, type) and issubclass(annotation, BaseModel) and annotation not in seen:
            seen.add(annotation)
            yield annotation
            for field in annotation.model_fields.values():
                yield from reached(field.annotation)
        for argument in getattr(annotation, "__args__", ()):
            yield from reached(argument)

    return [inner for model in models for inner in reached(model)]


def _section(name: str, definitions: Schema) -> str:
    schema = definitions[name]
    if "properties" not in schema:
        return f"## {name}\n\n{schema.get('description', '')} A {_type(schema)}."
    rows = (
        f"| `{field}` | {_type(rules)} | {'yes' * (field in schema.get('required', ()))} | {_meaning(rules)} |"
        for field, rules in schema["properties"].items()
    )
    return "\n".join(
        [
            f"## {name}\n",
            schema.get("description", ""),
            "\n| Field | Type | Required | Meaning |\n|---|---|---|---|",
            *rows,
        ]
    )


def _meaning(rules: Schema) -> str:
    default = rules.get("default")
    return str(rules.get("description", "")) + (
        f" Default `{json.dumps(default)}`." if default and "const" not in rules else ""
    )


def _type(rules: Schema) -> str:
    if "$ref" in rules:
        name = rules["$ref"].rpartition("/")[2]
        return "any" if name == "JsonValue" else _link(name)
    if "anyOf" in rules:
        return " or ".join(map(_type, rules["anyOf"]))
    if "enum" in rules or "const" in rules:
        return ", ".join(f"`{value}`" for value in rules.get("enum") or [rules["const"]])
    if rules.get("type") == "array":
        return f"list of {_type(rules['items'])}"
    if rules.get("type") == "object":
        return f"map to {_type(rules.get('additionalProperties') or next(iter(rules['patternProperties'].values())))}"
    return str(rules.get("format", rules.get("type", "any")))


def _link(name: str) -> str:
    return f"[{name}](#{name.lower()})"
