"""columns.json and summary.json: the evidence table, and the count of the papers by their answer to the question."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial

from pydantic import BaseModel

from research_assets.engine.columns import Row, RowPassage, read_columns
from research_assets.engine.sources import stored_text
from research_assets.engine.step import Step
from research_assets.kinds.literature.models.evidence import Findings, FullTexts, Summary, Tally, WrittenSentence
from research_assets.kinds.literature.models.papers import Paper
from research_assets.kinds.literature.models.task import ScanTask
from research_assets.kinds.literature.phases.full_texts import passages_in
from research_assets.kinds.literature.phases.judging import for_the_model
from research_assets.kinds.literature.reading.abstracts import names_a_review
from research_assets.kinds.literature.reading.studies import (
    DESIGN,
    OF_METHODS,
    OF_PEOPLE,
    RESULT,
    SIZE,
    front_matter,
    study_answers,
)
from research_assets.kinds.literature.reading.verdicts import research_answers
from research_assets.kinds.literature.table import ANSWER, MIXED, VERDICTS, question_column, row_of
from research_assets.models.columns import ColumnCell, ColumnQuestion, Columns
from research_assets.models.sources import Source
from research_assets.providers.asking import Instructions
from research_assets.providers.encoders.catalog import ANSWERER
from research_assets.providers.encoders.hub import is_cached
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading.answerer import ShortAnswer
from research_assets.reading.excerpts import Excerpt
from research_assets.reading.findings import supports
from research_assets.store.blobs import read_blob
from research_assets.text.quantities import quantities_in
from research_assets.text.terms import terms_of, words_of

Cells = Mapping[str, ColumnCell]
_MAX_WRITTEN_UP = 12


def evidence_table(
    step: Step, task: ScanTask, papers: dict[str, Paper], findings: Findings, full_texts: FullTexts | None
) -> Columns:
    listed = [papers.get(p.paper_id) or Paper(id=p.paper_id, title=p.title or "Untitled") for p in findings.packets]
    # The demo downloads nothing, and should not end in a gap for that.
    can_read = not task.config.sample_web or is_cached(ANSWERER)
    built_in = [question_column(task), *_columns_of_the_field(listed)] if can_read else []

    def answerer(question: str, passages: Sequence[Excerpt], models: LocalModels) -> list[ShortAnswer]:
        read = research_answers if question == question_column(task).question else study_answers
        return read(question, passages, models)

    return read_columns(step, _rows(step, listed, findings, full_texts), built_in, answerer)


def _columns_of_the_field(papers: Sequence[Paper]) -> list[ColumnQuestion]:
    """Papers that try a method on data have no participants."""
    on_data = sum(not {"dataset", "corpus", "corpora", "algorithm"}.isdisjoint(terms_of(each.text)) for each in papers)
    asked = OF_METHODS if on_data > len(papers) / 4 else OF_PEOPLE
    return [ColumnQuestion(question=each.question, label=each.label) for each in asked]


def _rows(step: Step, papers: Sequence[Paper], findings: Findings, full_texts: FullTexts | None) -> Iterator[Row]:
    replies, texts = {source.id: source for source in findings.sources}, full_texts.sources if full_texts else {}

    def passages(paper: Paper) -> list[RowPassage]:
        reply = replies.get(paper.source_id or "") or Source(id="", url="", depth="api", provider="import")
        source = reply.model_copy(update={"url": paper.link or reply.url, "title": paper.title})
        # A reply may hold the abstract as an index of its words, so the text is stored for `verify`.
        stored = cache(partial(stored_text, step.lease, source, f"{paper.title}\n\n{paper.abstract or ''}"))
        found = [RowPassage(excerpt, stored) for excerpt in front_matter(paper)]
        if whole := texts.get(paper.id):
            body = passages_in(read_blob(step.run_dir, whole.evidence or "").decode())
            body = [each for each in body if not (paper.abstract and each.context.startswith("Abstract"))]
            found += [RowPassage(excerpt, lambda: whole) for excerpt in body]
        return found

    for paper, packet in zip(papers, findings.packets, strict=True):
        version = [paper.text, paper.id in texts and texts[paper.id].evidence]
        yield Row(paper.id, packet.title, cache(partial(passages, paper)), version, packet.url)


class _Said(BaseModel):
    text: str
    paper_id: str


class _Prose(BaseModel):
    sentences: list[_Said]


_WRITING = Instructions(
    "Answer the question in at most five sentences, from the papers' quotes alone, and show where they disagree. Give "
    "each sentence the id of the one paper that supports it, and keep to its quote's words. Do not count the papers.",
    _Prose,
)


def summarise(step: Step, task: ScanTask, papers: dict[str, Paper], findings: Findings, table: Columns) -> Summary:
    rows = {p.paper_id: row_of(table, p.paper_id) for p in findings.packets if not p.verification.retracted}
    rows = dict(sorted(rows.items(), key=lambda each: (not _is_randomised(each[1]), -_size(each[1]))))
    prose = _prose(step, task, [papers[key] for key in rows if key in papers], rows, table)
    return Summary(
        mission_id=task.mission_id, papers=len(rows), tallies=tallies_of(rows), prose=prose, **step.completeness()
    )


def tallies_of(rows: Mapping[str, Cells]) -> list[Tally]:
    """Of the verdicts or of the values, whichever more papers give. A whole passage is no answer to count."""
    cells = {key: row[ANSWER] for key, row in rows.items() if ANSWER in row}
    said = {key: cell.text or cell.readings[0].text for key, cell in cells.items()}
    verdicts = {key: MIXED if cells[key].conflict else text for key, text in said.items() if text in VERDICTS}
    values = {k: text for k, text in said.items() if k not in verdicts and all(text != q.text for q in cells[k].quotes)}
    tallies: dict[str, Tally] = {}
    for key, answer in max(verdicts, values, key=len).items():
        tally = tallies.setdefault(" ".join(words_of(answer)), Tally(answer=answer, papers=[]))
        tally.papers.append(key)
        tally.randomised += _is_randomised(rows[key])
        tally.reviews += _is_review(rows[key])
        tally.sizes += filter(None, [_size(rows[key])])
    return sorted(tallies.values(), key=lambda tally: -len(tally.papers))


def _text(row: Cells, heading: str) -> str:
    return (row[heading].text or "").lower() if heading in row else ""


def _is_review(row: Cells) -> bool:
    return names_a_review(_text(row, DESIGN.label))


def _is_randomised(row: Cells) -> bool:
    found = re.search(r"(?<!non.)(?<!not.)(?<!quasi.)\brandom(?:i[sz]|ly)|\brct\b", _text(row, DESIGN.label))
    return bool(found) and not _is_review(row)


def _size(row: Cells) -> int:
    """0 for a review, and unless its cell holds just one number."""
    text = _text(row, SIZE.label)
    numbers = quantities_in(text)
    is_plain = len(numbers) == 1 and not re.search("hundred|thousand|million", text)
    return int(numbers[0].number) if is_plain and not _is_review(row) else 0


def _prose(
    step: Step, task: ScanTask, papers: list[Paper], rows: Mapping[str, Cells], table: Columns
) -> list[WrittenSentence]:
    if not step.providers.synthesis:
        return []
    quotes, titles = {}, {paper.id: paper.title for paper in for_the_model(papers, step)}
    for key in sorted(titles, key=lambda key: ANSWER not in rows[key]):
        cell = rows[key].get(ANSWER) or rows[key].get(RESULT.label)
        source = cell and cell.quote and table.source_of(cell.quote)
        if cell and cell.quote and source and (source.provider != "import" or step.may_prompt_local("Your own PDFs")):
            quotes[key] = cell.quote
    given = [{"paper_id": key, "title": titles[key], "quote": quote.text} for key, quote in quotes.items()]
    data = {"question": task.raw_query, "papers": given[:_MAX_WRITTEN_UP]}
    written, sentences = step.language_model.ask("The write-up", _WRITING, data) if given else None, []
    for said in written.sentences if written else ():
        quote = quotes.get(said.paper_id)
        if quote and supports(quote.text, said.text, step.models("The write-up"), subject=titles[said.paper_id]):
            sentences.append(WrittenSentence(paper_id=said.paper_id, text=said.text, quote=quote, by="language_model"))
        else:
            step.language_model.refuse("A sentence of the write-up", "said what its quote does not")
    return sentences
