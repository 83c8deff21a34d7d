"""The phase `columns`: asks each question of every row. A kind says only what its rows are."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from research_assets.engine.column_views import columns_table, subject_of
from research_assets.engine.phase import Display, Editing, Memory, Phase, Skipping
from research_assets.engine.results import Results
from research_assets.engine.sources import Assertion, Claim, quote_in
from research_assets.engine.step import Step
from research_assets.models.base import Model
from research_assets.models.columns import (
    VERDICTS,
    AnsweredColumn,
    ColumnCell,
    ColumnQuestion,
    ColumnRow,
    Columns,
    QuoteReading,
)
from research_assets.models.sources import Gap, Quote, Source
from research_assets.models.task import BaseTask
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading.answerer import ShortAnswer, answers_in, confirms
from research_assets.reading.excerpts import Excerpt
from research_assets.rendering.wording import counted
from research_assets.store.blobs import has_blob, read_blob
from research_assets.store.evidence import Reply, Request
from research_assets.store.run_dir import RunDir
from research_assets.text.quotes import PageText

COLUMNS = "columns"
_ROWS_AT_ONCE = 4
_CELLS_PER_NOTE = 10
Answerer = Callable[[str, Sequence[Excerpt], LocalModels], Sequence[ShortAnswer]]


class RowPassage(NamedTuple):
    """Words about a row."""

    excerpt: Excerpt
    source: Callable[[], Source]
    """Called only if the words are quoted, so that nothing else need be stored."""


@dataclass(frozen=True)
class Row:
    id: str
    label: str
    passages: Callable[[], Sequence[RowPassage]]
    """Called for each cell that has not been read yet."""
    version: object
    """Any JSON value that changes when its passages do."""
    url: str | None = None


class _Recorded(Model):
    cell: ColumnCell
    sources: list[Source]
    gaps: list[Gap]


def columns_phase(run: Callable[..., Columns], task_fields: tuple[str, ...] = (), **others: Any) -> Phase[Columns]:
    """The phase of a function that calls `read_columns`."""
    return Phase(
        name=COLUMNS,
        output=Columns,
        run=run,
        task_fields=("asked_columns", "config.allow_partial", *task_fields),
        claims=_claims,
        skipping=Skipping(),
        memory=Memory(rereads=lambda table: table.sources),
        editing=Editing(complete=_with_edits_marked, derive=_corrected),
        display=Display(
            summary=lambda table: counted(len(table.columns), "column"), preview=lambda table, _: columns_table(table)
        ),
        **others,
    )


def read_columns(
    step: Step, rows: Iterable[Row], built_in: Sequence[ColumnQuestion] = (), answerer: Answerer = answers_in
) -> Columns:
    """Answers the kind's own questions and the task's. Without any, `rows` is not iterated."""
    questions = [q for q in {q.id: q for q in (*built_in, *step.task.asked_columns)}.values() if not q.removed]
    listed = list(rows) if questions else []
    table = Columns(
        mission_id=step.mission_id,
        rows=[ColumnRow(id=row.id, label=row.label, url=row.url) for row in listed],
        columns=[AnsweredColumn(id=q.id, question=q.question, label=q.label) for q in questions],
    )

    def read(question: str, row: Row) -> _Recorded:
        with showing:
            if (done := sum(len(each.cells) for each in table.columns)) % _CELLS_PER_NOTE == 0:
                step.progress(f"{done} of {len(listed) * len(questions)} cells")
            so_far = _corrected(table, step.task, step).model_dump_json()
            step.lease.write(so_far_file(step.run_dir), so_far.encode(), durable=False)
        return _read(step, question, row, answerer)

    showing = threading.Lock()
    with ThreadPoolExecutor(_ROWS_AT_ONCE) as pool:
        for column in table.columns:
            for found in pool.map(partial(_recorded, step, column.question, read=read), listed):
                column.cells.append(found.cell)
                table.sources += [source for source in found.sources if source not in table.sources]
                for gap in found.gaps:
                    step.note(gap)
    return _corrected(table, step.task, step).model_copy(update=step.completeness())


def so_far_file(run_dir: RunDir) -> Path:
    """Holds the cells that a run has read, until it ends."""
    return run_dir.locks / "turns" / COLUMNS


def _recorded(step: Step, question: str, row: Row, read: Callable[[str, Row], _Recorded]) -> _Recorded:
    """Each cell is a piece of evidence. So it is read once, and a replay needs neither the model nor local files."""
    evidence = step.evidence
    request = Request("model", COLUMNS, row.id, {"question": question, "in": row.version, "code": step.code_version})

    def reply() -> Reply:
        earlier = evidence.earlier(request)
        found = _Recorded.model_validate_json(evidence.body(earlier)) if earlier else None
        if not found or found.gaps or not all(has_blob(step.run_dir, each.evidence or "") for each in found.sources):
            found = read(question, row)
        return Reply("ok", found.model_dump_json().encode(), "application/json", retryable=bool(found.gaps))

    return _Recorded.model_validate_json(evidence.body(evidence.recorded(request, reply, offline=True)))


def _read(step: Step, question: str, row: Row, answerer: Answerer) -> _Recorded:
    def note_missing(reason: str) -> None:
        remedy = "Run `research doctor --download`, and then `research resume`."
        step.note(Gap(what="The columns' cells", reason=reason.removesuffix("."), remedy=remedy, retryable=True))

    models = LocalModels(on_missing=note_missing, may_download=not (step.replaying or step.task.config.sample_web))
    passages = row.passages()
    answers = answerer(question, [each.excerpt for each in passages], models)
    kept: list[tuple[ShortAnswer, Quote, Source]] = []
    for answer in sorted(answers, key=lambda each: each.kind == "passage"):
        if not kept or (len(kept) == 1 and answer.contradicts(kept[0][0])):
            source = passages[answer.index].source()
            page = PageText(read_blob(step.run_dir, source.evidence or ""), source.content_type)
            if quote := quote_in(page, answer.excerpt.text, source.id):
                kept.append((answer, quote, source))
    cell = _cell(row.id, sorted(((answer, quote) for answer, quote, _ in kept), key=lambda each: each[0].kind == "no"))
    gaps = [gap for gap in step.completeness()["gaps"] if gap.retryable]
    return _Recorded(cell=cell, sources=[source for *_, source in kept], gaps=gaps)


def _cell(row_id: str, found: Sequence[tuple[ShortAnswer, Quote]]) -> ColumnCell:
    """Of no answer, one, or two that disagree."""
    cell = ColumnCell(id=row_id, status="unknown", by="local_model" if found else None)
    read = ((each.excerpt._replace(text=each.text), each.question) for each, _ in found)
    cell.readings = [QuoteReading(**excerpt._asdict(), question=question) for excerpt, question in read]
    cell.quote, cell.conflict, *_ = *(quote for _, quote in found), None, None
    if len(found) == 1:
        cell.text, cell.status = found[0][0].text, VERDICTS.get(found[0][0].kind)
    return cell


def _corrected(table: Columns, task: BaseTask, _step: Step) -> Columns:
    """With the user's answers in place of the reader's: those of the task, and else those typed into the file."""
    corrections, columns = {each.id: each.corrections for each in task.asked_columns}, []
    for column in table.columns:
        own = {c.id: c.text or "unknown" for c in column.cells if c.by == "user"} | corrections.get(column.id, {})
        cells = [ColumnCell.entered(cell.id, own[cell.id]) if cell.id in own else cell for cell in column.cells]
        columns.append(column.model_copy(update={"cells": cells}))
    return table.model_copy(update={"columns": columns})


def _with_edits_marked(edited: Columns, before: Columns, _: object) -> Columns:
    read = {(column.id, cell.id): cell.text for column in before.columns for cell in column.cells}
    for column in edited.columns:
        for cell in (cell for cell in column.cells if cell.text != read.get((column.id, cell.id))):
            cell.by = "user"
    return edited


def _claims(table: Columns, _: Results) -> Iterator[Claim]:
    names = {row.id: row.label for row in table.rows}
    for column, cell in ((each, cell) for each in table.columns for cell in each.cells):
        name = names.get(cell.id, cell.id)
        label = f"{name[:80]}, {column.heading}"
        if cell.by == "user":
            yield Claim(f"{label} “{cell.value}”", None, None)
        for quote, reading in zip(cell.quotes, cell.readings, strict=False):
            source, subject = table.source_of(quote), subject_of(column, cell)
            yield Claim(label, source, quote.text, subject=subject, names=[name], context=reading.context)
            excerpt = Excerpt(quote.statement, reading.context, reading.table_header, reading.lead_in)
            judge = partial(confirms, reading.question or column.question, excerpt, text := cell.text or reading.text)
            yield Assertion(f"{label} “{text}”", by=cell.by, is_supported=judge)
