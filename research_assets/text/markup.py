"""Parses HTML in bounded time.

The parsing algorithm takes time in proportion to tags times depth: 200,000 nested elements need minutes. Counting
tags cannot foresee the depth, as the algorithm ignores some end tags and implies others, so the parser itself is tried
on one short stretch of the markup after another.
"""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

MAX_DEPTH = 512
MAX_TAGS = 100_000
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
BLOCK_TAGS = frozenset(
    {"address", "article", "aside", "blockquote", "body", "br", "button", "caption", "center", "dd", "details"}
    | {"dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4"}
    | {"h5", "h6", "header", "hr", "legend", "li", "main", "nav", "ol", "option", "p", "pre", "section", "select"}
    | {"summary", "table", "tr", "ul"}
)
_HARMLESS_TAGS = 2500
_STRETCH_TAGS = 1000
_USUAL_DEPTH = 32
"""The most elements that are open at any point of an ordinary page."""
_REOPENED_TAGS = frozenset({"b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u"})
"""While one of these is left open, the parser copies it into every later paragraph."""
_FLAT_TAGS = frozenset({"html", "title", "meta", "link", "script", "style", "h1"})
_MAX_COPIES = 2_000_000
_MAX_OPTIONS = 3000
_LONGEST_USUAL_TAG = 2000
_STRETCH = re.compile(rb"(?:<[^<]*+){%d}" % _STRETCH_TAGS)
_TAG = re.compile(r"</?([a-zA-Z][^\s/<>]*+)[^<>]*+>?")
_STRAY_BRACKET = re.compile(r"<(?=<)")
_CROWDED_TAG = re.compile(r"""([a-zA-Z]\w*+(?:\s++[^\s<>=]++(?:=(?:"[^"<]*+"|'[^'<]*+'|[^\s<>]*+))?+){256})[^<>]*+""")


def ancestors(node: LexborNode, limit: int) -> list[LexborNode]:
    """The node and the elements around it, innermost first, at most `limit` in all."""
    found: list[LexborNode] = []
    current: LexborNode | None = node
    while current is not None and len(found) < limit and not current.is_document_node:
        found.append(current)
        current = current.parent
    return found


def parse_html(markup: str) -> LexborHTMLParser:
    """The tree of the markup. Markup past the limits on depth and length keeps only its text."""
    utf8 = markup.encode(errors="ignore")
    tags = utf8.count(b"<")
    # The parser also compares each attribute with the tag's others, and each option with the list's others.
    is_crowded = any(_CROWDED_TAG.match(markup, start) for start in _long_tags(markup))
    if is_crowded or (tags > _MAX_OPTIONS and utf8.count(b"<option") > _MAX_OPTIONS):
        utf8 = _without_crowds(markup.split("<")).encode(errors="ignore")
        tags = utf8.count(b"<")
    if (sound := _sound_length(utf8, tags)) < len(utf8):
        utf8 = utf8[:sound] + _flattened(utf8[sound:].decode()).encode()
    return LexborHTMLParser(utf8)


def _long_tags(markup: str) -> Iterator[int]:
    """Where each unusually long run without a `<` starts."""
    start = 0
    while start + _LONGEST_USUAL_TAG < len(markup):
        bracket = markup.rfind("<", start, start + _LONGEST_USUAL_TAG + 1)
        if bracket < 0:
            yield start
            bracket = markup.find("<", start)
        start = bracket + 1 or len(markup)


def _without_crowds(tags: list[str]) -> str:
    markup = "<".join(found[1] + tag[found.end() :] if (found := _CROWDED_TAG.match(tag)) else tag for tag in tags)
    is_crowded = markup.count("<option") > _MAX_OPTIONS
    return markup.replace("<option", "<br").replace("</option>", "") if is_crowded else markup


def _sound_length(utf8: bytes, tags: int) -> int:
    """How much of a markup with this many tags can be parsed as it stands."""
    depth = copies = 0
    stops = range(_STRETCH_TAGS, tags - _HARMLESS_TAGS + _STRETCH_TAGS, _STRETCH_TAGS)
    for stop, stretch in zip(stops, _STRETCH.finditer(utf8), strict=False):
        left_open = _last_branch(stretch[0])
        depth += max(len(left_open) - _USUAL_DEPTH, 0)
        copies += (min(tags, MAX_TAGS - 1) - stop) * sum(tag in _REOPENED_TAGS for tag in left_open)
        if depth > MAX_DEPTH or copies > _MAX_COPIES or stop >= MAX_TAGS:
            return stretch.start()
    return len(utf8)


def _last_branch(utf8: bytes) -> list[str | None]:
    """The tags from the root down to the last element, which include those that the markup leaves open."""
    branch = []
    node = LexborHTMLParser(utf8 + b"<wbr>").root
    while node is not None:
        branch.append(node.tag)
        node = node.last_child
    return branch


def _flattened(markup: str) -> str:
    """Only the tags that cannot nest, with line breaks for the blocks."""

    def flat(tag: re.Match[str]) -> str:
        name = tag[1].lower()
        return tag[0] if name in _FLAT_TAGS else "\0" if name in BLOCK_TAGS else ""

    markup = _STRAY_BRACKET.sub("&lt;", markup)  # or dropping <i> would make a new tag of "<<i>div>"
    return re.sub(r"\0[\0\s]*", "<br>", _TAG.sub(flat, markup), count=MAX_TAGS).replace("\0", " ")
