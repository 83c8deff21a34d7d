"""The amounts that a shop's page may be asking for its subject, each with the signals that the ranker weighs.

Structured data says which amount is the subject's, and the visible page says whether it still holds.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import islice, takewhile

from selectolax.lexbor import LexborNode

from research_assets.kinds.shopping.models.page import Price
from research_assets.kinds.shopping.reading.declared import as_nightly_rate
from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.elements import hooks_of
from research_assets.kinds.shopping.reading.money import wording
from research_assets.kinds.shopping.reading.money.amounts import NUMBER, RAISED_CENTS, parse_amount
from research_assets.kinds.shopping.reading.money.currencies import page_currency
from research_assets.kinds.shopping.reading.money.figures import Figure
from research_assets.kinds.shopping.reading.money.prices import AmountInContext, as_price, find_mentions
from research_assets.kinds.shopping.reading.scorer import Signals
from research_assets.kinds.shopping.reading.subject.regions import BuyBox, Regions, find_phrase, is_hidden
from research_assets.text.markup import ancestors

_MAX_TAGS, _MAX_RIVALS, _MAX_DEPTH = 400, 60, 60
_BARE_NUMBER = re.compile(
    rf"^(?P<label>[^\d\n:]{{2,20}}: ?)?(?P<number>{NUMBER}(?:{RAISED_CENTS.pattern}|(?P<dash>[.,:] ?[-–])| ?[-–])?)"
    r"(?P<sign> ?[^\d\s%]{1,6})?$",
    re.MULTILINE,
)
_SAME_PAGE_LINK = re.compile(r"^(?:[#?]|javascript:)|\.(?:jpe?g|png|webp)(?:\?|$)")
# Matched against the words of an element's tag, classes and id, which are code, and so mostly English on any page.
_NAMES = {
    "named_price": r"price|preis|prix|precio|prezzo|preco|prijs|\bpris|\bcena|\bamount|\bmoney|\bcost\b",
    "named_current": r"^ins\b|\b(?:current|final|sales?|special|now|new|actual|our|offer|deal|selling|main|promo"
    r"|discounted)(?:price)?\b",
    "named_regular": r"\b(?:regular|normal|list|retail|standard|base|full|initial|excluding|excl|net)(?:price)?\b",
    "named_former": r"\b(?:old|was|original|orig|previous|prev|before|former|compare|rrp|msrp|uvp|mrp)(?:price)?\b",
    "named_count": r"\b(?:qty|quantity|count|rating|reviews?|percent|sku)\b",
    "named_side_cost": r"\b(?:shipping|delivery|postage|savings?|saved?|unit price|price unit|per unit|ppu|financ\w+"
    r"|install?ments?|monthly|klarna|afterpay|affirm|coupon|voucher|warranty|insurance|deposit|subtotal|points)\b",
    "in_an_option": r"^label\b",
    "emphasized": r"^(?:b|strong|big|h2|h3)\b",
    "struck": r"^(?:del|s)\b|strike|crossed|line ?through|streich|barre|tachado",
    "in_site_furniture": r"^(?:nav|footer|dialog)\b|\b(?:mini ?(?:cart|basket|bag)|cart (?:drawer|dropdown|preview)"
    r"|mega ?menu|navbar|(?:site|page|global|main) footer|newsletter|filters?|facets?|announcement"
    r"|cookie|modal|popup)\b",
    "among_other_products": r"\b(?:related|recommend\w*|similar|up ?sells?|cross ?sells?|recently|sponsored"
    r"|accessor\w+|carousel|bundle|also|suggest\w*)\b",
}
_INHERITED = {"hidden", "in_a_link", "in_site_furniture", "among_other_products"}
_NOT_THE_SUBJECTS = {"among_other_products", "in_a_link", "in_site_furniture", "named_side_cost", "hidden"}


@dataclass(frozen=True, eq=False)
class PriceTag:
    mention: AmountInContext
    text: str
    """The page's text, which the mention points into."""
    marks: set[str]
    path: list[LexborNode]
    """The elements around the amount, innermost first, below the one that also holds the page's heading."""

    @cached_property
    def price(self) -> Price:
        return as_price(self.mention, self.text)

    @property
    def offset(self) -> int:
        return self.mention.figure.start

    @cached_property
    def is_current(self) -> bool:
        return "struck" not in self.marks and self.mention.is_current_price

    @cached_property
    def style(self) -> list[object]:
        """What the amounts of one list have in common."""
        markup = ((node.tag, (node.attrs.get("class") or "").split()[:1]) for node in self.path[:4])
        return [bool(self.mention.before), self.mention.opens_line, *markup]

    def is_labelled(self, purpose: str) -> bool:
        """Words between two amounts on a line follow the first, unless a colon hands them to the second."""
        before, after = self.mention.before, self.mention.after
        leads = before[-25:] if self.mention.opens_line or ":" in before[-3:] else ""
        follows = "" if after.rstrip().endswith(":") else after[:16]
        return bool(find_phrase(f"{leads} | {follows}", purpose))


