"""The plans on a software vendor's pricing page: one price for each plan and billing term."""

import re
from itertools import pairwise

from selectolax.lexbor import LexborNode

from research_assets.reading.document import Document, lines_of, text_of
from research_assets.reading.money import wording
from research_assets.reading.structured import children, of_type, string
from research_assets.reading.subject.billing_terms import term_in_markup, term_named, term_of_page
from research_assets.reading.subject.offers import offer_prices
from research_assets.reading.subject.price_tags import Mark, PriceTag, price_tags
from research_assets.reading.subject.prices import is_article
from research_assets.reading.word_lists import word_pattern
from research_assets.schema.base import Billing, Per
from research_assets.schema.page import Price

_RECURRING = ("month", "year", "seat", "seat_month", "seat_year")
_APPLICATION_TYPES = ("SoftwareApplication", "WebApplication", "Product", "Service")
_NAME_REACH = 400
"""How many characters may part a plan's name from its price."""
_CARD_LEVELS = 7


def plan_prices(document: Document) -> list[Price]:
    """The plans in the page's order. Empty for any page but a pricing page; a plan without a figure is left out."""
    if is_article(document) or not word_pattern("plans", "tier").search(document.text[:50_000]):
        return []
    prices = _shown_plans(document) or _structured_plans(document)
    names = {price.plan or "" for price in prices}
    tiers = sum(bool(word_pattern("plans", "tier").search(name)) for name in names)
    is_tiered = tiers >= 2 and 2 * tiers > len(names)
    is_recurring = any(price.amount and price.per in _RECURRING for price in prices)
    return prices if is_recurring and (is_tiered or _is_about_pricing(document)) else []


def _is_about_pricing(document: Document) -> bool:
    labels = f"{document.title[:200]} {text_of(document.tree.css_first('h1'))[:200]}"
    says_pricing = word_pattern("plans", "pricing").search(f"{labels} {document.url} {document.canonical_url}")
    return bool(says_pricing) and not word_pattern("plans", "comparison").search(labels)


def _shown_plans(document: Document) -> list[Price]:
    tags = price_tags(document, document.tree.css_first("h1"))
    limits = [tag.offset for tag in tags[1:]] + [len(document.text)]
    plans: dict[str, list[Price]] = {}
    for tag, limit in zip(tags, limits, strict=False):
        if _could_price_a_plan(tag) and (name := _name_in_table(tag) or _name_in_card(tag, document)):
            found = plans.setdefault(name.lower(), [])
            found.append(_plan_price(tag, found[0].plan or name if found else name, _small_print(tag, limit, document)))
    if not plans:
        return []
    page_unit, page_term = _unit_of_page(document), term_of_page(document)
    return [price for found in plans.values() for price in _one_for_each_term(found, page_unit, page_term)]


def _could_price_a_plan(tag: PriceTag) -> bool:
    """Add-ons and overage rates stand in sentences and feature lists; a plan's price begins its line or nearly so."""
    line = f"{tag.mention.before} {tag.mention.after}"
    return (
        tag.mention.is_current_price
        and not tag.marks & (Mark.STRUCK | Mark.CHROME | Mark.UNSIGNED)
        and (len(tag.mention.before) <= 30 or not tag.mention.opens_line)
        and not word_pattern("plans", "add_on").search(line)
    )


def _small_print(tag: PriceTag, limit: int, document: Document) -> str:
    """What follows the amount in its own card or cell, as far as the next amount."""
    end = tag.mention.figure.end
    lines = document.text[end : min(limit, end + 120)].split("\n")[:5]
    kept = lines[:1]
    for line in lines[1:]:
        if word_pattern("plans", "tier").fullmatch(line) or (line.endswith(":") or line.endswith(": ")):
            break
        kept.append(line)
    return " ".join(kept)


def _plan_price(tag: PriceTag, name: str, small_print: str) -> Price:
    per = wording.unit_after(small_print)[0] or tag.price.per
    label = tag.mention.before if tag.mention.opens_line else ""
    billing = wording.billing_term(small_print) or term_named(label) or term_in_markup(tag.path)
    kind = "from" if tag.price.kind == "from" else "offer"
    return tag.price.model_copy(update={"plan": name, "per": per, "billing": billing, "kind": kind})


def _one_for_each_term(found: list[Price], page_unit: Per | None, page_term: Billing | None) -> list[Price]:
    """Settles one plan's prices against each other: "$10 a month" beside "$120 a year" is one price, said twice."""
    first = found[0]
    if first.per == "item" or (first.per == "seat" and page_unit):
        first = first.model_copy(update={"per": page_unit or _unit_of_term(first)})
    kept: dict[Billing | None, Price] = {}
    for price in [first, *(_beside(first, other) for other in found[1:])]:
        if price.per in _RECURRING or (price is first and not price.amount):
            term = "annual" if price.per.endswith("year") else price.billing
            kept.setdefault(term, price.model_copy(update={"billing": term}))
    if (open_price := kept.get(None)) and open_price.amount:
        term = _remaining_term(open_price, kept) or page_term
        kept = {(key or term): price for key, price in kept.items() if key is None or key != term}
        kept[term] = open_price.model_copy(update={"billing": term})
    return list(kept.values())


