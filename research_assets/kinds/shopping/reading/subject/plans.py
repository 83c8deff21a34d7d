"""The plans on a software vendor's pricing page: one price for each plan and billing term."""

import re
from bisect import bisect_left
from itertools import islice, takewhile

from research_assets.kinds.shopping.models.base import Billing, Per
from research_assets.kinds.shopping.models.page import Price
from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.money import wording
from research_assets.kinds.shopping.reading.structured import children, of_type, string
from research_assets.kinds.shopping.reading.subject.entities import declares_an_article
from research_assets.kinds.shopping.reading.subject.offers import offer_prices
from research_assets.kinds.shopping.reading.subject.plan_names import PlanName, name_of_plan, term_named
from research_assets.kinds.shopping.reading.subject.price_tags import PriceTag, price_tags
from research_assets.kinds.shopping.reading.word_lists import word_pattern
from research_assets.text.layout import text_of

_RECURRING = ("month", "year", "seat", "seat_month", "seat_year")
_PAGE_REACH = 50_000
_CHOSEN = "[aria-pressed=true], [aria-selected=true], [aria-checked=true], [data-state=active], .active, .is-active"
_APPLICATION_TYPES = ("SoftwareApplication", "WebApplication", "Product", "Service")


def plan_prices(document: ParsedPage) -> list[Price]:
    """The plans in the page's order, if any recurs. One without a figure is left out, and an article has none."""
    prices = [] if declares_an_article(document) else _shown_plans(document) or _structured_plans(document)
    return prices if any(price.amount and price.per in _RECURRING for price in prices) else []


def _shown_plans(document: ParsedPage) -> list[Price]:
    tags = price_tags(document, range(_PAGE_REACH))
    named = [(tag, name) for tag in tags if _could_price_a_plan(tag) and (name := name_of_plan(tag, document))]
    named = [(tag, name) for tag, name in named if not word_pattern("plans", "add_on").search(name.text)]
    edges = sorted({len(document.text), *(tag.offset for tag in tags), *(name.start for _, name in named)})
    plans: dict[str, list[Price]] = {}
    for tag, name in named:
        end = tag.mention.figure.end
        small_print = _small_print(document.text[end : edges[bisect_left(edges, end)]])
        plans.setdefault(name.text.lower(), []).append(_plan_price(tag, name, small_print))
    # A term that one plan states for itself is not thereby the others'.
    has_own_terms = any(price.billing for found in plans.values() for price in found)
    page_unit, page_term = _unit_of_page(document), _term_of_page(document, by_switch_only=has_own_terms)
    return [price for found in plans.values() for price in _one_for_each_term(found, page_unit, page_term)]


def _could_price_a_plan(tag: PriceTag) -> bool:
    """Add-ons and overage rates stand in sentences and feature lists; a plan's price begins its line or nearly so."""
    line = f"{tag.mention.before} {tag.mention.after}"
    return (
        tag.is_current
        and not tag.marks & {"in_site_furniture", "unsigned", "named_former"}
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
        or _term_in_markup(tag)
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
        # An amount billed monthly is a month's price, but one billed annually may be a month's or a year's.
        first = first.model_copy(update={"per": page_unit or ("month" if first.billing == "monthly" else "item")})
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


def _term_in_markup(tag: PriceTag) -> Billing | None:
    """A page with a switch holds both prices, each in an element named for its term."""
    for node in tag.path:
        hooks = (value for key, value in node.attributes.items() if key in ("class", "id") or key.startswith("data-"))
        if term := term_named(re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", " ".join(filter(None, hooks))[:300])):
            return term
    return None


def _term_of_page(document: ParsedPage, *, by_switch_only: bool) -> Billing | None:
    """The term that a switch is set to, or that the page says it bills by while no short line names the other."""
    for control in document.tree.css(f"{_CHOSEN}, .selected, input[type=radio][checked]")[:30]:
        label = (control.attrs.get("value") or "") if control.tag == "input" else text_of(control)
        if len(label) <= 40 and (term := term_named(label)):
            return term
    spoken = [] if by_switch_only else wording.billing_terms(document.text)
    labels = "\n".join(line for _, line in document.layout.lines if len(line) <= 40)
    is_sole = len(spoken) == 1 and not word_pattern("plans", "annual" if "monthly" in spoken else "monthly").search(
        labels
    )
    return spoken[0] if is_sole else None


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
