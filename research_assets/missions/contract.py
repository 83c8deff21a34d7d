"""The contracts, as JSON Schema and as the Markdown of docs/contracts.md."""

import json
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from research_assets.errors import BadInputError
from research_assets.kinds.shopping.models.candidates import CandidateList
from research_assets.kinds.shopping.models.prices import Prices
from research_assets.kinds.shopping.models.ranking import Ranking, Synthesis
from research_assets.kinds.shopping.models.reviews import Reviews
from research_assets.kinds.shopping.models.task import Task
from research_assets.kinds.shopping.models.videos import Transcripts, VideoResults
from research_assets.models.evidence import Entry, Excerpts, Round
from research_assets.models.state import Edits, Manifest, Phases, Watch

Schema = dict[str, Any]

FILES: dict[str, type[BaseModel]] = {
    "task.json": Task,
    "candidates.json": CandidateList,
    "reviews.json": Reviews,
    "prices.json": Prices,
    "youtube_search.json": VideoResults,
    "transcripts.json": Transcripts,
    "ranking.json": Ranking,
    "synthesis.json": Synthesis,
    "phase.json": Phases,
    "manifest.json": Manifest,
    "edits.json": Edits,
    "watch.json": Watch,
    "evidence/rounds/NNNN.json": Round,
    "evidence/rounds/NNNN.jsonl": Entry,
    "evidence/excerpts.json": Excerpts,
}

_INTRODUCTION = """# Contracts

Generated from the models by `research schema --md`. `research schema` prints the same as JSON Schema.

Every file is UTF-8 JSON, indented and in a stable order. Unknown keys are errors, except inside `metadata`. Amounts
are numbers, and times are UTC. A field that is not required may be left out when you edit."""


def json_schema(name: str | None = None) -> Schema:
    """Of one model or file, or of all of them under `$defs`."""
    if name:
        return {"$schema": "https://json-schema.org/draft/2020-12/schema", **_model_named(name).model_json_schema()}
    return models_json_schema([(model, "validation") for model in FILES.values()], title="Research Assets")[1]


def markdown(name: str | None = None) -> str:
    definitions = json_schema()["$defs"]
    if name:
        return "\n\n".join(_section(model.__name__, definitions) for model in _within([_model_named(name)])) + "\n"
    files = "\n".join(f"| `{file}` | {_link(model.__name__)} |" for file, model in FILES.items())
    sections = (_section(model.__name__, definitions) for model in _within(list(FILES.values())))
    return "\n\n".join([_INTRODUCTION, f"| File | Model |\n|---|---|\n{files}", *sections]) + "\n"


def _model_named(name: str) -> type[BaseModel]:
    models = {model.__name__: model for model in _within(list(FILES.values()))}
    known = {
        **{file.removesuffix(".json"): model for file, model in FILES.items()},
        **{n.lower(): m for n, m in models.items()},
    }
    if (model := known.get(name.lower().removesuffix(".json"))) is None:
        raise BadInputError(f"There is no model {name[:80]!r}. These exist: {', '.join(sorted(models))}.")
    return model


def _within(models: list[type[BaseModel]]) -> list[type[BaseModel]]:
    """Each model, followed by those that it contains."""

    def reached(annotation: object) -> Iterator[type[BaseModel]]:
        if isinstance(annotation, type) and issubclass(annotation, BaseModel):
            yield annotation
            for field in annotation.model_fields.values():
                yield from reached(field.annotation)
        for argument in getattr(annotation, "__args__", ()):
            yield from reached(argument)

    return list(dict.fromkeys(inner for model in models for inner in reached(model)))


def _section(name: str, definitions: Schema) -> str:
    schema = definitions[name]
    rows = (
        f"| `{field}` | {_type(rules)} | {'yes' * (field in schema.get('required', ()))} | {_meaning(rules)} |"
        for field, rules in schema["properties"].items()
    )
    return "\n".join(
        [f"## {name}\n", schema["description"], "\n| Field | Type | Required | Meaning |\n|---|---|---|---|", *rows]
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
    if rules["type"] == "array":
        return f"list of {_type(rules['items'])}"
    if rules["type"] == "object":
        return f"map to {_type(rules.get('additionalProperties') or next(iter(rules['patternProperties'].values())))}"
    return str(rules.get("format", rules["type"]))


def _link(name: str) -> str:
    return f"[{name}](#{name.lower()})"