@dataclass(frozen=True, eq=False)
class Asking:
    price: Price
    offset: int | None
    """Where the page shows the price, if it does."""
    declared: Sequence[Price]
    """What the page's data states, with other sellers' and variants' prices."""

    def prices(self, box: BuyBox) -> list[Price]:
        """The price with its stock and seller. The other declared prices follow if the data agrees with it."""
        twin = _twin(self.price, self.declared)
        stated, at = twin or next(iter(self.declared), self.price), self.offset or box.start
        # Markup is often left at "in stock" by a theme, so a page that says sold out is believed.
        shown = box.stock_near(at)
        offer = {
            "kind": "from" if self.price.kind == "from" else "offer",
            "currency": self.price.currency or stated.currency,
            "in_stock": shown if shown is False or stated.in_stock is None else stated.in_stock,
            "seller": box.seller_near(at) or stated.seller,
        }
        return [self.price.model_copy(update=offer), *(price for price in self.declared if twin and price is not twin)]


def propose_prices(regions: Regions, declared: list[Price]) -> dict[Asking, Signals]:
    """The current amounts around the heading, and the one that the page's data states."""
    box = regions.buy_box
    tags = [tag for tag in _price_tags(regions.document, box.reach) if tag.price.amount]
    current = sorted((tag for tag in tags if tag.is_current), key=lambda tag: abs(tag.offset - box.start))[:_MAX_RIVALS]
    own = [tag for tag in current if not tag.marks & _NOT_THE_SUBJECTS]
    rivals: dict[Asking, Signals] = {}
    for tag in tags:
        is_twin = bool(_twin(tag.price, declared))
        # The recommended price is the one to pay where the page shows no other.
        if tag in current or not (own or declared or "struck" in tag.marks or not tag.is_labelled("list_price")):
            signals = _by_words(tag) | _by_place(tag, regions) | _by_rivals(tag, own) | dict.fromkeys(tag.marks, 1)
            signals |= {"declared": is_twin, "another_is_declared": bool(declared) and not is_twin}
            rivals[Asking(tag.price, tag.offset, declared)] = signals
    if declared:
        is_shown = any(_twin(tag.price, declared) for tag in current)
        struck = [tag.price for tag in tags if "struck" in tag.marks and not is_shown]
        replaced = [asking.price for asking, signals in rivals.items() if signals["marked_down"]]
        is_former = bool(_twin(declared[0], struck + replaced))
        rivals[Asking(declared[0], None, declared)] = {"only_in_the_data": 1, "shown_as_former": is_former}
    return rivals


def _by_words(tag: PriceTag) -> Signals:
    before, after = tag.mention.before, tag.mention.after
    is_labelled = bool(find_phrase(before[-20:], "current_price")) and tag.price.per == "item"
    return {
        "shown": 1,
        "stands_alone": len(before + after) <= 25,
        "after_words": 0 if is_labelled or tag.price.kind == "from" else min(len(re.findall(r"\w\w+", before)), 2) / 2,
        "labelled_current": is_labelled and not tag.is_labelled("list_price"),
        "labelled_conditional": tag.is_labelled("conditional_price"),
        "labelled_threshold": "named_price" not in tag.marks and bool(find_phrase(f"{before} {after}", "threshold")),
        "by_the_night": tag.price.per == "night",
        "recurring": tag.price.per in ("month", "week"),
    }


