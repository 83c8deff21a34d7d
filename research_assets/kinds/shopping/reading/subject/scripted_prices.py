"""The price in the JSON from which a page draws itself, for shops whose markup shows none."""

import re
from collections.abc import Iterator
from typing import Any

from research_assets.kinds.shopping.models.page import Price
from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.heading import word_set
from research_assets.kinds.shopping.reading.structured import parse_json
from research_assets.kinds.shopping.reading.subject.offers import offer_prices

_PRICE_KEYS = ("salePrice", "sellingPrice", "currentPrice", "finalPrice", "price")
_AMOUNT_KEYS = ("value", "amount", "current")
_CURRENCY_KEYS = ("currency", "currencyCode")
# A whole number may be in cents, and nothing says so.
_WITH_FRACTION = re.compile(r"[0-9]{1,9}\.[0-9]{1,2}")


def scripted_prices(document: ParsedPage) -> list[Price]:
    """The price of the first object that is called what the headline says."""
    headline = word_set(document.headline)
    sources = (script for script in document.scripts if script.lstrip()[:2] == '{"' and 'rice"' in script)
    for product in _objects([parse_json(source) for source in sources]) if len(headline) > 1 else ():
        name = product.get("name") or product.get("title")
        if isinstance(name, str) and (offer := _offer(product)) and word_set(name) == headline:
            return offer_prices(offer, document)
    return []


def _offer(product: dict[str, Any]) -> dict[str, Any] | None:
    price = _first(product, _PRICE_KEYS)
    holder = price if isinstance(price, dict) else product
    amount = _first(price, _AMOUNT_KEYS) if isinstance(price, dict) else price
    if not (isinstance(amount, str) and _WITH_FRACTION.fullmatch(amount)):
        return None
    return {"price": amount, "priceCurrency": _first(holder, _CURRENCY_KEYS)}


def _first(holder: dict[str, Any], keys: tuple[str, ...]) -> Any:
    return next(filter(None, map(holder.get, keys)), None)


def _objects(root: list[Any]) -> Iterator[dict[str, Any]]:
    pending: list[Any] = [root]
    while pending:
        value = pending.pop()
        if isinstance(value, dict):
            yield value
            pending += reversed(value.values())
        elif isinstance(value, list):
            pending += reversed(value)
