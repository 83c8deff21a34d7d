"""Keeps many documents as one piece of evidence: the text of pages, and only the hashes of local files."""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from research_assets.engine.sources import identified
from research_assets.engine.step import Step
from research_assets.kinds.answers.models import Corpus, Documents, Listed
from research_assets.kinds.answers.providers.cache import text_from_json
from research_assets.models.sources import Gap, Source
from research_assets.reading.index import ChunkedDocument
from research_assets.rendering.wording import counted
from research_assets.store.blobs import read_blob
from research_assets.store.documents import as_json, digest
from research_assets.store.evidence import Reply, Request
from research_assets.store.run_dir import RunDir

MAX_CHUNKS = 60_000
_MAX_GAPS = 200
_Contents = tuple[list[ChunkedDocument], list[Gap], list[str]]


def store_corpus(
    step: Step,
    name: str,
    read: Callable[[], Iterable[ChunkedDocument | Gap | str]],
    *options: object,
    is_gone: Callable[[str], bool] = lambda _url: False,
) -> Corpus | None:
    """Stores the documents, gaps and older versions' addresses that `read` gives, unless the round has them already.

    None if a replay has no recording.
    """
    evidence = step.evidence

    def reply() -> Reply:
        texts, gaps, older = _within_limit(name, read())
        earlier = evidence.earlier(request) if gaps else None
        before = opened(evidence.lease.run_dir, earlier.sha256)[0] if earlier and earlier.sha256 else []
        if missed := [text for text in _missed(before, texts, gaps) if not is_gone(text.url)]:
            texts = list({text.url: text for text in (*texts, *missed)}.values())
            reason = f"reading failed, so the text of {min(text.retrieved_at for text in missed)[:10]} is used"
            gaps.insert(0, Gap(what=f"{counted(len(missed), 'document')} of {name}", reason=reason, retryable=True))
        is_retryable = any(gap.retryable for gap in gaps)
        if len(gaps) > _MAX_GAPS + 1:
            gaps[_MAX_GAPS:-1] = [Gap(what=f"{len(gaps) - _MAX_GAPS - 1:,} more of {name}", reason="the like")]
        kept = [_withheld(text) if text.is_private and text.url.startswith("file:") else text for text in texts]
        body = json.dumps({"texts": kept, "gaps": list(map(as_json, gaps)), "older": older}, ensure_ascii=False)
        return Reply("ok", body.encode("utf-8", "replace"), "application/json", retryable=is_retryable)

    # The 1 is part of the keys that stored missions hold.
    request = Request("documents", "reader", name, {"options": [1, *options]})
    entry = evidence.recorded(request, reply)
    if entry.failed:
        step.note_failure(name, entry)
        return None
    source = Source(id="", url=name, depth="api", content_type=entry.content_type, evidence=entry.sha256)
    for gap in opened(evidence.lease.run_dir, entry.sha256 or "")[1]:
        step.note(gap)
    return Corpus(source=identified(source))


def _within_limit(name: str, read: Iterable[ChunkedDocument | Gap | str]) -> _Contents:
    texts, gaps, older, size = [], [], [], 0
    for found in read:
        if isinstance(found, Gap):
            gaps.append(found)
        elif isinstance(found, str):
            older.append(found)
        elif (size := size + len(found.chunks)) <= MAX_CHUNKS:
            texts.append(found)
            if found.unread:
                what = f"{'Page' if found.unread.isdecimal() else 'Pages'} {found.unread} of {found.file_name}"
                reason, remedy = "a page without text, such as a scan, is not read", "Add the text with an OCR program."
                gaps.append(Gap(what=what, reason=reason, remedy=remedy))
        else:
            reason = f"one source may give {MAX_CHUNKS:,} passages"
            gaps.append(Gap(what=f"The rest of {name}", reason=reason, remedy="Name a part of it."))
            break
    return texts, gaps, older


def _missed(before: list[ChunkedDocument], texts: list[ChunkedDocument], gaps: list[Gap]) -> list[ChunkedDocument]:
    """The earlier documents that a failure kept from being read now. A snippet is no reading."""
    read, failed = {text.url for text in texts if not text.is_snippet}, {gap.url for gap in gaps if gap.url}
    folders = tuple(f"{url}/" for url in failed if url.startswith("file:"))
    # The pages behind one that is down were not reached either.
    is_down = not texts or any(gap.retryable for gap in gaps)
    unread = (text for text in before if text.url not in read)
    return [text for text in unread if is_down or text.url in failed or text.url.startswith(folders)]


def _is_local(name: str) -> bool:
    return not name.lower().startswith(("http://", "https://", "search:"))


def _withheld(text: ChunkedDocument) -> ChunkedDocument:
    hashes = text.withheld or [hash_of(chunk.text) for chunk in text.chunks]
    return text._replace(title=text.file_name, date="", chunks=[], withheld=hashes)


def hash_of(words: str) -> str:
    return digest(words)[:10]


def documents_in(step: Step, corpora: Iterable[Corpus | None]) -> Documents:
    kept = list(filter(None, corpora))
    listed = {
        t.url: Listed(url=t.url, title=t.title, passages=len(t.withheld or t.chunks)) for t in texts_in(step, kept)
    }
    older = [url for corpus in kept for url in opened(step.run_dir, corpus.source.evidence or "")[2]]
    made = Documents(mission_id=step.mission_id, documents=list(listed.values()), shelves=kept, older_versions=older)
    return made.model_copy(update=step.completeness())


def corpora_of(step: Step, inputs: Sequence[Documents]) -> list[Corpus]:
    """Each with the documents that the user has removed from its list."""
    corpora = []
    for documents in inputs:
        listed = {document.url for document in documents.documents}
        for corpus in documents.shelves:
            removed = [text.url for text in texts_in(step, [corpus]) if text.url not in listed]
            corpora.append(corpus.model_copy(update={"left_out": removed}))
    return corpora


def texts_in(step: Step, corpora: Sequence[Corpus]) -> list[ChunkedDocument]:
    """The documents as the run directory has them, and so a local source's without their chunks."""
    run_dir = step.run_dir
    return [
        text._replace(is_private=True) if _is_local(corpus.source.url) else text
        for corpus, left_out in ((corpus, set(corpus.left_out)) for corpus in corpora)
        for text in opened(run_dir, corpus.source.evidence or "")[0]
        if text.url not in left_out
    ]


@lru_cache(maxsize=8)
def opened(run_dir: RunDir, sha256: str) -> _Contents:
    """A stored corpus's documents, gaps and older versions."""
    data = json.loads(read_blob(run_dir, sha256))
    return list(map(text_from_json, data["texts"])), [Gap(**gap) for gap in data["gaps"]], data.get("older", [])
