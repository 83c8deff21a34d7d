"""Small questions about an element and its neighbours."""

from collections.abc import Iterator

from selectolax.lexbor import LexborNode

_HOOKS = ("class", "id", "data-testid", "data-test", "data-hook", "data-cy", "itemprop")


def ancestors(node: LexborNode, limit: int) -> list[LexborNode]:
    """The node and the elements around it, innermost first, at most `limit` in all."""
    found: list[LexborNode] = []
    current: LexborNode | None = node
    while current is not None and len(found) < limit and not current.is_document_node:
        found.append(current)
        current = current.parent
    return found


def elements_after(node: LexborNode) -> Iterator[LexborNode]:
    following = node.next
    while following is not None:
        if following.is_element_node:
            yield following
        following = following.next


def element_after(node: LexborNode) -> LexborNode | None:
    return next(elements_after(node), None)


def neighbours(node: LexborNode) -> list[LexborNode]:
    """The elements just before and just after the node."""
    earlier = node.prev
    while earlier is not None and not earlier.is_element_node:
        earlier = earlier.prev
    return [each for each in (earlier, element_after(node)) if each is not None]


def holding(attribute: str, *parts: str) -> str:
    """A selector for the elements whose attribute holds any of the parts. It is quick on those without it."""
    return f"[{attribute}]:is(" + ",".join(f"[{attribute}*='{part}' i]" for part in parts) + ")"


def hooks_of(node: LexborNode) -> str:
    """What the page's own code calls an element: its classes, id and test hooks."""
    attributes = node.attributes
    return " ".join(filter(None, map(attributes.get, _HOOKS))) if attributes else ""
