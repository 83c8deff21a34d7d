"""The document model, which the reader of every format gives."""

from collections.abc import Sequence
from typing import NamedTuple


class Block(NamedTuple):
    """A heading, a paragraph, a table's row or some code."""

    text: str
    level: int = 0
    """Of a heading, from 1."""
    is_code: bool = False
    anchor: str = ""
    """What follows `#` in its address, such as `install`, `page=3` or `slide=2`."""
    table_header: str = ""
    """Of a table's row, the names of its columns, joined by ` | `."""


class ParsedDocument(NamedTuple):
    """A title, a date, and the text as blocks."""

    title: str
    blocks: Sequence[Block]
    links: Sequence[tuple[str, str]] = ()
    """Each address as written, with its words."""
    date: str = ""
    """The date that it gives itself, in ISO 8601."""
    unread: str = ""
    """The numbers of its pages that have no text."""
    is_extracted: bool = False
    """Whether the blocks' words cannot be looked up in its bytes, as in a PDF."""
