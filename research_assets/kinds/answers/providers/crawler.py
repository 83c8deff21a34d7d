"""Decides which of a site's pages to read, and in what order."""

import heapq
import mimetypes
import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from research_assets.kinds.answers.providers.cache import Visit
from research_assets.kinds.answers.providers.site import Site
from research_assets.models.evidence import Entry
from research_assets.models.sources import Gap
from research_assets.providers.access import concurrently
from research_assets.providers.pages.sitemaps import SITEMAP, SITEMAP_NAMES, on_site
from research_assets.providers.pages.urls import parse_url
from research_assets.providers.pages.versions import Versions
from research_assets.reading.index import ChunkedDocument
from research_assets.store.evidence import RESUME_LATER
from research_assets.text.terms import terms_of

_READABLE = (None, "text/html", "application/xhtml+xml", "text/markdown", "application/pdf")
_OFFICE = (".docx", ".pptx", ".xlsx")
_WAVE = 16
_AT_ONCE_AT_HOME = 4
_MAX_REDIRECTS = 8
_MIN_SITEMAPS, _MAX_SITEMAPS = 10, 300
_MAX_FOLDERS_DEEP = 10
_MAX_BARREN_ALIKE = 20


@dataclass
class Crawl:
    site: Site
    question: str
    max_pages: int
    progress: Callable[[str], None]
    texts: list[ChunkedDocument] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    older_versions: set[str] = field(default_factory=set)
    """The folders that were left out as such."""
    _folder: str = ""
    _versions: Versions = field(init=False)
    _queue: list[tuple[int, float, str]] = field(default_factory=list)
    _seen: set[str] = field(default_factory=set)
    _named: set[str] = field(default_factory=set)
    """The sitemaps that the site names. Others are guesses, and may well be missing."""
    _said: set[str] = field(default_factory=set)
    _barren: Counter[str] = field(default_factory=Counter)

    def run(self, start: str) -> None:
        start, first = self._arrive(start)
        if isinstance(first, Entry):
            self._note(start, first)
            return
        if not first.text:
            reason = "the site redirects too many times" if first.moved_to else "there is no such page"
            self.gaps.append(Gap(what=f"The page {start}", reason=reason, url=start))
            return
        path = start.partition("?")[0]
        is_a_folder = any(link.startswith(f"{path}/") for link in first.links)
        self._folder = f"{path}/" if is_a_folder else path.rpartition("/")[0] + "/"
        self._versions = Versions(self._folder, first.links, self.question)
        self._seen.add(start)
        self._read_lists([f"{folder}llms.txt" for folder in self._folders], is_ranked=True)
        self._take(start, first, 0)
        self._read_sitemaps(first)
        self._read_pages()
        # A page may turn out to be old once more is known. An llms.txt often lists the pages' Markdown copies.
        pages = {_stem(text.url) for text in self.texts if not text.url.endswith(".md")}
        kept = (text for text in self.texts if not (text.url.endswith(".md") and _stem(text.url) in pages))
        self.texts = sorted((self._labelled(t) for t in kept if not self._is_old(t.url)), key=lambda text: text.url)

    def _labelled(self, text: ChunkedDocument) -> ChunkedDocument:
        """Heads a page of the version asked for with its name, which tells it from the current one's namesake."""
        if not (name := self._versions.asked_folder(text.url)):
            return text
        label = re.sub(r"(?<=\d)_", ".", name).replace("-", " ")
        chunks = [chunk._replace(headings=[label, *chunk.headings]) for chunk in text.chunks]
        return text._replace(title=f"{text.title} ({label})", chunks=chunks)

    def _arrive(self, url: str) -> tuple[str, Visit | Entry]:
        """Only the start page may lead to another host."""
        for _ in range(_MAX_REDIRECTS):
            visit = self.site.page(url)
            if isinstance(visit, Entry) or not visit.moved_to:
                break
            url = visit.moved_to
        return url, visit

    def _read_pages(self) -> None:
        access, asked, dead = self.site.access, 1, 0
        while self._queue and asked < self.max_pages and access.remaining_s:
            access.evidence.lease.check()
            wave = [heapq.heappop(self._queue) for _ in range(min(_WAVE, len(self._queue), self.max_pages - asked))]
            wave = [each for each in wave if self._is_worth_reading(each[2])]
            at_once = _AT_ONCE_AT_HOME if access.own_host else 1
            visits = concurrently(self.site.page, [url for *_, url in wave], at_once=at_once)
            for (_, depth, url), visit in zip(wave, visits, strict=True):
                self._take(url, visit, depth)
            # Dead links do not use up the limit, or a site that fits it would give each question other pages.
            free = min(sum(isinstance(each, Visit) and bool(each.failure) for each in visits), self.max_pages - dead)
            asked, dead = asked + len(wave) - free, dead + free
            self.progress(f"read {len(self.texts):,} pages, with {len(self._queue):,} to go")
            if stop := next((v for v in visits if isinstance(v, Entry) and v.stops_provider), None):
                self._leave_the_rest(stop.reason, stop.remedy, retryable=stop.retryable)
        if asked >= self.max_pages:
            self._leave_the_rest(f"the limit is {self.max_pages:,} pages", "`research resume --set max_pages=N`.")
        self._leave_the_rest("the phase ran out of time", RESUME_LATER, retryable=True)

    @property
    def _folders(self) -> list[str]:
        """The crawl's folder and those above it."""
        parts = self._folder.split("/")
        return ["/".join(parts[:end]) + "/" for end in range(len(parts) - 1, 2, -1)]

    def _read_sitemaps(self, first: Visit) -> None:
        linked = [link for link, words in first.links.items() if words.lower() == SITEMAP]
        named = self.site.named_sitemaps(parse_url(self._folder))
        # A link called "Sitemap" may also lead to a page for people.
        self._named.update(on_site(link, self._folder) for link in named + [each for each in linked if ".xml" in each])
        usual, *others = SITEMAP_NAMES
        if not self._read_lists([*linked, *named, *(folder + usual for folder in self._folders)]):
            self._read_lists([folder + name for folder in (self._folder, self._folders[-1]) for name in others])

    def _read_lists(self, urls: list[str], *, is_ranked: bool = False) -> bool:
        """Queues the pages that these files and the files in them list. False if they list none in scope."""
        access, found, asked = self.site.access, False, set[str]()
        waiting, wanted = dict.fromkeys(urls), set(terms_of(parse_url(self._folder).target))
        until_s = access.remaining_s / 2
        while waiting and (len(asked) < _MIN_SITEMAPS or len(self._queue) < self.max_pages):
            access.evidence.lease.check()
            if len(asked) >= _MAX_SITEMAPS or access.remaining_s < until_s:
                self.gaps.append(Gap(what=f"{len(waiting):,} sitemaps of {self._folder}", reason="there are too many"))
                break
            del waiting[name := next(iter(waiting))]
            url = on_site(name, self._folder)
            # Nothing is asked of other hosts for a local site.
            if not url or url in asked or access.own_host not in (None, parse_url(url).host):
                continue
            asked.add(url)
            if isinstance(visit := self.site.listing(url), Entry):
                if url in self._named:
                    self._note(url, visit, "sitemap")
                if visit.stops_provider:
                    break
                continue
            if visit.failure and url in self._named:
                self.gaps.append(
                    Gap(what=f"The sitemap {url.removeprefix(self._folder)}", reason=visit.failure, url=url)
                )
            links = {on_site(link, self._folder): words for link, words in visit.links.items()}
            nested = [visit.moved_to] if visit.moved_to else [link for link in links if links[link] == SITEMAP]
            if url in self._named or not (is_ranked or visit.moved_to):
                self._named.update(nested)
            # A sitemap that is named like the folder goes first.
            waiting = dict.fromkeys(link for link in nested if wanted.intersection(terms_of(link))) | waiting
            waiting |= dict.fromkeys(nested)
            pages = {link.partition("?")[0]: words for link, words in links.items() if words != SITEMAP}
            found = found or any(map(self._is_in_scope, pages))
            self._add(pages, 1, is_ranked=is_ranked)
        return found

    def _is_in_scope(self, url: str) -> bool:
        path = url.removeprefix(self._folder)
        return (
            url.startswith(self._folder)
            and path.count("/") <= _MAX_FOLDERS_DEEP
            and (path.endswith(_OFFICE) or mimetypes.guess_type(f"/{path}")[0] in _READABLE)
        )

    def _is_worth_reading(self, url: str) -> bool:
        return self._barren[_shape(url)] < _MAX_BARREN_ALIKE and not self._is_old(url)

    def _is_old(self, url: str) -> bool:
        if folder := self._versions.old_folder(url):
            self.older_versions.add(folder)
        return bool(folder)

    def _add(self, links: Mapping[str, str], depth: float, *, is_ranked: bool = False) -> None:
        """A link with the question's words goes first, then one that llms.txt lists, then one near the start."""
        new, wanted = [url for url in links if url not in self._seen], set(terms_of(self.question))
        self._seen.update(new)
        for place, url in enumerate(filter(self._is_in_scope, new)):
            self._versions.add_link(url, links[url])
            score = len(wanted.intersection(terms_of(f"{links[url]} {url.removeprefix(self._folder)}")))
            heapq.heappush(self._queue, (-score, place / len(new) if is_ranked else depth, url))

    def _take(self, url: str, visit: Visit | Entry, depth: float) -> None:
        if isinstance(visit, Entry):
            self._note(url, visit)
        elif visit.moved_to:
            self._add({visit.moved_to.partition("?")[0]: ""}, depth)
        elif visit.text:
            self.texts.append(visit.text)
            self._versions.add_page(url, visit.text.title, [chunk.text for chunk in visit.text.chunks])
            self._add(visit.links, depth + 1)
            # A calendar's pages differ in their numbers, and soon say nothing new.
            if (shape := _shape(url)) != url:
                said = {_shape(chunk.text) for chunk in visit.text.chunks}
                self._barren[shape] = self._barren[shape] + 1 if said <= self._said else 0
                self._said |= said

    def _note(self, url: str, failure: Entry, kind: str = "page") -> None:
        what = f"The {kind} {url.removeprefix(self._folder) or url}"
        self.gaps.append(failure.gap(what, url))

    def _leave_the_rest(self, reason: str, remedy: str, *, retryable: bool = False) -> None:
        if left := sum(not self._is_old(url) for *_, url in self._queue):
            what = f"At least {left:,} more pages of {self._folder}"
            self.gaps.append(Gap(what=what, reason=reason, remedy=remedy, retryable=retryable))
        self._queue.clear()


def _stem(url: str) -> str:
    return re.sub(r"(/index)?(\.html?)?(\.md)?/?$", "", url)


def _shape(text: str) -> str:
    return re.sub(r"\d+", "0", text)
