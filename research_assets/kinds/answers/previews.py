"""An answer in brief: for the terminal, for Dagster's UI and for a watch."""

from research_assets.engine.column_views import columns_in, with_columns
from research_assets.engine.results import Result, Results
from research_assets.engine.step import Step
from research_assets.kinds.answers.models import (
    Answer,
    AskTask,
    Documents,
    Passage,
    PassageFinding,
    Passages,
    Rows,
    RowSet,
)
from research_assets.kinds.answers.unread import unread_in_words
from research_assets.models.sources import Gathered
from research_assets.models.state import FAILURES_BEFORE_ALERT, Watch
from research_assets.reading.answerer import VERDICTS
from research_assets.reading.excerpts import without_markup
from research_assets.rendering.escaping import plain_text
from research_assets.rendering.tables import Table
from research_assets.rendering.wording import capitalized, counted, shortened
from research_assets.store.documents import digest


def describe(task: AskTask) -> list[tuple[str, str]]:
    sources = ", ".join(task.config.sources) or "the web" * (not task.graph)
    meanings = ((f"“{words}” is", name) for words, name in task.meanings.items())
    rows = [("Question", task.raw_query), *meanings, ("Graph", task.kind * bool(task.graph)), ("In", sources)]
    return [(label, value) for label, value in (*rows, ("SQL", task.config.sql)) if value]


def place_of(passage: Passage) -> str:
    if passage.page:
        return f"{passage.title}, {'slide' if '#slide=' in passage.url else 'page'} {passage.page}"
    return " / ".join(passage.headings[-2:]) or passage.title


def headline_of(answer: Answer) -> str:
    assumptions = (each for result in answer.results for each in result.assumptions)
    return " ".join([_outcome(answer), *assumptions, unread_in_words(answer).strip()]).strip()


def dated_place(answer: Answer, found: PassageFinding) -> str:
    """Where a finding stands, with its document's date."""
    passage = next((each for each in answer.passages if each.id == found.passage), None)
    if passage is None or found.by == "user":
        return "as you entered"
    place = place_of(passage) if passage.page else passage.title
    return f"{place}, dated {passage.date}" if passage.date else place


def _in_words(answer: Answer, found: PassageFinding) -> str:
    words = capitalized(found.text) if found.text in VERDICTS else f"“{shortened(without_markup(found.text), 400)}”"
    return f"{found.question} {words} ({dated_place(answer, found)})".strip()


def _outcome(answer: Answer) -> str:
    if answer.short_answer:
        said = [f"{_in_words(answer, each)}." for each in (answer.short_answer, *answer.further)]
        if answer.disagreeing:
            others = "; ".join(_in_words(answer, each) for each in answer.disagreeing)
            said.insert(1, f"The documents disagree: elsewhere it is {others}.")
        return " ".join([*said, *(f"No answer was found to “{part}”" for part in answer.unanswered)])
    if rows := sum(len(result.rows) for result in answer.results):
        if any(result.is_cut for result in answer.results):
            return f"The query gave more than {counted(rows, 'row')}; the rest were cut. Raise the limit `max_rows`."
        return f"The query gave {counted(rows, 'row')}."
    if answer.answered and answer.passages:
        return f"No short answer was found. The best passage is under “{place_of(answer.passages[0])}”."
    if any(result.sql is None for result in answer.results):
        start = "".join([f" Start from: {r.starting_sql}" for r in answer.results if r.starting_sql][:1])
        if answer.documents > len(answer.results) and not answer.needs_query:
            return "The sources do not seem to answer this. No query was run on the tables, which are listed below."
        return f"No query was run, so here are the tables. Give the SQL, or let a language model write it.{start}"
    if answer.needs_query and answer.passages and not answer.results:
        return f"No single row of {answer.passages[0].title} answers this. To query it, name that file as the source."
    if answer.language != "en":
        return "No answer was found. The local models read only English; this question's language needs another model."
    return "The sources do not seem to answer this."


def answer_of(results: Results) -> Answer:
    """The graph's last. A graph without one has its rows."""
    if answers := [model for model in results.kind.models.values() if issubclass(model, Answer)]:
        return results[answers[-1]]
    found = [result for each in results.written() if isinstance(each, Rows) for result in each.results]
    return Answer(mission_id=results.task.mission_id, answered=any(r.rows for r in found), results=found)


def result_of(results: Results) -> Result:
    answer = answer_of(results)
    passages = [
        (n, shortened(place_of(p), 300 if p.page else 30), shortened(plain_text(p.text), 300))
        for n, p in enumerate(answer.passages, 1)
    ]
    table = _table_of(answer.results) if _shows_rows(answer) else Table(["#", "Where", "Passage"], passages)
    cited = {p.id: p.model_dump(include={"url", "title", "headings", "page", "date"}) for p in answer.passages}
    quotes = [
        {"answer": each.text, "quote": each.quote.text, **cited.get(each.passage, {})}
        for each in (*answer.short_answers, *answer.prose)
        if each.quote
    ]
    return Result(headline_of(answer), table, quotes=quotes)


