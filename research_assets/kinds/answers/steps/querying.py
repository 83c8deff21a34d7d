"""The step `sql`."""

import json
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from decimal import Decimal
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from research_assets.engine.sources import identified
from research_assets.engine.step import Step
from research_assets.errors import BadInputError
from research_assets.kinds.answers.models import AskTask, Cell, Rows, RowSet
from research_assets.kinds.answers.providers.tables import matching_rows, starting_query
from research_assets.kinds.answers.sources import named
from research_assets.kinds.answers.steps.options import VARIABLE, SqlOptions
from research_assets.models.sources import Gap, Source
from research_assets.providers.asking import Instructions
from research_assets.providers.databases import Database, is_named_in, open_database
from research_assets.reading.documents import Block, ParsedDocument
from research_assets.reading.formats import PLAIN
from research_assets.reading.index import ChunkedDocument, chunked
from research_assets.rendering.wording import counted
from research_assets.settings import password_in, read_variable
from research_assets.store.evidence import Reply, Request
from research_assets.text.columns import how_to_say

_MAX_CELL_CHARS = 2000
_SHOWN_ROWS, _SEARCHED_ROWS = 3, 30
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
    if (sql := options.query or task.config.sql) and len(databases) > 1:
        databases = [name for name in databases if _may_be_meant(step, task, name, sql)] or databases
    results = [_result(step, task, database, sql) for database in databases]
    return Rows(mission_id=task.mission_id, results=list(filter(None, results)), **step.completeness())


def _may_be_meant(step: Step, task: AskTask, name: str, sql: str) -> bool:
    """One that cannot be opened may be, so that its fault is reported."""
    request = Request("rows", "database", name, {"of": "names"})
    entry = step.access.ask(request, lambda: _reply(step, task, name, lambda database: list(database.tables())))
    return entry.failed or any(is_named_in(sql, table) for table in json.loads(step.evidence.body(entry)))


def rows_to_search(step: Step, task: AskTask, name: str) -> Iterator[ChunkedDocument]:
    """The rows that have most of the question's words, as a document. The step `sql` names a database's faults."""
    blocks = []
    with suppress(BadInputError), _opened(step, task, name) as database:
        for table, (columns, rows) in matching_rows(database, task.raw_query, _SEARCHED_ROWS):
            blocks.append(Block(table, level=1))
            for row in rows:
                cells = (f"{key}: {_cell(value)}" for key, value in zip(columns, row, strict=True) if value is not None)
                blocks.append(Block(" ".join(" | ".join(cells).split())))
    if blocks:
        body = "\n\n".join(block.text for block in blocks).encode("utf-8", "replace")
        yield chunked(name if "://" in name else Path(name).as_uri(), body, PLAIN, ParsedDocument("", blocks))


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
        samples = dict(matching_rows(database, task.raw_query, _SHOWN_ROWS))
        return {
            "dialect": database.dialect,
            "tables": database.tables(),
            "is_confined": database.is_confined,
            "samples": {table: [list(map(_cell, row)) for row in rows] for table, (_, rows) in samples.items()},
            "starting_sql": starting_query(database, task.raw_query, samples),
        }

    def rows(database: Database) -> object:
        columns, found = database.fetch(result.sql or "", task.raw_query, most + 1)
        cells = [list(map(_cell, row)) for row in found]
        return {"sql": result.sql, "columns": columns, "rows": cells, "assumptions": _assumptions(database, result)}

    result, most = RowSet(database=name, sql=sql), task.config.max_rows
    if sql is None:
        if (described := recorded("tables", schema)) is None:
            return None
        result.sql, result.by = _models_sql(step, task, name, described[0]), "model"
        if result.sql is None:
            shown = {key: value for key, value in described[0].items() if key in RowSet.model_fields}
            return RowSet(database=name, source=described[1], **shown)
    if (fetched := recorded([result.sql, task.raw_query, most], rows)) is None:
        return None
    result.columns, result.rows, result.source = fetched[0]["columns"], fetched[0]["rows"][:most], fetched[1]
    result.is_cut, result.assumptions = len(fetched[0]["rows"]) > most, fetched[0].get("assumptions", [])
    if result.is_cut:
        remedy = "`research resume --set max_rows=N`."
        step.note(Gap(what=f"More rows of {name}", reason=f"the limit is {counted(most, 'row')}", remedy=remedy))
    return result


def _assumptions(database: Database, result: RowSet) -> list[str]:
    """The guessed headings of the query's tables. A user who names one of them has confirmed the guess."""
    sql = result.sql or ""
    return [
        f"The first row of {table}, “{', '.join(headings)[:80]}”, was taken as its headings, and may be data. "
        f"{how_to_say('first row', 'headings', 'data')}."
        for table, headings in database.guessed_headings.items()
        if is_named_in(sql, table)
        if result.by == "model" or not any(is_named_in(sql, each) for each in headings if each and each != table)
    ]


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
    try:
        with _opened(step, task, name) as database:
            return Reply("ok", json.dumps(read(database)).encode(), "application/json")
    except BadInputError as error:
        remedy = _REMEDY if "://" in name or VARIABLE.fullmatch(name) else ""
        return Reply("needs_user", reason=str(error).removesuffix("."), remedy=remedy, retryable=True)


@contextmanager
def _opened(step: Step, task: AskTask, name: str) -> Iterator[Database]:
    """Its errors hold no password."""
    settings, variable = step.settings, VARIABLE.fullmatch(name)
    if not (source := settings.with_password(read_variable(variable[1], settings.home) if variable else name)):
        raise BadInputError(f"{name} is not set")
    place = source if "://" in source else str(Path(task.graph_folder, source))
    try:
        with open_database(place, task.config.columns) as database:
            yield database
    except BadInputError as error:
        raise BadInputError(str(error).replace(password_in(source) or "\0", "***")) from None


def _cell(value: object) -> Cell:
    if isinstance(value, Decimal) and value.is_finite() and Decimal(str(float(value))) == value:
        return float(value)
    if value is None or isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    text = f"({len(value):,} bytes)" if isinstance(value, bytes | memoryview) else str(value)
    return f"{text[:_MAX_CELL_CHARS]}… (cut from {len(text):,} characters)" if len(text) > _MAX_CELL_CHARS else text
