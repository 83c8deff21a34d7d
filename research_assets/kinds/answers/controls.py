"""A question in the app."""

from collections.abc import Sequence
from pathlib import Path

from research_assets.engine.controls import UNCLEAR_COLUMNS, Field, Inputs, Need, Tables
from research_assets.errors import BadInputError
from research_assets.kinds.answers.models import AskTask
from research_assets.kinds.answers.sources import named, sort_of
from research_assets.settings import Settings


def needs(settings: Settings) -> list[Need]:
    return [Need(settings.search_chain, "No search works, so a question needs a source of yours.")]


def _takes(source: str) -> bool:
    from research_assets.reading.formats import SUFFIXES

    path = Path(source)
    return sort_of(source) != "files" or path.suffix.lower() in ("", *SUFFIXES) or path.expanduser().is_dir()


def _source_fields(sources: Sequence[str]) -> list[Field]:
    sql = Field("config.sql", "SQL, to ask for a sum or a ranking", type="lines")
    return [sql, UNCLEAR_COLUMNS] if "database" in map(sort_of, sources) else []


def _tables(task: AskTask, settings: Settings) -> Tables:
    from research_assets.providers.databases import open_database

    found: Tables = {}
    for source in named(task, "database"):
        try:
            with open_database(settings.with_password(source), task.config.columns) as database:
                found[source] = database.tables()
        except BadInputError:
            found[source] = {}  # The mission's gaps say why.
    return found


INPUTS = Inputs(
    title="Change the sources",
    lists={"config.sources": _takes},
    hint="PDFs, Office files, text, tables, folders, sites and databases",
    without_sources="the web",
    preference=0.6,
    source_fields=_source_fields,
    tables=_tables,
)
GRAPH_INPUTS = Inputs(lists=INPUTS.lists, hint=INPUTS.hint)
