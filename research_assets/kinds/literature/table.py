"""The evidence table, as the report and the exports read it."""

from dataclasses import replace

from research_assets.engine.column_views import columns_in
from research_assets.engine.results import Results
from research_assets.kinds.literature.models.evidence import Findings, FullTexts, Packet, Summary, TableCell, Tally
from research_assets.kinds.literature.models.task import ScanTask
from research_assets.kinds.literature.pools import papers_of
from research_assets.models.columns import ColumnCell, ColumnQuestion, Columns
from research_assets.rendering.wording import counted, sentence, shortened

ANSWER = "Answer"
MIXED = "mixed results"
VERDICTS = {
    "increased": "found an increase",
    "decreased": "found a decrease",
    "no significant difference": "found no significant difference",
    "yes": "answered yes",
    "no": "answered no",
    MIXED: "found mixed results",
}
"""What is said of the papers that give each."""
_MAX_QUESTION_CHARS = 300
_MAX_NAMED = 5


def question_column(task: ScanTask) -> ColumnQuestion:
    """The scan's own question is asked of every paper too."""
    return ColumnQuestion(question=shortened(task.raw_query, _MAX_QUESTION_CHARS), label=ANSWER)


def answer_in_words(summary: Summary) -> str:
    if not summary.tallies:
        return "No listed paper was found to answer the question in a word or a figure."
    answering = sum(len(tally.papers) for tally in summary.tallies)
    found = "; ".join(map(finding_in_words, summary.tallies[:_MAX_NAMED])) + "; …" * (len(summary.tallies) > _MAX_NAMED)
    return sentence(f"{answering} of {counted(summary.papers, 'paper')} gave an answer: {found}")


def finding_in_words(tally: Tally) -> str:
    count = len(tally.papers)
    return f"{count} {VERDICTS[tally.answer]}" if tally.answer in VERDICTS else f"{count} gave “{tally.answer}”"


def row_of(table: Columns, paper_id: str) -> dict[str, ColumnCell]:
    """Its known cells, by their headings."""
    cells = ((column.heading, column.cell(paper_id)) for column in table.columns)
    return {heading: cell for heading, cell in cells if cell and (cell.text or cell.conflict)}


def with_table(results: Results) -> Results:
    """The results with each packet's row of the table, and how much of the paper was read."""
    table, findings, full_texts = columns_in(results), results[Findings], results.get(FullTexts)
    abstracts = {key for key, paper in papers_of(results).items() if paper.abstract}
    whole = full_texts.sources if full_texts else {}

    def completed(packet: Packet) -> Packet:
        key, row, packet = packet.paper_id, row_of(table, packet.paper_id), packet.model_copy()
        packet.read = "full text" if key in whole else "abstract" if key in abstracts else "title"
        packet.table = [
            TableCell(column=heading, value=cell.value, quotes=[quote.statement for quote in cell.quotes])
            for heading, cell in row.items()
        ]
        if design := row.get("Design"):
            packet.method = design.value if design.by == "user" else packet.method or design.value
        if stated := row.get("Limitations"):
            packet.limitations = [*packet.limitations, sentence(stated.value)]
        return packet

    findings = findings.model_copy(update={"packets": list(map(completed, findings.packets))})
    return replace(results, loaded=results.loaded | {"findings": findings})
