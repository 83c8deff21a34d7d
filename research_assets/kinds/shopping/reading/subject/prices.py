"""The current price of the one thing that a shop or hotel page sells.

Structured data says which amount is the subject's, and the visible page says whether it still holds. Each shown
amount is weighed by its markup, its words and its place; agreeing with the structured data weighs most.
"""

from dataclasses import dataclass

from research_assets.kinds.shopping.models.page import Price
from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.elements import holding
from research_assets.kinds.shopping.reading.structured import Entity, children, of_type, string
from research_assets.kinds.shopping.reading.subject.buy_box import BuyBox, has_cart, seller_near, stock_near
from research_assets.kinds.shopping.reading.subject.declarations import (
    LODGING_TYPES,
    PRODUCT_TYPES,
    declares_a_product,
    declares_an_article,
    names_the_page,
)
from research_assets.kinds.shopping.reading.subject.headlines import is_home_page
from research_assets.kinds.shopping.reading.subject.hotel_rates import shown_rate
from research_assets.kinds.shopping.reading.subject.offers import meta_prices, offer_prices
from research_assets.kinds.shopping.reading.subject.price_marks import Mark
from research_assets.kinds.shopping.reading.subject.price_tags import PriceTag, price_tags
from research_assets.kinds.shopping.reading.subject.price_weights import (
    amounts_in_code,
    is_a_neighbours,
    is_one_of_many,
    is_tag_of_heading,
    reduced_beside,
    weight,
)
from research_assets.kinds.shopping.reading.subject.scripted_prices import scripted_prices
from research_assets.text.error_titles import is_error_title

_AGREEMENT = 4.0
_UNRIVALLED = 0.5
_CREDIBLE = 3.0
"""The weight that a shown amount needs to be believed, on a page that sells or as the tag of its heading."""
_LIKELY = 5.0
"""The weight that it needs on a shop's page that has no button to buy."""
_CONVINCING = 6.0
"""The weight that it needs to overrule structured data, or where nothing else shows that the page is a shop's."""
_SHOP_FURNITURE = ",".join(holding(where, "cart", "basket", "checkout") for where in ("href", "class", "id"))


@dataclass(frozen=True)
class Asking:
    """What a page asks for its subject."""

    prices: list[Price]
    """The main price, then other sellers' and variants'. Empty for a page that does not sell one thing."""
    tag: PriceTag | None = None
    """Where the page shows the main price, if it does."""
    is_at_heading: bool = False
    """That tag belongs to the page's heading by its place alone."""
    is_one_of_many: bool = False
    """That tag may be only the first of a list's."""


def subject_prices(document: ParsedPage, box: BuyBox) -> Asking:
    if is_error_title(document.title, "missing"):
        return Asking([])
    is_article = declares_an_article(document)
    hotel = _main_entity(of_type(document.entities, *LODGING_TYPES), document)
    if hotel:
        return Asking(offer_prices(hotel, document) or shown_rate(box, document, is_declared_hotel=True))
    if is_article and not has_cart(box, document):
        return Asking([])
    stated = _stated_prices(document)
    if is_article and not stated:
        # Plug-ins call a shop's pages articles too, but a shop's own articles have its cart.
        asking = _shop_prices([], box, document) if box.adds_to_cart_at_heading else Asking([])
        return Asking([]) if asking.is_one_of_many else asking
    if not stated and box.book_buttons and (rate := shown_rate(box, document, is_declared_hotel=False)):
        return Asking(rate)
    if is_home_page(document.url) and not (stated or declares_a_product(document)):
        return Asking([])
    return _shop_prices(stated, box, document)


def _stated_prices(document: ParsedPage) -> list[Price]:
    products = [entity for entity in of_type(document.entities, *PRODUCT_TYPES) if not _is_reviewed(entity, document)]
    main = _main_entity(products, document)
    # Themes and plug-ins each describe the product, and only one of them may have its price.
    twins = [each for each in products if main and string(each, "name") == string(main, "name")][:5]
    loose = of_type(document.entities, "Offer", "AggregateOffer")
    holders = twins + (loose if len(loose) == 1 and (main or not products) else [])
    return next(filter(None, (offer_prices(holder, document) for holder in holders)), None) or meta_prices(document)


