"""Reads HTML, Markdown, reStructuredText, plain text and PDF."""

import io
import logging
import re
from collections.abc import Iterator
from textwrap import dedent

from research_assets.errors import BadInputError
from research_assets.kinds.answers.reading.pages import read_html
from research_assets.kinds.answers.reading.pieces import Block, Parsed, pieces_of
from research_assets.text.charset import decode

MARKDOWN, PLAIN = "text/markdown; charset=utf-8", "text/plain; charset=utf-8"
_MOST_PDF_PAGES = 2000
_UNDERLINED = re.compile(r"(?:([=\-~^\"#*+`'])\1{2,}\n)?(\S.*)\n([=\-~^\"#*+`'])\3{2,}\s*")


def read_document(body: bytes, content_type: str | None) -> Parsed:
    text = decode(body, content_type).replace("\r\n", "\n").replace("\0", "")
    if "html" in (content_type or "html"):
        return read_html(text)
    is_markdown = "markdown" in (content_type or "")
    blocks = list(_markdown(text) if is_markdown else _plain(text))
    links = [(url, words) for words, url in re.findall(r"\[([^\[\]]{0,200})\]\(([^()\s]+)\)", text)]
    return Parsed(next((block.text for block in blocks if block.level), ""), list(pieces_of(blocks)), links)


def text_of_pdf(body: bytes) -> bytes:
    """With a form feed after each page."""
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        pages = PdfReader(io.BytesIO(body)).pages
        texts = [page.extract_text() for page in pages] if len(pages) <= _MOST_PDF_PAGES else None
    # A damaged file raises errors that share no base class.
    except Exception:
        raise BadInputError("it is a damaged PDF, or has a password") from None
    if texts is None:
        raise BadInputError(f"it has more than {_MOST_PDF_PAGES:,} pages")
    if not any(map(str.strip, texts)):
        raise BadInputError("it is a PDF without text, such as a scan")
    return "".join(f"{text}\f" for text in texts).encode("utf-8", "replace")


def _markdown(text: str) -> Iterator[Block]:
    from markdown_it import MarkdownIt

    text = re.sub(r"\A---\n.*?\n---\n", "", text, flags=re.DOTALL)
    tokens = MarkdownIt("commonmark").disable("inline").parse(text)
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
