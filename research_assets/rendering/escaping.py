"""Keeps text from the web as text: in Markdown, in links and on a terminal."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import quote

# Controls, lone surrogates, and the invisible characters that reorder or hide text. Joiners stay: scripts need them.
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ud800-\udfff\ufeff]"
)
_INLINE_MARKUP = re.compile(r"[\\`*\[\]<>|~]|\$(?!\d)|!$|&(?=#?\w{1,32};)|(?<![^\W_])_|_(?![^\W_])|(?<!\S)#")
_BLOCK_MARKER = re.compile(r"^(?:\d{1,9}(?=[.)](?: |$))|(?=[-+=]))")
# GitHub finds addresses after it has removed backslashes, so only a character inside one stops the link.
_AUTOLINK_JOINT = re.compile(r"(?<=:)(?=//)|(?<=www)(?=\.)|(?<=\S)(?=@)", re.IGNORECASE)
_WORD_JOINER = "\u2060"
_WEB_ADDRESS = re.compile(r"https?://[^\s/?#]", re.IGNORECASE)


def plain_text(text: str) -> str:
    """One line, without control or direction characters."""
    return re.sub(r"\s+", " ", _INVISIBLE.sub("", text))


def plain_lines(text: str) -> str:
    """As `plain_text`, but with its lines and indents."""
    return _INVISIBLE.sub("", text)


def safe_url(url: str | None) -> str | None:
    """An http(s) URL that cannot end a Markdown link or an HTML attribute. None for anything else."""
    if url is None or not _WEB_ADDRESS.match(url):
        return None
    # Brackets stay only where they may hold an IPv6 host.
    return quote(url, safe="%/:?#@!&+,;=" + ("[]" if "://[" in url[:9] else ""), errors="replace")


def markdown_text(text: str) -> str:
    """Markdown that shows `text` as it is, on one line, wherever it stands."""
    return markdown_inline(plain_text(text).strip())


def markdown_inline(text: str) -> str:
    """As `markdown_text`, but keeps the spaces at the ends, for a piece of a line."""
    escaped = _INLINE_MARKUP.sub(r"\\\g<0>", plain_text(text))
    return _AUTOLINK_JOINT.sub(_WORD_JOINER, _BLOCK_MARKER.sub(r"\g<0>\\", escaped))


def markdown_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A table of any values."""
    return table_of_markdown(list(map(markdown_text, headers)), (list(map(markdown_cell, row)) for row in rows))


def markdown_cell(value: object) -> str:
    return markdown_text("" if value is None else str(value))


def table_of_markdown(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table of cells that are Markdown already."""
    return "\n".join(f"| {' | '.join(row)} |" for row in (headers, ["---"] * len(headers), *rows))
