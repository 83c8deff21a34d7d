"""Searches, fetches and reads pages for a phase. Each result comes with its source."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain, zip_longest
from pathlib import Path

from research_assets.engine.sources import identified, page_source
from research_assets.engine.step import Step
from research_assets.kinds.shopping.models import Page, Task
from research_assets.kinds.shopping.providers.catalogue import CATALOGUE, fetch_catalogue, read_catalogue
from research_assets.models.evidence import Entry
from research_assets.models.sources import Quote, Source
from research_assets.providers.access import concurrently
from research_assets.providers.pages import fetch_page
from research_assets.providers.search import Hit, search
from research_assets.providers.search.tavily import copy_of_page
from research_assets.store.blobs import MissingEvidenceError, put_blob, read_blob
from research_assets.store.evidence import Request
from research_assets.text.quotes import PageText
from research_assets.text.sites import is_within, site_of

_KEPT_FROM_US = ("blocked", "needs_user")
# Parsing is CPU-bound, so threads gain nothing. The lock lets a second phase find the page in the cache.
_parsing = threading.Lock()


@dataclass(frozen=True)
class Reading:
    source: Source
    page: Page
    text: PageText
    """Confirms quotes, as `research verify` will."""
    is_prose: bool = False
    """The page has neither a list nor a subject, so any picks stand in its sentences."""

    def quote(self, words: str) -> Quote | None:
        """None unless the words stand on the page."""
        return Quote(text=words, source_id=self.source.id) if self.text.holds(words) else None


@dataclass(frozen=True)
class SearchResult:
    """A search hit, and the reply that it came in."""

    hit: Hit
    entry: Entry


@dataclass(frozen=True)
class PageFetcher:
    task: Task
    step: Step
    withdrawn: set[str] = field(default_factory=set)
    """The URLs visited that no longer count: their page is gone, or their site is excluded."""

    def search(self, queries: Iterable[str]) -> list[SearchResult]:
        """Each URL once, the best hits of every query first."""
        distinct: dict[str, SearchResult] = {}
        for result in filter(None, chain.from_iterable(zip_longest(*concurrently(self._search, queries)))):
            if is_within(result.hit.url, self.task.config.exclude_sites):
                self.step.drop("page", result.hit.url, "its site is excluded")
            else:
                distinct.setdefault(result.hit.url.partition("#")[0], result)
        return list(distinct.values())

    def open(self, result: SearchResult) -> Reading | None:
        """The hit's page; if that is refused, the provider's copy or the snippet, marked as such."""
        hit, entry = result.hit, result.entry
        answer = fetch_page(self.step.access.live, hit.url)
        if not answer.entry.failed:
            return self._fetched(hit.url, answer.entry, answer.value)
        if not hit.markdown and "tavily" in self.step.providers.search and answer.entry.status in _KEPT_FROM_US:
            extracted, markdown = copy_of_page(self.step.access, hit.url)
            hit, entry = (replace(hit, markdown=markdown), extracted) if markdown else (hit, entry)
        if not hit.markdown:
            # An earlier round's copy comes last, or it would hide the provider's fresh one.
            if not (kept := fetch_page(self.step.access, hit.url)).entry.failed:
                return self._fetched(hit.url, kept.entry, kept.value)
            self._note_refusal(hit.url, answer.entry)
        body = (hit.markdown or f"{' '.join(hit.title.split())}\n{hit.snippet}").encode("utf-8", "replace")
        source = Source(
            id="",
            url=hit.url,
            depth="api" if hit.markdown else "snippet",
            title=hit.title,
            provider=entry.provider,
            published_at=hit.published,
            retrieved_at=entry.retrieved_at,
            content_type=f"text/{'markdown' if hit.markdown else 'plain'}; charset=utf-8",
            evidence=put_blob(self.step.lease, body),
        )
        return self._read(source, body)

    def visit(self, url: str, earlier: Source | None = None) -> Reading | None:
        """The page as it is now; if that is refused, as it was in `earlier`, which shows its age."""
        if url.startswith("file:"):
            return self._catalogue(url) or (self.reread(earlier) if earlier else None)
        answer = None if is_within(url, self.task.config.exclude_sites) else fetch_page(self.step.access.live, url)
        if answer is None or (earlier and earlier.depth == "page" and answer.entry.code == "gone"):
            self.withdrawn.add(url)
            return None
        if not answer.entry.failed:
            return self._fetched(url, answer.entry, answer.value)
        if not (earlier and earlier.depth == "api" and self.is_fresh(earlier)):
            self._note_refusal(url, answer.entry)
        return self.reread(earlier) if earlier else None

    def reread(self, source: Source, names: tuple[str, ...] = ()) -> Reading | None:
        try:
            return self._read(source, read_blob(self.step.run_dir, source.evidence or ""), names)
        except MissingEvidenceError:
            return None

    def with_names(self, reading: Reading, names: Iterable[str]) -> Reading:
        """A page of prose, read again if it mentions names that are known from elsewhere and that it did not yield."""
        mentioned = sorted({name for name in names if name.strip() and name in reading.page.text})
        is_news = reading.is_prose and set(mentioned) - {item.name for item in reading.page.items}
        return (self.reread(reading.source, tuple(mentioned)) if is_news else None) or reading

    def is_fresh(self, source: Source) -> bool:
        return source.retrieved_at is not None and source.retrieved_at >= self.step.round.created_at

    def _search(self, query: str) -> list[SearchResult]:
        answer = search(self.step.access, query, chain=self.step.providers.search, region=self.task.config.region)
        if answer.entry.failed:
            self.step.note_failure(f"Search results for “{query}”", answer.entry)
        return [SearchResult(hit, answer.entry) for hit in answer.value]

    def may_search_names(self) -> bool:
        """A catalogue's names are the user's own, and leave this machine only on request."""
        return not self.task.config.sources or self.step.providers.share_local

    @property
    def catalogues(self) -> dict[str, Path]:
        """The task's tables by URL. No other file is read."""
        return {Path(path).resolve().as_uri(): Path(path) for path in self.task.config.sources}

    def _catalogue(self, url: str) -> Reading | None:
        if not (path := self.catalogues.get(url)):
            return None
        said = self.task.config.columns
        request = Request("page", CATALOGUE, url, {"columns": said} if said else {})
        entry = self.step.access.ask(request, lambda: fetch_catalogue(path, said))
        if entry.failed:
            self.step.note_failure(f"The table {path.name}", entry)
            return None
        source = page_source(url, entry).model_copy(update={"provider": CATALOGUE})
        return self._read(source, self.step.evidence.body(entry))

    def _note_refusal(self, url: str, entry: Entry) -> None:
        self.step.note_failure(f"A page of {site_of(url)}", entry, url)

    def _fetched(self, url: str, entry: Entry, body: bytes) -> Reading | None:
        source = page_source(url, entry)
        return None if is_within(source.url, self.task.config.exclude_sites) else self._read(source, body)

    def _read(self, source: Source, body: bytes, names: tuple[str, ...] = ()) -> Reading:
        query = " ".join(filter(None, (self.task.parsed.topic, self.task.parsed.location)))
        if source.provider == CATALOGUE:
            page = read_catalogue(body, source.url, self.task)
            text, is_prose = PageText(body, source.content_type), False
        else:
            with _parsing:
                page, text, is_prose = _parse(body, source.url, query, source.content_type, source.depth, names)
        learned = {
            "title": (page.title or source.title)[:300],
            "published_at": page.modified or page.published or source.published_at,
        }
        return Reading(identified(source.model_copy(update=learned)), page, text, is_prose)


@lru_cache(maxsize=96)
def _parse(
    body: bytes, url: str, query: str, content_type: str | None, depth: str, names: tuple[str, ...]
) -> tuple[Page, PageText, bool]:
    """The page, its text for confirming quotes, and whether it is prose. Parsed once for all phases of a process."""
    # Imported here: a run that only ranks again reads no page, and the reader is slow to load.
    from research_assets.kinds.shopping.reading.page import read
    from research_assets.kinds.shopping.reading.snippets import read_snippet

    if depth == "snippet":
        title, _, snippet = body.decode().partition("\n")
        return read_snippet(title, snippet, url, query), PageText(body, content_type), False
    page, listed, _ = read(body, url, query, content_type, names)
    return page, PageText(body, content_type), bool(listed and not (listed.is_marked_up or page.subject))


def distinct_readings(readings: Iterable[Reading | None]) -> list[Reading]:
    """One for each URL, since several may redirect to it. A snippet never replaces a page, however old."""
    by_url: dict[str, list[Reading]] = {}
    for reading in filter(None, readings):
        by_url.setdefault(reading.source.url, []).append(reading)
    return [
        max(same, key=lambda r: (r.source.depth != "snippet", str(r.source.retrieved_at))) for same in by_url.values()
    ]
