"""What a page's structured data and meta tags declare: its subject, its prices, and its own review."""

import re
from functools import lru_cache
from itertools import islice, product
from urllib.parse import parse_qsl

from research_assets.kinds.shopping.models.base import Per
from research_assets.kinds.shopping.models.page import Price
from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.heading import word_set
from research_assets.kinds.shopping.reading.money import find_prices, parse_amount, states_amount
from research_assets.kinds.shopping.reading.money.amounts import MAX_AMOUNT, NUMBER, in_thousandths
from research_assets.kinds.shopping.reading.money.currencies import currency_code, has_three_decimals, page_currency
from research_assets.kinds.shopping.reading.money.wording import unit_after
from research_assets.kinds.shopping.reading.word_lists import word_pattern
from research_assets.reading.structured_data import Entity, bare_name, child, children, of_type, string

LODGING_TYPES = ("Hotel", "LodgingBusiness", "Resort", "Hostel", "Motel", "BedAndBreakfast", "VacationRental")
PRODUCT_TYPES = ("Product", "ProductGroup", "IndividualProduct", "ProductModel", "Book", "Vehicle", "Car", "VideoGame")
VENUE_TYPES = (*LODGING_TYPES, "Restaurant", "FoodEstablishment", "CafeOrCoffeeShop", "BarOrPub")
_GOODS = (*PRODUCT_TYPES, "Course", "SoftwareApplication", "WebApplication", "MobileApplication")
_BUSINESSES = ("LocalBusiness", "Organization", "Service", "TouristAttraction", "Movie")
_ARTICLES = ("Article", "NewsArticle", "BlogPosting", "ReviewNewsArticle", "TechArticle", "HowTo", "Recipe")
_MAX_ENTITIES = 200
_MAX_OFFERS = 30
_MAX_PLACES = 1000
_IN_STOCK = re.compile("instock|limitedavailability|onlineonly|instoreonly|available|availablefororder")
_SOLD_OUT = re.compile("outofstock|oos|soldout|discontinued|backorder|unavailable|notavailable")
_NOT_THE_PRICE = re.compile(r"list|strike|msrp|srp|regular|installment|downpayment|fee|delivery|payment", re.IGNORECASE)
_UNIT_CODES: dict[str, Per] = {"MON": "month", "ANN": "year", "WEE": "week", "DAY": "day", "HUR": "hour"}
_UNIT_CODES |= {"P1M": "month", "P1Y": "year"}
_PRICE_KEYS = ("price", "lowPrice", "minPrice")
_IN_JSON = r'"{}"\s{{0,9}}:\s{{0,9}}(?P<value>[\d.]{{0,30}}\d|"[^"<>\n]{{1,40}}")'
_IN_CONTENT = re.compile(rf"content=[\"']?(?P<value>{NUMBER})[\"']?")
_STOCK_META = ("product:availability", "og:availability", "og:product:availability", "availability")
_PRICE_META = ("product:sale_price", "product:price", "og:price", "og:product:price")


def main_entity(document: ParsedPage) -> Entity:
    """The entity that the headline names, if any. The others belong to carousels, or describe the site's owner."""
    things = of_type(document.entities, *_GOODS, *VENUE_TYPES)[:_MAX_ENTITIES]
    if len(things) == 1 and "offers" in things[0] and not declares_an_article(document):
        return things[0]
    if word_pattern("subject", "reviews").search(f"{document.headline} {document.own_title}"):
        things += [business for business in of_type(document.entities, *_BUSINESSES) if "aggregateRating" in business]
    things += filter(None, (child(review, "itemReviewed") for review in of_type(document.entities, "Review")[:3]))
    headed = word_set(document.headline)
    shown = headed | word_set(document.own_title)

    def fit(thing: Entity) -> tuple[float, bool]:
        named = word_set(string(thing, "name") or "")
        covers_heading = len(named & headed) / len(headed) - 0.1 if len(headed) > 1 else 0
        return round(max(len(named & shown) / max(len(named), 1), covers_heading), 1), "aggregateRating" in thing

    best = max(things, key=fit, default={})
    # On a listing, many products hold the heading's words, and each adds its own.
    if len({string(thing, "name") for thing in things}) > 3 and word_set(string(best, "name") or "") - shown:
        return {}
    return best if fit(best)[0] >= 0.6 else {}


