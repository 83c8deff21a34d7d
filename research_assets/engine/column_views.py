"""A mission's columns as tables, as a part of a report, and as changes."""

from collections.abc import Iterator, Sequence

from research_assets.engine.results import Results
from research_assets.engine.sources import claim_id
from research_assets.models.changes import Change
from research_assets.models.columns import AnsweredColumn, ColumnCell, Columns
from research_assets.models.sources import Quote
from research_assets.rendering.article import Block, Heading
from research_assets.rendering.spans import (
    Section,
    Text,
    TitledList,
    advice,
    file_link,
    joined,
    line,
    note,
    quoted,
    strong,
)
from research_assets.rendering.tables import Table
from research_assets.rendering.wording import counted


def columns_in(results: Results) -> Columns:
    """Empty for a mission or a kind that has none."""
    found = results.get(Columns) if Columns in results.kind.models.values() else None
    return found or Columns(mission_id="none")


def subject_of(column: AnsweredColumn, cell: ColumnCell) -> str:
    return f"{column.id} {cell.id}"


def claim_of(column: AnsweredColumn, cell: ColumnCell, quote: Quote) -> str:
    """The id by which `service.evidence.excerpts` opens one of a cell's quotes."""
    return claim_id(subject_of(column, cell), quote.source_id, quote.text)


def columns_table(table: Columns) -> Table:
    """The values alone, under their headings."""
    rows = [
        [row.label, *((cell := column.cell(row.id)) and cell.value for column in table.columns)] for row in table.rows
    ]
    return Table(["Name", *(column.heading for column in table.columns)], rows)


def with_columns(export: Table, row_ids: Sequence[str], results: Results) -> Table:
    """The export of those rows with each column's value, quotes and sources, headed by its question."""
    table = columns_in(results)

    def parts(cell: ColumnCell | None) -> list[str | None]:
        quotes = cell.quotes if cell else []
        urls = dict.fromkeys(source.url for source in map(table.source_of, quotes) if source)
        words = " | ".join(quote.statement for quote in quotes)
        return [cell.value if cell else None, words or None, " ".join(urls) or None]

    headers = [f"{part}{column.question}" for column in table.columns for part in ("", "quote: ", "source: ")]
    rows = [
        [*row, *(part for column in table.columns for part in parts(column.cell(row_id)))]
        for row, row_id in zip(export.rows, row_ids, strict=True)
    ]
    return Table([*export.headers, *headers], rows)


def quotes_section(table: Columns) -> Section:
    """Each cell that is known, with its quotes. Empty without columns."""
    groups = []
    for column in table.columns:
        cells = [(row, cell) for row in table.rows if (cell := column.cell(row.id)) and cell.by]
        items = [line(f"{row.label}:", _in_full(table, column, cell)) for row, cell in cells]
        if unknown := len(table.rows) - len(cells):
            items.append(line(f"No answer was found for {counted(unknown, 'row')}."))
        groups.append(TitledList(column.question, items))
    gaps = (advice(f"{gap.what}: {gap.reason}. {gap.remedy}") for gap in table.gaps)
    return Section("columns", "The columns' quotes", line(*gaps), groups)


def column_blocks(results: Results) -> list[Block]:
    """The table and its quotes, for a report that is an `Article`."""
    section = quotes_section(table := columns_in(results))
    return [Heading("Columns"), columns_table(table), section.lead, *section.groups] if table.columns else []


def column_changes(before: Results, after: Results) -> Iterator[Change]:
    old, new = ({column.id: column for column in columns_in(each).columns} for each in (before, after))
    for kind, these, others in (("added", new, old), ("removed", old, new)):
        for key in (key for key in these if key not in others):
            yield Change(kind=kind, name=f"The column “{these[key].heading}”", before=None, after=None)
    for row, key in ((row, key) for row in columns_in(after).rows for key in new if key in old):
        if (was := old[key].cell(row.id)) and (now := new[key].cell(row.id)) and was.value != now.value:
            yield Change(kind=f"“{new[key].heading}”", name=row.label, before=was.value, after=now.value)


def _in_full(table: Columns, column: AnsweredColumn, cell: ColumnCell) -> Text:
    def cited(quote: Quote) -> Text:
        place = file_link(source.site, source.url) if (source := table.source_of(quote)) else None
        return line(quoted(quote.statement, claim_of(column, cell, quote)), place)

    value = None if cell.quote and cell.text == cell.quote.statement else strong(cell.value)
    return line(value, joined(" but ", *map(cited, cell.quotes)), note("as you entered" * (cell.by == "user")))
