"""A search result, and how one is read from a provider's JSON, where any field may be absent or of another type."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from email.utils import parsedate
from typing import Any
from urllib.parse import urlsplit

from research_assets.providers.access import RESUME_LATER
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
class Layout:
    """The names that a provider gives to its list of results and to their fields."""

    results: str = "results"
    url: str = "url"
    snippet: str = "content"
    markdown: str = ""
    published: str = ""

    def hits(self, document: dict[str, Any]) -> list[Hit]:
        """Without advertisements, repeats and what is not on the web."""
        rows = document.get(self.results)
        by_url: dict[str, Hit] = {}
        for row in rows if isinstance(rows, list) else []:
            if isinstance(row, dict) and _is_organic(url := _text(row.get(self.url)).strip()):
                by_url.setdefault(url.partition("#")[0], self._hit(url, row))
        return list(by_url.values())[:_MAX_HITS]

    def _hit(self, url: str, row: dict[str, Any]) -> Hit:
        return Hit(
            url=url,
            title=one_line(row.get("title")),
            snippet=one_line(row.get(self.snippet)),
            markdown=_text(row.get(self.markdown)).strip() or None,
            published=_date(one_line(row.get(self.published))),
        )


def json_object(body: bytes) -> dict[str, Any]:
    """Empty if the body is anything else."""
    try:
        document = json.loads(body)
    except (ValueError, RecursionError):
        return {}
    return document if isinstance(document, dict) else {}


def unreadable(who: str) -> Reply:
    return Reply("retry", reason=f"{who} sent a reply that cannot be read", remedy=RESUME_LATER, retryable=True)


def one_line(value: object) -> str:
    return " ".join(_text(value)[:_MAX_LINE_CHARS].split())


def _text(value: object) -> str:
    return value.replace("\0", "").encode("utf-8", "replace").decode() if isinstance(value, str) else ""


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
