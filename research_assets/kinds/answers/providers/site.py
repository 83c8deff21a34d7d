"""Fetches the pages of a site that the user named: under robots.txt, politely, and only if they may have changed."""

import re
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from html import unescape
from urllib.parse import urlsplit

from research_assets.errors import BadInputError
from research_assets.kinds.answers.providers.cache import DocumentCache, Visit, text_of
from research_assets.kinds.answers.reading.documents import MARKDOWN, PLAIN, read_document, text_of_pdf
from research_assets.providers import http
from research_assets.providers.access import Access
from research_assets.providers.http.addresses import is_local_host, is_public, resolve
from research_assets.providers.pages.error_pages import ResponseCheck
from research_assets.providers.pages.hops import MAX_PAGE_BYTES, REDIRECTS, page_reply
from research_assets.providers.pages.robots import permission_for
from research_assets.providers.pages.urls import UnusableUrlError, Url, parse_url
from research_assets.store.evidence import Reply

_FRESH_S = 86_400
_INTERVAL_S = 0.25
_LOOKUP_S = 5
_VALIDATORS = {"etag": "if-none-match", "last-modified": "if-modified-since"}


@dataclass(frozen=True)
class Site:
    access: Access
    cache: DocumentCache
    own_host: str | None
    """The host that the user named, if it is on their machine or network."""
    asks_again: bool

    @classmethod
    def named(cls, start: Url, access: Access, cache: DocumentCache, *, asks_again: bool) -> "Site":
        name = urlsplit(str(start)).hostname or ""
        is_own = is_local_host(name)
        if not (is_own or access.transport):
            with suppress(OSError):
                is_own = not any(is_public(a, access.settings.allowed_networks) for a in resolve(name, _LOOKUP_S))
        return cls(access, cache, start.host if is_own else None, asks_again)

    def visit(self, address: str) -> Visit | Reply:
        """A reply says why there is no page. One that does not exist is an empty visit."""
        known = self.cache.get(address)
        if known and not self.asks_again and time.time() - known.checked_at < _FRESH_S:
            return known
        url = parse_url(address)
        response = self._get(url, known.validators if known else {})
        if isinstance(response, Reply):
            return response
        if known and response.status == 304:
            return self.cache.put(
                address, replace(known, checked_at=time.time()), known.text and self.cache.body(known.text)
            )
        if response.status in (404, 410):
            return self.cache.put(address, Visit())
        try:
            check = ResponseCheck(response)
            moved = response.headers.get("location") if response.status in REDIRECTS else None
            if target := moved or (response.status == 200 and check.refresh_target(address)):
                return self.cache.put(address, Visit(moved_to=str(parse_url(target, address))))
            return self._read(url, response, check)
        except (UnusableUrlError, BadInputError) as error:
            return Reply("give_up", reason=str(error))

    def _get(self, url: Url, validators: dict[str, str]) -> http.Response | Reply:
        access, is_own = self.access, url.host == self.own_host
        if is_own:
            access = replace(access, settings=access.settings.model_copy(update={"allow_private_hosts": True}))
        permission = permission_for(access, url)
        if permission.refusal:
            return permission.refusal
        if not is_own:
            access.pace(url.host, max(permission.crawl_delay_s, _INTERVAL_S))
        limits = http.Limits(MAX_PAGE_BYTES, public_only=not access.settings.allow_private_hosts)
        return http.get(access, str(url), who="the site", headers=validators, limits=limits)

    def _read(self, url: Url, response: http.Response, check: ResponseCheck) -> Visit | Reply:
        address, body, content_type, unread = str(url), response.body, response.content_type, ""
        validators = {ask: response.headers[name] for name, ask in _VALIDATORS.items() if name in response.headers}
        if response.status == 200 and url.target.endswith(".xml"):
            listed = re.findall(r"<loc>\s*([^<\s]+)\s*</loc>", body.decode("utf-8", "replace"))
            return self.cache.put(address, Visit(links=_resolved(address, [(unescape(each), "") for each in listed])))
        if response.status == 200 and body.startswith(b"%PDF-"):
            (body, unread), content_type = text_of_pdf(body), PLAIN
        elif response.status == 200 and url.target.endswith((".md", "/llms.txt")) and "html" not in str(content_type):
            content_type = MARKDOWN
        elif (reply := page_reply(response, check)).code == "shell":
            return Reply(
                "give_up", reason="the page needs JavaScript", remedy="Ask the manual's source folder instead."
            )
        elif reply.status != "ok":
            return reply
        parsed = read_document(body, content_type)
        text = text_of(address, body, content_type, parsed, unread)._replace(is_private=url.host == self.own_host)
        return self.cache.put(address, Visit(text, _resolved(address, parsed.links), "", validators), body)


def _resolved(base: str, links: list[tuple[str, str]]) -> dict[str, str]:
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
