"""The current price of the one thing that a shop or hotel page sells.

Structured data says which amount is the subject's, and the visible page says whether it still holds. Each shown
amount is weighed by its markup, its words and its place; agreeing with the structured data weighs most.
"""

from urllib.parse import urlsplit

from research_assets.reading.document import Document, text_of
from research_assets.reading.money import wording
from research_assets.reading.structured import Entity, children, of_type, string
from research_assets.reading.subject.buy_box import BuyBox, find_buy_box, names_the_page, seller_near, stock_near
from research_assets.reading.subject.offers import LODGING_TYPES, as_nightly_rate, meta_prices, offer_prices
from research_assets.reading.subject.price_tags import Mark, PriceTag, price_tags
from research_assets.reading.word_lists import word_pattern
from research_assets.schema.page import Price

_PRODUCT_TYPES = ("Product", "ProductGroup", "IndividualProduct", "ProductModel", "Book", "Vehicle", "Car", "VideoGame")
_ARTICLE_TYPES = ("Article", "NewsArticle", "BlogPosting", "ReviewNewsArticle", "TechArticle")
_MARK_WEIGHTS = {
    Mark.PRICE: 2.0,
    Mark.CURRENT: 1.0,
    Mark.REGULAR: -0.5,
    Mark.SIDE_COST: -3.0,
    Mark.HIDDEN: -2.0,
    Mark.CHROME: -4.0,
    Mark.ELSEWHERE: -5.0,
}
_AGREEMENT = 4.0
_CREDIBLE = 3.5
"""The weight that a shown amount needs to be believed."""
_CONVINCING = 6.0
"""The weight that it needs to overrule structured data that the page shows nowhere."""
_SIDE_BY_SIDE = 40


def subject_prices(document: Document) -> list[Price]:
    """The main price, then other sellers' and variants'. Empty for a page that does not sell one thing."""
    box = find_buy_box(document)
    if hotel := _main_entity(of_type(document.entities, *LODGING_TYPES), box, document):
        return _hotel_rate(offer_prices(hotel, document), box, document)
    stated = _stated_prices(box, document)
    if _is_article(document) and not (stated and box.buy_buttons):
        return []
    if stated or ((_declares_a_product(document) or box.buy_buttons) and not _is_home_page(document)):
        return _shop_prices(stated, box, document)
    return _hotel_rate([], box, document) if box.book_buttons else []


def _stated_prices(box: BuyBox, document: Document) -> list[Price]:
    products = [entity for entity in of_type(document.entities, *_PRODUCT_TYPES) if not _is_reviewed(entity, document)]
    main = _main_entity(products, box, document)
    # Themes and plug-ins each describe the product, and only one of them may have its price.
    twins = [each for each in products if main and string(each, "name") == string(main, "name")][:5]
    loose = of_type(document.entities, "Offer", "AggregateOffer")
    holders = twins + (loose if len(loose) == 1 and (main or not products) else [])
    return next(filter(None, (offer_prices(holder, document) for holder in holders)), None) or meta_prices(document)


def _main_entity(entities: list[Entity], box: BuyBox, document: Document) -> Entity | None:
    """The entity that the title or the heading names, or the only one if it has no name."""
    heading = text_of(box.heading).lower()

    def fit(entity: Entity) -> float:
        name = (string(entity, "name") or "")[:300]
        if not name:
            return 0.5 if len(entities) == 1 else 0.0
        return 2.0 if name.lower() == heading else names_the_page(name, document)

    best = max(entities[:200], key=fit, default=None)
    return best if best is not None and fit(best) >= (0.3 if len(entities) == 1 else 0.6) else None


def _is_reviewed(product: Entity, document: Document) -> bool:
    """A review comes before the product that it holds; a shop's product comes before its reviews."""
    first = next(iter(of_type(document.entities[:20], "Review", *_PRODUCT_TYPES)), {})
    return any(reviewed is product for reviewed in children(first, "itemReviewed"))


def _is_article(document: Document) -> bool:
    return bool(of_type(document.entities, *_ARTICLE_TYPES)) and not _declares_a_product(document)


def _declares_a_product(document: Document) -> bool:
    return "product" in document.meta.get("og:type", "").lower()


def _is_home_page(document: Document) -> bool:
    try:
        address = urlsplit(document.url)
    except ValueError:
        return False
    return len(address.path.strip("/")) <= 2 and not address.query


