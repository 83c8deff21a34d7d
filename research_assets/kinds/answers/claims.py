"""The passages, rows and findings that `verify` checks."""

import json
from collections.abc import Iterator
from functools import partial

from research_assets.engine.results import Results
from research_assets.engine.sources import Assertion, Claim
from research_assets.kinds.answers.models import Answer, Passage, PassageFinding, Rows, RowSet
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading.answerer import confirms
from research_assets.reading.excerpts import Excerpt, context_under
from research_assets.reading.findings import supports


def claims_of(answer: Answer | Rows, results: Results) -> Iterator[Claim]:
    for result in (result for result in answer.results if result.source):
        label, test = f"The rows of {result.database}", partial(_differs, result)
        yield Claim(label, result.source, result.sql or "", test=test, as_text=partial(_in_words, result))
    if not isinstance(answer, Answer):
        return
    sources, passages = {source.id: source for source in answer.sources}, {p.id: p for p in answer.passages}
    for number, passage in enumerate(answer.passages, 1):
        for part in _paragraphs(passage.text):
            source, quote = sources.get(passage.source_id or ""), passage.source_id and part
            names, context = passage.headings[-1:], context_of(passage)
            yield Claim(f"Passage {number}", source, quote, subject=passage.id, names=names, context=context)
    for label, findings in (("The short answer", answer.short_answers), ("The summary", answer.prose)):
        for found, cited in ((each, each.quote) for each in findings if each.quote):
            for part in _paragraphs(cited.text):
                yield Claim(label, sources.get(cited.source_id), part, subject=label)
            question = "" if findings is answer.prose else found.question or results.task.raw_query
            judge = partial(is_supported, found, passages.get(found.passage), question)
            yield Assertion(f"{label}, “{found.text}”", by=found.by, is_supported=judge)


def is_supported(found: PassageFinding, passage: Passage | None, question: str, models: LocalModels | None) -> bool:
    """Whether the finding's quote supports it. Only a short answer is read with its `question`."""
    quote, context = found.quote.text if found.quote else "", context_of(passage) if passage else ""
    if question and found.by == "rules":
        return f": {found.text} | " in f"{quote} | "
    if question:
        return confirms(question, Excerpt(quote, context, found.table_header, found.lead_in), found.text, models)
    return supports(quote, found.text, models, subject=f"{context} {passage.table_header if passage else ''}".strip())


def context_of(passage: Passage) -> str:
    return f"{passage.about} / {context_under(passage.title, passage.headings)}".removeprefix(" / ")


def _paragraphs(text: str) -> list[str]:
    """Checked one by one, since a menu or a picture may stand between two."""
    return [part for part in text.split("\n\n") if any(map(str.isalnum, part))]


def _differs(result: RowSet, stored: bytes) -> str | None:
    kept = json.loads(stored)
    is_same = (result.sql, result.rows) == (kept.get("sql"), kept.get("rows", [])[: len(result.rows)])
    return None if is_same else "they are not what the query gave"


def _in_words(result: RowSet, stored: bytes) -> str:
    kept = json.loads(stored)
    rows = (zip(result.columns, row, strict=False) for row in kept.get("rows", []))
    return "\n\n".join([kept.get("sql") or "", *("; ".join(f"{name}: {cell}" for name, cell in row) for row in rows)])
