"""The amounts that a shop's page may be asking for its subject, each with the signals that the ranker weighs.

Structured data says which amount is the subject's, and the visible page says whether it still holds.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from research_assets.kinds.shopping.models.page import Price
from research_assets.kinds.shopping.reading.declared import as_nightly_rate
from research_assets.kinds.shopping.reading.money.wording import unit_after
from research_assets.kinds.shopping.reading.scorer import Signals
from research_assets.kinds.shopping.reading.subject.price_tags import (
    BuyBox,
    PriceTag,
    find_phrase,
    leads_away,
    price_tags,
)
from research_assets.kinds.shopping.reading.subject.regions import Regions

_MAX_RIVALS = 60
_NOT_THE_SUBJECTS = {"among_other_products", "in_a_link", "in_site_furniture", "named_side_cost", "hidden"}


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


def propose_prices(regions: Regions, box: BuyBox, declared: list[Price]) -> dict[Asking, Signals]:
    """The current amounts around the heading, and the one that the page's data states."""
    document = regions.document
    tags = [tag for tag in price_tags(document, box.reach) if tag.price.amount]
    current = sorted((tag for tag in tags if tag.is_current), key=lambda tag: abs(tag.offset - box.start))[:_MAX_RIVALS]
    own = [tag for tag in current if not tag.marks & _NOT_THE_SUBJECTS]
    is_confirmed = any(_twin(tag.price, declared) for tag in current)
    rivals: dict[Asking, Signals] = {}
    for tag in tags:
        is_twin = bool(_twin(tag.price, declared))
        # The recommended price is the one to pay where the page shows no other.
        if tag in current or not (own or declared or "struck" in tag.marks or not tag.is_labelled("list_price")):
            signals = _by_words(tag) | _by_place(tag, regions, box) | _by_rivals(tag, own) | dict.fromkeys(tag.marks, 1)
            signals |= {"declared": is_twin, "another_is_declared": bool(declared) and not is_twin}
            rivals[Asking(tag.price, tag.offset, declared)] = signals
    if declared:
        is_struck = any("struck" in tag.marks and _twin(tag.price, declared[:1]) for tag in tags) and not is_confirmed
        is_replaced = any(each.get("marked_down") and _twin(at.price, declared[:1]) for at, each in rivals.items())
        rivals[Asking(declared[0], None, declared)] = {
            "only_in_the_data": 1,
            "shown_as_former": is_struck or is_replaced,
        }
    return rivals


def _by_words(tag: PriceTag) -> Signals:
    before, after = tag.mention.before, tag.mention.after
    is_labelled = bool(find_phrase(before[-20:], "current_price")) and tag.price.per == "item"
    return {
        "shown": 1,
        "stands_alone": len(before + after) <= 25,
        "in_a_sentence": len(before + after) > 60 and bool(before),
        "after_words": 0 if is_labelled or tag.price.kind == "from" else min(len(re.findall(r"\w\w+", before)), 2) / 2,
        "labelled_current": is_labelled and not tag.is_labelled("list_price"),
        "labelled_list_price": tag.is_labelled("list_price"),
        "labelled_conditional": tag.is_labelled("conditional_price"),
        "labelled_threshold": "named_price" not in tag.marks and bool(find_phrase(f"{before} {after}", "threshold")),
        "by_the_night": tag.price.per == "night",
        "recurring": tag.price.per in ("month", "week"),
    }


def _by_place(tag: PriceTag, regions: Regions, box: BuyBox) -> Signals:
    """Prices follow the heading closely, and the button follows them."""
    distance = tag.offset - box.start
    between = tag.text[box.start : tag.offset]
    holder = next((node for node in tag.path[1:3] if node.css_first("a[href]")), None)
    links = [link.text(strip=True) for link in holder.css("a[href]")[:4] if leads_away(link)] if holder else []
    # A link to the subject's maker or its reviews names no other product.
    others = tuple(text for text in links if re.match(r"[A-Z]\S* [A-Z\d]", text) and text not in regions.headline)
    has_no_prose = -200 <= distance <= 800 and all(len(line) < 150 for line in between.split("\n")[1:])
    return {
        "near_the_heading": 1 / (1 + max(distance, -4 * distance) / 500) if regions.heading else 0.4,
        "right_at_the_heading": has_no_prose and regions.heading is not None,
        "before_a_button": any(-100 <= button - tag.offset <= 500 for button in box.buttons),
        "below_other_products": tag.offset > box.end,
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
    for tag in price_tags(box.document, range(box.end)):
        end, mention = tag.mention.figure.end, tag.mention
        label = mention.before or text[max(tag.offset - 30, 0) : tag.offset].rstrip().rpartition("\n")[2]
        per = unit_after(text[end : end + 60].replace("\n", " "))[0] or tag.price.per  # Cards put it on the next line.
        is_lead = is_hotel and (tag.price.kind, per) == ("from", "item") and 0 <= tag.offset - box.start <= 600
        is_own = not (tag.marks & _NOT_THE_SUBJECTS or find_phrase(f"{label} {mention.after[:30]}", "hotel_extras"))
        is_label = is_hotel or len(mention.before + mention.after) <= 45  # A sentence is as likely to be an article's.
        if (per == "night" or is_lead) and is_own and is_label and tag.is_current and tag.price.amount:
            rates.append(as_nightly_rate(tag.price.model_copy(update={"per": per})))
    return sorted((rate for rate in rates if rate.currency == rates[0].currency), key=lambda rate: rate.amount)[:1]
