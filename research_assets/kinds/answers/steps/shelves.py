"""Keeps many documents as one piece of evidence, and a cited document whole."""

import json
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from functools import lru_cache

from research_assets.engine.sources import identified
from research_assets.engine.tools import Tools
from research_assets.kinds.answers.models import Documents, Listed, Shelf
from research_assets.kinds.answers.providers.cache import open_cache, text_from_json
from research_assets.kinds.answers.reading.documents import PLAIN
from research_assets.kinds.answers.reading.index import READER_VERSION, Text
from research_assets.models import Gap, Source
from research_assets.store.blobs import read_blob
from research_assets.store.documents import as_json
from research_assets.store.evidence import Reply, Request
from research_assets.store.run_dir import RunDir

MOST_PIECES = 60_000
_MOST_GAPS = 40


def shelve(tools: Tools, name: str, read: Callable[[], Iterable[Text | Gap]], *options: object) -> Shelf | None:
    """`read` is called unless the round has its result already. None if a replay has no recording."""

    def reply() -> Reply:
        texts, gaps, size = [], [], 0
        for found in read():
            if isinstance(found, Gap):
                gaps.append(found)
            elif (size := size + len(found.pieces)) <= MOST_PIECES:
                texts.append(found)
            else:
                reason = f"one source may give {MOST_PIECES:,} passages"
                gaps.append(Gap(what=f"The rest of {name}", reason=reason, remedy="Name a part of it."))
                break
        is_retryable = any(gap.retryable for gap in gaps)
        if len(gaps) > _MOST_GAPS:
            gaps[_MOST_GAPS:-1] = [Gap(what=f"{len(gaps) - _MOST_GAPS:,} more of {name}", reason="the like")]
        body = json.dumps({"texts": texts, "gaps": list(map(as_json, gaps))}, ensure_ascii=False)
        return Reply("ok", body.encode("utf-8", "replace"), "application/json", retryable=is_retryable)

    request = Request("documents", "reader", name, {"options": [READER_VERSION, *options]})
    entry = tools.access.evidence.recorded(request, reply)
    if entry.failed:
        tools.note_failure(name, entry)
        return None
    source = Source(id="", url=name, depth="api", content_type=entry.content_type, evidence=entry.sha256)
    for gap in _opened(tools.access.evidence.lease.run_dir, entry.sha256 or "")[1]:
        tools.note(gap)
    return Shelf(source=identified(source))


def documents_on(tools: Tools, shelves: Iterable[Shelf | None]) -> Documents:
    kept = list(filter(None, shelves))
    listed = {t.url: Listed(url=t.url, title=t.title, passages=len(t.pieces)) for t in texts_on(tools, kept)}
    return Documents(mission_id=tools.mission_id, documents=list(listed.values()), shelves=kept, **tools.completeness())


def shelves_of(tools: Tools, inputs: Sequence[Documents]) -> list[Shelf]:
    """Each with the documents that the user has removed from its list."""
    shelves = []
    for documents in inputs:
        listed = {document.url for document in documents.documents}
        for shelf in documents.shelves:
            removed = [text.url for text in texts_on(tools, [shelf]) if text.url not in listed]
            shelves.append(shelf.model_copy(update={"left_out": removed}))
    return shelves


def texts_on(tools: Tools, shelves: Sequence[Shelf]) -> list[Text]:
    run_dir = tools.access.evidence.lease.run_dir
    return [
        text
        for shelf, left_out in ((shelf, set(shelf.left_out)) for shelf in shelves)
        for text in _opened(run_dir, shelf.source.evidence or "")[0]
        if text.url not in left_out
    ]


def cited(tools: Tools, text: Text) -> Source:
    """Stores the document as it was read or, if the cache has lost that, its passages."""

    def reply() -> Reply:
        with open_cache(tools.access.settings.cache_dir) as cache:
            body = cache.body(text)
        words = "\n\n".join(piece.text for piece in text.pieces).encode("utf-8", "replace")
        return Reply("ok", body, text.content_type) if body else Reply("ok", words, PLAIN)

    entry = tools.access.evidence.recorded(Request("page", "cache", text.url, {"as": text.sha256}), reply, offline=True)
    return identified(
        Source(
            id="",
            url=text.url,
            depth="snippet" if text.is_snippet else "page",
            title=text.title,
            provider="file" if text.url.startswith("file:") else "web",
            retrieved_at=datetime.fromisoformat(text.retrieved_at),
            content_type=entry.content_type,
            evidence=entry.sha256,
        )
    )


@lru_cache(maxsize=8)
def _opened(run_dir: RunDir, sha256: str) -> tuple[list[Text], list[Gap]]:
    data = json.loads(read_blob(run_dir, sha256))
    return list(map(text_from_json, data["texts"])), [Gap(**gap) for gap in data["gaps"]]