def editorial_review(document: ParsedPage, entity: Entity) -> Entity:
    """The page's own `Review`, as opposed to those of its customers."""
    reviews = of_type(document.entities, "Review", "CriticReview", "ReviewNewsArticle")[:_MAX_ENTITIES]
    attached = children(entity, "review")
    of_users = {id(review) for review in attached} if len(attached) > 1 else set()
    own = [review for review in reviews if id(review) not in of_users]
    scores = {string(child(review, "reviewRating"), "ratingValue") for review in own} - {None}
    if len(own) > 3 or len(scores) > 1:
        return {}
    return next((review for review in own if "reviewRating" in review), own[0] if own else {})


def declares_an_article(document: ParsedPage) -> bool:
    """By more than its Open Graph type, which plug-ins give every page. An article with another title is a teaser."""
    if "product" in document.meta.get("og:type", "").lower():
        return False
    titles = (string(each, "headline") or string(each, "name") for each in of_type(document.entities, *_ARTICLES)[:20])
    is_dated = "article:published_time" in document.meta and not of_type(document.entities, *PRODUCT_TYPES)
    return is_dated or any(_may_name_the_page(title, document) for title in titles)


def _may_name_the_page(name: str | None, document: ParsedPage) -> bool:
    own = word_set(name or "")
    shown = word_set(document.title) | word_set(document.meta.get("og:title", "")) | word_set(document.headline)
    return document.heading is None or len(own & shown) >= 0.3 * len(own)


def offer_prices(entity: Entity, document: ParsedPage) -> list[Price]:
    """The prices of a structured product, hotel or offer, those in stock first. A hotel's are `from` prices."""
    offers = _variant_in_the_address(entity, document.url) or _offers_of(entity)
    prices = [price for offer in offers[:_MAX_OFFERS] if (price := _offer_price(offer, document))]
    if of_type([entity], *LODGING_TYPES, "HotelRoom"):
        prices = sorted(prices, key=lambda price: price.amount)
        prices = prices or find_prices((string(entity, "priceRange") or "")[:300], document.currency_hint)
        return [as_nightly_rate(price) for price in prices[:1]]
    distinct = {(price.amount, price.currency, price.seller, price.in_stock): price for price in prices}
    return sorted(distinct.values(), key=lambda price: price.in_stock is False)


def as_nightly_rate(price: Price) -> Price:
    """A rate without dates is only a lower bound, and hotels quote it by the night unless they say otherwise."""
    return price.model_copy(update={"kind": "from", "per": "night" if price.per in ("item", "day") else price.per})


def declared_prices(entity: Entity, document: ParsedPage) -> list[Price]:
    """The prices of the page's subject in its structured data, or else in its meta tags."""
    meta, products = document.meta, of_type(document.entities, *PRODUCT_TYPES)
    # Themes and plug-ins each describe the product, and only one of them may have its price.
    holders = [entity, *(each for each in products if string(each, "name") == string(entity, "name"))][:5]
    holders = holders if _may_name_the_page(string(entity, "name"), document) else []
    loose = of_type(document.entities, "Offer", "AggregateOffer")
    holders += loose if len(loose) == 1 and ((entity and holders) or not products) else []
    for key in _PRICE_META:
        holders.append({"price": meta.get(f"{key}:amount"), "priceCurrency": meta.get(f"{key}:currency")})
    if not (products or loose):  # Microdata without a scope has no entity, so its properties are the page's.
        holders.append({"price": meta.get("price"), "priceCurrency": meta.get("pricecurrency")})
    return next(filter(None, (offer_prices(holder, document) for holder in holders)), [])


def _offers_of(entity: Entity) -> list[Entity]:
    holders = [entity, *children(entity, "hasVariant"), *children(entity, "containsPlace")][:_MAX_OFFERS]
    offers = [offer for holder in holders for key in ("offers", "makesOffer") for offer in children(holder, key)]
    # An aggregate's own offers say more than its lowest price.
    inner = [each for offer in offers[:_MAX_OFFERS] for each in children(offer, "offers")]
    return [each for each in inner if "price" in each or "priceSpecification" in each] or offers or [entity]