def _main_entity(entities: list[Entity], document: ParsedPage) -> Entity | None:
    """The entity that the title or the heading names, or the only one if it or the page has no name."""
    heading = document.headline.lower()

    def fit(entity: Entity) -> float:
        name = (string(entity, "name") or "")[:300]
        if len(entities) == 1 and not (name and document.heading):
            return 0.5
        return 2.0 if name.lower() == heading else names_the_page(name, document)

    best = max(entities[:200], key=fit, default=None)
    return best if best is not None and fit(best) >= (0.3 if len(entities) == 1 else 0.6) else None


def _is_reviewed(product: Entity, document: ParsedPage) -> bool:
    """A review comes before the product that it holds; a shop's product comes before its reviews."""
    first = next(iter(of_type(document.entities[:20], "Review", *PRODUCT_TYPES)), {})
    return any(reviewed is product for reviewed in children(first, "itemReviewed"))


def _shop_prices(stated: list[Price], box: BuyBox, document: ParsedPage) -> Asking:
    tags = price_tags(document, box.heading, box.span)
    current = [tag for tag in tags if (_twin(tag, stated) or _could_be_the_subjects(tag)) and tag.is_current]
    if not stated:
        current = [tag for tag in current if not is_a_neighbours(tag, box, document)]
    if not (current or stated):
        current = list(filter(_is_lone_list_price, tags))
    if current and (shown := _shown_price(current, stated, box, document)):
        return shown
    struck = {tag.amount for tag in tags if Mark.STRUCK in tag.marks and Mark.ELSEWHERE not in tag.marks}
    unseen = stated if stated or current else scripted_prices(document)
    sold_out = {"in_stock": False} if box.heading and stock_near(box.start, box, document) is False else {}
    return Asking([price.model_copy(update=sold_out) for price in unseen if price.amount not in struck])


def _shown_price(current: list[PriceTag], stated: list[Price], box: BuyBox, document: ParsedPage) -> Asking | None:
    """The weightiest of the amounts, if it is weighty enough."""
    echoed = set() if any(_twin(tag, stated) for tag in current) else amounts_in_code(document)
    best = max(current, key=lambda tag: weight(tag, box, echoed) + _AGREEMENT * bool(_twin(tag, stated)))
    is_listed = is_one_of_many(best, current)
    is_at_heading = not is_listed and is_tag_of_heading(best, box, document)
    unrivalled = _UNRIVALLED * all(tag.amount == best.amount for tag in current)
    if weight(best, box, echoed) + unrivalled < _weight_needed(best, is_at_heading, stated, box, document):
        return None
    best = reduced_beside(best, current, is_confirmed=bool(_twin(best, stated))) or best
    twin = _twin(best, stated)
    main = _as_offer(best, twin or next(iter(stated), None), box, document)
    return Asking([main, *(price for price in stated if twin and price is not twin)], best, is_at_heading, is_listed)


def _could_be_the_subjects(tag: PriceTag) -> bool:
    return Mark.ELSEWHERE not in tag.marks and Mark.CHROME not in tag.marks and tag.price.per != "night"


def _is_lone_list_price(tag: PriceTag) -> bool:
    """The recommended price is the one to pay where the page shows no other."""
    is_standing = bool(tag.amount) and Mark.STRUCK not in tag.marks
    return is_standing and _could_be_the_subjects(tag) and tag.is_labelled("list_price")


def _weight_needed(tag: PriceTag, is_at_heading: bool, stated: list[Price], box: BuyBox, document: ParsedPage) -> float:
    if _twin(tag, stated):
        return _CREDIBLE - _AGREEMENT
    if stated:
        return _CONVINCING
    if is_at_heading or box.buy_buttons or declares_a_product(document):
        return _CREDIBLE
    return _LIKELY if document.tree.css_first(_SHOP_FURNITURE) else _CONVINCING


def _twin(tag: PriceTag, stated: list[Price]) -> Price | None:
    return next((price for price in stated if abs(price.amount - tag.amount) < 0.011), None)


def _as_offer(tag: PriceTag, stated: Price | None, box: BuyBox, document: ParsedPage) -> Price:
    # Markup is often left at "in stock" by a theme, so a page that says sold out is believed.
    shown, declared = stock_near(tag.offset, box, document), stated.in_stock if stated else None
    return tag.price.model_copy(
        update={
            "kind": "from" if tag.price.kind == "from" else "offer",
            "currency": tag.price.currency or (stated.currency if stated else None),
            "in_stock": shown if shown is False or declared is None else declared,
            "seller": seller_near(tag.offset, box, document) or (stated.seller if stated else None),
        }
    )
