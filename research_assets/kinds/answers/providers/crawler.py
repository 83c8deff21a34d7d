"""Decides which of a site's pages to read, and in what order."""

import heapq
import mimetypes
import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from research_assets.kinds.answers.providers.cache import Visit
from research_assets.kinds.answers.providers.site import Site
from research_assets.kinds.answers.reading.index import Text
from research_assets.models import Gap
from research_assets.providers.access import RESUME_LATER, concurrently
from research_assets.providers.pages.urls import parse_url
from research_assets.store.evidence import Reply
from research_assets.text.terms import terms_of

_VERSION = re.compile(r"(v?\d+(?:\.(?:\d+|x))+|v\d+|stable|latest|current|dev|next|nightly)/")
_READABLE = (None, "text/html", "application/xhtml+xml", "text/markdown", "application/pdf")
_WAVE = 16
_AT_ONCE_AT_HOME = 4
_MOST_REDIRECTS = 8
_MOST_SITEMAPS = 6
_MOST_FOLDERS_DEEP = 10
_MOST_BARREN_ALIKE = 20


@dataclass
class Crawl:
    site: Site
    question: str
    max_pages: int
    progress: Callable[[str], None]
    texts: list[Text] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    _folder: str = ""
    _version: str = ""
    _queue: list[tuple[int, int, str]] = field(default_factory=list)
    _seen: set[str] = field(default_factory=set)
    _said: set[str] = field(default_factory=set)
    _barren: Counter[str] = field(default_factory=Counter)

    def run(self, start: str) -> None:
        start, first = self._arrive(start)
        if isinstance(first, Reply) or not first.text:
            self._note(start, first if isinstance(first, Reply) else Reply("give_up", reason="there is no such page"))
            return
        self._set_scope(start.partition("?")[0], first.links)
        self._seen.add(start)
        listed = self._listed("llms.txt")
        self._take(start, first, 0, follows=not listed)
        self._add(listed or self._listed("sitemap.xml"), 1)
        asked = 1
        while self._queue and asked < self.max_pages and self.site.access.remaining_s:
            self.site.access.evidence.lease.check()
            wave = [heapq.heappop(self._queue) for _ in range(min(_WAVE, len(self._queue), self.max_pages - asked))]
            wave = [each for each in wave if self._barren[_shape(each[2])] < _MOST_BARREN_ALIKE]
            at_once = _AT_ONCE_AT_HOME if self.site.own_host else 1
            visits = concurrently(self.site.visit, [url for *_, url in wave], at_once=at_once)
            for (_, depth, url), visit in zip(wave, visits, strict=True):
                self._take(url, visit, depth, follows=not listed)
            asked += len(wave)
            self.progress(f"read {len(self.texts):,} pages, with {len(self._queue):,} to go")
            if stop := next((v for v in visits if isinstance(v, Reply) and v.stops_provider), None):
                self._leave_the_rest(stop.reason, stop.remedy, retryable=stop.retryable)
        if asked >= self.max_pages:
            self._leave_the_rest(f"the limit is {self.max_pages:,} pages", "`research resume --set max_pages=N`.")
        self._leave_the_rest("the phase ran out of time", RESUME_LATER, retryable=True)
        self.texts.sort(key=lambda text: text.url)

    def _arrive(self, url: str) -> tuple[str, Visit | Reply]:
        """Only the start page may lead to another host."""
        for _ in range(_MOST_REDIRECTS):
            visit = self.site.visit(url)
            if isinstance(visit, Reply) or not visit.moved_to:
                return url, visit
            url = visit.moved_to
        return url, Reply("give_up", reason="the site redirects too many times")

    def _set_scope(self, start: str, links: Mapping[str, str]) -> None:
        is_a_folder = any(link.startswith(f"{start}/") for link in links)
        self._folder = f"{start}/" if is_a_folder else start.rpartition("/")[0] + "/"
        within = [link.removeprefix(self._folder) for link in links if link.startswith(self._folder)]
        versions = [found[1] for path in within if (found := _VERSION.match(path))]
        if 2 * len(versions) > len(within):
            self._version = next((name for name in ("stable", "current", "latest") if name in versions), versions[0])

    def _listed(self, name: str) -> dict[str, str]:
        """The pages in scope that such a file lists, in the folder or at the site's root."""
        root = str(parse_url("/", self._folder))
        files, links = list(dict.fromkeys([self._folder + name, root + name])), dict[str, str]()
        for url in files:
            visit = self.site.visit(url)
            # Many sites answer any address with a page.
            if isinstance(visit, Visit) and not (visit.text and "html" in (visit.text.content_type or "html")):
                links |= visit.links
                nested = [link for link in visit.links if link.startswith(root) and link.endswith(".xml")]
                files += nested[: max(_MOST_SITEMAPS - len(files), 0)]
        return {link: words for link, words in links.items() if self._is_in_scope(link)}

    def _is_in_scope(self, url: str) -> bool:
        path = url.removeprefix(self._folder)
        version = _VERSION.match(path)
        return (
            url.startswith(self._folder)
            and (not version or version[1] == self._version)
            and path.count("/") <= _MOST_FOLDERS_DEEP
            and mimetypes.guess_type(f"/{path}")[0] in _READABLE
        )

    def _add(self, links: Mapping[str, str], depth: int) -> None:
        """A link with the question's words goes first, then one near the start."""
        new, wanted = [url for url in links if url not in self._seen], set(terms_of(self.question))
        self._seen.update(new)
        for url in filter(self._is_in_scope, new):
            promise = len(wanted.intersection(terms_of(f"{links[url]} {url.removeprefix(self._folder)}")))
            heapq.heappush(self._queue, (-promise, depth, url))

    def _take(self, url: str, visit: Visit | Reply, depth: int, *, follows: bool) -> None:
        if isinstance(visit, Reply):
            self._note(url, visit)
        elif visit.moved_to:
            self._add({visit.moved_to.partition("?")[0]: ""}, depth)
        elif visit.text:
            self.texts.append(visit.text)
            self._add(visit.links if follows else {}, depth + 1)
            # A calendar's pages differ in their numbers, and soon say nothing new.
            if (shape := _shape(url)) != url:
                said = {_shape(piece.text) for piece in visit.text.pieces}
                self._barren[shape] = self._barren[shape] + 1 if said <= self._said else 0
                self._said |= said

    def _note(self, url: str, failure: Reply) -> None:
        what = f"The page {url.removeprefix(self._folder) or url}"
        self.gaps.append(
            Gap(what=what, reason=failure.reason, remedy=failure.remedy, retryable=failure.retryable, url=url)
        )

    def _leave_the_rest(self, reason: str, remedy: str, *, retryable: bool = False) -> None:
        if self._queue:
            what = f"At least {len(self._queue):,} more pages of {self._folder}"
            self.gaps.append(Gap(what=what, reason=reason, remedy=remedy, retryable=retryable))
            self._queue.clear()


def _shape(text: str) -> str:
    return re.sub(r"\d+", "0", text)
