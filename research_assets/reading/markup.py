"""Parses HTML in bounded time."""

import re
from collections import Counter

from selectolax.lexbor import LexborHTMLParser

MAX_DEPTH = 512
"""Browsers stop nesting here too. The HTML parsing algorithm takes time in proportion to tags times depth."""
MAX_TAGS = 200_000
BLOCK_TAGS = frozenset(
    {"address", "article", "aside", "blockquote", "body", "br", "button", "caption", "center", "dd", "details"}
    | {"dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4"}
    | {"h5", "h6", "header", "hr", "legend", "li", "main", "nav", "ol", "option", "p", "pre", "section", "select"}
    | {"summary", "table", "tr", "ul"}
)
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
