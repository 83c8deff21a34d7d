"""Parses HTML in bounded time, and gives the text that a visitor would see."""

import re
from collections import Counter

from selectolax.lexbor import LexborHTMLParser, LexborNode

MAX_DEPTH = 512
"""Browsers stop nesting here too. The HTML parsing algorithm takes time in proportion to tags times depth."""
MAX_TAGS = 200_000
BLOCK_TAGS = frozenset(
    {"address", "article", "aside", "blockquote", "body", "br", "button", "caption", "center", "dd", "details"}
    | {"dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4"}
    | {"h5", "h6", "header", "hr", "legend", "li", "main", "nav", "ol", "option", "p", "pre", "section", "select"}
    | {"summary", "table", "tr", "ul"}
)
_SEPARATORS = dict.fromkeys(BLOCK_TAGS, "\0") | {"td": " ", "th": " ", "label": " "}
_UNSEEN_TAGS = frozenset({"script", "style", "template", "head", "title", "iframe", "textarea"})
_INVISIBLE_CHARACTERS = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_TAG = re.compile(r"<(/?)([a-zA-Z][^\s/<>]*+)[^<>]*+>")
_NEVER_NESTED = frozenset(
    {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr"}
    | {"a", "body", "dd", "dt", "head", "html", "li", "option", "p", "tbody", "td", "tfoot", "th", "thead", "tr"}
    | {"circle", "ellipse", "line", "path", "polygon", "polyline", "rect", "stop", "use", "script", "style"}
)


def parse_html(markup: str) -> LexborHTMLParser:
    """The tree of the markup. What is nested absurdly deep is flattened, and keeps its text."""
    return LexborHTMLParser(_flattened(markup) if markup.count("<") > 8 * MAX_DEPTH else markup)


def _flattened(markup: str) -> str:
    kept: list[str] = []
    kept_to = depth = 0
    opened: Counter[str] = Counter()
    dropped: Counter[str] = Counter()
    for number, tag in enumerate(_TAG.finditer(markup)):
        if number == MAX_TAGS:
            return "".join(kept) + markup[kept_to : tag.start()]
        closing, name = tag[1], tag[2].lower()
        if name in _NEVER_NESTED:
            continue
        step = -1 if closing else 1
        if dropped[name] if closing else depth >= MAX_DEPTH:
            dropped[name] += step
            kept += markup[kept_to : tag.start()], "<br>" if name in BLOCK_TAGS else ""
            kept_to = tag.end()
        elif opened[name] or not closing:
            opened[name] += step
            depth += step
    return "".join(kept) + markup[kept_to:]


def text_of(node: LexborNode | None) -> str:
    """The node's text on one line. Blocks and cells are kept apart by a space; inline elements are not."""
    return " ".join(_marked_text(node).replace("\0", " ").split())


def lines_of(node: LexborNode | None) -> list[str]:
    """The node's text, a block to a line."""
    return [" ".join(parts) for block in _marked_text(node).split("\0") if (parts := block.split())]


def _marked_text(root: LexborNode | None) -> str:
    """The text with NUL, which the parser never leaves in it, at the edges of blocks."""
    pieces: list[str] = []
    pending: list[LexborNode | str] = [] if root is None else [root]
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            pieces.append(node)
        elif (tag := node.tag or "") == "-text":
            pieces.append(node.text_content or "")
        elif tag not in _UNSEEN_TAGS or node is root:
            if separator := _SEPARATORS.get(tag):
                pieces.append(separator)
                pending.append(separator)
            child = node.last_child
            while child is not None:
                pending.append(child)
                child = child.prev
    return _INVISIBLE_CHARACTERS.sub("", "".join(pieces))
