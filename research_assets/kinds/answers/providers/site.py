"""The pages of a site that the user named, from the cache unless they may have changed."""

import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from urllib.parse import urlsplit

from research_assets.errors import BadInputError
from research_assets.kinds.answers.providers.cache import DocumentCache, Visit
from research_assets.models.evidence import Entry
from research_assets.providers.access import Access
from research_assets.providers.http.addresses import is_local_host, is_public, resolve
from research_assets.providers.pages import fetch
from research_assets.providers.pages.hops import FetchOptions
from research_assets.providers.pages.robots import sitemaps_of
from research_assets.providers.pages.sitemaps import listed_in
from research_assets.providers.pages.urls import UnusableUrlError, Url, parse_url
from research_assets.reading.formats import MARKDOWN, read_document
from research_assets.reading.index import chunked

_FRESH_S = 86_400
_LOOKUP_S = 5


@dataclass(frozen=True)
class Site:
    access: Access
    cache: DocumentCache
    fresh_since: float
    """What was cached before this time is asked for again."""

    @classmethod
    def named(cls, start: Url, access: Access, cache: DocumentCache, *, asks_again: bool) -> "Site":
        name = urlsplit(str(start)).hostname or ""
        is_own = is_local_host(name)
        if not (is_own or access.transport):
            with suppress(OSError):
                is_own = not any(is_public(a, access.settings.allowed_networks) for a in resolve(name, _LOOKUP_S))
        access = replace(access, own_host=start.host if is_own else None)
        return cls(access, cache, time.time() - (0 if asks_again else _FRESH_S))

    def page(self, address: str) -> Visit | Entry:
        """The page, or the entry of its failure. One that does not exist is an empty visit."""
        return self._visit(address, "", self._read)

    def listing(self, address: str) -> Visit | Entry:
        """The links of a sitemap, a feed or an llms.txt."""
        # An app answers any address with its shell, which is not worth a browser.
        access = replace(self.access, settings=self.access.settings.model_copy(update={"browser": False}))
        found = replace(self, access=access)._visit(address, "list ", lambda *file: Visit(links=listed_in(*file)))
        if isinstance(found, Entry) and (found.status == "needs_user" or not found.retryable):
            return self.cache.put(f"list {address}", Visit(failure=found.reason))
        return found

    def named_sitemaps(self, url: Url) -> list[str]:
        """The sitemaps that robots.txt names."""
        known = self.cache.get(key := f"list {url.robots}")
        if not known or known.checked_at < self.fresh_since:
            known = self.cache.put(key, Visit(links=dict.fromkeys(sitemaps_of(self.access, url), "")))
        return list(known.links)

    def _visit(self, address: str, prefix: str, read: Callable[[str, bytes, str | None], Visit]) -> Visit | Entry:
        known = self.cache.get(prefix + address)
        if known and known.checked_at >= self.fresh_since:
            return known
        held_at = (known and known.moved_to) or address
        held = known if held_at == address else self.cache.get(prefix + held_at)
        options = FetchOptions(files=True, crawling=True, validators={held_at: held.validators} if held else {})
        answer = fetch(self.access, address, options)
        entry, url = answer.entry, answer.entry.final_url or address
        if entry.code == "gone":
            return self.cache.put(prefix + address, Visit(failure="there is no such page"))
        if entry.failed:
            return entry
        if held and entry.status == "empty":
            visit, body = replace(held, checked_at=time.time()), held.text and self.cache.body(held.text)
        elif parse_url(url).host != parse_url(address).host:
            return self.cache.put(prefix + address, Visit(moved_to=url))
        else:
            try:
                body = answer.value
                visit = replace(read(url, body, entry.content_type), validators=options.validators.get(url, {}))
            except BadInputError as error:
                # What was a page before may be one again, and so may those that it linked to.
                failure = {"status": "give_up", "reason": str(error), "retryable": bool(held and held.text)}
                return entry.model_copy(update=failure)
        self.cache.put(prefix + url, visit, body)
        return visit if url == address else self.cache.put(prefix + address, Visit(moved_to=url))

    def _read(self, address: str, body: bytes, content_type: str | None) -> Visit:
        if "json" in str(content_type):  # As a gateway's errors are, whatever their status.
            raise BadInputError("the site sent JSON, not a page")
        if address.endswith(".md") and "html" not in str(content_type):
            content_type = MARKDOWN
        parsed = read_document(body, content_type)
        text = chunked(address, body, content_type, parsed)
        is_private = parse_url(address).host == self.access.own_host
        return Visit(text._replace(is_private=is_private), _resolved(address, parsed.links))


def _resolved(base: str, links: Sequence[tuple[str, str]]) -> dict[str, str]:
    """Without their queries, which mostly sort, filter or track."""
    folder = base.partition("?")[0].rpartition("/")[0] + "/"
    paths = {re.split("[?#]", href)[0]: words for href, words in reversed(links)}
    return {url: " ".join(paths[path].split()) for path in reversed(paths) if path and (url := _absolute(path, folder))}


@lru_cache(maxsize=20_000)
def _absolute(href: str, folder: str) -> str:
    try:
        return str(parse_url(href, folder))
    except UnusableUrlError:
        return ""
