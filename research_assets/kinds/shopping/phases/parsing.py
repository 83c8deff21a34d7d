"""Parses each page once for all the phases of a process."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from research_assets.kinds.shopping.models import Page
from research_assets.text.quotes import PageText

Nearness = Callable[[str, list[str]], Sequence[float] | None]

# Parsing is CPU-bound, so threads gain nothing. The lock lets a second phase find the page in the cache.
_parsing = threading.Lock()


@dataclass
class Parse:
    text: PageText
    page: Page | None = None
    is_prose: bool = False
    judged: list[tuple[str, list[str], Sequence[float] | None]] = field(default_factory=list)
    """What the model was asked, and its answers."""


def parse(
    body: bytes, url: str, query: str, content_type: str | None, judge: Nearness, names: tuple[str, ...] = ()
) -> tuple[Page, PageText, bool]:
    """The page, its text for confirming quotes, and whether it has neither a list nor a subject."""
    # Imported here: a run that only ranks again reads no page, and the reader is slow to load.
    from research_assets.kinds.shopping.reading.page import read
    from research_assets.kinds.shopping.reading.roundups import Hints

    with _parsing:
        known = _known(body, url, query, content_type, names)

        def noting(kind: str, sentences: list[str]) -> Sequence[float] | None:
            known.judged.append((kind, sentences, judge(kind, sentences)))
            return known.judged[-1][2]

        # Asking again records the answer in this phase's evidence too, and a replay may have another.
        if known.page is None or any(judge(kind, sentences) != answer for kind, sentences, answer in known.judged):
            known.page, known.judged = None, []
            page, listed, _ = read(body, url, query, content_type, Hints(noting, names))
            known.page, known.is_prose = page, bool(listed and not (listed.is_marked_up or page.subject))
        return known.page, known.text, known.is_prose


@lru_cache(maxsize=96)
def parse_snippet(body: bytes, url: str, query: str, content_type: str | None) -> tuple[Page, PageText, bool]:
    from research_assets.kinds.shopping.reading.snippets import read_snippet

    title, _, snippet = body.decode().partition("\n")
    return read_snippet(title, snippet, url, query), PageText(body, content_type), False


@lru_cache(maxsize=96)
def _known(body: bytes, _url: str, _query: str, content_type: str | None, _names: tuple[str, ...]) -> Parse:
    return Parse(PageText(body, content_type))