def _by_place(tag: PriceTag, regions: Regions) -> Signals:
    """Prices follow the heading closely, and the button follows them."""
    box, has_heading = regions.buy_box, regions.document.heading is not None
    distance, between = tag.offset - box.start, tag.text[box.start : tag.offset]
    holder = next((node for node in tag.path[1:3] if node.css_first("a[href]")), None)
    links = [link.text(strip=True) for link in holder.css("a[href]")[:4] if _leads_away(link)] if holder else []
    # A link to the subject's maker or its reviews names no other product.
    others = tuple(text for text in links if re.match(r"[A-Z]\S* [A-Z\d]", text) and text not in regions.headline)
    has_no_prose = -200 <= distance <= 800 and all(len(line) < 150 for line in between.split("\n")[1:])
    return {
        "near_the_heading": 1 / (1 + max(distance, -4 * distance) / 500) if has_heading else 0.4,
        "right_at_the_heading": has_no_prose and has_heading,
        "before_a_button": any(-100 <= button - tag.offset <= 500 for button in box.buttons),
        "below_a_subheading": regions.first_subheading < tag.offset - 10,
        "in_a_teaser": bool(tag.path) and regions.is_in_teaser(tag.path[0]),
        "in_an_aside": any(node.tag in ("aside", "header") for node in tag.path),
        "after_a_link": between.rstrip().endswith(tuple(filter(None, links))),
        "after_another_name": between.rstrip().endswith(others) or bool(others and find_phrase(between, "sold_out")),
    }


def _by_rivals(tag: PriceTag, own: list[PriceTag]) -> Signals:
    """A style sheet may strike a price out. The lower one beside it then gives it away."""
    amount, figure = tag.price.amount, tag.mention.figure
    gaps = {other: max(other.offset - figure.end, figure.start - other.mention.figure.end) for other in own}
    beside = [other for other in own if gaps[other] <= 40 and other.price.per == tag.price.per]
    lower = [each for each in beside if 0.2 < each.price.amount / amount < 1 and each.price.currency == figure.currency]
    lower = [o for o in lower if not (o.marks & {"unsigned", "in_an_option"} or o.is_labelled("conditional_price"))]
    is_cell = any(node.tag == "td" for node in tag.path[:1])  # of prices by quantity
    series = {other.price.amount for other in own if other.style == tag.style}
    return {
        "the_first_amount": bool(own) and own[0].price.amount == amount,
        "marked_down": any(_currentness(other) > _currentness(tag) for other in lower),
        "beside_a_lower_amount": not is_cell and any(gaps[each] <= 1 and not each.mention.after for each in lower),
        "far_below_an_earlier_amount": any(o.offset < tag.offset and o.price.amount > 4 * amount for o in own[:3]),
        "in_a_series": len(series) >= 3,
    }


def _currentness(tag: PriceTag) -> int:
    is_former = bool(tag.marks & {"named_former", "named_regular"}) or tag.is_labelled("list_price")
    return -1 if is_former else "named_current" in tag.marks


def _twin(price: Price, declared: Sequence[Price]) -> Price | None:
    return next((each for each in declared if abs(each.amount - price.amount) < 0.011), None)


def lowest_rate(box: BuyBox, *, is_hotel: bool) -> list[Price]:
    """The lowest rate by the night that a page shows for its own rooms. A hotel's "from" price counts as one."""
    text, rates = box.document.text, []
    for tag in _price_tags(box.document, range(box.end)):
        end, mention = tag.mention.figure.end, tag.mention
        label = mention.before or text[max(tag.offset - 30, 0) : tag.offset].rstrip().rpartition("\n")[2]
        # Cards put the unit on the next line.
        per = wording.unit_after(text[end : end + 60].replace("\n", " "))[0] or tag.price.per
        is_lead = is_hotel and (tag.price.kind, per) == ("from", "item") and 0 <= tag.offset - box.start <= 600
        is_own = not (tag.marks & _NOT_THE_SUBJECTS or find_phrase(f"{label} {mention.after[:30]}", "hotel_extras"))
        is_label = is_hotel or len(mention.before + mention.after) <= 45  # A sentence is as likely to be an article's.
        if (per == "night" or is_lead) and is_own and is_label and tag.is_current and tag.price.amount:
            rates.append(as_nightly_rate(tag.price.model_copy(update={"per": per})))
    return sorted((rate for rate in rates if rate.currency == rates[0].currency), key=lambda rate: rate.amount)[:1]


