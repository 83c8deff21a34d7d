"""Packs a document's blocks into chunks that are short enough to quote."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from research_assets.reading.documents import Block
from research_assets.text.sentences import split_sentences

MAX_WORDS = 200
_USUAL_WORDS = 150
_MAX_WORD_CHARS = 300
_MAX_HEADER_CHARS = 1000


class TextChunk(NamedTuple):
    """A few blocks of one section and one page."""

    anchor: str
    headings: list[str]
    text: str
    """Its blocks, with an empty line between them."""
    code: list[str]
    table_header: str = ""
    """Of the table that it continues."""


def page_of(anchor: str) -> int | None:
    """The number of the page or slide that an anchor names."""
    return int(found[1]) if (found := re.fullmatch(r"(?:page|slide)=(\d{1,9})", anchor)) else None


def chunks_of(blocks: Iterable[Block]) -> Iterator[TextChunk]:
    """Packs blocks into chunks. None spans two sections or pages, and code is cut only if it is too long by itself."""
    headings: dict[int, str] = {}
    held: list[Block] = []
    anchor, size = "", 0

    def chunk() -> TextChunk:
        code = [block.text for block in held if block.is_code]
        text, header = "\n\n".join(block.text for block in held), held[0].table_header
        header = "" if header in text else header[:_MAX_HEADER_CHARS]
        return TextChunk(held[0].anchor, list(filter(None, headings.values())), text, code, header)

    for block in (part for whole in blocks for part in _short_enough(whole)):
        words, anchor = len(block.text.split()), block.anchor or anchor
        # An example stays with the words that lead up to it.
        is_full = size + words > (MAX_WORDS if block.is_code or size < 40 else _USUAL_WORDS)
        if held and (block.level or is_full or (anchor != held[0].anchor and page_of(anchor))):
            yield chunk()
            held, size = [], 0
        if block.level:
            headings = {level: text for level, text in headings.items() if level < block.level}
            headings[block.level] = block.text[:200]
        else:
            held.append(block if held else block._replace(anchor=anchor))
            size += words
    if held:
        yield chunk()


def _short_enough(block: Block) -> Iterator[Block]:
    text = block.text
    if (
        block.level
        or len(text) <= 2 * MAX_WORDS
        or (len(text.split()) <= MAX_WORDS and len(text) < MAX_WORDS * _MAX_WORD_CHARS)
    ):
        yield block
        return
    units = text.splitlines() if block.is_code else split_sentences(text)
    start = end = size = 0
    for unit in (run for whole in units for run in re.findall(rf"(?:\S{{1,{_MAX_WORD_CHARS}}}\s*){{1,100}}", whole)):
        at, words = text.index(unit, end), len(unit.split()) or 1
        if size + words > _USUAL_WORDS:
            yield block._replace(text=text[start:end].strip("\n").rstrip())
            start, size = max(text.rfind("\n", end, at) + 1, end) if block.is_code else at, 0
        end, size = at + len(unit), size + words
    yield block._replace(text=text[start:].strip("\n").rstrip())
