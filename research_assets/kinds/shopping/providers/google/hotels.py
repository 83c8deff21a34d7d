"""Google Hotels: room prices for given dates and a party, guest ratings and amenities."""

import math
import re

from research_assets.kinds.shopping.models.page import Item, Price
from research_assets.kinds.shopping.models.prices import Stay
from research_assets.kinds.shopping.providers.google.figures import FigureReader, first_link
from research_assets.kinds.shopping.reading.money import CurrencyHint
from research_assets.providers.access import Access, Answer
from research_assets.providers.loose_json import Object, as_object, as_objects, as_text, as_texts
from research_assets.providers.serpapi import ask_serpapi, locale_params

_UNNAMED_SELLER = "Google Hotels"
_NEGATED = re.compile(r"(?:no|not)\b", re.IGNORECASE)


def hotel_offers(access: Access, query: str, stay: Stay, *, currency: str, region: str | None) -> Answer[list[Item]]:
    """The hotels of a place, or the one that `query` names. Prices are for one room and night, cheapest first."""
    params = {
        "engine": "google_hotels",
        "q": query,
        "check_in_date": stay.check_in.isoformat(),
        "check_out_date": stay.check_out.isoformat(),
        "currency": currency,
        **_fullest_room(stay),
        **locale_params(region),
        # Only in English can an amenity that is lacking be worded as such.
        "hl": "en",
    }
    answer = ask_serpapi(access, "hotels", params)
    figures = FigureReader(access.evidence.body(answer.entry), CurrencyHint(currency=currency))
    # An exact name gives one hotel, with its fields at the top level.
    hotels = as_objects(answer.value.get("properties")) or [answer.value]
    return Answer(answer.entry, [_item(hotel, figures) for hotel in hotels if as_text(hotel.get("name"))])


def _fullest_room(stay: Stay) -> dict[str, str]:
    """Google prices one room, so a party of several rooms is shared out among them."""
    rooms = max(stay.rooms, 1)
    # Google counts a baby as one year old.
    ages = [max(age, 1) for age in sorted(stay.child_ages, reverse=True)[::rooms]]
    children = {"children": str(len(ages)), "children_ages": ",".join(map(str, ages))} if ages else {}
    return {"adults": str(max(math.ceil(stay.adults / rooms), 1)), **children}


def _item(hotel: Object, figures: FigureReader) -> Item:
    return Item(
        name=as_text(hotel.get("name")),
        prices=_prices(hotel, figures),
        ratings=figures.ratings(hotel, "overall_rating"),
        passages=as_texts([hotel.get("description")]),
        features=_features(hotel),
        url=first_link(hotel, "link"),
        address=as_text(hotel.get("address")) or None,
    )


def _prices(hotel: Object, figures: FigureReader) -> list[Price]:
    """`lowest` includes taxes and fees wherever Google knows them."""

    def nightly(offer: Object, seller: str) -> Price | None:
        return figures.price(as_object(offer.get("rate_per_night")), "lowest", "night", seller)

    offers = as_objects(hotel.get("featured_prices")) + as_objects(hotel.get("prices"))
    prices = list(filter(None, (nightly(offer, as_text(offer.get("source")) or _UNNAMED_SELLER) for offer in offers)))
    if (best := nightly(hotel, _UNNAMED_SELLER)) and all(price.amount != best.amount for price in prices):
        prices.append(best)
    cheapest: dict[str | None, Price] = {}
    for price in sorted(prices, key=lambda price: price.amount):
        cheapest.setdefault(price.seller, price)
    return list(cheapest.values())


def _features(hotel: Object) -> list[str]:
    lacking = (text if _NEGATED.match(text) else f"No {text}" for text in as_texts(hotel.get("excluded_amenities")))
    described = as_texts([hotel.get("hotel_class")]) + as_texts(hotel.get("essential_info"))
    return list(dict.fromkeys([*described, *as_texts(hotel.get("amenities")), *lacking]))