def _unit_of_term(price: Price) -> Per:
    """ "$12, billed monthly" is a month's price. "$120, billed annually" may be a month's or a year's."""
    return "month" if price.billing == "monthly" else "item"


def _beside(first: Price, other: Price) -> Price:
    """A second figure leaves out what the first has said: "$10 per user/month, or $12 billed monthly"."""
    if other.per != "item" or not other.billing or first.per not in _RECURRING:
        return other
    if other.billing == "annual" and other.amount > 6 * first.amount:
        return other.model_copy(update={"per": "seat_year" if first.per.startswith("seat") else "year"})
    return other.model_copy(update={"per": first.per})


def _remaining_term(price: Price, kept: dict[Billing | None, Price]) -> Billing | None:
    if annual := kept.get("annual"):
        by_month = annual.amount / 12 if annual.per.endswith("year") else annual.amount
        return "annual" if abs(price.amount - by_month) <= 0.02 * by_month else "monthly"
    monthly = kept.get("monthly")
    return None if monthly is None else "annual" if price.amount < monthly.amount else "monthly"


def _unit_of_page(document: Document) -> Per | None:
    """From a note such as "All prices are per user, per month"."""
    for label in list(word_pattern("plans", "all_prices").finditer(document.text))[:20]:
        note = document.text[label.end() : label.end() + 80].partition("\n")[0]
        for space in re.finditer(" ", note):
            if (per := wording.unit_after(note[space.start() :])[0]) in _RECURRING:
                return per
    return None


def _name_in_card(tag: PriceTag, document: Document) -> str | None:
    """The best name above the price in the smallest element that has one: a tier's word, or else a heading."""
    for card in tag.path[:_CARD_LEVELS]:
        start = document.layout.offset_of(card) or 0
        if tag.offset - start > _NAME_REACH:
            return None
        lines = [
            (start + line.start(), name)
            for line in re.finditer(r"[^\n]+", document.text[start : tag.offset])
            if (name := _as_name(line[0]))
        ]
        headed = [name for offset, name in lines if _is_heading(document.layout.element_at(offset))]
        tiers = [name for _, name in lines if word_pattern("plans", "tier").match(name) and len(name.split()) <= 2]
        if names := [name for name in headed if name in tiers] or headed or tiers:
            return None if word_pattern("plans", "add_on").search(names[0]) else names[0]
    return None


def _name_in_table(tag: PriceTag) -> str | None:
    """The name in the price's own row, or over its column if the row is the one for prices."""
    cell, row = next(((a, b) for a, b in pairwise(tag.path[:_CARD_LEVELS]) if b.tag == "tr"), (None, None))
    table = next((node for node in tag.path if node.tag == "table"), None)
    if cell is None or row is None or table is None:
        return None
    cells = [node.mem_id for node in row.iter()]
    top = table.css_first("tr")
    heads = [_first_name(node) for node in list(top.iter())[:12]] if top else []
    own = text_of(next(row.iter()))
    column = cells.index(cell.mem_id) + len(heads) - len(cells)
    if column < len(heads) and any(word_pattern("plans", "tier").search(head or "") for head in heads[1:]):
        is_price_row = top == row or not own or word_pattern("plans", "pricing").search(own) or term_named(own)
        return heads[column] if column >= 0 and (is_price_row or cells[0] == cell.mem_id) else None
    return _first_name(next(row.iter())) if cells[0] != cell.mem_id else None


def _first_name(cell: LexborNode) -> str | None:
    return next(filter(None, map(_as_name, lines_of(cell)[:3])), None)


def _as_name(line: str) -> str | None:
    name = word_pattern("plans", "badge").sub("", line[:80]).strip(" :–—-·|")
    is_short = 0 < len(name) <= 30 and len(name.split()) <= 4
    is_label = word_pattern("plans", "pricing").fullmatch(name) or wording.is_lower_bound(name, "")
    is_term = any(word_pattern("plans", term).fullmatch(name) for term in ("monthly", "annual"))
    return name if is_short and name[0].isalpha() and name[-1] not in ".?!" and not (is_label or is_term) else None


def _is_heading(element: LexborNode) -> bool:
    nodes = filter(None, (element, element.parent))
    return any(
        node.tag in ("h2", "h3", "h4", "h5", "h6")
        or re.search(r"(?<!sub)(?<!sub-)title|name", node.attrs.get("class") or "")
        for node in nodes
    )


def _structured_plans(document: Document) -> list[Price]:
    for application in of_type(document.entities, *_APPLICATION_TYPES)[:3]:
        offers = [each for offer in children(application, "offers") for each in children(offer, "offers") or [offer]]
        prices = [
            price.model_copy(update={"plan": name, "billing": "annual" if price.per.endswith("year") else None})
            for offer in offers[:12]
            if (name := string(offer, "name"))
            for price in offer_prices(offer, document)
        ]
        if prices:
            return prices
    return []
