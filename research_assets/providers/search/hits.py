"""A search result, and the model of the providers' replies."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from email.utils import parsedate
from urllib.parse import urlsplit

from pydantic import AliasChoices, Field, OnErrorOmit

from research_assets.providers.replies import ReplyModel, Text

_MAX_HITS = 30
_MAX_LINE_CHARS = 4000
_AD_HOSTS = ("googleadservices.com", "doubleclick.net", "googlesyndication.com")
_AD_PATHS = ("/aclk", "/aclick", "/y.js", "/pagead/aclk", "/a/redirect")


@dataclass(frozen=True)
class Hit:
    url: str
    title: str
    snippet: str
    markdown: str | None = None
    """The whole page, where the provider read it."""
    published: date | None = None


class _Result(ReplyModel):
    """One result, under the field names of any of the providers."""

    url: Text = Field("", validation_alias=AliasChoices("url", "link", "href"))
    title: Text = ""
    snippet: Text = Field("", validation_alias=AliasChoices("content", "snippet", "body"))
    raw_content: str = ""
    published: Text = Field("", validation_alias=AliasChoices("published_date", "publishedDate", "date"))

    def hit(self) -> Hit:
        return Hit(
            url=self.url,
            title=self.title[:_MAX_LINE_CHARS],
            snippet=self.snippet[:_MAX_LINE_CHARS],
            markdown=self.raw_content.replace("\0", "").encode("utf-8", "replace").decode().strip() or None,
            published=_date(self.published),
        )


class SearchReply(ReplyModel):
    results: list[OnErrorOmit[_Result]] | None = Field(
        None, validation_alias=AliasChoices("results", "organic_results")
    )

    def hits(self) -> list[Hit]:
        """Without advertisements, repeats and addresses that are not http or https."""
        by_url: dict[str, Hit] = {}
        for result in self.results or []:
            if _is_organic(result.url):
                by_url.setdefault(result.url.partition("#")[0], result.hit())
        return list(by_url.values())[:_MAX_HITS]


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
        # The parser of mail headers needs a time of day, and ignores a second one.
        if parsed := parsedate(f"{text} 00:00"):
            return date(*parsed[:3])
    return None