def _shop_prices(stated: list[Price], box: BuyBox, document: Document) -> list[Price]:
    tags = [tag for tag in price_tags(document, box.heading) if tag.price.amount]
    current = [tag for tag in tags if _is_current(tag)]
    best = max(current, key=lambda tag: _weight(tag, box) + _AGREEMENT * bool(_twin(tag, stated)), default=None)
    if best is not None:
        best = _reduced_beside(best, current) or best
        twin = _twin(best, stated)
        needed = _CREDIBLE - _AGREEMENT if twin else _CONVINCING if stated else _CREDIBLE
        if _weight(best, box) >= needed:
            main = _as_offer(best, twin or next(iter(stated), None), box, document)
            return [main, *(price for price in stated if twin and price is not twin)]
    struck = {tag.price.amount for tag in tags if Mark.STRUCK in tag.marks and Mark.ELSEWHERE not in tag.marks}
    return [price for price in stated if price.amount not in struck]


def _is_current(tag: PriceTag) -> bool:
    return Mark.STRUCK not in tag.marks and tag.mention.is_current_price


def _twin(tag: PriceTag, stated: list[Price]) -> Price | None:
    return next((price for price in stated if abs(price.amount - tag.price.amount) < 0.011), None)


def _weight(tag: PriceTag, box: BuyBox) -> float:
    weight = sum(value for mark, value in _MARK_WEIGHTS.items() if mark in tag.marks)
    return weight + _weight_of_words(tag) + _weight_of_place(tag.offset, box)


def _weight_of_words(tag: PriceTag) -> float:
    """A shop's price stands alone or behind a label, not in a sentence."""
    before, after = tag.mention.before, tag.mention.after
    weight = 1.0 if len(before) + len(after) <= 25 else -1.5 if len(before) + len(after) > 60 else 0.0
    if _is_list_price(tag):
        weight -= 1.0
    elif word_pattern("shops", "current_price").search(before[-20:]):
        weight += 1.0
    return weight - (2.5 if tag.price.per in ("month", "week") else 0.0)


def _weight_of_place(offset: int, box: BuyBox) -> float:
    """Prices follow the heading closely, and the button follows them."""
    distance = offset - box.start if offset >= box.start else 4 * (box.start - offset)
    weight = 4.0 / (1 + distance / 500) if box.heading else 1.5
    if any(-100 <= button - offset <= 500 for button in box.buy_buttons + box.book_buttons):
        weight += 1.0
    return weight - (2.0 if offset > box.end else 0.0)


def _is_list_price(tag: PriceTag) -> bool:
    return bool(word_pattern("shops", "list_price").search(f"{tag.mention.before[-25:]} {tag.mention.after[:12]}"))


def _reduced_beside(tag: PriceTag, current: list[PriceTag]) -> PriceTag | None:
    """A style sheet may strike a price out. The lower one beside it then gives it away."""
    for other in current:
        gap = max(other.offset - tag.mention.figure.end, tag.offset - other.mention.figure.end)
        is_alike = (other.price.currency, other.price.per) == (tag.price.currency, tag.price.per)
        is_lower = tag.price.amount * 0.2 < other.price.amount < tag.price.amount
        is_plain = not other.marks & (Mark.SIDE_COST | Mark.HIDDEN | Mark.ELSEWHERE | Mark.REGULAR)
        is_marked = Mark.CURRENT in other.marks or Mark.REGULAR in tag.marks or _is_list_price(tag)
        if gap <= _SIDE_BY_SIDE and is_alike and is_lower and is_plain and is_marked and Mark.CURRENT not in tag.marks:
            return other
    return None


def _as_offer(tag: PriceTag, stated: Price | None, box: BuyBox, document: Document) -> Price:
    in_stock = stated.in_stock if stated else None
    return tag.price.model_copy(
        update={
            "kind": "from" if tag.price.kind == "from" else "offer",
            "currency": tag.price.currency or (stated.currency if stated else None),
            "in_stock": stock_near(tag.offset, box, document) if in_stock is None else in_stock,
            "seller": seller_near(tag.offset, box, document) or (stated.seller if stated else None),
        }
    )


def _hotel_rate(stated: list[Price], box: BuyBox, document: Document) -> list[Price]:
    """The lowest rate by the night that the page shows for this hotel, unless its structured data has one."""
    if stated:
        return stated
    rates = [
        tag.price
        for tag in price_tags(document, box.heading)
        if tag.price.amount and _is_current(tag) and _is_room_rate(tag, box, document)
    ]
    alike = [rate for rate in rates if (rate.currency, rate.per) == (rates[0].currency, rates[0].per)]
    return [as_nightly_rate(min(alike, key=lambda rate: rate.amount))] if alike else []


def _is_room_rate(tag: PriceTag, box: BuyBox, document: Document) -> bool:
    line = f"{tag.mention.before} {tag.mention.after}"
    if tag.marks & (Mark.ELSEWHERE | Mark.CHROME | Mark.SIDE_COST) or tag.offset > box.end:
        return False
    if wording.mentions(line, "hotel_extras"):
        return False
    next_line = document.text[tag.mention.figure.end : tag.mention.figure.end + 30].replace("\n", " ")
    return "night" in (tag.price.per, wording.unit_after(next_line)[0])
