"""The step `report`."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath
from urllib.parse import unquote

from research_assets.engine.column_views import column_blocks
from research_assets.engine.disclosure import disclosure_blocks
from research_assets.engine.sources import claim_id
from research_assets.engine.step import Step
from research_assets.kinds.answers.models import Answer, AskTask, Documents, Passage, Rows, RowSet
from research_assets.kinds.answers.previews import dated_place, describe, headline_of, place_of
from research_assets.models.columns import Columns
from research_assets.models.findings import credit
from research_assets.models.sources import Gathered, Source
from research_assets.rendering.article import Article, Block, Card, Heading, Verbatim, as_html, as_markdown, gap_blocks
from research_assets.rendering.spans import Text, TitledList, advice, capped, file_link, joined, line, note, strong
from research_assets.rendering.tables import Table
from research_assets.rendering.wording import capitalized, counted, day

_MAX_COPIES = 10


def report(step: Step, task: AskTask, _options: object, inputs: Sequence[Gathered]) -> dict[str, str]:
    results, name = step.results, step.phase
    answers = [each for each in inputs if isinstance(each, Answer)]
    rows = {r.model_dump_json(): r for each in inputs if isinstance(each, Answer | Rows) for r in each.results}
    earlier = step.upstream()
    blocks: list[Block] = [TitledList("Alerts", list(map(line, step.alerts())))]
    blocks += [block for answer in answers for block in _lead(answer)]
    blocks += [block for result in rows.values() for block in _rows(result)]
    blocks += column_blocks(results) if any(isinstance(each, Columns) for each in inputs) else []
    blocks += [block for answer in answers for block in _passages(answer)]
    blocks += [Heading("What was asked"), *(line(strong(f"{label}:"), value) for label, value in describe(task))]
    if older := [url for each in earlier if isinstance(each, Documents) for url in each.older_versions]:
        folders = joined(", ", *(file_link(url, url) for url in older))
        blocks += [line(strong("Left out as older versions:"), folders, "(to read one, start in it)")]
    blocks += [
        Heading("What failed"),
        *gap_blocks(g for each in earlier if isinstance(each, Gathered) for g in each.gaps),
    ]
    blocks += disclosure_blocks(results)
    blocks += [advice(f"`research verify {task.mission_id}` checks every passage and row against the stored sources.")]
    read = sum(answer.documents for answer in answers)
    article = Article(
        title=capitalized(task.raw_query),
        dateline=f"Asked on {day(step.today)}" + f" · {counted(read, 'document')} searched" * bool(read),
        notice="This is a demo: the manual and its program are invented." * task.config.sample_web,
        blocks=blocks,
    )
    return {f"{name}.md": as_markdown(article), f"{name}.html": as_html(article)}


def _lead(answer: Answer) -> Iterator[Block]:
    numbers = {passage.id: number for number, passage in enumerate(answer.passages, 1)}
    yield strong(headline_of(answer))
    for found, quote in ((each, each.quote) for each in answer.short_answers if each.quote):
        about = joined(" · ", dated_place(answer, found), f"passage {numbers.get(found.passage)}", credit(found.by))
        leading = [Verbatim(words) for words in (found.table_header, found.lead_in) if words]
        cited = Verbatim(quote.text, claim=claim_id("The short answer", quote.source_id))
        yield Card(
            line(found.question, found.text if found.text != quote.text else "The answer"), about, [*leading, cited]
        )
    if answer.prose:
        sentences = (
            line(s.text, note(f"passage {numbers.get(s.passage)}", "yours" * (s.by == "user"))) for s in answer.prose
        )
        yield line(strong("A language model's summary:"), *sentences)
    steps = [
        line(
            f"Passage {numbers[hop.led_by]} names",
            strong(hop.name),
            f"→ searched for “{hop.search}” →",
            f"passage {numbers[hop.found]}",
        )
        for hop in answer.hops
        if {hop.led_by, hop.found} <= numbers.keys()
    ]
    yield TitledList("The chain", steps)


def _passages(answer: Answer) -> Iterator[Block]:
    sources = {source.id: source for source in answer.sources}
    if answer.passages:
        yield Heading("The passages" if answer.answered else "The nearest passages")
    for number, passage in enumerate(answer.passages, 1):
        title = line(f"{number}.", file_link(place_of(passage), passage.url))
        others = capped(
            [file_link(unquote(url.rstrip("/").rpartition("/")[2]), url) for url in passage.also_in], _MAX_COPIES
        )
        copies = line("The same words are in", joined(", ", *others)) if others else ()
        yield Card(title, _about(passage, sources.get(passage.source_id or "")), [*_parts(passage), copies])


def _about(passage: Passage, source: Source | None) -> Text:
    when = f"read on {day(source.retrieved_at.date())}" if source and source.retrieved_at else "entered by you"
    where = source.site if source else None
    section = " / ".join(each for each in passage.headings if each != passage.title) if passage.page else passage.title
    snippet = "only the search snippet" if source and source.depth == "snippet" else None
    dated = f"dated {passage.date}" if passage.date else None
    return joined(" · ", section if section and section != where else None, dated, where, when, snippet)


def _parts(passage: Passage) -> Iterator[Verbatim]:
    claim = claim_id(passage.id, passage.source_id) if passage.source_id else ""
    if passage.table_header:
        yield Verbatim(passage.table_header)
    rest = f"\n\n{passage.text}\n\n"
    for code in passage.code:
        before, found, after = rest.partition(f"\n\n{code}\n\n")
        if found:
            if before.strip():
                yield Verbatim(before.strip(), claim=claim)
            yield Verbatim(code, is_code=True, claim=claim)
            rest = f"\n\n{after}"
    if rest.strip():
        yield Verbatim(rest.strip(), claim=claim)


def _rows(result: RowSet) -> Iterator[Block]:
    yield Heading(result.database if "://" in result.database else PurePath(result.database).name)
    if result.sql is None:
        yield Table(["Table", "Columns"], [(name, ", ".join(columns)) for name, columns in result.tables.items()])
        for name, rows in result.samples.items():
            if rows and len(rows[0]) == len(result.tables.get(name, ())):
                yield from (line("Some rows of", strong(name)), Table(result.tables[name], rows))
        if result.starting_sql:
            yield from (line("A query to start from. It was not run."), Verbatim(result.starting_sql, is_code=True))
        return
    yield Table(result.columns, result.rows) if result.rows else line("The query gave no rows.")
    yield line("The query gave more rows than these; the rest were cut." if result.is_cut else "")
    yield from map(advice, result.assumptions)
    yield line("A language model wrote this query. Check that it asks what you meant." if result.by == "model" else "")
    yield Verbatim(result.sql, is_code=True, claim=claim_id("", result.source.id) if result.source else "")
