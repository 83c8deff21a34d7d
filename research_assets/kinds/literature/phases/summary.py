"""summary.json: counts the papers by their answer to the question. A language model may write that up."""

import re
from collections.abc import Mapping

from pydantic import BaseModel

from research_assets.engine.step import Step
from research_assets.kinds.literature.models import Findings, Paper, ScanTask, Summary
from research_assets.kinds.literature.models.evidence import Tally, WrittenSentence
from research_assets.kinds.literature.phases.judging import for_the_model
from research_assets.kinds.literature.reading.abstracts import names_a_review
from research_assets.kinds.literature.reading.studies import DESIGN, RESULT, SIZE
from research_assets.kinds.literature.table import ANSWER, MIXED, VERDICTS, row_of
from research_assets.models.columns import ColumnCell, Columns
from research_assets.providers.asking import Instructions
from research_assets.reading.findings import supports
from research_assets.text.quantities import quantities_in
from research_assets.text.terms import words_of

Cells = Mapping[str, ColumnCell]
_MAX_WRITTEN_UP = 12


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
