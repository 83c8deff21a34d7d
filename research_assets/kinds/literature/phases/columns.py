"""The evidence table: the scan's own columns and the user's, asked of each paper of the reading list."""

from collections.abc import Iterator, Sequence
from functools import cache, partial

from research_assets.engine.columns import Row, RowPassage, read_columns
from research_assets.engine.sources import stored_text
from research_assets.engine.step import Step
from research_assets.kinds.literature.models import Findings, FullTexts, Paper, ScanTask
from research_assets.kinds.literature.phases.full_texts import passages_in
from research_assets.kinds.literature.reading.studies import OF_METHODS, OF_PEOPLE, front_matter, study_answers
from research_assets.kinds.literature.table import question_column
from research_assets.models import Source
from research_assets.models.columns import ColumnQuestion, Columns
from research_assets.providers.encoders.catalog import ANSWERER
from research_assets.providers.encoders.hub import is_cached
from research_assets.store.blobs import read_blob
from research_assets.text.terms import terms_of


def evidence_table(
    step: Step, task: ScanTask, papers: dict[str, Paper], findings: Findings, full_texts: FullTexts | None
) -> Columns:
    listed = [papers.get(p.paper_id) or Paper(id=p.paper_id, title=p.title or "Untitled") for p in findings.packets]
    # The demo downloads nothing, and should not end in a gap for that.
    can_read = not task.config.sample_web or is_cached(ANSWERER)
    built_in = [question_column(task), *_columns_of_the_field(listed)] if can_read else []
    answerer = partial(study_answers, research_question=question_column(task).question)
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
