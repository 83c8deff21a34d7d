"""One query on a file or a server. The connection is what keeps it read-only: the SQL is never inspected for that."""

import math
import re
import sqlite3
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from research_assets.errors import BadInputError
from research_assets.rendering.wording import shortened
from research_assets.text.columns import TOTAL, Column, how_to_say, parse_readings, reading_of, typed, usual_reading
from research_assets.text.tables import Sheet, read_tables
from research_assets.text.workbooks import WORKBOOKS
from research_assets.text_files import read_bytes

TIME_LIMIT_S = 30
SHEETS = (".csv", ".tsv", *WORKBOOKS)
SUFFIXES = (*SHEETS, ".parquet", ".sqlite", ".sqlite3", ".db", ".duckdb")
_MAX_VALUE_BYTES = 10_000_000
_MAX_COLUMNS = 5000
_SAMPLE_ROWS = 50
_MAX_HINT_CHARS = 800
_MISSING = re.compile(
    r"(?:no such|unknown) (?:table|column)|(?:table|relation|column) .* (?:does ?n.t exist|not found)", re.IGNORECASE
)
_PARAMETER = re.compile(r"""'[^']*'|"[^"]*"|--.*|((?<![:\w]):query\b)""")
_LITERAL = re.compile(r"'[^']*'|--.*")
_COLUMNS = (
    "select case when table_schema in ('main', 'public') then '' else concat(table_schema, '.') end, table_name, "
    "column_name, data_type from information_schema.columns where table_schema not in "
    "('information_schema', 'pg_catalog', 'mysql', 'sys', 'performance_schema') order by 1, 2, ordinal_position"
)
_SQLITE_COLUMNS = (
    "select '', t.name, c.name, c.type from sqlite_master t, pragma_table_info(t.name) c "
    "where t.type in ('table', 'view') and t.name not like 'sqlite_%' order by t.name, c.cid"
)
# The server plans the text as one cursor, so it cannot end the read-only transaction and go on.
_OPEN_CURSOR = (
    "do $$ declare rows refcursor := 'answer'; begin "
    "open rows for execute current_setting('research.sql') using current_setting('research.query'); end $$"
)
_REACHES_OUT = (
    "select has_function_privilege('pg_read_file(text)', 'execute') "
    "or has_function_privilege('lo_import(text)', 'execute') "
    "or exists (select from pg_roles where rolsuper and pg_has_role(oid, 'member')) "
    "or exists (select from pg_proc where proname ~ '^(dblink|http)' and has_function_privilege(oid, 'execute'))"
)

Fetched = tuple[list[str], Sequence[Sequence[Any]]]


@dataclass(frozen=True)
class Database:
    fetch: Callable[[str, str, int], Fetched]
    """Takes the SQL, the value of `:query` and the most rows. Gives the columns and the rows."""
    dialect: str
    is_confined: bool = True
    """Whether no SQL can reach a file or an address beyond it."""
    guessed_headings: dict[str, list[str]] = field(default_factory=dict)
    """By table, a first row that was taken as the headings, though the rows below look like it."""

    def tables(self) -> dict[str, list[str]]:
        """Each table's columns with their types."""
        tables: dict[str, list[str]] = {}
        for schema, table, column, kind in self._columns:
            tables.setdefault(f"{schema}{table}", []).append(f"{column} {kind.lower()}".strip())
        return tables

    def quoted_names(self) -> dict[str, str]:
        """How a query names each of `tables`."""
        parts = {f"{schema}{table}": filter(None, [schema[:-1], table]) for schema, table, *_ in self._columns}
        return {name: ".".join(map(self.quoted, each)) for name, each in parts.items()}

    def quoted(self, name: str) -> str:
        mark = "`" if self.dialect == "MySQL" else '"'
        return mark + name.replace(mark, mark * 2) + mark

    @cached_property
    def _columns(self) -> Sequence[Sequence[Any]]:
        return self.fetch(_SQLITE_COLUMNS if self.dialect == "SQLite" else _COLUMNS, "", _MAX_COLUMNS)[1]


@contextmanager
def open_database(source: str, columns: Sequence[str] = ()) -> Iterator[Database]:
    """Opens a path or a SQLAlchemy URL. `columns` is the option that says how to read a sheet's unclear columns.

    Whatever goes wrong is a `BadInputError`, whose text may hold the URL.
    """
    source = re.sub(r"^(?:sqlite|duckdb):///", "", source)
    opener = _server if "://" in source else _sqlite if _is_sqlite(Path(source)) else partial(_duckdb, columns)
    database = None
    with ExitStack() as stack:
        try:
            yield (database := stack.enter_context(opener(source)))
        except BadInputError:
            raise
        # The drivers' errors share no base class.
        except Exception as error:
            raise BadInputError(_explained(error, database)) from None


