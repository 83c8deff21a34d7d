"""The steps `passages` and `hops`."""

from collections.abc import Sequence
from urllib.parse import quote

from research_assets.engine.step import Step
from research_assets.kinds.answers.models import AskTask, Documents, Hop, Hops, Passage, Passages, Shelf
from research_assets.kinds.answers.reading.finder import Finder, Pick
from research_assets.kinds.answers.reading.index import Index
from research_assets.kinds.answers.steps.gathering import searched
from research_assets.kinds.answers.steps.shelves import shelves_of, texts_on
from research_assets.store.documents import digest


def passages(step: Step, task: AskTask, _options: object, inputs: Sequence[Documents]) -> Passages:
    shelves = shelves_of(step.tools, inputs)
    finder = Finder(task.raw_query, _index(step, shelves), step.models("The search for passages"))
    first = finder.first()
    picks = finder.pick(first, len(first), 0)
    return Passages(
        mission_id=task.mission_id,
        answered=finder.is_answered(picks[: task.config.passages]),
        passages=[_passage(finder.index, pick) for pick in picks],
        shelves=shelves,
        **step.tools.completeness(),
    )


def hops(step: Step, task: AskTask, _options: object, inputs: Sequence[Passages]) -> Hops:
    shelves = [shelf for found in inputs for shelf in found.shelves]

    def widen(search: str) -> Index:
        shelves.extend(filter(None, [searched(step, search)]))
        return _index(step, shelves)

    index, given = _index(step, shelves), {each.text: each for found in inputs for each in found.passages}
    first = {at: given[piece.text].relevance for at, (_, piece) in enumerate(index.entries) if piece.text in given}
    finder = Finder(
        task.raw_query,
        index,
        step.models("The search for passages"),
        widen if any(shelf.searched for shelf in shelves) else None,
        {place: relevance for place, relevance in first.items() if relevance is not None},
    )
    finder.refused = {place for place in finder.first() if place not in first}
    picks = finder.pick(first, task.config.passages, task.config.max_hops)
    found = {pick.place: _passage(finder.index, pick) for pick in picks}
    chain = [
        Hop(led_by=found[lead.place].id, name=lead.name, search=lead.search, found=found[place].id)
        for place, _, lead in picks
        if lead
    ]
    return Hops(
        mission_id=task.mission_id,
        answered=finder.is_answered(picks),
        passages=list(found.values()),
        shelves=shelves,
        hops=chain[: task.config.max_hops],
        **step.tools.completeness(),
    )


def _index(step: Step, shelves: Sequence[Shelf]) -> Index:
    return Index(texts_on(step.tools, shelves), step.tools.access.settings.cache_dir)


def _passage(index: Index, pick: Pick) -> Passage:
    text, piece = index.entries[pick.place]
    return Passage(
        id=digest(piece.text)[:10],
        url=f"{text.url}#{quote(piece.anchor, safe='=:/')}".removesuffix("#"),
        title=text.title,
        headings=piece.headings,
        text=piece.text,
        code=piece.code,
        relevance=pick.relevance,
    )
