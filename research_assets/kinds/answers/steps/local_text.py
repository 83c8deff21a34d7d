"""The text of local sources, of which the run directory keeps only the passages that were weighed."""

import json
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TypeVar
from urllib.parse import unquote

from research_assets.engine.step import Step
from research_assets.kinds.answers.models import Corpus, Passage, Passages
from research_assets.kinds.answers.providers.cache import open_cache
from research_assets.kinds.answers.steps.corpora import hash_of, texts_in
from research_assets.kinds.answers.steps.missions import read_source
from research_assets.models.base import now
from research_assets.models.sources import Gap
from research_assets.reading.chunks import TextChunk
from research_assets.reading.index import ChunkedDocument
from research_assets.rendering.wording import counted
from research_assets.store.documents import digest
from research_assets.store.evidence import Index, Reply, Request
from research_assets.store.rounds import all_rounds, index_path
from research_assets.store.run_dir import RunDir

P = TypeVar("P", bound=Passages)


def recorded_if_local(
    step: Step, model: type[P], corpora: Sequence[Corpus], inputs: object, find: Callable[[], P]
) -> P:
    """What `find` gives. A search of local text is recorded, since a replay has not the text to repeat it."""
    if not any(text.withheld for text in texts_in(step, corpora)):
        return find()

    def reply() -> Reply:
        found = find()
        is_retryable = any(gap.retryable for gap in found.gaps)
        return Reply("ok", found.model_dump_json().encode(), "application/json", retryable=is_retryable)

    evidence, version = step.evidence, step.code_version
    searched = digest([version, inputs, [corpus.model_dump(mode="json") for corpus in corpora]])
    entry = evidence.recorded(Request("passages", "reader", model.__name__, {"in": searched}), reply, offline=True)
    found = model.model_validate_json(evidence.body(entry))
    for gap in found.gaps:
        step.note(gap)
    return found.model_copy(update={**step.completeness(), "created_at": now()})


def whole_texts(step: Step, corpora: Sequence[Corpus]) -> list[ChunkedDocument]:
    """The documents with their chunks. One that has changed or gone has only those that were weighed, and a gap."""
    texts = []
    for corpus in corpora:
        kept, known = texts_in(step, [corpus]), _in_memory(step.run_dir, corpus.source.evidence)
        # A directory from someone else must not make a replay read this machine's files.
        if not step.replaying:
            known |= _read_again(step, corpus, [text for text in kept if text.withheld and text.url not in known])
        weighed = []
        if lost := [text for text in kept if text.withheld and text.url not in known]:
            weighed = _weighed(step)
            what = lost[0].file_name if len(lost) == 1 else f"{counted(len(lost), 'document')} of {corpus.source.url}"
            reason = "it has changed or gone since it was read, so only the passages weighed then were searched"
            step.note(Gap(what=what, reason=reason, remedy="Run `research refresh`.", retryable=True))
        texts += [known.get(text.url) or _from_weighed(text, weighed) if text.withheld else text for text in kept]
    return texts


def _read_again(step: Step, corpus: Corpus, wanted: Sequence[ChunkedDocument]) -> dict[str, ChunkedDocument]:
    """Those that the cache or else the source still has as they were, by address."""
    if not (hashes := {text.url: text.sha256 for text in wanted}):
        return {}
    with open_cache(step.access) as cache:
        cached = (visit.text for url in hashes if (visit := cache.get(url)) and visit.text)
        found = {text.url: text for text in cached if hashes.get(text.url) == text.sha256}
        if len(found) < len(hashes):
            read = read_source(Path(corpus.source.url).resolve(), cache, lambda _note: None)
            found |= {t.url: t for t in read if isinstance(t, ChunkedDocument) and hashes.get(t.url) == t.sha256}
    return {url: text._replace(is_private=True) for url, text in found.items()}


def _weighed(step: Step) -> list[Passage]:
    evidence, run_dir = step.evidence, step.run_dir
    entries = (each for round_ in all_rounds(run_dir) for each in Index(index_path(run_dir, round_.number)).entries())
    searches = (json.loads(evidence.body(entry)) for entry in entries if entry.kind == "passages")
    return [Passage(**passage) for search in searches for passage in search["passages"]]


def _from_weighed(text: ChunkedDocument, weighed: Sequence[Passage]) -> ChunkedDocument:
    own = {hash_of(passage.text): passage for passage in weighed if passage.url.partition("#")[0] == text.url}
    kept = [own[each] for each in text.withheld if each in own]
    chunks = [TextChunk(unquote(p.url.partition("#")[2]), p.headings, p.text, p.code, p.table_header) for p in kept]
    return text._replace(title=kept[0].title, date=kept[0].date, chunks=chunks) if kept else text


@lru_cache(maxsize=8)
def _in_memory(_run_dir: RunDir, _corpus: str | None) -> dict[str, ChunkedDocument]:
    """The corpus's documents that this process has read again, by address, for the phases to share."""
    return {}