def _variant_in_the_address(entity: Entity, url: str) -> list[Entity]:
    """The offers of the one variant that the address names, by its query or by its whole path."""
    asked = set(parse_qsl(url.partition("#")[0].partition("?")[2]))
    variants = children(entity, "hasVariant")[:_MAX_PLACES] or children(entity, "offers")[:_MAX_PLACES]

    def is_named(variant: Entity) -> bool:
        holders = [variant, *children(variant, "offers")[:1]]
        links = [link for holder in holders for key in ("url", "@id") if (link := string(holder, key))]
        queries = [set(parse_qsl(link.partition("#")[0].partition("?")[2])) for link in links]
        codes = {string(holder, "sku") for holder in holders}
        return url in links or any(set() < own <= asked for own in queries) or any(value in codes for _, value in asked)

    named = list(filter(is_named, variants)) if len(variants) > 1 else []
    return _offers_of(named[0]) if len(named) == 1 else []


def _offer_price(offer: Entity, document: ParsedPage) -> Price | None:
    hint, specifications = document.currency_hint, children(offer, "priceSpecification")[:_MAX_OFFERS]
    availability = string(offer, "availability") or next(filter(None, map(document.meta.get, _STOCK_META)), "")
    stock = re.sub(r"[\s_-]", "", bare_name(availability).lower())
    for holder, key in product([offer, *filter(_is_selling_price, specifications)], _PRICE_KEYS):
        if not 0 < len(written := string(holder, key) or "") <= 60:
            continue
        stated = string(holder, "priceCurrency") or string(offer, "priceCurrency")
        signed = (price.currency for price in find_prices(f"{written}\n1 {stated}", hint))
        currency = currency_code(stated) or next(signed, None) or page_currency(hint)
        amount = (has_three_decimals(currency) and in_thousandths(written)) or _machine_amount(written, document)
        if amount and (quote := quote_of(key, written, document)) and states_amount(quote, amount):
            is_range = key != "price" and string(holder, "highPrice") != written
            return Price(
                amount=amount,
                currency=currency,
                per=_unit(holder) or _unit(child(offer, "priceSpecification")) or "item",
                quote=quote,
                kind="from" if is_range else "offer",
                seller=string(offer, "seller") or string(offer, "offeredBy"),
                in_stock=True if _IN_STOCK.fullmatch(stock) else False if _SOLD_OUT.fullmatch(stock) else None,
            )
    return None


def _is_selling_price(specification: Entity) -> bool:
    kinds = str([specification["@type"], *(string(specification, key) for key in ("priceType", "priceComponentType"))])
    is_by_measure = "referenceQuantity" in specification and not _unit(specification)
    return not (is_by_measure or "validForMemberTier" in specification or _NOT_THE_PRICE.search(kinds))


def _unit(specification: Entity) -> Per | None:
    for holder in (specification, child(specification, "referenceQuantity")):
        code = string(holder, "unitCode") or string(holder, "billingDuration") or ""
        worded = (string(holder, "unitText") or "").lower().removeprefix("per ")
        if unit := unit_after(f"/{worded}")[0] or _UNIT_CODES.get(code):
            return unit
    return None


def _machine_amount(written: str, document: ParsedPage) -> float | None:
    """The standard asks for a decimal point, but a shop that shows 1.299 to people may write the same here."""
    if re.fullmatch(r"[0-9]{1,12}\.[0-9]+", written) and not (written[-4:-3] == "." and written in document.text):
        return min(round(float(written), 2), MAX_AMOUNT)
    return None if written.startswith("-") else parse_amount(written)


def quote_of(key: str, written: str, document: ParsedPage) -> str | None:
    """The property as the markup spells it, or else its text."""
    if (number := re.search(NUMBER, written)) and (spelled := _spellings(key, document.markup).get(number[0])):
        return spelled
    stands_alone = re.compile(rf"{re.escape(written)}(?![\d.,]*\d)(?<![\d.,].{{{len(written)}}})")
    return written if stands_alone.search(document.text) or stands_alone.search(document.markup) else None


@lru_cache(maxsize=4)
def _spellings(key: str, markup: str) -> dict[str, str]:
    """By number. Cached, since a page asks once for each of its offers and reviews."""
    spellings: dict[str, str] = {}
    for pattern in (_IN_JSON.format(key), _IN_CONTENT):
        for spelled in islice(re.finditer(pattern, markup), _MAX_PLACES):
            if number := re.search(NUMBER, spelled["value"]):
                spellings.setdefault(number[0], " ".join(spelled[0].split()))
    return spellings
