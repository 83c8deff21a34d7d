"""A software vendor's pricing page: whose it is, each plan's price for each billing term, and what it includes."""

import re
from collections.abc import Iterator
from itertools import takewhile

from research_assets.kinds.shopping.models.base import Billing, Per
from research_assets.kinds.shopping.models.page import Item, Price
from research_assets.kinds.shopping.reading import headlines
from research_assets.kinds.shopping.reading.declared import declares_an_article, offer_prices
from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.elements import column_of, enclosing
from research_assets.kinds.shopping.reading.money import wording
from research_assets.kinds.shopping.reading.money.prices import as_price, find_mentions
from research_assets.kinds.shopping.reading.subject.regions import Regions
from research_assets.kinds.shopping.reading.word_lists import word_pattern
from research_assets.reading.html_blocks import HtmlBlock
from research_assets.reading.structured_data import children, of_type, string
from research_assets.text.folding import fold

_RECURRING = ("month", "year", "seat", "seat_month", "seat_year")
_CHOSEN = "[aria-pressed=true],[aria-selected=true],[aria-checked=true],[data-state=active],.active,.selected,[checked]"
_TIER, _ADD_ON, _BADGE, _PRICING = (word_pattern("plans", each) for each in ("tier", "add_on", "badge", "pricing"))
_MAX_BLOCKS, _MAX_FEATURES, _NAME_REACH = 1000, 150, 12


def vendor_of(regions: Regions) -> str | None:
    """Whose pricing page this is, if it is one."""
    document, pricing = regions.document, word_pattern("subject", "pricing")
    last_step = document.path.rstrip("/").rpartition("/")[2].partition(".")[0]
    in_url = pricing.fullmatch(last_step.replace("-", " "))
    parts = headlines.clauses(document.title)
    in_title = parts and re.search(r"\bpricing\b", parts[0], re.IGNORECASE) and len(parts[0].split()) <= 6
    if not (in_url or in_title) or headlines.gives_advice(regions.headline):
        return None
    if headlines.announces_list(document.own_title) or headlines.announces_review(document.own_title):
        return None
    host = document.url.partition("//")[2].partition("/")[0].removeprefix("www.")
    named = (headlines.tidy(part[: found.start()]) for part in parts if (found := pricing.search(part)))
    # "Simple pricing" names nobody.
    names = [name for name in named if 0 < len(name.split()) <= 3]
    names = [name for name in names if fold(name.split()[0]) in host or document.text.count(f" {name} ") >= 2]
    if in_url or not (declares_an_article(document) or document.meta.get("og:type") == "article"):
        others = [part for part in reversed(parts) if not pricing.search(part) and len(part.split()) <= 3]
        names += [document.site_name or "", *others, host.partition(".")[0].capitalize()]
    return headlines.tidy(next(filter(None, names), ""))


def read_plans(regions: Regions, vendor: str) -> Item:
    """Features read "Business plan: Single sign-on". There are no prices on an article, or unless one recurs."""
    document, blocks = regions.document, [b for b in regions.own_blocks[:_MAX_BLOCKS] if b.is_content]
    plans: dict[str, list[Price]] = {}
    features, title = [], None
    for at, block in enumerate(blocks):
        plan = _as_name(title.text) if title else ""
        if block.box.role != "cell" and _opens_a_plan(block, None if plan in plans else title):
            title = block
        elif block.box.level and plan in plans and not re.search(r"\d", block.text):
            title = None
        elif plan and len(block.text) <= 120 and block.box.role == "item":
            features.append(f"{plan} plan: {block.text}")
        for price in _prices_in(blocks, at, plan if title and block.index - title.index < _NAME_REACH else "", regions):
            plans.setdefault(price.plan or "", []).append(price)
    unit, term = _said_of_all(document, has_terms=any(price.billing for found in plans.values() for price in found))
    prices = [price for found in plans.values() for price in _one_for_each_term(found, unit, term)]
    for application in () if prices else of_type(document.entities, "SoftwareApplication", "WebApplication", "Product"):
        for offer in (each for own in children(application, "offers") for each in children(own, "offers") or [own]):
            prices += (p.model_copy(update={"plan": string(offer, "name")}) for p in offer_prices(offer, document))
    is_sold = any(price.amount and price.per in _RECURRING for price in prices) and not declares_an_article(document)
    return Item(name=vendor, prices=prices if is_sold else [], features=features[:_MAX_FEATURES])


def _opens_a_plan(block: HtmlBlock, unpriced: HtmlBlock | None) -> bool:
    """A title or a tier's word does, unless it is a tagline between a tier and its price."""
    name, is_title = _as_name(block.text), bool(block.box.level or block.box.is_titled)
    is_tier = bool(_TIER.fullmatch(name)) and block.box.role == "text"
    is_tagline = unpriced and _TIER.match(unpriced.text) and block.box.style != unpriced.box.style
    return bool(name) and (is_title or is_tier) and not (is_tagline and not (is_title and _TIER.match(name)))


