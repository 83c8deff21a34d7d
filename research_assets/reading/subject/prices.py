"""The current price of the one thing that a shop or hotel page sells.

Structured data says which amount is the subject's, and the visible page says whether it still holds. Each shown
amount is weighed by its markup, its words and its place; agreeing with the structured data weighs most.
"""

from research_assets.reading.document import Document, text_of
from research_assets.reading.structured import Entity, children, of_type, string
from research_assets.reading.subject.buy_box import BuyBox, find_buy_box, names_the_page, seller_near, stock_near
from research_assets.reading.subject.headlines import is_home_page
from research_assets.reading.subject.hotel_rates import shown_rate
from research_assets.reading.subject.offers import LODGING_TYPES, meta_prices, offer_prices
from research_assets.reading.subject.price_marks import Mark
from research_assets.reading.subject.price_tags import PriceTag, price_tags
from research_assets.reading.subject.price_weights import amounts_in_code, reduced_beside, weight
from research_assets.schema.page import Price

_PRODUCT_TYPES = ("Product", "ProductGroup", "IndividualProduct", "ProductModel", "Book", "Vehicle", "Car", "VideoGame")
_ARTICLE_TYPES = ("Article", "NewsArticle", "BlogPosting", "ReviewNewsArticle", "TechArticle")
_AGREEMENT = 4.0
_CREDIBLE = 3.5
"""The weight that a shown amount needs to be believed."""
_LIKELY = 5.0
"""The weight that it needs on a shop's page that has no button to buy."""
_CONVINCING = 6.0
"""The weight that it needs to overrule structured data, or where nothing else shows that the page is a shop's."""
_CART = 'form[action*="cart"], form[class*="cart"], a[href*="/cart"], a[href*="/basket"], a[href*="/checkout"]'
_SHOP_FURNITURE = ", ".join(
    f'[{where}*="{name}"]' for where in ("href", "class", "id") for name in ("cart", "basket", "checkout")
)


def subject_prices(document: Document) -> list[Price]:
    """The main price, then other sellers' and variants'. Empty for a page that does not sell one thing."""
    has_product = bool(of_type(document.entities, *_PRODUCT_TYPES, *LODGING_TYPES))
    if declares_an_article(document) and not has_product:
        return []
    box = find_buy_box(document)
    if hotel := _main_entity(of_type(document.entities, *LODGING_TYPES), box, document):
        return offer_prices(hotel, document) or shown_rate(box, document, is_declared_hotel=True)
    stated = _stated_prices(box, document)
    if declares_an_article(document):
        # Plug-ins call every page an article, a shop's too.
        return _shop_prices(stated, box, document) if stated and _has_cart(box, document) else []
    if box.book_buttons and not stated and (rate := shown_rate(box, document, is_declared_hotel=False)):
        return rate
    if is_home_page(document.url) and not (stated or _declares_a_product(document)):
        return []
    return _shop_prices(stated, box, document)


def declares_an_article(document: Document) -> bool:
    """Whether the page declares itself a piece of writing, and not only a teaser for one."""
    if _declares_a_product(document):
        return False
    articles = of_type(document.entities, *_ARTICLE_TYPES)[:20]
    headlines = [string(article, "headline") or string(article, "name") for article in articles]
    if any(headline is None or names_the_page(headline, document) >= 0.3 for headline in headlines):
        return True
    products = of_type(document.entities, *_PRODUCT_TYPES)
    if not products:
        return "article:published_time" in document.meta
    has_one_reviewer = len(children(products[0], "review")) == 1 and "aggregateRating" not in products[0]
    return has_one_reviewer and document.meta.get("og:type") == "article"


def _has_cart(box: BuyBox, document: Document) -> bool:
    """An article has "Buy now" links too, but no cart of its own."""
    return bool(box.buy_buttons) and document.tree.css_first(_CART) is not None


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


def _declares_a_product(document: Document) -> bool:
    return "product" in document.meta.get("og:type", "").lower()


def _shop_prices(stated: list[Price], box: BuyBox, document: Document) -> list[Price]:
    tags = price_tags(document, box.heading, box.span)
    current = [tag for tag in tags if tag.is_current and (_twin(tag, stated) or _could_be_the_subjects(tag))]
    echoed = amounts_in_code(document) if current else set()
    best = max(current, key=lambda tag: weight(tag, box, echoed) + _AGREEMENT * bool(_twin(tag, stated)), default=None)
    if best is not None and weight(best, box, echoed) >= _weight_needed(best, stated, box, document):
        best = reduced_beside(best, current, is_confirmed=bool(_twin(best, stated))) or best
        twin = _twin(best, stated)
        main = _as_offer(best, twin or next(iter(stated), None), box, document)
        return [main, *(price for price in stated if twin and price is not twin)]
    struck = {tag.price.amount for tag in tags if Mark.STRUCK in tag.marks and Mark.ELSEWHERE not in tag.marks}
    return [price for price in stated if price.amount not in struck]


def _could_be_the_subjects(tag: PriceTag) -> bool:
    return not tag.marks & (Mark.CHROME | Mark.ELSEWHERE) and tag.price.per != "night"


def _weight_needed(tag: PriceTag, stated: list[Price], box: BuyBox, document: Document) -> float:
    if _twin(tag, stated):
        return _CREDIBLE - _AGREEMENT
    if stated:
        return _CONVINCING
    if box.buy_buttons or _declares_a_product(document):
        return _CREDIBLE
    return _LIKELY if document.tree.css_first(_SHOP_FURNITURE) else _CONVINCING


def _twin(tag: PriceTag, stated: list[Price]) -> Price | None:
    return next((price for price in stated if abs(price.amount - tag.price.amount) < 0.011), None)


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
