"""A search result, how one is read from a provider's JSON, and the failures that all providers share."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from email.utils import parsedate
from urllib.parse import urlsplit

from research_assets.providers.access import RESUME_LATER
from research_assets.providers.loose_json import Object, as_objects, as_text, parse_object
from research_assets.store.evidence import Reply

_MAX_HITS = 30
_MAX_LINE_CHARS = 4000
_AD_HOSTS = ("googleadservices.com", "doubleclick.net", "googlesyndication.com")
_AD_PATHS = ("/aclk", "/aclick", "/y.js", "/pagead/aclk", "/a/redirect")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH_FIRST = re.compile(r"([a-z]{3}) (\d{1,2}), (\d{4})")


@dataclass(frozen=True)
class Hit:
    url: str
    title: str
    snippet: str
    markdown: str | None = None
    """The whole page, where the provider read it."""
    published: date | None = None


@dataclass(frozen=True)
class ResultFields:
    """The names that a provider gives to its list of results and to their fields."""

    results: str = "results"
    url: str = "url"
    snippet: str = "content"
    markdown: str = ""
    published: str = ""

    def hits(self, document: Object) -> list[Hit]:
        """Without advertisements, repeats and what is not on the web."""
        by_url: dict[str, Hit] = {}
        for row in as_objects(document.get(self.results)):
            if _is_organic(url := as_text(row.get(self.url))):
                by_url.setdefault(url.partition("#")[0], self._hit(url, row))
        return list(by_url.values())[:_MAX_HITS]

    def stored_hits(self, body: bytes) -> list[Hit]:
        return self.hits(parse_object(body) or {})

    def _hit(self, url: str, row: Object) -> Hit:
        return Hit(
            url=url,
            title=as_text(row.get("title"))[:_MAX_LINE_CHARS],
            snippet=as_text(row.get(self.snippet))[:_MAX_LINE_CHARS],
            markdown=_markdown(row.get(self.markdown)),
            published=_date(as_text(row.get(self.published))),
        )


def unreadable(who: str) -> Reply:
    return Reply("retry", reason=f"{who} sent a reply that cannot be read", remedy=RESUME_LATER, retryable=True)


def needs_user(reason: str, remedy: str) -> Reply:
    return Reply("needs_user", reason=reason, remedy=remedy, retryable=True, stops_provider=True)


def _markdown(value: object) -> str | None:
    text = value.replace("\0", "").encode("utf-8", "replace").decode() if isinstance(value, str) else ""
    return text.strip() or None


def _is_organic(url: str) -> bool:
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    host = parts.hostname or ""
    is_ad = parts.path in _AD_PATHS or any(f".{host}".endswith(f".{ad_host}") for ad_host in _AD_HOSTS)
    return parts.scheme in ("http", "https") and bool(host) and not is_ad


def _date(text: str) -> date | None:
    """ISO, "Mar 5, 2026" or as in mail headers. "3 days ago" gives none: a replay would read it differently."""
    with suppress(ValueError):
        return date.fromisoformat(text[:10])
    with suppress(ValueError, OverflowError):
        if found := _MONTH_FIRST.fullmatch(text.lower()):
            return date(int(found[3]), _MONTHS.index(found[1]) + 1, int(found[2]))
        if parsed := parsedate(text):
            return date(*parsed[:3])
    return None
