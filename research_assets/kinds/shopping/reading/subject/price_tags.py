"""What a shop's page shows: its amounts, each with what the markup says of it, and its buttons and words on stock."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import islice, takewhile

from selectolax.lexbor import LexborNode

from research_assets.kinds.shopping.models.page import Price
from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.elements import ancestors, hooks_of
from research_assets.kinds.shopping.reading.money import wording
from research_assets.kinds.shopping.reading.money.amounts import NUMBER, RAISED_CENTS, parse_amount
from research_assets.kinds.shopping.reading.money.currencies import page_currency
from research_assets.kinds.shopping.reading.money.figures import Figure
from research_assets.kinds.shopping.reading.money.prices import AmountInContext, as_price, find_mentions

_MAX_TAGS = 400
_MAX_DEPTH = 60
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
_CART = 'form[action*="cart"], form[class*="cart"], a[href*="/cart"], a[href*="/basket"], a[href*="/checkout"]'
_CONTROLS = ":is([class*=add i],[id*=add i],button,input,form)"
_ADDS_TO_CART = re.compile(r"add[-_]?to[-_]?(?:cart|basket|bag)|cart/add|^button .*buy", re.IGNORECASE)
_HIDING_CLASS = re.compile(r"^(?!.*\b(?:sm|md|lg|xl)[:-])(?:.* )?(?:hidden|hide|d-none|is-hidden)(?: |$)")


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


def price_tags(document: ParsedPage, span: range) -> list[PriceTag]:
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


def leads_away(node: LexborNode) -> bool:
    return node.tag == "a" and not _SAME_PAGE_LINK.search((node.attrs.get("href") or "#")[:500])


def _marks(node: LexborNode) -> frozenset[str]:
    is_struck = "line-through" in (node.attrs.get("style") or "")
    shown = {"struck": is_struck, "hidden": is_hidden(node), "in_a_link": leads_away(node)}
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


class BuyBox:
    """Offsets are into the document's text."""

    def __init__(self, document: ParsedPage) -> None:
        self.document, self.start = document, document.heading_offset
        self.reach = range(max(self.start - 1500, 0), self.start + (8000 if document.heading else 20_000))
        self._labels = {at: line for at, line in document.layout.lines if at in self.reach and len(line) <= 60}

    @cached_property
    def end(self) -> int:
        """Where the first heading over other products stands, or the text ends."""
        below = range(self.start + 1, self.reach.stop)
        return min(self.labelled("other_products", below), default=len(self.document.text))

    @cached_property
    def buttons(self) -> list[int]:
        """Those that buy, by their words or, in any language, by their names in the markup."""
        if worded := [at for at, line in self.labelled("buy").items() if len(line) <= 35]:
            return worded
        controls = islice(filter(_adds_to_cart, self.document.tree.css(_CONTROLS)[:1000]), 20)
        offsets = (next(filter(None, map(self.document.layout.offset_of, ancestors(each, 4))), -1) for each in controls)
        return [at for at in offsets if at in self.reach]

    @cached_property
    def has_cart(self) -> bool:
        """An article has "Buy now" links too, but no cart of its own."""
        return bool(self.buttons) and self.document.tree.css_first(_CART) is not None

    @property
    def has_cart_at_heading(self) -> bool:
        """A button there does more than say "Buy now", as an article's link to a shop may."""
        near = (at for at in self.buttons if -200 <= at - self.start <= 1500)
        return any(not find_phrase(self._labels.get(at, ""), "buy_link") for at in near)

    def labelled(self, purpose: str, span: range | None = None) -> dict[int, str]:
        """The short lines that hold a phrase of the list, by offset."""
        reach = self.reach if span is None else span
        return {at: line for at, line in self._labels.items() if at in reach and find_phrase(line, purpose)}

    def stock_near(self, offset: int) -> bool | None:
        """What the lines around a price say of stock. Themes hide both answers in the markup, and sizes differ."""
        sold_out = self._shown_near(offset, "sold_out")
        in_stock = [line for line in self._shown_near(offset, "in_stock") if line not in sold_out]
        if not sold_out:
            return True if in_stock else None
        return None if in_stock or self._shown_near(offset, "buy") else False

    def seller_near(self, offset: int) -> str | None:
        found = (
            line[label.end() :]
            for line in self._shown_near(offset, "sold_by")
            if (label := find_phrase(line, "sold_by"))
        )
        return re.split(r" (?:and|und|et|y) |[|(]", next(found, ""))[0].strip(" :.") or None

    def _shown_near(self, offset: int, purpose: str) -> list[str]:
        lines = self.labelled(purpose, range(offset - 200, min(offset + 600, self.end)))
        element_at = self.document.layout.element_at
        return [line for at, line in lines.items() if not any(map(is_hidden, ancestors(element_at(at), 12)))]


def find_phrase(text: str, purpose: str) -> re.Match[str] | None:
    """The first phrase of a list of `data/shops.toml` in the text."""
    return wording.pattern(f"{wording.WORD_START}<{purpose}>{wording.WORD_END}", "shops").search(text.lower())


def is_hidden(node: LexborNode) -> bool:
    """A class such as "hidden md:block" shows on a wide screen."""
    attributes = node.attributes
    is_styled = "display:none" in (attributes.get("style") or "").replace(" ", "")
    is_named = _HIDING_CLASS.match((attributes.get("class") or "")[:300])
    return node.tag != "body" and bool(node.tag == "select" or "hidden" in attributes or is_styled or is_named)


def _adds_to_cart(node: LexborNode) -> bool:
    attributes = node.attributes
    names = f"{node.tag} {hooks_of(node)[:300]} {attributes.get('name')} {attributes.get('action')}"
    return bool(_ADDS_TO_CART.search(names) or find_phrase((attributes.get("value") or "")[:60], "buy"))
