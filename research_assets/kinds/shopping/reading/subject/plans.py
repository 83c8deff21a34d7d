"""The plans on a software vendor's pricing page: one price for each plan and billing term."""

import re
from bisect import bisect_left
from itertools import islice, takewhile

from research_assets.kinds.shopping.models.base import Billing, Per
from research_assets.kinds.shopping.models.page import Price
from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.money import wording
from research_assets.kinds.shopping.reading.structured import children, of_type, string
from research_assets.kinds.shopping.reading.subject.billing_terms import (
    only_term_of_page,
    term_in_markup,
    term_named,
    term_of_switch,
)
from research_assets.kinds.shopping.reading.subject.declarations import declares_an_article
from research_assets.kinds.shopping.reading.subject.offers import offer_prices
from research_assets.kinds.shopping.reading.subject.plan_names import PlanName, name_of_plan
from research_assets.kinds.shopping.reading.subject.price_marks import Mark
from research_assets.kinds.shopping.reading.subject.price_tags import PriceTag, price_tags
from research_assets.kinds.shopping.reading.word_lists import word_pattern

_RECURRING = ("month", "year", "seat", "seat_month", "seat_year")
_PAGE_REACH = 50_000
_APPLICATION_TYPES = ("SoftwareApplication", "WebApplication", "Product", "Service")


def plan_prices(document: ParsedPage) -> list[Price]:
    """The plans in the page's order. Empty for any page but a pricing page; a plan without a figure is left out."""
    is_about_pricing = _is_about_pricing(document)
    if declares_an_article(document) or not (is_about_pricing or _has_tier_headings(document)):
        return []
    prices = _shown_plans(document) or _structured_plans(document)
    names = {price.plan or "" for price in prices}
    tiers = sum(bool(word_pattern("plans", "tier").search(name)) for name in names)
    is_tiered = tiers >= 2 and 2 * tiers > len(names)
    is_recurring = any(price.amount and price.per in _RECURRING for price in prices)
    return prices if is_recurring and (is_tiered or is_about_pricing) else []


def _has_tier_headings(document: ParsedPage) -> bool:
    tier = word_pattern("plans", "tier")
    return len({line for _, line in document.layout.lines if len(line) <= 20 and tier.match(line)}) >= 2


def _is_about_pricing(document: ParsedPage) -> bool:
    labels = f"{document.title[:200]} {document.headline[:200]}"
    says_pricing = word_pattern("plans", "pricing").search(f"{labels} {document.url} {document.canonical_url}")
    return bool(says_pricing) and not word_pattern("plans", "comparison").search(labels)


def _shown_plans(document: ParsedPage) -> list[Price]:
    tags = price_tags(document, document.tree.css_first("h1"), range(_PAGE_REACH))
    named = [(tag, name) for tag in tags if _could_price_a_plan(tag) and (name := name_of_plan(tag, document))]
    named = [(tag, name) for tag, name in named if not word_pattern("plans", "add_on").search(name.text)]
    if not named:
        return []
    edges = sorted({len(document.text), *(tag.offset for tag in tags), *(name.start for _, name in named)})
    plans: dict[str, list[Price]] = {}
    for tag, name in named:
        end = tag.mention.figure.end
        small_print = _small_print(document.text[end : edges[bisect_left(edges, end)]])
        plans.setdefault(name.text.lower(), []).append(_plan_price(tag, name, small_print))
    # A term that one plan states for itself is not thereby the others'.
    has_own_terms = any(price.billing for found in plans.values() for price in found)
    page_unit, page_term = _unit_of_page(document), term_of_switch(document)
    page_term = page_term or (None if has_own_terms else only_term_of_page(document))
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


def _small_print(following: str) -> str:
    """The first lines after an amount, short of a label that introduces the next."""
    first, *others = following[:120].split("\n")[:5]
    return " ".join([first, *takewhile(lambda line: not line.rstrip().endswith(":"), others)])


def _plan_price(tag: PriceTag, name: PlanName, small_print: str) -> Price:
    per = wording.unit_after(small_print)[0] or _unit_in(name.caption) or tag.price.per
    label = tag.mention.before if tag.mention.opens_line else ""
    billing = (
        term_named(label)
        or term_in_markup(tag.path)
        or wording.billing_term(small_print)
        or wording.billing_term(name.caption)
        or (term_named(name.caption) if len(name.caption) <= 25 else None)
    )
    kind = "from" if tag.price.kind == "from" else "offer"
    return tag.price.model_copy(update={"plan": name.text, "per": per, "billing": billing, "kind": kind})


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
    """An amount billed monthly is a month's price, but one billed annually may be a month's or a year's."""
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


def _unit_of_page(document: ParsedPage) -> Per | None:
    """From a note such as "All prices are per user, per month"."""
    labels = islice(word_pattern("plans", "all_prices").finditer(document.text), 20)
    notes = (document.text[label.end() : label.end() + 80].partition("\n")[0] for label in labels)
    return next(filter(None, map(_unit_in, notes)), None)


def _unit_in(note: str) -> Per | None:
    units = (wording.unit_after(note[word.start() :])[0] for word in re.finditer(r"\S+", note))
    return next((unit for unit in units if unit in _RECURRING), None)


def _structured_plans(document: ParsedPage) -> list[Price]:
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