def _explained(error: Exception, database: Database | None) -> str:
    cause = str(getattr(error, "orig", None) or error).strip().partition("\n")[0]
    if re.search(r"interrupted|statement timeout", cause, re.IGNORECASE):
        return f"the query took over {TIME_LIMIT_S} s"
    if database and (missing := _MISSING.search(cause)):
        with suppress(Exception):
            tables, is_column = database.tables(), "column" in missing[0].lower()
            names = (f"{name} ({', '.join(columns)})" if is_column else name for name, columns in tables.items())
            cause = f"{cause.rstrip('!.')}. The tables are: {shortened(', '.join(names), _MAX_HINT_CHARS)}"
    return cause


def _is_sqlite(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(15) == b"SQLite format 3"
    except OSError as error:
        raise BadInputError(f"{path.name} cannot be read: {error.strerror}") from None


def _with_placeholder(sql: str, placeholder: str) -> tuple[str, int]:
    """`:query` as the driver spells it, and how often it occurs outside quotes."""
    count = sum(bool(found[1]) for found in _PARAMETER.finditer(sql))
    return _PARAMETER.sub(lambda found: placeholder if found[1] else found[0], sql), count


def _fetch(connection: Any, sql: str, query: str, most: int) -> Fetched:
    sql, count = _with_placeholder(sql, "?")
    (timer := threading.Timer(TIME_LIMIT_S, connection.interrupt)).start()
    try:
        cursor = connection.execute(sql, [query] * count)
        return [column[0] for column in cursor.description or ()], cursor.fetchmany(most)
    finally:
        timer.cancel()


@contextmanager
def _sqlite(source: str) -> Iterator[Database]:
    uri = f"{Path(source).resolve().as_uri()}?mode=ro"
    with closing(sqlite3.connect(uri, uri=True, check_same_thread=False)) as connection:
        # `vacuum into` attaches its target, so this stops that too.
        connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _MAX_VALUE_BYTES)
        yield Database(partial(_fetch, connection), "SQLite")


@contextmanager
def _duckdb(columns: Sequence[str], source: str) -> Iterator[Database]:
    import duckdb

    path, doubts, guessed = Path(source), dict[str, str](), dict[str, list[str]]()
    offline: dict[str, Any] = {"autoinstall_known_extensions": False, "memory_limit": "1GB"}
    confined: dict[str, Any] = {"enable_external_access": False, "temp_directory": "", "lock_configuration": True}
    with tempfile.TemporaryDirectory() as folder:
        if path.suffix.lower() not in (".duckdb", ".db"):
            with duckdb.connect(copy := Path(folder, "source.duckdb"), config=offline) as writer:
                if path.suffix.lower() == ".parquet":
                    writer.read_parquet(re.sub(r"[*?\[]", r"[\g<0>]", source)).create(_table_name(path.stem))
                else:
                    doubts, guessed = _load_sheets(writer, path, parse_readings(columns))
            path = copy
        with duckdb.connect(path, read_only=True, config=offline | confined) as connection:

            def fetch(sql: str, query: str, most: int) -> Fetched:
                _refuse_doubts(sql, doubts)
                return _fetch(connection, sql, query, most)

            yield Database(fetch, "DuckDB", guessed_headings=guessed)


def _refuse_doubts(sql: str, doubts: dict[str, str]) -> None:
    """An unclear column may be shown as written, by `*`. A query that may compute with it must say how to read it."""
    words = _LITERAL.sub("", "" if sql == _COLUMNS else sql)
    is_by_place = "*" in words.replace("(*)", "") and re.search(r"\bby\s+(?:\d|all\b)|\bcolumns\(", words, re.I)
    for heading, doubt in doubts.items():
        if is_by_place or is_named_in(words, heading):
            raise BadInputError(doubt)


def is_named_in(sql: str, name: str) -> bool:
    """Whether the query names a table or a column, outside its strings and comments."""
    return bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", _LITERAL.sub("", sql), re.IGNORECASE))


def _table_name(name: str) -> str:
    return re.sub(r"\W+", "_", name.lower()).strip("_") or "data"


