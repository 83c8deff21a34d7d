"""A line of text with emphasis, links and citations, and the lists that sections are made of."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import quote

from research_assets.rendering.escaping import plain_text, safe_url

MAX_QUOTE_CHARS = 420
COMMAND_OR_SETTING = re.compile(r"`((?:research |[A-Z]+_)[\w .=/'-]*)`", re.ASCII)

Style = Literal["plain", "strong", "note", "quote", "code", "cite", "met", "not_met", "unknown"]


@dataclass(frozen=True)
class Span:
    """Its text is never markup. Each format escapes it."""

    text: str
    style: Style = "plain"
    url: str | None = None
    """Always quoted, so that it cannot end a link."""
    anchor: str | None = None
    """A place in the report, for a format that has such links."""
    hint: str = ""
    claim: str = ""
    """From `claim_id`: the evidence that the app opens."""


Text = tuple[Span, ...]


@dataclass(frozen=True)
class TitledList:
    title: str
    items: list[Text]
    note: Text = ()
    is_numbered: bool = False


@dataclass(frozen=True)
class Section:
    anchor: str
    title: str
    lead: Text = ()
    """All there is of an empty section."""
    groups: list[TitledList] = field(default_factory=list)


def line(*pieces: str | Text | None) -> Text:
    """The pieces that are not empty, with spaces between."""
    return joined(" ", *pieces)


def joined(separator: str, *pieces: str | Text | None) -> Text:
    spans: list[Span] = []
    for piece in pieces:
        if text := styled(piece, "plain") if isinstance(piece, str) else piece:
            spans += [Span(separator), *text] if spans else text
    return tuple(spans)


def all_of(pieces: Sequence[Text]) -> Text:
    """As in "A, B and C"."""
    return joined(" and ", joined(", ", *pieces[:-1]), *pieces[-1:])


def full_stop(text: Text) -> Text:
    return (*text, Span("."))


def styled(text: str, style: Style) -> Text:
    words = plain_text(text).strip()
    return (Span(words, style),) if words else ()


def strong(text: str) -> Text:
    return styled(text, "strong")


def note(*remarks: str | None) -> Text:
    return styled(", ".join(filter(None, remarks)), "note")


def quoted(text: str, claim: str = "") -> Text:
    return (Span(f"“{clipped(text, MAX_QUOTE_CHARS)}”", "quote", claim=claim),)


def advice(text: str) -> Text:
    """A message of our own, whose commands and settings stand in backticks. Any other backtick is text."""
    pieces = COMMAND_OR_SETTING.split(plain_text(text).strip())
    return tuple(Span(piece, "code" if i % 2 else "plain") for i, piece in enumerate(pieces) if piece)


def link(text: str, url: str | None) -> Text:
    return (Span(plain_text(text).strip() or "untitled", url=safe_url(url)),)


def file_link(text: str, url: str) -> Text:
    """As `link`, but also to one of the user's own files."""
    if not url.startswith("file:///"):
        return link(text, url)
    return (Span(plain_text(text).strip() or "untitled", url=quote(url, safe="%/:#=", errors="replace")),)


def clipped(text: str, limit: int) -> str:
    words = plain_text(text).strip()
    return words if len(words) <= limit else words[:limit].rsplit(" ", 1)[0] + " …"


def capped(items: list[Text], limit: int) -> list[Text]:
    return items if len(items) <= limit else [*items[:limit], line(f"… and {len(items) - limit:,} more")]
