"""The document model, which the reader of every format gives."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

_DEFAULT_TITLE = re.compile(r"(?i)^\W*(?:untitled|anonymous|microsoft \w+ -|word document|powerpoint)|\.[a-z]{3,4}$")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = rf"\d{{4}}-\d\d-\d\d|\d\d?\.\d\d?\.\d{{4}}|(?:{_DAY} (?:of )?{_MONTH}|{_MONTH} {_DAY}),? \d{{4}}"
# Alone, as in a letter's head, or named as the document's own. A deadline or a birthday is neither.
_OWN_DATE = re.compile(
    rf"(?i)^(?:\w+(?: \w+){{0,3}}(?:,| [–—·-]) )?({_DATE})$|(?:^|[,.|·] |^this \w+ (?:is|was) )(?:last )?"
    rf"(?:date|dated|issued?|published|updated|revised|(?<!, )effective)(?: date| on| from| as of)?"
    rf"(?::| \|)? ({_DATE})\b"
)
_OPENING_BLOCKS = 12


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


def table_blocks(rows: Sequence[str], header_rows: int = 1, anchor: str = "") -> list[Block]:
    """A block for each row. Those below the header know it."""
    header = "\n\n".join(rows[:header_rows])
    return [Block(row, anchor=anchor, table_header=header if at >= header_rows else "") for at, row in enumerate(rows)]


def outlined(title: str, blocks: Sequence[Block]) -> list[Block]:
    """The blocks with the title as their outermost heading. A heading with nothing under it becomes text."""
    kept = [Block(title, 1)] if title else []
    for block, after in pairwise([*blocks, Block("", 1)]):
        if not block.level:
            kept.append(block)
        elif block.text and 0 < after.level <= block.level:
            kept += [Block("", block.level + 1), block._replace(level=0)]
        elif title and block.text == title:
            kept.append(block._replace(level=1))
        else:
            kept.append(block._replace(level=block.level + 1))
    return kept


def stated_date(blocks: Sequence[Block]) -> str:
    """The date that the opening lines give the document, in ISO 8601, or an empty string."""
    from dateutil.parser import parse  # type: ignore[import-untyped]

    for found in filter(None, (_OWN_DATE.search(block.text) for block in blocks[:_OPENING_BLOCKS])):
        with suppress(ValueError):
            return str(parse(date := found[1] or found[2], dayfirst="-" not in date).date())
    return ""


def first_heading(blocks: Sequence[Block]) -> str:
    return next((block.text for block in blocks if block.level), "")


def title_of(stated: str, blocks: Sequence[Block]) -> str:
    """The title in a file's properties, unless a program made it up; or else an opening heading that outranks all."""
    if (stated := " ".join(stated.split())) and not _DEFAULT_TITLE.search(stated):
        return stated
    top = min((block.level for block in blocks if block.level), default=-1)
    first, *others = [block for block in blocks if block.level == top] or [Block("")]
    return first.text if first in blocks[:3] and not others else ""
