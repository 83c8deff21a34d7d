"""Parses each page once for all the phases of a process."""

import threading
from functools import lru_cache

from research_assets.kinds.shopping.models import Page
from research_assets.text.quotes import PageText

Parse = tuple[Page, PageText, bool]

# Parsing is CPU-bound, so threads gain nothing. The lock lets a second phase find the page in the cache.
_parsing = threading.Lock()


def parse(body: bytes, url: str, query: str, content_type: str | None, names: tuple[str, ...] = ()) -> Parse:
    """The page, its text for confirming quotes, and whether it has neither a list nor a subject."""
    with _parsing:
        return _parse(body, url, query, content_type, names)


@lru_cache(maxsize=96)
def _parse(body: bytes, url: str, query: str, content_type: str | None, names: tuple[str, ...]) -> Parse:
    # Imported here: a run that only ranks again reads no page, and the reader is slow to load.
    from research_assets.kinds.shopping.reading.page import read

    page, listed, _ = read(body, url, query, content_type, names)
    return page, PageText(body, content_type), bool(listed and not (listed.is_marked_up or page.subject))


@lru_cache(maxsize=96)
def parse_snippet(body: bytes, url: str, query: str, content_type: str | None) -> Parse:
    from research_assets.kinds.shopping.reading.snippets import read_snippet

    title, _, snippet = body.decode().partition("\n")
    return read_snippet(title, snippet, url, query), PageText(body, content_type), False
