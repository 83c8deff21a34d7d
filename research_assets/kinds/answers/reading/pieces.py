"""Packs a document's blocks into pieces that are short enough to quote."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from research_assets.reading.documents import Block as Block
from research_assets.text.sentences import split_sentences

MOST_WORDS = 200
_USUAL_WORDS = 150
_LONGEST_WORD = 300


class Piece(NamedTuple):
    anchor: str
    headings: list[str]
    text: str
    """Its blocks, with an empty line between them."""
    code: list[str]


class Parsed(NamedTuple):
    title: str
    pieces: list[Piece]
    links: list[tuple[str, str]]
    """Each address as written, with its words."""


def pieces_of(blocks: Iterable[Block]) -> Iterator[Piece]:
    """None spans two sections, and a code block is cut only if it is too long by itself."""
    headings: dict[int, str] = {}
    held: list[Block] = []
    anchor, size = "", 0

    def piece() -> Piece:
        code = [block.text for block in held if block.is_code]
        return Piece(held[0].anchor, list(headings.values()), "\n\n".join(block.text for block in held), code)

    for block in (part for whole in blocks for part in _short_enough(whole)):
        words, anchor = len(block.text.split()), block.anchor or anchor
        # An example stays with the words that lead up to it.
        if held and (block.level or size + words > (MOST_WORDS if block.is_code or size < 40 else _USUAL_WORDS)):
            yield piece()
            held, size = [], 0
        if block.level:
            headings = {level: text for level, text in headings.items() if level < block.level}
            headings[block.level] = block.text[:200]
        else:
            held.append(block._replace(anchor=anchor))
            size += words
    if held:
        yield piece()


def _short_enough(block: Block) -> Iterator[Block]:
    text = block.text
    if block.level or (len(text.split()) <= MOST_WORDS and len(text) < MOST_WORDS * _LONGEST_WORD):
        yield block
        return
    units = text.splitlines() if block.is_code else split_sentences(text)
    start = end = size = 0
    for unit in (run for whole in units for run in re.findall(rf"(?:\S{{1,{_LONGEST_WORD}}}\s*){{1,100}}", whole)):
        at, words = text.index(unit, end), len(unit.split()) or 1
        if size + words > _USUAL_WORDS:
            yield block._replace(text=text[start:end].strip("\n").rstrip())
            start, size = max(text.rfind("\n", end, at) + 1, end) if block.is_code else at, 0
        end, size = at + len(unit), size + words
    yield block._replace(text=text[start:].strip("\n").rstrip())
