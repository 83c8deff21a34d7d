"""The step `sql`."""

import json
import math
from collections.abc import Callable, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from research_assets.engine.sources import identified
from research_assets.engine.step import Step
from research_assets.errors import BadInputError
from research_assets.kinds.answers.models import AskTask, Cell, Rows, RowSet
from research_assets.kinds.answers.sources import named
from research_assets.kinds.answers.steps.options import VARIABLE, SqlOptions
from research_assets.models import Gap, Source
from research_assets.providers.asking import Instructions
from research_assets.providers.databases import Database, open_database
from research_assets.rendering.wording import counted
from research_assets.settings import password_in, read_variable
from research_assets.store.evidence import Reply, Request

_MAX_CELL_CHARS = 2000
_REMEDY = "Correct it, then run `research resume`. For a password, put the whole URL in RESEARCH_SOURCE_URLS."


class _Written(BaseModel):
    sql: str | None


_WRITING = Instructions(
    "Write one SELECT statement, in the given dialect, that answers the question from the given tables. "
    "Give null if they cannot answer it.",
    _Written,
)


def query(step: Step, task: AskTask, options: SqlOptions, _inputs: Sequence[object]) -> Rows:
    databases = [options.database] if options.database else named(task, "database")
    results = [_result(step, task, database, options.query or task.config.sql) for database in databases]
    return Rows(mission_id=task.mission_id, results=list(filter(None, results)), **step.completeness())


def _result(step: Step, task: AskTask, name: str, sql: str | None) -> RowSet | None:
    def recorded(what: object, read: Callable[[Database], object]) -> tuple[Any, Source] | None:
        said = {"columns": task.config.columns} if task.config.columns else {}
        request = Request("rows", "database", name, {"of": what, **said})
        entry = step.access.ask(request, lambda: _reply(step, task, name, read))
        if entry.failed:
            step.note_failure(f"The rows of {name}", entry)
            return None
        kept = entry.model_dump(include={"retrieved_at", "content_type"})
        source = Source(id="", url=name, depth="api", provider="database", evidence=entry.sha256, **kept)
        return json.loads(step.evidence.body(entry)), identified(source)

    def schema(database: Database) -> object:
        return {"dialect": database.dialect, "tables": database.tables(), "is_confined": database.is_confined}

    def rows(database: Database) -> object:
        columns, found = database.fetch(result.sql or "", task.raw_query, most + 1)
        return {"sql": result.sql, "columns": columns, "rows": [list(map(_cell, row)) for row in found]}

    result, most = RowSet(database=name, sql=sql), task.config.max_rows
    if sql is None:
        if (described := recorded("tables", schema)) is None:
            return None
        result.sql, result.by = _models_sql(step, task, name, described[0]), "model"
        if result.sql is None:
            return RowSet(database=name, tables=described[0]["tables"], source=described[1])
    if (fetched := recorded([result.sql, task.raw_query, most], rows)) is None:
        return None
    result.columns, result.rows, result.source = fetched[0]["columns"], fetched[0]["rows"][:most], fetched[1]
    result.is_cut = len(fetched[0]["rows"]) > most
    if result.is_cut:
        remedy = "`research resume --set max_rows=N`."
        step.note(Gap(what=f"More rows of {name}", reason=f"the limit is {counted(most, 'row')}", remedy=remedy))
    return result


def _models_sql(step: Step, task: AskTask, name: str, described: dict[str, Any]) -> str | None:
    what = f"A query for {name}"
    if step.providers.synthesis and not described["is_confined"]:
        reason = "a model's SQL could reach the server's files or network under this login"
        step.note(Gap(what=what, reason=reason, remedy="Give --sql, or log in to PostgreSQL as a plain reader."))
        return None
    if not step.may_prompt_local(what):
        return None
    data = {"question": task.raw_query, "dialect": described["dialect"], "tables": described["tables"]}
    written = step.language_model.ask(what, _WRITING, data)
    return written.sql or None if written else None


def _reply(step: Step, task: AskTask, name: str, read: Callable[[Database], object]) -> Reply:
    settings, variable = step.settings, VARIABLE.fullmatch(name)
    source = settings.with_password(read_variable(variable[1], settings.home) if variable else name)
    try:
        if not source:
            raise BadInputError(f"{name} is not set")
        place = source if "://" in source else str(Path(task.graph_folder, source))
        with open_database(place, task.config.columns) as database:
            return Reply("ok", json.dumps(read(database)).encode(), "application/json")
    except BadInputError as error:
        reason = str(error).replace(password_in(source) or "\0", "***").removesuffix(".")
        return Reply("needs_user", reason=reason, remedy=_REMEDY if "://" in source else "", retryable=True)


def _cell(value: object) -> Cell:
    if isinstance(value, Decimal) and value.is_finite() and Decimal(str(float(value))) == value:
        return float(value)
    if value is None or isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    text = f"({len(value):,} bytes)" if isinstance(value, bytes | memoryview) else str(value)
    return f"{text[:_MAX_CELL_CHARS]}… (cut from {len(text):,} characters)" if len(text) > _MAX_CELL_CHARS else text
