"""Turns the Markdown that extraction services return into HTML, so that one reader serves both."""

import re

from research_assets.text.charset import decode

_LONGEST_SOURCE = 400_000
_LONGEST_LINE = 10_000
_FIRST_HEADING = re.compile(r"<h1>(.{1,600}?)</h1>")


def is_markdown(content_type: str | None) -> bool:
    return (content_type or "").partition(";")[0].strip().lower() in ("text/markdown", "text/x-markdown")


def markdown_to_html(source: bytes, content_type: str | None = None) -> bytes:
    """UTF-8 HTML with the same words. Raw HTML stays text, and the first top heading becomes the title."""
    from markdown_it import MarkdownIt

    lines = decode(source, content_type)[:_LONGEST_SOURCE].splitlines()
    # Extractors put each block of a page on a line of its own, so a line break is kept as one.
    parser = MarkdownIt("commonmark", {"html": False, "breaks": True})
    parser.enable(["table", "strikethrough"]).disable("code")
    body: str = parser.render("\n".join(line[:_LONGEST_LINE] for line in lines))
    heading = _FIRST_HEADING.search(body)
    title = re.sub("<[^<>]*>", "", heading[1]) if heading else ""
    page = f"<html><head><title>{title}</title></head><body><article>{body}</article></body></html>"
    return page.encode(errors="replace")