def _price_tags(document: ParsedPage, span: range) -> list[PriceTag]:
    """The amounts in a span of the text. What surrounds the heading as well describes no one amount."""
    text = document.text
    shared = {node.mem_id for node in ancestors(document.heading, _MAX_DEPTH)} if document.heading else set()
    signed = {each.figure.start: each for each in islice(find_mentions(text, document.currency_hint, span), _MAX_TAGS)}
    tags = []
    for start, mention in sorted((dict(_bare_numbers(document)) | signed).items()):
        # The sign may stand outside a strike-through, so the digits say where the amount is.
        digit = next(at for at in range(start, mention.figure.end) if text[at].isdecimal())
        around = ancestors(document.layout.element_at(digit), _MAX_DEPTH)
        path = list(takewhile(lambda node: node.mem_id not in shared and node.tag != "body", around))
        tags.append(PriceTag(_with_label_above(mention, text), text, set() if start in signed else {"unsigned"}, path))
    amounts_in = Counter(node.mem_id for tag in tags for node in tag.path)
    marks = {key: _marks(node) for key, node in {node.mem_id: node for tag in tags for node in tag.path}.items()}
    for tag in tags:
        for level, node in enumerate(tag.path):
            # A box around two amounts, such as "price--compare", describes neither.
            is_own = level < 3 and amounts_in[node.mem_id] == 1
            kept = _INHERITED | {"named_price" if level < 3 else "", "struck" if node.tag in ("del", "s") else ""}
            tag.marks.update(marks[node.mem_id] if is_own else marks[node.mem_id] & kept)
    return tags


def _leads_away(node: LexborNode) -> bool:
    return node.tag == "a" and not _SAME_PAGE_LINK.search((node.attrs.get("href") or "#")[:500])


def _marks(node: LexborNode) -> frozenset[str]:
    is_struck = "line-through" in (node.attrs.get("style") or "")
    shown = {"struck": is_struck, "hidden": is_hidden(node), "in_a_link": _leads_away(node)}
    return _named(f"{node.tag} {hooks_of(node)[:300]}").union(filter(shown.get, shown))


@lru_cache(maxsize=4096)
def _named(names: str) -> frozenset[str]:
    words = " ".join(re.findall(r"^h\d|[A-Z]?[a-z]+|[A-Z]+(?![a-z])", names)).lower()
    return frozenset(mark for mark, pattern in _NAMES.items() if re.search(pattern, words))


def _with_label_above(mention: AmountInContext, text: str) -> AmountInContext:
    """A label in a block of its own, such as "Shipping:" or "Was", still belongs to the amount under it."""
    if mention.before or not mention.opens_line:
        return mention
    start = mention.figure.start
    label = text[max(start - wording.REACH, 0) : start].rstrip().rpartition("\n")[2]
    is_bare_word = len(label.split()) <= 2 and (wording.is_former_price(label, "") or wording.is_lower_bound(label, ""))
    return replace(mention, before=label) if label.endswith(":") or is_bare_word else mention


def _bare_numbers(document: ParsedPage) -> Iterator[tuple[int, AmountInContext]]:
    """Lines by the heading that are a number with no known currency, and yet are named or written as a price."""
    start, text = document.heading_offset, document.text
    end = (text + "\n").find("\n", min(start + 1000, len(text))) if document.heading else 0
    for line in _BARE_NUMBER.finditer(text, max(start - 100, 0), end):
        at, label, sign = line.start("number"), line["label"] or "", line["sign"] or ""
        marks = {mark for node in ancestors(document.layout.element_at(at), 2) for mark in _marks(node)}
        is_labelled = find_phrase(label, "current_price") or find_phrase(label, "list_price")
        # "12 sold" and "Size: 12" are no prices, whatever box they stand in.
        is_count = "named_count" in marks or (line["number"].isdecimal() and sign)
        is_price = is_labelled if label else line["dash"] or "named_price" in marks
        if is_price and not is_count and (amount := parse_amount(line["number"])):
            figure = Figure(amount, None if sign else page_currency(document.currency_hint), *line.span("number"))
            yield at, AmountInContext(figure, label, sign, opens_line=True)
