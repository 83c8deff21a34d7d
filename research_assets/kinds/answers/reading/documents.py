"""Reads HTML, Markdown, reStructuredText, plain text and PDF."""

import io
import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from textwrap import dedent
from typing import TYPE_CHECKING

import yaml

from research_assets.errors import BadInputError
from research_assets.kinds.answers.reading.pages import read_html
from research_assets.kinds.answers.reading.pieces import Block, Parsed, pieces_of
from research_assets.text.charset import decode

if TYPE_CHECKING:
    from pypdf import PageObject

MARKDOWN, PLAIN = "text/markdown; charset=utf-8", "text/plain; charset=utf-8"
_MOST_PDF_PAGES = 2000
_MAX_STAMP_WORDS = 8
_UNDERLINED = re.compile(r"(?:([=\-~^\"#*+`'])\1{2,}\n)?(\S.*)\n([=\-~^\"#*+`'])\3{2,}\s*")


def read_document(body: bytes, content_type: str | None) -> Parsed:
    text = decode(body, content_type).replace("\r\n", "\n").replace("\0", "")
    if "html" in (content_type or "html"):
        return read_html(text)
    is_markdown = "markdown" in (content_type or "")
    blocks = list(_markdown(text) if is_markdown else _plain(text))
    links = [(url, words) for words, url in re.findall(r"\[([^\[\]]{0,200})\]\(([^()\s]+)\)", text)]
    return Parsed(next((block.text for block in blocks if block.level), ""), list(pieces_of(blocks)), links)


def text_of_pdf(body: bytes) -> tuple[bytes, str]:
    """Its text, with a form feed after each page, and the numbers of the pages that could not be read."""
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        pages = PdfReader(io.BytesIO(body)).pages
        texts = [page.extract_text() for page in pages] if len(pages) <= _MOST_PDF_PAGES else None
        unread = [number for number, text in enumerate(texts or (), 1) if _is_scanned(pages[number - 1], text)]
    # A damaged file raises errors that share no base class.
    except Exception:
        raise BadInputError("it is a damaged PDF, or has a password") from None
    if texts is None:
        raise BadInputError(f"it has more than {_MOST_PDF_PAGES:,} pages")
    if not any(map(str.strip, texts)):
        raise BadInputError("it is a PDF without text, such as a scan")
    runs = ([number for _, number in run] for _, run in groupby(enumerate(unread), lambda pair: pair[1] - pair[0]))
    numbers = ", ".join(f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return "".join(f"{text}\f" for text in texts).encode("utf-8", "replace"), numbers


def _is_scanned(page: "PageObject", text: str) -> bool:
    """A scanned page has no text, or a picture and only a stamp or a page number."""
    return not text.strip() or (len(text.split()) <= _MAX_STAMP_WORDS and len(page.images) > 0)


def _without_front_matter(text: str) -> str:
    """Front matter is a YAML mapping from its first line on. Anything else between two rules is text."""
    if found := re.match(r"---\n([^\s#].*?)\n---\n", text, re.DOTALL):
        with suppress(yaml.YAMLError, RecursionError):
            if isinstance(yaml.compose(found[1], yaml.BaseLoader), yaml.MappingNode):
                return text[found.end() :]
    return text


def _markdown(text: str) -> Iterator[Block]:
    from markdown_it import MarkdownIt

    tokens = MarkdownIt("commonmark").disable("inline").parse(_without_front_matter(text))
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token.type in ("fence", "code_block") and token.content.strip():
            yield Block(token.content.strip("\n"), is_code=True)
        elif token.type == "inline" and before and before.type == "heading_open":
            anchor = re.sub(r"[^\w\- ]", "", token.content.lower()).replace(" ", "-")
            yield Block(token.content, int(before.tag[1]), anchor=anchor)
        elif token.type in ("inline", "html_block") and token.content.strip():
            yield Block(token.content.strip())


def _plain(text: str) -> Iterator[Block]:
    """Headings are underlined, and code is indented after `::`, as in reStructuredText."""
    marks: dict[str, int] = {}
    for number, page in enumerate(text.split("\f"), 1):
        anchor, leads_to_code = f"page={number}" * ("\f" in text), False
        if anchor:
            yield Block(f"Page {number}", 1, anchor=anchor)
        page = re.sub(r"(?m)^(\.\. (?:code|code-block|sourcecode)::) .*", r"\1", page)
        for part in filter(str.strip, re.split(r"\n[ \t]*\n(?=\S)|(?<=::)\n[ \t]*\n", page)):
            if found := _UNDERLINED.fullmatch(part):
                yield Block(found[2], marks.setdefault(found[3], len(marks) + 1))
            elif leads_to_code and part[0].isspace():
                yield Block(dedent(part).strip("\n"), is_code=True)
                continue
            else:
                yield from (Block(" ".join(words.split())) for words in re.split(r"\n\s*\n", part) if words.strip())
            leads_to_code = part.rstrip().endswith("::")
