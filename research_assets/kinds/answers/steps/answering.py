"""The step `answer`."""

from collections.abc import Sequence

from pydantic import BaseModel

from research_assets.engine.step import Step
from research_assets.kinds.answers.claims import context_of, is_supported
from research_assets.kinds.answers.models import (
    Answer,
    AskTask,
    Documents,
    Hops,
    Passage,
    PassageFinding,
    Passages,
    Rows,
)
from research_assets.kinds.answers.steps.citing import cited
from research_assets.kinds.answers.steps.corpora import texts_in
from research_assets.kinds.answers.steps.finding import hops, passages
from research_assets.kinds.answers.steps.short_answers import Reading, read_passages
from research_assets.kinds.answers.steps.table_answers import settle_tables
from research_assets.models.sources import Gathered, Quote
from research_assets.providers.asking import Instructions
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading.findings import quote_for
from research_assets.reading.tagger import tag


class _Said(BaseModel):
    text: str
    passage: str


class _Prose(BaseModel):
    sentences: list[_Said]


_WRITING = Instructions(
    "Answer the question in at most four sentences, from the passages alone. Give each sentence the id of the one "
    "passage that supports it, and keep to that passage's words. Give no sentences if they do not answer.",
    _Prose,
)


def answer(step: Step, task: AskTask, options: object, inputs: Sequence[Gathered]) -> Answer:
    found = _found(step, task, options, inputs)
    texts = {text.url: text for text in texts_in(step, found.shelves)}
    language, chain = tag(task.raw_query).language, getattr(found, "hops", [])
    reading = Reading([passage.model_copy() for passage in found.passages], may_answer=True)
    if found.passages and language == "en":
        read = read_passages(task.raw_query, reading.passages, chain, step.models("A short answer"))
        # The reranker misses an answer in other words than the question's, which the answerer may be sure of.
        reading = read if found.answered or read.has_a_value else reading
    is_answered = reading.may_answer if found.answered else reading.has_a_value
    chosen = reading.best_first(chain, task.config.passages)
    urls = {passage.id: passage.url.partition("#")[0] for passage in chosen}
    sources = {
        url: cited(step, found.shelves, texts[url], [passage for passage in chosen if urls[passage.id] == url])
        for url in dict.fromkeys(urls.values())
        if url in texts
    }
    for passage in chosen:
        passage.source_id = source.id if (source := sources.get(urls[passage.id])) else None
    earlier = step.upstream()
    results = [result for rows in inputs if isinstance(rows, Rows) for result in rows.results]
    ids = {passage.id for passage in chosen}
    made = Answer(
        mission_id=task.mission_id,
        answered=is_answered or any(result.rows for result in results),
        passages=chosen,
        hops=[hop for hop in reading.hops_to_answers(chain) if is_answered and {hop.led_by, hop.found} <= ids],
        results=results,
        language=language,
        documents=len(texts),
        unread=[gap for each in earlier if isinstance(each, Documents) for gap in each.gaps],
        sources=list(sources.values()),
    )
    if not (texts or results):
        for artifact in earlier:
            for gap in artifact.gaps if isinstance(artifact, Gathered) else ():
                step.note(gap)
    reading.add_findings(made)
    settle_tables(made, task.raw_query, [p for each in earlier if isinstance(each, Passages) for p in each.passages])
    if found.answered and chosen and not made.needs_query:
        public = [p for p in chosen if (text := texts.get(urls[p.id])) and not text.is_private]
        may_read_all = public == chosen or step.may_prompt_local("The prose on your own sources")
        made.prose = _prose(step, task, chosen if may_read_all else public)
    return made.model_copy(update=step.completeness())


def _found(step: Step, task: AskTask, options: object, inputs: Sequence[Gathered]) -> Passages:
    """A graph may leave out the steps between its documents and its answer."""
    documents = [each for each in inputs if isinstance(each, Documents)]
    ready = [each for each in inputs if isinstance(each, Passages)]
    if len(ready) == 1 and not documents:
        return ready[0]
    if not (ready or documents):
        return Hops(mission_id=task.mission_id)
    return hops(step, task, options, [*ready, passages(step, task, options, documents)])


def _prose(step: Step, task: AskTask, chosen: Sequence[Passage]) -> list[PassageFinding]:
    if not chosen:
        return []
    texts = {passage.id: f"{context_of(passage)}: {passage.table_header} {passage.text}" for passage in chosen}
    written = step.language_model.ask("The prose", _WRITING, {"question": task.raw_query, "passages": texts})
    by_id, sentences = {passage.id: passage for passage in chosen}, written.sentences if written else []
    models = step.models("The prose")
    found = [_finding(task, by_id.get(said.passage), said.text, models) for said in sentences]
    if not all(found):
        step.language_model.refuse("A sentence of the prose", "said what its passage does not")
    return list(filter(None, found))


def _finding(task: AskTask, passage: Passage | None, text: str, models: LocalModels | None) -> PassageFinding | None:
    """The words with their quote, which is one sentence if that is enough. None if the passage does not back them."""
    if passage is None or passage.source_id is None:
        return None
    finding = None
    # The passage is heard first, since another of its sentences may limit the one that has the words.
    for words in dict.fromkeys([passage.text, quote_for(text, passage.text, task.raw_query)]):
        quote = Quote(text=words, source_id=passage.source_id)
        quoted = PassageFinding(text=text, passage=passage.id, quote=quote, by="language_model")
        if not is_supported(quoted, passage, "", models):
            break
        finding = quoted
    return finding
