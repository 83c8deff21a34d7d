"""A task as it was typed, before its kind has planned it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from pydantic_core import to_jsonable_python

from research_assets.engine.assignments import assigned
from research_assets.models.base import Document
from research_assets.models.task import BaseTask
from research_assets.settings import Settings
from research_assets.store.documents import Json, digest, validated
from research_assets.text.folding import fold

T = TypeVar("T", bound=BaseTask)
_SLUG_CHARS = 48


@dataclass(frozen=True)
class TaskDraft(Generic[T]):
    """What was typed, for a kind to make its task of."""

    kind_name: str
    task_model: type[T]
    data: Json
    """The query as `raw_query`, or all that a task file holds."""
    settings: Settings
    assignments: Sequence[str]
    given_id: str | None
    file_name: str

    @property
    def query(self) -> str:
        return str(self.data.get("raw_query", ""))

    def with_data(self, **fields: Any) -> "TaskDraft[T]":
        return replace(self, data=self.data | fields)

    def typed(self) -> Json:
        return assigned(self.task_model, self.data, self.assignments)

    def task(self, **fields: Any) -> T:
        """The valid task with those fields. What the user set by hand overrules them."""
        model = self.task_model
        data = assigned(model, to_jsonable_python(fields) | self.data, self.assignments)
        task = validated(data | {"kind": self.kind_name, "mission_id": "new"}, model, self.file_name)
        # Without defaults, so that a release with a new option keeps the ids.
        options = task.model_dump(mode="json", exclude_defaults=True, exclude={*Document.model_fields, "raw_query"})
        task.mission_id = self.mission_id(options)
        return task

    def mission_id(self, *identity: object) -> str:
        """The id that was given, else the query's slug and a hash of all that sets this mission apart."""
        slug = "-".join(re.findall(r"[a-z0-9]+", fold(self.query).replace("ß", "ss")))[:_SLUG_CHARS].strip("-")
        return self.given_id or f"{slug or 'mission'}-{digest([plain(self.query), *identity])[:6]}"


def plain(query: str) -> str:
    return " ".join(query.casefold().split())