def _prices_in(blocks: list[HtmlBlock], at: int, plan: str, regions: Regions) -> Iterator[Price]:
    """Add-ons and overage rates stand in sentences and feature lists; a plan's price begins its line or nearly so."""
    block, caption = blocks[at], blocks[at - 1].text if at and not re.search(r"\d|.{41}", blocks[at - 1].text) else ""
    if not (mentions := list(find_mentions(block.text, regions.document.currency_hint))):
        return
    following = takewhile(lambda b: not (b.box.level or re.search(r"\d|:$", b.text)), blocks[at + 1 : at + 5])
    below = " ".join(b.text for b in following if not _opens_a_plan(b, None))[:120]
    if (cell := enclosing(block, "td", "th")) and cell.parent and (column := column_of(cell)):
        heads = column[0], cell.parent.children[0]
        top, left = (regions.document.blocks[box.start].text if box is not cell else "" for box in heads)
        is_price_row = not left or _PRICING.search(left) or _term_named(left) or _unit_in(left)
        if _TIER.match(top) or (is_price_row and left):  # A column for each plan.
            plan, caption, below = _as_name(top if is_price_row else ""), left, ""
        else:
            plan, caption, below = _as_name(left), top, ""
    hooks = " ".join(f"{box.classes} {box.node.id}" for box in block.box.lineage(5) if box.end - box.start < 5)
    for mention in mentions:
        label, price = mention.before if mention.opens_line else "", as_price(mention, block.text)
        is_add_on = len(label) > 30 or _ADD_ON.search(f"{plan} {label} {mention.after}")
        if plan and mention.is_current_price and not is_add_on:
            small_print = f"{mention.after} {below if mention is mentions[-1] else ''}"
            price.plan, price.kind = plan, "from" if price.kind == "from" else "offer"
            price.per = wording.unit_after(small_print)[0] or _unit_in(caption) or price.per
            terms = _term_named(label), _term_named(hooks.replace("_", " ")), wording.billing_term(small_print)
            price.billing = next(filter(None, terms), None) or _term_named(caption)
            yield price


def _one_for_each_term(found: list[Price], page_unit: Per | None, page_term: Billing | None) -> list[Price]:
    """Settles one plan's prices against each other: "$10 a month" beside "$120 a year" is one price, said twice."""
    first, kept = found[0], dict[Billing | None, Price]()
    if first.per in ("item", "seat"):
        # An amount billed monthly is a month's price, but one billed annually may be a month's or a year's.
        first.per = page_unit or ("month" if (first.per, first.billing) == ("item", "monthly") else first.per)
    for price in found:
        if price.per == "item" and price.billing and first.per in _RECURRING:
            yearly: Per = "seat_year" if first.per.startswith("seat") else "year"
            price.per = yearly if price.amount > 6 * first.amount else first.per
        price.billing = "annual" if price.per.endswith("year") else price.billing
        if price.per in _RECURRING or (price is first and not price.amount):
            kept.setdefault(price.billing, price)
    if (unsaid := kept.get(None)) and unsaid.amount:
        unsaid.billing = page_term
        if other := kept.get("annual") or kept.get("monthly"):
            by_month = other.amount / (12 if other.per.endswith("year") else 1)
            rounding = 1.02 if other.billing == "annual" else 1
            unsaid.billing = "annual" if unsaid.amount < by_month * rounding else "monthly"
    return [price for price in kept.values() if price is unsaid or not unsaid or price.billing != unsaid.billing]


def _said_of_all(document: ParsedPage, *, has_terms: bool) -> tuple[Per | None, Billing | None]:
    """The unit and term of a note such as "All prices are per user, per month", or the term that a switch is set to."""
    notes = [line for _, line in document.layout.lines if word_pattern("plans", "all_prices").search(line[:60])][:20]
    labels = (node.text(strip=True) or node.attrs.get("value") or "" for node in document.tree.css(_CHOSEN)[:30])
    terms = [_term_named(label) for label in labels if len(label) <= 40]
    terms += () if has_terms else map(wording.billing_term, notes)
    return next(filter(None, map(_unit_in, notes)), None), next(filter(None, terms), None)


def _as_name(line: str) -> str:
    name = _BADGE.sub("", line[:80]).strip(" :–—-·|")
    is_short = 0 < len(name) <= 30 and len(name.split()) <= 4 and name[0].isalpha() and name[-1] not in ".?!"
    is_label = _PRICING.fullmatch(name) or _term_named(name) or _unit_in(name) or wording.is_lower_bound(name, "")
    return name if is_short and not is_label else ""


def _term_named(label: str) -> Billing | None:
    """The term of a label such as "Yearly (save 20%)", unless it names both."""
    named = [term for term in wording.BILLING_TERMS if word_pattern("plans", term).search(label)]
    return named[0] if len(named) == 1 else None


def _unit_in(note: str) -> Per | None:
    units = (wording.unit_after(note[word.start() :])[0] for word in re.finditer(r"\S+", note[:120]))
    return next((unit for unit in units if unit in _RECURRING), None)
