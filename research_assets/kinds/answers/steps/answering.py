"""The step `answer`."""

import re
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
from research_assets.models.findings import Reader
from research_assets.models.sources import Gathered, Quote
from research_assets.providers.asking import Instructions
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading.findings import is_verbatim, quote_for
from research_assets.text.terms import terms_of

_WANTS_A_FEW_WORDS = re.compile(
    r"(?:who|whom|when|where|how (?:many|much|long|old)|(?:(?:in|on) )?(?:what|which) (?!is|are|do|can|should))",
    re.IGNORECASE,
)
# Low, since "26" and "26 weeks" share their chance, and the judge has the last word.
_MIN_SPAN_CHANCE = 0.5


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
    chosen = [passage.model_copy() for passage in found.passages[: task.config.passages]]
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
        answered=found.answered or any(result.rows for result in results),
        passages=chosen,
        hops=[hop for hop in getattr(found, "hops", ()) if found.answered and {hop.led_by, hop.found} <= ids],
        results=results,
        documents=len(texts),
        unread=[gap for each in earlier if isinstance(each, Documents) for gap in each.gaps],
        sources=list(sources.values()),
    )
    if not (texts or results):
        for artifact in earlier:
            for gap in artifact.gaps if isinstance(artifact, Gathered) else ():
                step.note(gap)
    if found.answered and chosen:
        public = [p for p in chosen if (text := texts.get(urls[p.id])) and not text.is_private]
        may_read_all = public == chosen or step.may_prompt_local("The prose on your own sources")
        made.short_answer = _short_answer(step, task, made)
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


def _short_answer(step: Step, task: AskTask, made: Answer) -> PassageFinding | None:
    """With a chain, the first passage would only give the name that leads on."""
    models = step.models("A short answer")
    if made.hops or not (models and _WANTS_A_FEW_WORDS.match(task.raw_query.strip())):
        return None
    passage = made.passages[0]
    words, chance = models.span(task.raw_query, passage.text) or ("", 0)
    is_new = set(terms_of(words)) - set(terms_of(task.raw_query))
    is_found = is_new and chance >= _MIN_SPAN_CHANCE and is_verbatim(words, passage.text)
    return _finding(task, passage, words, "local_model", models) if is_found else None


def _prose(step: Step, task: AskTask, chosen: Sequence[Passage]) -> list[PassageFinding]:
    if not chosen:
        return []
    texts = {passage.id: f"{context_of(passage)}: {passage.text}" for passage in chosen}
    written = step.language_model.ask("The prose", _WRITING, {"question": task.raw_query, "passages": texts})
    by_id, sentences = {passage.id: passage for passage in chosen}, written.sentences if written else []
    models = step.models("The prose")
    found = [_finding(task, by_id.get(said.passage), said.text, "language_model", models) for said in sentences]
    if not all(found):
        step.language_model.refuse("A sentence of the prose", "said what its passage does not")
    return list(filter(None, found))


def _finding(
    task: AskTask, passage: Passage | None, text: str, by: Reader, models: LocalModels | None
) -> PassageFinding | None:
    """The words with their quote, which is one sentence if that is enough. None if the passage does not back them."""
    if passage is None or passage.source_id is None:
        return None
    question = task.raw_query if by == "local_model" else ""
    finding = None
    # The passage is heard first, since another of its sentences may limit the one that has the words.
    for words in dict.fromkeys([passage.text, quote_for(text, passage.text, task.raw_query)]):
        quote = Quote(text=words, source_id=passage.source_id)
        quoted = PassageFinding(text=text, passage=passage.id, quote=quote, by=by)
        if not is_supported(quoted, passage, question, models):
            break
        finding = quoted
    return finding
