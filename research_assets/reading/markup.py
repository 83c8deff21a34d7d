"""Parses HTML in bounded time.

The parsing algorithm takes time in proportion to tags times depth: 200,000 nested elements need minutes. Counting
tags cannot foresee the depth, as the algorithm ignores some end tags and implies others, so the parser itself is tried
on one short stretch of the markup after another.
"""

import re

from selectolax.lexbor import LexborHTMLParser

MAX_DEPTH = 512
MAX_TAGS = 100_000
BLOCK_TAGS = frozenset(
    {"address", "article", "aside", "blockquote", "body", "br", "button", "caption", "center", "dd", "details"}
    | {"dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4"}
    | {"h5", "h6", "header", "hr", "legend", "li", "main", "nav", "ol", "option", "p", "pre", "section", "select"}
    | {"summary", "table", "tr", "ul"}
)
_HARMLESS_TAGS = 2500
_STRETCH_TAGS = 1000
_USUAL_DEPTH = 32
"""A stretch that stops in the middle of an ordinary page leaves up to this many elements open."""
_REOPENED_TAGS = frozenset({"b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u"})
"""While one of these is left open, the parser copies it into every later paragraph."""
_FLAT_TAGS = frozenset({"html", "title", "meta", "link", "script", "style", "h1"})
_MAX_COPIES = 2_000_000
_MAX_OPTIONS = 3000
_LONGEST_USUAL_TAG = 2000
_TAG = re.compile(r"</?([a-zA-Z][^\s/<>]*+)[^<>]*+>?")
_STRAY_BRACKET = re.compile(r"<(?=<)")
_CROWDED_TAG = re.compile(r"""([a-zA-Z]\w*+(?:\s++[^\s<>=]++(?:=(?:"[^"<]*+"|'[^'<]*+'|[^\s<>]*+))?+){256})[^<>]*+""")


def parse_html(markup: str) -> LexborHTMLParser:
    """The tree of the markup. From where it is absurdly deep or long it is flattened, and keeps only its text."""
    tags = markup.split("<")
    # The parser also compares each attribute with the tag's others, and each option with the list's others.
    is_crowded = any(_CROWDED_TAG.match(tag) for tag in tags if len(tag) > _LONGEST_USUAL_TAG)
    if is_crowded or (len(tags) > _MAX_OPTIONS and markup.count("<option") > _MAX_OPTIONS):
        markup = _without_crowds(tags)
        tags = markup.split("<")
    if (sound := _sound_tags(tags)) < len(tags):
        markup = "<".join(tags[:sound]) + _flattened("<" + "<".join(tags[sound:]))
    return LexborHTMLParser(markup)


def _without_crowds(tags: list[str]) -> str:
    markup = "<".join(found[1] + tag[found.end() :] if (found := _CROWDED_TAG.match(tag)) else tag for tag in tags)
    is_crowded = markup.count("<option") > _MAX_OPTIONS
    return markup.replace("<option", "<br").replace("</option>", "") if is_crowded else markup


def _sound_tags(tags: list[str]) -> int:
    """How many of the markup's pieces, each a tag and the text after it, can be parsed as they stand."""
    depth = copies = 0
    for start in range(1, len(tags) - _HARMLESS_TAGS, _STRETCH_TAGS):
        stop = start + _STRETCH_TAGS
        left_open = _last_branch("<" + "<".join(tags[start:stop]))
        depth += max(len(left_open) - _USUAL_DEPTH, 0)
        copies += (min(len(tags), MAX_TAGS) - stop) * sum(tag in _REOPENED_TAGS for tag in left_open)
        if depth > MAX_DEPTH or copies > _MAX_COPIES or stop > MAX_TAGS:
            return start
    return len(tags)


def _last_branch(markup: str) -> list[str | None]:
    """The tags from the root down to the last element, which include those that the markup leaves open."""
    branch = []
    node = LexborHTMLParser(markup + "<wbr>").root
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
