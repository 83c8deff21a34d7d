"""Reads plain text, reStructuredText and source code."""

import re
from collections.abc import Iterator
from textwrap import dedent

from research_assets.reading.documents import Block, ParsedDocument, first_heading, stated_date

_UNDERLINED = re.compile(r"(?:([=\-~^\"#*+`'])\1{2,}\n)?(\S.*)\n([=\-~^\"#*+`'])\3{2,}\s*")
_CONTROLS = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b\n]*(?:\a|\x1b\\)|[ -/]*[0-~])|\0")


def without_controls(text: str) -> str:
    """The text without a terminal's colour codes and other escapes."""
    return _CONTROLS.sub("", text) if "\x1b" in text or "\0" in text else text


def read_plain(text: str) -> ParsedDocument:
    """Reads text in which headings are underlined and code is indented after `::`. A form feed ends a page."""
    blocks = list(_blocks(text))
    return ParsedDocument(first_heading(blocks), blocks, links_in(text), stated_date(blocks))


def links_in(text: str) -> list[tuple[str, str]]:
    """The address and the words of each Markdown link."""
    return [(url, words) for words, url in re.findall(r"\[([^\[\]]{0,200})\]\(([^()\s]+)\)", text)]


def read_code(text: str) -> ParsedDocument:
    """Reads source code as a block for each top-level statement or definition, anchored at its line."""
    blocks, line = [], 1
    for part in re.split(r"(?<=\n\n)(?=\S)", text):
        if code := part.strip("\n").rstrip():
            blocks.append(Block(code, is_code=True, anchor=f"L{line}"))
        line += part.count("\n")
    return ParsedDocument("", blocks)


def _blocks(text: str) -> Iterator[Block]:
    marks: dict[str, int] = {}
    pages = text.split("\f")
    for number, page in enumerate(pages, 1):
        anchor, leads_to_code = f"page={number}" if len(pages) > 1 else "", False
        page = re.sub(r"(?m)^(\.\. (?:code|code-block|sourcecode)::) .*", r"\1", page)
        for part in filter(str.strip, re.split(r"\n[ \t]*\n(?=\S)|(?<=::)\n[ \t]*\n", page)):
            if found := _UNDERLINED.fullmatch(part):
                yield Block(found[2], marks.setdefault(found[3], len(marks) + 1), anchor=anchor)
            elif leads_to_code and part[0].isspace():
                yield Block(dedent(part).strip("\n"), is_code=True, anchor=anchor)
                continue
            else:
                paragraphs = filter(str.strip, re.split(r"\n\s*\n", part))
                yield from (Block(" ".join(words.split()), anchor=anchor) for words in paragraphs)
            leads_to_code = part.rstrip().endswith("::")
