"""The contracts, as JSON Schema and as the Markdown of docs/contracts.md."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from research_assets.engine.kind import MissionKind
from research_assets.engine.validation import contracts_of_outputs, models_by_file
from research_assets.errors import BadInputError
from research_assets.models.evidence import Entry, Excerpts, Round, Sent

Schema = dict[str, Any]

_INTRODUCTION = """# Contracts

Generated from the models by `research schema --md`. `research schema --kind KIND` prints one kind's as JSON Schema.

Every file is UTF-8 JSON, indented and in a stable order. Unknown keys are errors, except inside `metadata`. Amounts
are numbers, and times are UTC. A field that is not required may be left out when you edit."""


def _files(kind: MissionKind[Any]) -> dict[str, type[BaseModel]]:
    return {
        **models_by_file(kind),
        **contracts_of_outputs(kind),
        "evidence/rounds/NNNN.json": Round,
        "evidence/rounds/NNNN.jsonl": Entry,
        "evidence/excerpts.json": Excerpts,
        "evidence/sent.json": Sent,
    }


def json_schema(kind: MissionKind[Any], name: str | None = None) -> Schema:
    """The JSON Schema of one model or file, or of all the kind's under `$defs`."""
    if name:
        return {"$schema": GenerateJsonSchema.schema_dialect, **_model_named(kind, name).model_json_schema()}
    return models_json_schema([(model, "validation") for model in _files(kind).values()], title="Research Assets")[1]


def markdown(kinds: Sequence[MissionKind[Any]], name: str | None = None) -> str:
    """A page of the kinds' files and their models, or only the first kind's model or file of that name."""
    if name:
        return _sections([_model_named(kinds[0], name)])
    files = {kind.name: _files(kind).items() for kind in kinds}
    common = [file for file in _files(kinds[0]).items() if len(kinds) > 1 and all(file in f for f in files.values())]
    tables = {f"Files of `{kind}` missions": [f for f in own if f not in common] for kind, own in files.items()}
    tables["Files of every mission"] = common
    parts = [
        f"## {title}\n\n| File | Model |\n|---|---|" + "".join(f"\n| `{f}` | {_link(m.__name__)} |" for f, m in rows)
        for title, rows in tables.items()
        if rows
    ]
    return "\n\n".join([_INTRODUCTION, *parts, _sections([model for rows in tables.values() for _, model in rows])])


def _sections(models: list[type[BaseModel]]) -> str:
    references, schema = models_json_schema([(model, "validation") for model in _within(models)])
    names = (reference["$ref"].rpartition("/")[2] for reference in references.values())
    return "\n\n".join(_section(name, schema["$defs"][name]) for name in names) + "\n"


def _model_named(kind: MissionKind[Any], name: str) -> type[BaseModel]:
    models = {model.__name__: model for model in _within(list(_files(kind).values()))}
    known = {key.lower().removesuffix(".json"): model for key, model in (_files(kind) | models).items()}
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


def _section(name: str, schema: Schema) -> str:
    if "properties" not in schema:
        return f"## {name}\n\n{schema.get('description', '')} A {_type(schema)}."
    rows = (
        f"| `{field}` | {_type(rules)} | {'yes' * (field in schema.get('required', ()))} | {_meaning(rules)} |"
        for field, rules in schema["properties"].items()
    )
    header = "| Field | Type | Required | Meaning |\n|---|---|---|---|"
    return "\n".join([f"## {name}\n", schema.get("description", ""), "", header, *rows])


def _meaning(rules: Schema) -> str:
    description, default = str(rules.get("description", "")), rules.get("default")
    return f"{description} Default `{json.dumps(default)}`." if default and "const" not in rules else description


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
