"""The steps `passages` and `hops`."""

from collections.abc import Sequence
from urllib.parse import quote

from research_assets.engine.step import Step
from research_assets.kinds.answers.models import AskTask, Corpus, Documents, Hop, Hops, Passage, Passages
from research_assets.kinds.answers.steps.corpora import corpora_of, hash_of
from research_assets.kinds.answers.steps.gathering import searched
from research_assets.kinds.answers.steps.local_text import recorded_if_local, whole_texts
from research_assets.kinds.answers.steps.short_answers import MAX_PASSAGES_READ
from research_assets.reading.chunks import TextChunk, page_of
from research_assets.reading.excerpts import context_under
from research_assets.reading.index import ChunkedDocument, PassageIndex
from research_assets.reading.retrieval import Retrieved, Retriever
from research_assets.store.cache import INDEXES, Cache
from research_assets.text.terms import words_of

_MAX_INDEXES = 20


def passages(step: Step, task: AskTask, _options: object, inputs: Sequence[Documents]) -> Passages:
    corpora = corpora_of(step, inputs)
    return recorded_if_local(
        step, Passages, corpora, [task.raw_query, task.config.passages], lambda: _passages(step, task, corpora)
    )


def hops(step: Step, task: AskTask, _options: object, inputs: Sequence[Passages]) -> Hops:
    corpora = [corpus for found in inputs for corpus in found.shelves]
    given = [passage for found in inputs for passage in found.passages]
    options = [task.raw_query, task.config.passages, task.config.max_hops, step.providers.share_local]
    inputs_read = [*options, *(passage.model_dump(mode="json") for passage in given)]
    return recorded_if_local(step, Hops, corpora, inputs_read, lambda: _hops(step, task, list(corpora), given))


def _passages(step: Step, task: AskTask, corpora: list[Corpus]) -> Passages:
    retriever = Retriever(task.raw_query, _index(step, corpora), step.models("The search for passages"))
    first = retriever.first()
    picks = retriever.pick(first, len(first), 0)
    return Passages(
        mission_id=task.mission_id,
        answered=retriever.is_answered(picks[: task.config.passages]),
        passages=[_passage(retriever, pick) for pick in picks],
        shelves=corpora,
        **step.completeness(),
    )


def _hops(step: Step, task: AskTask, corpora: list[Corpus], given: Sequence[Passage]) -> Hops:
    def widen(search: str, named_in: ChunkedDocument) -> PassageIndex:
        if named_in.is_private and not step.may_search_local(f"A search for a name in {named_in.file_name}"):
            return retriever.index
        corpora.extend(filter(None, [searched(step, search)]))
        return _index(step, corpora)

    index, relevances = _index(step, corpora), {(each.url, each.text): each.relevance for each in given}
    words = {each.text for each in given}
    keys = {
        at: (_url_of(text, chunk), chunk.text) for at, (text, chunk) in enumerate(index.entries) if chunk.text in words
    }
    first = {at: relevances[key] for at, key in keys.items() if key in relevances}
    retriever = Retriever(
        task.raw_query,
        index,
        step.models("The search for passages"),
        widen if any(corpus.searched for corpus in corpora) else None,
        {place: relevance for place, relevance in first.items() if relevance is not None},
    )
    retriever.refused = {place for place in retriever.first() if place not in first}
    picks = retriever.pick(first, max(task.config.passages, MAX_PASSAGES_READ), task.config.max_hops)
    found = {pick.place: _passage(retriever, pick) for pick in picks}
    chain = [
        Hop(led_by=found[lead.place].id, name=lead.name, search=lead.search, found=found[place].id)
        for place, _, lead in picks
        if lead
    ]
    return Hops(
        mission_id=task.mission_id,
        answered=retriever.is_answered(picks[: task.config.passages]),
        passages=list(found.values()),
        shelves=corpora,
        hops=chain[: task.config.max_hops],
        **step.completeness(),
    )


def _index(step: Step, corpora: Sequence[Corpus]) -> PassageIndex:
    cache = Cache(step.settings.cache_dir / INDEXES, step.run_dir, max_entries=_MAX_INDEXES)
    return PassageIndex(whole_texts(step, corpora), cache)


def _url_of(text: ChunkedDocument, chunk: TextChunk) -> str:
    return f"{text.url}#{quote(chunk.anchor, safe='=:/')}".removesuffix("#")


def _passage(retriever: Retriever, pick: Retrieved) -> Passage:
    index = retriever.index
    text, chunk = index.entries[pick.place]
    said = words_of(context_under(text.title, chunk.headings))
    copies, url = index.copies[chunk.text], _url_of(text, chunk)
    return Passage(
        id=hash_of(chunk.text if copies[0] == (text, chunk) else f"{url} {chunk.headings} {chunk.text}"),
        url=url,
        title=text.title,
        date=text.date,
        page=page_of(chunk.anchor),
        headings=chunk.headings,
        about=" ".join(name for name in retriever.common_names if name.lower() not in said),
        table_header=chunk.table_header,
        text=chunk.text,
        code=chunk.code,
        also_in=list(dict.fromkeys(other.url for other, _ in copies if other.url != text.url)),
        relevance=pick.relevance,
    )
