"""Reads comparison tables, whether their items run down the rows or across the columns."""

from dataclasses import dataclass

from research_assets.kinds.shopping.reading.roundups.entries import Group, ListEntry
from research_assets.kinds.shopping.reading.roundups.outline import Box, Outline
from research_assets.kinds.shopping.reading.roundups.titles import TitleReader
from research_assets.kinds.shopping.reading.word_lists import word_pattern

_NAME_COLUMN = word_pattern("roundups", "name_columns")
_NAMES_AMONG_FIRST = 4
_MOST_COLUMNS = 30

_Grid = list[list[Box]]


@dataclass(frozen=True, slots=True)
class Cell:
    """One thing that a table says of an item."""

    label: str
    box: Box
    holds_name: bool


@dataclass(frozen=True, slots=True)
class Table:
    box: Box
    group: Group
    cells: dict[int, list[Cell]]
    """Each entry's cells, by the index of its line."""


def comparison_tables(outline: Outline, reader: TitleReader, asides: list[bool]) -> list[Table]:
    tables = []
    for box in outline.tables:
        rows = _rows_of(box)
        if len(rows) < 2 or box.start == box.end:
            continue
        width = max(map(len, rows))
        # Merged cells would shift values to a neighbour; a missing corner cell is the one gap that is safe to fill.
        full = [row for row in rows if len(row) == width]
        if len(rows[0]) == width - 1 > 1:
            full.insert(0, [Box(box.node, "th", "", box, box.start, box.start), *rows[0]])
        if len(full) < 2 or width < 2:
            continue
        columns = [list(column) for column in zip(*full, strict=True)]
        readings = [_read(box, grid, grid is full, outline, reader, asides[box.start]) for grid in (full, columns)]
        strength, table = max(readings, key=lambda reading: reading[0])
        if strength >= 0.4:
            tables.append(table)
    return tables


def _rows_of(table: Box) -> _Grid:
    rows = [row for part in table.children for row in (part, *part.children) if row.tag == "tr"]
    cells = ([cell for cell in row.children if cell.tag in ("td", "th")][:_MOST_COLUMNS] for row in rows)
    return [row for row in cells if row]


def _read(
    box: Box, grid: _Grid, by_rows: bool, outline: Outline, reader: TitleReader, in_aside: bool
) -> tuple[float, Table]:
    """The table read as one item to a row of `grid`, and how much its best column looks like names."""
    labels = [outline.text_in(cell)[:80] for cell in grid[0]]
    has_header = _is_header(grid[0], labels, reader, by_rows)
    body = grid[1:] if has_header else grid
    if not has_header:
        labels = [""] * len(labels)
    best: tuple[float, list[ListEntry | None]] = (0.0, [None] * len(body))
    for position, label in enumerate(labels[:_NAMES_AMONG_FIRST]):
        named = [_entry_in(row[position], outline, reader, in_aside) for row in body]
        shapes = {entry.key: entry.title.shape + 0.1 * bool(entry.href) for entry in named if entry}
        strength = sum(shapes.values()) / len(body) + 0.3 * bool(_NAME_COLUMN.search(label)) - 0.08 * position
        if len(shapes) > 1 and strength > best[0]:
            best = strength, named
    found = [(entry, row) for entry, row in zip(best[1], body, strict=True) if entry]
    cells = {
        entry.line.index: [
            Cell(label, cell, cell.start <= entry.line.index < cell.end)
            for label, cell in zip(labels, row, strict=True)
        ]
        for entry, row in found
    }
    group = Group("row" if by_rows else "column", [entry for entry, _ in found])
    return best[0] + 0.05 * by_rows, Table(box, group, cells)


def _is_header(cells: list[Box], labels: list[str], reader: TitleReader, by_rows: bool) -> bool:
    if all(cell.tag == "th" for cell in cells[by_rows:]):
        return True
    if any(cell.href or any(child.href for child in cell.children) for cell in cells):
        return False
    return not any(reader.read(label).shape >= 0.7 for label in labels[:1]) and not any(
        symbol in label for label in labels for symbol in "$€£"
    )


def _entry_in(cell: Box, outline: Outline, reader: TitleReader, in_aside: bool) -> ListEntry | None:
    entries = [
        ListEntry(line, reader.read(text), line.href, in_aside)
        for line in outline.lines[cell.start : min(cell.end, cell.start + 3)]
        for text in (*(mark.text for mark in line.marks[:2]), line.text)
    ]
    return next((entry for least in (0.7, 0.4) for entry in entries if entry.title.shape >= least), None)
