"""The text that a visitor would see, and the element that each character of it stands in."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, chain, islice

from selectolax.lexbor import LexborNode

from research_assets.text.markup import BLOCK_TAGS

_GAPS: dict[str | None, str] = {
    tag: "\n" if tag in BLOCK_TAGS else " " for tag in (*BLOCK_TAGS, "td", "th", "label", "del", "ins", "s", "strike")
}
_UNSEEN_TAGS = frozenset({"script", "style", "template", "head", "title", "iframe", "textarea", "-comment"})
_INVISIBLE_CHARACTERS = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_CENTS = re.compile(r"([.,]?) ?(\d\d)(?: ?[^\w\s%]| \w{1,3})?")
_CENTS_CLASS = re.compile(r"cents?(?![a-z])|centavos|centimes|fraction|decimal|pence|penny|sup(?![a-z])", re.IGNORECASE)
RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_MAX_TEXTLESS_NODES = 40
_LONE_SIGNS = frozenset({*"$€£¥₹₩₱", "US$", "R$", "CHF"})
_TRAILING_SIGNS = frozenset({*"€₽₺₴₪₫円元원", "zł", "Kč", "kr"})


class Layout:
    """Lays out consecutive nodes. `text` has a block to a line.

    Cents that the page sets apart are raised, as they are drawn: `$12⁹⁹`.
    """

    def __init__(self, *roots: LexborNode | None) -> None:
        self._starts: list[int] = []
        self._nodes: list[LexborNode] = []
        pieces: list[str] = []
        length = 0
        for gap, piece, node in _text_runs(list(filter(None, roots))):
            if pieces:
                last = pieces[-1]
                if last[-1] in ".," or last[-1].isdecimal() or last in _LONE_SIGNS:
                    gap, piece = _joined(pieces, gap, piece, node)
                pieces.append(gap)
                length += len(gap)
            self._starts.append(length)
            self._nodes.append(node)
            pieces.append(piece)
            length += len(piece)
        self.text = "".join(pieces)

    def runs(self) -> Iterator[tuple[int, int, LexborNode]]:
        """Each text node, after the offsets of its start and of the next one's."""
        return zip(self._starts, [*self._starts[1:], len(self.text)], self._nodes, strict=False)

    def element_at(self, offset: int) -> LexborNode:
        """The innermost element around a character of `text`."""
        node = self._nodes[bisect_right(self._starts, offset) - 1]
        return node.parent or node

    def offset_of(self, element: LexborNode) -> int | None:
        """Where the element's text begins, if it has any."""
        for node in element.traverse(include_text=True):
            if node.is_text_node and (offset := self._offsets.get(node.mem_id)) is not None:
                return offset
        return None

    def offset_from(self, element: LexborNode) -> int:
        """Where the first text in the element or just after it begins, or else the end of `text`."""
        node: LexborNode | None = element
        for _ in range(_MAX_TEXTLESS_NODES):
            if node is None or node.mem_id in self._offsets:
                break
            node = node.first_child or node.next or _node_after(node, None)
        return self._offsets.get(node.mem_id if node else 0, len(self.text))

    @cached_property
    def lines(self) -> list[tuple[int, str]]:
        """Each line, after its offset."""
        lines = self.text.split("\n") if self.text else []
        return list(zip(accumulate((len(line) + 1 for line in lines), initial=0), lines, strict=False))

    @cached_property
    def _offsets(self) -> dict[int, int]:
        return {node.mem_id: start for node, start in zip(self._nodes, self._starts, strict=True)}


def text_of(node: LexborNode | None) -> str:
    """The node's text on one line. Blocks and cells are kept apart by a space; inline elements are not."""
    return Layout(node).text.replace("\n", " ")


def _text_runs(roots: list[LexborNode]) -> Iterator[tuple[str, str, LexborNode]]:
    """Each text node that shows, with the white space before it and its own text."""
    gap = ""
    # The parser's traversal is the fastest, but it does not say where an element ends.
    gaps_before: dict[int, str] = {}
    walk = chain.from_iterable([root] if root.is_text_node else root.traverse(include_text=True) for root in roots)
    for node in walk:
        if gap != "\n":
            gap = gaps_before.get(node.mem_id, gap)
        if node.is_empty_text_node:
            gap = gap or " "
        elif node.is_text_node:
            raw = node.text_content or ""
            piece = raw.strip()
            # `isprintable` is false for invisible characters and for all white space except the plain space.
            if "  " in piece or not piece.isprintable():
                raw = raw if raw.isascii() else _INVISIBLE_CHARACTERS.sub("", raw)
                piece = " ".join(raw.split())
            gap = gap or " " * raw[:1].isspace()
            if piece:
                yield gap, piece, node
                gap = " " if raw[-1].isspace() else ""
        elif edge := _GAPS.get(tag := node.tag):
            gap = gap if gap == "\n" else edge
            following = node.next or _node_after(node, edge)
            if following is not None and (edge == "\n" or following.mem_id not in gaps_before):
                gaps_before[following.mem_id] = edge
        elif tag in _UNSEEN_TAGS and not (len(roots) == 1 and node.mem_id == roots[0].mem_id):
            for _ in islice(node.traverse(include_text=True), 1, None):
                next(walk, None)


def _node_after(last_child: LexborNode, edge: str | None) -> LexborNode | None:
    """What follows the last child of an element, unless the element's own end leaves as wide a gap."""
    node = last_child.parent
    while node is not None and not (edge and _GAPS.get(node.tag) in (edge, "\n")):
        if (following := node.next) is not None:
            return following
        node = node.parent
    return None


def _joined(earlier: list[str], gap: str, piece: str, node: LexborNode) -> tuple[str, str]:
    """Joins a price that is split across elements. `earlier` alternates between pieces and their gaps."""
    last = earlier[-1]
    if last.rstrip(".,")[-1:].isdecimal():
        return _after_number(last, gap, piece, node)
    if last in _LONE_SIGNS:
        sign_trails = len(earlier) > 2 and earlier[-2] != "\n" and earlier[-3][-1].isdecimal()
        if sign_trails and re.fullmatch(r",\d\d", piece):
            return "", piece[1:]
        if not sign_trails and gap == "\n" and piece[0].isdecimal():
            return " " if last.isalpha() else "", piece
    return gap, piece


def _after_number(last: str, gap: str, piece: str, node: LexborNode) -> tuple[str, str]:
    """Attaches a sign or cents to their number, and separates two numbers in adjacent elements."""
    if piece in _TRAILING_SIGNS:
        return gap and " ", piece
    has_cents = last[-3:-2] in (".", ",") and last[-1].isdecimal()
    if not has_cents and (cents := _CENTS.fullmatch(piece)):
        if cents[1]:
            return "", cents[1] + piece[cents.start(2) :]
        ends_its_element = not gap and node.next is None
        follows_open_separator = last[-1] in ".," and " " not in last and (gap != "\n" or last[-1] == ",")
        if ends_its_element or follows_open_separator or _is_marked_as_cents(node):
            return "", piece if last[-1] in ".," else cents[2].translate(RAISED) + piece[2:]
    # Some pages give each digit, or the thousands, an element of its own.
    is_one_number = piece.isdecimal() and len(last.lstrip("$€£")) <= {1: 1, 3: 2}.get(len(piece), 0)
    is_run_together = not gap and last[-1].isdecimal() and piece[0].isdecimal()
    return "\n" if is_run_together and not is_one_number else gap, piece


def _is_marked_as_cents(node: LexborNode) -> bool:
    element = node.parent
    return element is not None and (element.tag == "sup" or bool(_CENTS_CLASS.search(element.attrs.get("class") or "")))
