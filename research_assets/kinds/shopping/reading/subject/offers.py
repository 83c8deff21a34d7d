"""The prices that structured data, meta tags and scripts state."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any
from urllib.parse import parse_qsl

from research_assets.kinds.shopping.models.base import Per
from research_assets.kinds.shopping.models.page import Price
from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.heading import word_set
from research_assets.kinds.shopping.reading.money import find_prices, parse_amount, states_amount
from research_assets.kinds.shopping.reading.money.amounts import MAX_AMOUNT, NUMBER, in_thousandths
from research_assets.kinds.shopping.reading.money.currencies import currency_code, has_three_decimals, page_currency
from research_assets.kinds.shopping.reading.money.wording import unit_after
from research_assets.kinds.shopping.reading.structured import (
    Entity,
    bare_name,
    child,
    children,
    of_type,
    parse_json,
    string,
)
from research_assets.kinds.shopping.reading.subject.entities import LODGING_TYPES, PRODUCT_TYPES, may_name_the_page

_MAX_OFFERS = 30
_MAX_PLACES = 1000
_IN_STOCK = dict.fromkeys(
    ("instock", "limitedavailability", "onlineonly", "instoreonly", "available", "availablefororder"), True
)
_IN_STOCK |= dict.fromkeys(
    ("outofstock", "oos", "soldout", "discontinued", "backorder", "unavailable", "notavailable"), False
)
_NOT_THE_PRICE = re.compile(r"list|strike|msrp|srp|regular|installment|downpayment|fee|delivery|payment", re.IGNORECASE)
_UNIT_CODES: dict[str, Per] = {"MON": "month", "ANN": "year", "WEE": "week", "DAY": "day", "HUR": "hour"}
_UNIT_CODES |= {"P1M": "month", "P1Y": "year"}
_PRICE_KEYS = ("price", "lowPrice", "minPrice")
_IN_JSON = {
    key: re.compile(rf'"{key}"\s{{0,9}}:\s{{0,9}}(?P<value>[\d.]{{0,30}}\d|"[^"<>\n]{{1,40}}")') for key in _PRICE_KEYS
}
_IN_CONTENT = re.compile(rf"content=[\"']?(?P<value>{NUMBER})[\"']?")
_SCRIPT_KEYS = ("salePrice", "sellingPrice", "currentPrice", "finalPrice", "price")
_STOCK_META = ("product:availability", "og:availability", "og:product:availability", "availability")
_PRICE_META = ("product:sale_price", "product:price", "og:price", "og:product:price")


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
    holders = holders if may_name_the_page(string(entity, "name"), document) else []
    loose = of_type(document.entities, "Offer", "AggregateOffer")
    holders += loose if len(loose) == 1 and ((entity and holders) or not products) else []
    holders += (
        {"price": meta.get(f"{key}:amount"), "priceCurrency": meta.get(f"{key}:currency")} for key in _PRICE_META
    )
    if not (products or loose):  # Microdata without a scope has no entity, so its properties are the page's.
        holders.append({"price": meta.get("price"), "priceCurrency": meta.get("pricecurrency")})
    return next(filter(None, (offer_prices(holder, document) for holder in holders)), [])


def scripted_prices(document: ParsedPage) -> list[Price]:
    """The price of the first object that is called what the headline says, in the JSON that a page is drawn from."""
    headline = word_set(document.headline)
    pending: list[Any] = [
        parse_json(each) for each in document.scripts if each.lstrip()[:2] == '{"' and 'rice"' in each
    ]
    while pending and len(headline) > 1:
        value = pending.pop()
        if isinstance(value, list):
            pending += reversed(value)
        elif isinstance(value, dict):
            pending += reversed(value.values())
            price = _first(value, *_SCRIPT_KEYS)
            holder = price if isinstance(price, dict) else value | {"value": price}
            amount = str(_first(holder, "value", "amount", "current"))
            # A whole number may be in cents, and nothing says so.
            if re.fullmatch(r"\d+\.\d\d?", amount) and word_set(str(_first(value, "name", "title"))) == headline:
                currency = _first(holder, "currency", "currencyCode")
                return offer_prices({"price": amount, "priceCurrency": currency}, document)
    return []


def _first(holder: Entity, *keys: str) -> Any:
    return next(filter(None, map(holder.get, keys)), None)


def _offers_of(entity: Entity) -> list[Entity]:
    holders = [entity, *children(entity, "hasVariant"), *children(entity, "containsPlace")][:_MAX_OFFERS]
    offers = [offer for holder in holders for key in ("offers", "makesOffer") for offer in children(holder, key)]
    # An aggregate's own offers say more than its lowest price.
    offers = [each for offer in offers[:_MAX_OFFERS] for each in _priced(children(offer, "offers")) or [offer]]
    return offers or [entity]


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


def _priced(offers: list[Entity]) -> list[Entity]:
    return [offer for offer in offers[:_MAX_OFFERS] if "price" in offer or "priceSpecification" in offer]


def _offer_price(offer: Entity, document: ParsedPage) -> Price | None:
    for holder, key, written in _written_prices(offer):
        currency = _currency(written, string(holder, "priceCurrency") or string(offer, "priceCurrency"), document)
        amount = (has_three_decimals(currency) and in_thousandths(written)) or _machine_amount(written, document)
        if amount and (quote := _quote(key, written, document)) and states_amount(quote, amount):
            is_range = key != "price" and string(holder, "highPrice") != written
            return Price(
                amount=amount,
                currency=currency,
                per=_unit(holder) or _unit(child(offer, "priceSpecification")) or "item",
                quote=quote,
                kind="from" if is_range else "offer",
                seller=string(offer, "seller") or string(offer, "offeredBy"),
                in_stock=_in_stock(string(offer, "availability") or _first(document.meta, *_STOCK_META)),
            )
    return None


def _in_stock(availability: str | None) -> bool | None:
    return _IN_STOCK.get(re.sub(r"[\s_-]", "", bare_name(availability or "").lower()))


def _written_prices(offer: Entity) -> Iterator[tuple[Entity, str, str]]:
    for holder in [offer, *filter(_is_selling_price, children(offer, "priceSpecification")[:_MAX_OFFERS])]:
        for key in _PRICE_KEYS:
            if (written := string(holder, key)) and len(written) <= 60:
                yield holder, key, written


def _is_selling_price(specification: Entity) -> bool:
    kinds = [
        *specification["@type"],
        *(string(specification, key) or "" for key in ("priceType", "priceComponentType")),
    ]
    is_by_measure = "referenceQuantity" in specification and not _unit(specification)
    return not (is_by_measure or "validForMemberTier" in specification or _NOT_THE_PRICE.search(" ".join(kinds)))


def _unit(specification: Entity) -> Per | None:
    for holder in (specification, child(specification, "referenceQuantity")):
        code = string(holder, "unitCode") or string(holder, "billingDuration") or ""
        worded = (string(holder, "unitText") or "").lower().removeprefix("per ")
        if unit := unit_after(f"/{worded}")[0] or _UNIT_CODES.get(code):
            return unit
    return None


def _currency(written: str, stated: str | None, document: ParsedPage) -> str | None:
    hint = document.currency_hint
    signed = find_prices(written, hint) or find_prices(f"1 {stated or ''}", hint)
    own = currency_code(stated) or (signed[0].currency if signed else None)
    return own or page_currency(hint)


def _machine_amount(written: str, document: ParsedPage) -> float | None:
    """The standard asks for a decimal point, but a shop that shows 1.299 to people may write the same here."""
    if re.fullmatch(r"[0-9]{1,12}\.[0-9]+", written) and not (written[-4:-3] == "." and written in document.text):
        return min(round(float(written), 2), MAX_AMOUNT)
    return None if written.startswith("-") else parse_amount(written)


def _quote(key: str, written: str, document: ParsedPage) -> str | None:
    """The property as the markup spells it, or else its text."""
    number = re.search(NUMBER, written)
    value = number[0] if number else written
    first_key = document.markup.find(f'"{key}"')  # Far quicker than the pattern's own search.
    in_json = _IN_JSON[key].finditer(document.markup, first_key) if first_key >= 0 else iter(())
    places = (islice(found, _MAX_PLACES) for found in (in_json, _IN_CONTENT.finditer(document.markup)))
    for spelled in chain.from_iterable(places):
        if (stated := re.search(NUMBER, spelled["value"])) and stated[0] == value:
            return " ".join(spelled[0].split())
    stands_alone = re.compile(rf"{re.escape(written)}(?![\d.,]*\d)(?<![\d.,].{{{len(written)}}})")
    return written if stands_alone.search(document.text) or stands_alone.search(document.markup) else None
