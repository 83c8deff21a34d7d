"""What a site's robots.txt allows, by RFC 9309."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from research_assets.models.evidence import Entry
from research_assets.providers.access import Access
from research_assets.providers.http.exchange import AGENT
from research_assets.providers.pages.hops import FetchOptions, hop
from research_assets.providers.pages.urls import Url, parse_url
from research_assets.store.evidence import Reply

if TYPE_CHECKING:
    from protego import Protego

_ANOTHER_AGENT = re.compile(rf"^[ \t]*user[- ]?agent[ \t]*:(?![ \t]*(?:\*|{AGENT}\b)).*", re.IGNORECASE | re.MULTILINE)
_MAX_REDIRECTS = 5
_MAX_CRAWL_DELAY_S = 5


@dataclass(frozen=True)
class Permission:
    refusal: Reply | None = None
    crawl_delay_s: float = 0


def permission_for(access: Access, url: Url) -> Permission:
    entry, rules = _robots(access, url.robots)
    if entry.failed and (entry.retryable or entry.stops_provider or entry.status == "not_sent"):
        return Permission(_unknown_rules(entry))
    if not rules.can_fetch(str(url), AGENT):
        return Permission(Reply("blocked", reason="the site's robots.txt disallows this page"))
    delay_s = rules.crawl_delay(AGENT) or 0
    return Permission(crawl_delay_s=min(delay_s, _MAX_CRAWL_DELAY_S) if delay_s > 0 else 0)


def sitemaps_of(access: Access, url: Url) -> list[str]:
    """The addresses in the `Sitemap` lines of the site's robots.txt."""
    return list(_robots(access, url.robots)[1].sitemaps)


def _robots(access: Access, url: Url) -> tuple[Entry, "Protego"]:
    """Where there is no such file, there are no rules."""
    for _ in range(_MAX_REDIRECTS + 1):
        answer = hop(access, url, FetchOptions(), robots=True)
        if not answer.entry.final_url:
            return answer.entry, _parsed(answer.value)
        url = parse_url(answer.entry.final_url)
    return answer.entry, _parsed(b"")


def _unknown_rules(failure: Entry) -> Reply:
    """When robots.txt cannot be fetched, every page of the site counts as disallowed."""
    whole_site_failed = failure.stops_provider or failure.status != "retry"
    reason = failure.reason if whole_site_failed else f"robots.txt could not be read: {failure.reason}"
    return Reply(failure.status, code=failure.code, reason=reason, remedy=failure.remedy, retryable=failure.retryable)


@lru_cache(maxsize=32)
def _parsed(body: bytes) -> "Protego":
    from protego import Protego

    # Protego would take a rule for "Research" as one for us: it matches any part of our name.
    return Protego.parse(_ANOTHER_AGENT.sub("User-agent: other", body.decode("utf-8-sig", "replace")))
