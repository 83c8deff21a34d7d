"""Reads a journal article in JATS, the XML of PubMed Central."""

import re
from collections.abc import Iterator
from html import unescape
from itertools import takewhile
from xml.etree.ElementTree import Element

from defusedxml import ElementTree

from research_assets.errors import BadInputError
from research_assets.reading.documents import Block, ParsedDocument, table_blocks

_SECTIONS = {"sec": "", "app": "Appendix", "abstract": "Abstract", "ack": "Acknowledgements", "floats-group": ""}
_FLOATS = ("table-wrap", "fig", "list", "boxed-text", "supplementary-material")


def read_jats(content: bytes) -> ParsedDocument:
    """Reads the abstract, the sections, the tables and the captions, and leaves out the references."""
    # Named entities are defined in a DTD, which is not loaded.
    content = re.sub(rb"&\w+;", lambda name: b"".join(b"&#%d;" % ord(c) for c in unescape(name[0].decode())), content)
    try:
        root = ElementTree.fromstring(content)
        for node in root.iter():
            node.tag = node.tag.rpartition("}")[2]
        if (article := next(root.iter("article"), None)) is None or (meta := article.find("*/article-meta")) is None:
            raise BadInputError("it is XML, but not an article in JATS")
        title = _text(meta.find("title-group/article-title"))
        parts = [*meta.findall("abstract"), *(part for part in article if part.tag in ("body", "back", "floats-group"))]
        blocks = [block for part in parts for block in (Block(title, 1), *_blocks(part, 1))]
    except BadInputError:
        raise
    except (SyntaxError, ValueError, LookupError, RecursionError):
        raise BadInputError("it is damaged XML, or defines entities") from None
    published = [_text(meta.find(f"pub-date[1]/{unit}")) for unit in ("year", "month", "day")]
    date = "-".join(number.zfill(2) for number in takewhile(str.isdecimal, published))
    return ParsedDocument(title, blocks, date=date, is_extracted=True)


def _blocks(node: Element, level: int) -> Iterator[Block]:
    anchor = node.get("id", "")
    if node.tag in _SECTIONS:
        yield (heading := Block(_text(node.find("title")) or _SECTIONS[node.tag], level + 1, anchor=anchor))
        for child in node:
            yield from _blocks(child, level + 1)
            if child.tag in _SECTIONS:
                yield heading
    elif node.tag in ("table-wrap", "fig"):
        caption = " ".join(filter(None, map(_text, (node.find("label"), node.find("caption")))))
        rows = [caption, *(" | ".join(map(_text, row)) for row in node.iter("tr"))]
        header = list(filter(_has_words, rows[: 1 + (len(node.findall(".//thead/tr")) or 1)]))
        yield from table_blocks(list(filter(_has_words, rows)), len(header), anchor)
        yield from (Block(text) for text in map(_text, node.findall("table-wrap-foot")) if text)
    elif node.tag in ("p", "preformat", "code"):
        if text := _text(node):
            yield Block(text)
        yield from (block for child in node if child.tag in _FLOATS for block in _blocks(child, level))
    elif node.tag != "ref-list":
        yield from (block for child in node for block in _blocks(child, level))


def _has_words(row: str) -> bool:
    return bool(row.strip("| "))


def _text(node: Element | None) -> str:
    return "" if node is None else " ".join("".join(_strings(node)).split())


def _strings(node: Element) -> Iterator[str]:
    yield node.text or ""
    for child in node:
        # Without a mark, ten to the fifth would read as 105.
        if child.tag == "sup" and re.fullmatch(r"[-−]?\d+ ?", child.text or ""):
            yield "^"
        yield " " if child.tag in ("p", "title", "break", "label") else ""
        yield from () if child.tag in (*_FLOATS, "tex-math") else _strings(child)
        yield child.tail or ""