def _load_sheets(
    writer: Any, path: Path, readings: list[tuple[str, str]]
) -> tuple[dict[str, str], dict[str, list[str]]]:
    """Makes a table of each sheet. Returns the doubts, by their table's or column's name, and the guessed headings."""
    import pandas as pd

    first_row = reading_of("first row", readings)
    if not (sheets := read_tables(read_bytes(path), path.name, first_row=first_row)):
        raise BadInputError(f"{path.name} is empty")
    doubts, guessed = {}, {}
    for sheet in sheets:
        name = _table_name(path.stem if len(sheets) == 1 else sheet.name)
        if sheet.is_heading_unclear:
            why = f"the first row of {name}, “{', '.join(sheet.headings)[:80]}”, may be headings or data"
            doubts[name] = f"{why}, since it holds numbers. {how_to_say('first row', 'headings', 'data')}"
        headings = [heading or f"column{place}" for place, heading in enumerate(sheet.headings, 1)]
        rows, usual = _without_footer(sheet), usual_reading(sheet)
        samples = zip(sheet.headings, *rows[:_SAMPLE_ROWS], strict=True)
        is_alike = (typed("", cells, usual=usual).type == typed("", cells[1:], usual=usual).type for cells in samples)
        if sheet.heading_line and not first_row and (not rows or all(is_alike)):
            guessed[name] = sheet.headings
        columns = [typed(h, [row[at] for row in rows], reading_of(h, readings), usual) for at, h in enumerate(headings)]
        doubts |= {heading: column.doubt for heading, column in zip(headings, columns, strict=True) if column.doubt}
        frame = pd.DataFrame({f"c{at}": column.values for at, column in enumerate(columns)}, dtype="string")
        casts = (f'c{at}::{columns[at].type} as "{h.replace(chr(34), chr(34) * 2)}"' for at, h in enumerate(headings))
        writer.from_df(frame).project(", ".join(casts)).create(f'"{name}"')
    return doubts, guessed


def _without_footer(sheet: Sheet) -> list[list[str]]:
    """The rows, less notes below an empty line, and a last row of totals, which every sum would count twice."""
    rows = sheet.rows
    for at in reversed(range(1, len(rows))):
        if len(rows[at]) == 1 or any(rows[at][1:]):
            break
        if sheet.lines[at] > sheet.lines[at - 1] + 1 and " " in rows[at][0]:
            rows = rows[:at]
    if len(rows) > 1 and TOTAL.fullmatch(next(filter(None, rows[-1]))):
        usual = usual_reading(sheet)
        if any(_adds_up(typed("", cells, usual=usual)) for cells in zip(*rows, strict=True)):
            return rows[:-1]
    return rows


def _adds_up(column: Column) -> bool:
    *parts, total = column.values
    if column.type not in ("BIGINT", "DOUBLE") or not total:
        return False
    return math.isclose(sum(float(part or 0) for part in parts), float(total), abs_tol=0.011)


@contextmanager
def _server(source: str) -> Iterator[Database]:
    from sqlalchemy import NullPool, create_engine, make_url, text

    url = make_url(re.sub(r"^postgres(?:ql)?://", "postgresql+psycopg2://", source))
    is_postgres = url.get_backend_name() == "postgresql"
    if not is_postgres and url.get_backend_name() not in ("mysql", "mariadb"):
        raise BadInputError("only PostgreSQL, MySQL and MariaDB servers can be opened read-only")
    try:
        engine = create_engine(url, poolclass=NullPool, connect_args={"connect_timeout": 10})
    except ImportError as error:
        raise BadInputError(f"its driver, {error.name}, is not installed") from None

    def from_postgres(sql: str, query: str, most: int) -> Fetched:
        settings = {"research.sql": _with_placeholder(sql, "$1")[0], "research.query": query}
        with engine.connect().execution_options(postgresql_readonly=True) as connection:
            for name, value in (settings | {"statement_timeout": f"{TIME_LIMIT_S}s"}).items():
                connection.execute(text("select set_config(:name, :value, true)"), {"name": name, "value": value})
            connection.execute(text(_OPEN_CURSOR))
            result = connection.execute(text(f"fetch {most} from answer"))
            return list(result.keys()), result.fetchall()

    def from_mysql(sql: str, query: str, most: int) -> Fetched:
        sql, count = _with_placeholder(sql.replace("%", "%%"), "%s")
        with engine.connect() as connection:
            is_mariadb = getattr(connection.dialect, "is_mariadb", False)
            limit = f"max_statement_time = {TIME_LIMIT_S}" if is_mariadb else f"max_execution_time = {TIME_LIMIT_S}000"
            connection.exec_driver_sql(f"set session {limit}, sql_select_limit = {most}")
            connection.exec_driver_sql("set session transaction read only")
            result = connection.exec_driver_sql(sql, (query,) * count)
            return list(result.keys()), result.fetchmany(most)

    if is_postgres:
        yield Database(from_postgres, "PostgreSQL", is_confined=not from_postgres(_REACHES_OUT, "", 1)[1][0][0])
    else:
        yield Database(from_mysql, "MySQL", is_confined=False)
