"""Which plan an amount on a pricing page belongs to, from the card or table around it."""

import re
from dataclasses import dataclass
from itertools import islice, pairwise

from selectolax.lexbor import LexborNode

from research_assets.kinds.shopping.models.base import Billing
from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.money import wording
from research_assets.kinds.shopping.reading.subject.price_tags import PriceTag
from research_assets.kinds.shopping.reading.word_lists import word_pattern
from research_assets.text.layout import Layout, text_of

_NAME_REACH = 400
"""How many characters may part a plan's name from its price."""
_TERMS: tuple[Billing, ...] = ("monthly", "annual")
_CARD_LEVELS = 7
_MAX_COLUMNS = 12
_LINE = re.compile(r"[^\n]+")
_NAME_CLASS = re.compile(r"(?<!sub)(?<!sub-)title|name", re.IGNORECASE)


@dataclass(frozen=True)
class PlanName:
    text: str
    start: int
    """Where the plan's card or cell begins in the document's text."""
    caption: str
    """The line above the amount, or the head of its row or column, which may give the unit or the term."""


def name_of_plan(tag: PriceTag, document: ParsedPage) -> PlanName | None:
    cell = next((cell for cell, row in pairwise(tag.path[:_CARD_LEVELS]) if row.tag == "tr"), None)
    table = next((node for node in tag.path if node.tag == "table"), None)
    if cell is None or table is None:
        return _name_in_card(tag, tag.path[:_CARD_LEVELS], document) or _heading_just_above(tag, document)
    inside = tag.path[: [node.mem_id for node in tag.path].index(cell.mem_id) + 1]
    return _name_in_card(tag, inside, document) or _name_in_table(cell, table, document)


def _name_in_card(tag: PriceTag, cards: list[LexborNode], document: ParsedPage) -> PlanName | None:
    """The best name above the price in the smallest element that has one: a tier's word, or else a heading."""
    for card in cards:
        start = document.layout.offset_of(card) or 0
        if tag.offset - start > _NAME_REACH:
            return None
        lines = list(_LINE.finditer(document.text, start, tag.offset))
        names = [(line.start(), name) for line in lines if (name := _as_name(line[0]))]
        headed = [name for offset, name in names if _is_heading(document.layout.element_at(offset))]
        tiers = [name for _, name in names if _is_tier(name) and len(name.split()) <= 2]
        if best := [name for name in headed if name in tiers] or headed or tiers:
            above = lines[-1][0] if len(lines[-1][0]) <= 40 and not re.search(r"\d", lines[-1][0]) else ""
            return PlanName(best[-1], start, above)
    return None


def _heading_just_above(tag: PriceTag, document: ParsedPage) -> PlanName | None:
    """For plans that are a run of headings and paragraphs, with no element around each."""
    lines = list(_LINE.finditer(document.text, max(tag.offset - _NAME_REACH, 0), tag.offset))[1:]
    for line in reversed(lines[-3:]):
        if document.layout.element_at(line.start()).tag in ("h2", "h3", "h4"):
            name = _as_name(line[0])
            return PlanName(name, line.start(), "") if name else None
    return None


def _name_in_table(cell: LexborNode, table: LexborNode, document: ParsedPage) -> PlanName | None:
    """The name over the column, if plans are columns and this row holds their prices; or else the row's."""
    row, heads = _cells(cell.parent), _cells(table.css_first("tr"))
    position = next((index for index, each in enumerate(row) if each.mem_id == cell.mem_id), None)
    if position is None:
        return None
    column = position + len(heads) - len(row)  # counted from the right, as a row may lack its first cell
    head = heads[column] if column >= 0 else None
    row_label = _first_line(row[0]) if position else ""
    start = document.layout.offset_of(cell) or 0
    if any(_is_tier(_first_line(each)) for each in heads[1:]):
        is_price_row = not row_label or word_pattern("plans", "pricing").search(row_label) or term_named(row_label)
        name, caption = _first_line(head) if is_price_row or _is_unit(row_label) else "", row_label
    else:
        name, caption = row_label, text_of(head)[:60]
    return PlanName(plan, start, caption) if (plan := _as_name(name)) else None


def _cells(row: LexborNode | None) -> list[LexborNode]:
    return list(islice(row.iter(), _MAX_COLUMNS)) if row else []


def _first_line(cell: LexborNode | None) -> str:
    lines = Layout(cell).text.splitlines()
    return next((line[:80] for line in lines if not word_pattern("plans", "badge").fullmatch(line)), "")


def _as_name(line: str) -> str | None:
    name = word_pattern("plans", "badge").sub("", line[:80]).strip(" :–—-·|")
    if not (0 < len(name) <= 30 and len(name.split()) <= 4 and name[0].isalpha()) or name[-1] in ".?!":
        return None
    is_label = any(word_pattern("plans", purpose).fullmatch(name) for purpose in ("pricing", "monthly", "annual"))
    return (
        None if is_label or _is_unit(name) or wording.is_lower_bound(name, "") or wording.billing_term(name) else name
    )


def term_named(label: str) -> Billing | None:
    """The term of a label such as "Yearly (save 20%)", unless it names both."""
    named = [term for term in _TERMS if word_pattern("plans", term).search(label)]
    return named[0] if len(named) == 1 else None


def _is_tier(name: str) -> bool:
    return bool(word_pattern("plans", "tier").match(name))


def _is_unit(label: str) -> bool:
    return wording.unit_after(label)[0] is not None


def _is_heading(element: LexborNode) -> bool:
    nodes = filter(None, (element, element.parent))
    return any(
        node.tag in ("h2", "h3", "h4", "h5", "h6") or _NAME_CLASS.search(node.attrs.get("class") or "")
        for node in nodes
    )