def _shows_rows(answer: Answer) -> bool:
    """Whether a query's rows or a list of tables stand for the answer. The list gives way to passages that answer."""
    return any(result.sql or not answer.answered for result in answer.results)


def export_table(results: Results) -> Table:
    """With columns, a row for each document. Otherwise the query's rows, or the passages."""
    if documents := columns_in(results).rows:
        table = Table(["document", "url"], [(each.label, each.url) for each in documents])
        return with_columns(table, [each.id for each in documents], results)
    answer = answer_of(results)
    rows = [(rank, p.url, p.title, " / ".join(p.headings), p.text) for rank, p in enumerate(answer.passages, 1)]
    return (
        _with_cuts(answer.results) if _shows_rows(answer) else Table(["rank", "url", "title", "headings", "text"], rows)
    )


def summary(artifact: Gathered) -> str:
    if isinstance(artifact, Documents):
        return counted(len(artifact.documents), "document") if artifact.shelves else "none asked for"
    if isinstance(artifact, Rows):
        rows = counted(sum(len(result.rows) for result in artifact.results), "row")
        return f"{rows}; more were cut" if any(result.is_cut for result in artifact.results) else rows
    return headline_of(artifact) if isinstance(artifact, Answer) else counted(len(preview(artifact).rows), "passage")


def preview(artifact: Gathered, _: Results | None = None) -> Table:
    if isinstance(artifact, Documents):
        return Table(["Title", "Address", "Passages"], [(d.title, d.url, d.passages) for d in artifact.documents])
    if isinstance(artifact, Rows) and artifact.results:
        return _with_cuts(artifact.results)
    passages = artifact.passages if isinstance(artifact, Passages | Answer) else []
    return Table(["Where", "Passage"], [(p.url, shortened(p.text, 300)) for p in passages])


def why_nothing_was_read(answer: Answer, _: Step) -> str | None:
    if answer.documents or answer.results:
        return None
    causes = " ".join(f"{gap.what}: {gap.reason}. {gap.remedy}".strip() for gap in answer.gaps[:5])
    return f"No source could be read. {causes or 'The search found nothing; try other words.'}"


def why_incomplete(results: Results) -> str | None:
    artifacts = results.written()
    gaps = (gap for each in artifacts if isinstance(each, Documents | Rows) for gap in each.gaps if gap.retryable)
    return next((f"{gap.what}: {gap.reason}" for gap in gaps), None)


def news_of(results: Results, watch: Watch) -> tuple[list[str], Watch]:
    # A page that could not be read changes the answer too, and mostly for a day. So that waits for a few refreshes.
    if watch.alerted_result and why_incomplete(results) and watch.failures < FAILURES_BEFORE_ALERT:
        return [], watch.model_copy()
    answer = answer_of(results)
    said = digest([answer.answered, sorted(p.text for p in answer.passages), [r.rows for r in answer.results]])
    first = (
        f" {shortened(plain_text(answer.passages[0].text), 300)} {answer.passages[0].url}" if answer.passages else ""
    )
    news = [] if watch.alerted_result in (None, said) else [f"The answer changed. {headline_of(answer)}{first}"]
    return news, watch.model_copy(update={"alerted_result": said})


def _table_of(results: list[RowSet]) -> Table:
    """The rows of every database. With several, a last column says which each is from."""
    tables = [
        Table(r.columns, r.rows)
        if r.sql
        else Table(["Table", "Columns", "Some rows"], [(n, ", ".join(c), _sample(r, n)) for n, c in r.tables.items()])
        for r in results
    ]
    if len(tables) == 1:
        return tables[0]
    # A query may give two columns one name.
    keys = [[(name, table.headers[:at].count(name)) for at, name in enumerate(table.headers)] for table in tables]
    every = list(dict.fromkeys(key for own in keys for key in own))
    rows = [
        [*map(dict(zip(own, row, strict=False)).get, every), result.database]
        for result, table, own in zip(results, tables, keys, strict=True)
        for row in table.rows
    ]
    return Table([*(name for name, _ in every), "database"], rows)


def _sample(result: RowSet, table: str) -> str:
    return "; ".join(shortened(", ".join(map(str, row)), 80) for row in result.samples.get(table, ()))


def _with_cuts(results: list[RowSet]) -> Table:
    """For a table that stands without its headline: a last row says what was cut."""
    headers, rows = _table_of(results)
    notes = [f"(more rows of {r.database} were cut at max_rows={len(r.rows)})" for r in results if r.is_cut]
    return Table(headers, [*rows, *([note, *[None] * (len(headers) - 1)] for note in notes)])
