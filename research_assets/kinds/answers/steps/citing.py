"""Stores what an answer cites, for `verify`."""

from collections.abc import Sequence
from datetime import datetime

from research_assets.engine.sources import identified
from research_assets.engine.step import Step
from research_assets.kinds.answers.models import Corpus, Passage
from research_assets.kinds.answers.providers.cache import open_cache
from research_assets.kinds.answers.steps.corpora import hash_of
from research_assets.kinds.answers.steps.local_text import whole_texts
from research_assets.models.sources import Source
from research_assets.reading.formats import PLAIN
from research_assets.reading.index import ChunkedDocument
from research_assets.store.evidence import Reply, Request


def cited(step: Step, corpora: Sequence[Corpus], text: ChunkedDocument, passages: Sequence[Passage]) -> Source:
    """Stores a page as it was read or, if that is lost, its chunks; and of a local file only the chunks cited."""
    evidence = step.evidence

    def reply() -> Reply:
        chunks = text.chunks
        if text.withheld:
            # Taken from the file, and not from the passages, which the user may have edited.
            whole = next(each for each in whole_texts(step, corpora) if each.url == text.url)
            chunks = [p for p in whole.chunks if any(hash_of(p.text) == c.id or c.text in p.text for c in passages)]
        elif earlier := evidence.earlier(request):
            return Reply("ok", evidence.body(earlier), earlier.content_type)
        else:
            with open_cache(step.access) as cache:
                if body := cache.body(text):
                    return Reply("ok", body, text.content_type)
        return Reply("ok", "\n\n".join(chunk.text for chunk in chunks).encode("utf-8", "replace"), PLAIN)

    parts = {"parts": sorted(hash_of(passage.text) for passage in passages)} if text.withheld else {}
    request = Request("page", "cache", text.url, {"as": text.sha256, **parts})
    entry = evidence.recorded(request, reply, offline=True)
    return identified(
        Source(
            id="",
            url=text.url,
            depth="snippet" if text.is_snippet else "page",
            title=passages[0].title,
            provider="file" if text.url.startswith("file:") else "web",
            retrieved_at=datetime.fromisoformat(text.retrieved_at),
            content_type=entry.content_type,
            evidence=entry.sha256,
        )
    )
