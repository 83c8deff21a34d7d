"""Google Hotels: room prices for given dates and a party, guest ratings and amenities."""

import math
import re

from pydantic import AliasPath, Field, OnErrorOmit

from research_assets.kinds.shopping.models.page import Item, Price
from research_assets.kinds.shopping.models.prices import Stay
from research_assets.kinds.shopping.providers.google.figures import FigureReader, first_link
from research_assets.kinds.shopping.reading.money import CurrencyHint
from research_assets.providers.access import Access, ProviderResult
from research_assets.providers.replies import (
    Number,
    ReplyModel,
    Text,
    Texts,
    WholeNumber,
)
from research_assets.providers.serpapi import ask_serpapi, locale_params

_UNNAMED_SELLER = "Google Hotels"
_NEGATED = re.compile(r"(?:no|not)\b", re.IGNORECASE)


class _RoomOffer(ReplyModel):
    source: Text = ""
    shown_rate: Text = Field("", validation_alias=AliasPath("rate_per_night", "lowest"))
    rate: Number | None = Field(None, validation_alias=AliasPath("rate_per_night", "extracted_lowest"))


class _Hotel(_RoomOffer):
    name: Text = ""
    description: Text = ""
    link: Text = ""
    address: Text = ""
    overall_rating: Number | None = None
    reviews: WholeNumber | None = None
    hotel_class: Text = ""
    essential_info: Texts = Field(default_factory=list)
    amenities: Texts = Field(default_factory=list)
    excluded_amenities: Texts = Field(default_factory=list)
    featured_prices: list[OnErrorOmit[_RoomOffer]] = Field(default_factory=list)
    prices: list[OnErrorOmit[_RoomOffer]] = Field(default_factory=list)


class _HotelsReply(_Hotel):
    """A search for an exact name gives one hotel, with its fields at the top level."""

    properties: list[OnErrorOmit[_Hotel]] = Field(default_factory=list)


def hotel_offers(
    access: Access, query: str, stay: Stay, *, currency: str, region: str | None
) -> ProviderResult[list[Item]]:
    """The hotels of a place, or the one that `query` names. Prices are for one room and night, cheapest first."""
    params = {
        "engine": "google_hotels",
        "q": query,
        "check_in_date": stay.check_in.isoformat(),
        "check_out_date": stay.check_out.isoformat(),
        "currency": currency,
        **_fullest_room(stay),
        **locale_params(region),
        # English, because `_features` puts "No" before an amenity that is lacking.
        "hl": "en",
    }
    answer = ask_serpapi(access, "hotels", params)
    figures = FigureReader(access.evidence.body(answer.entry), CurrencyHint(currency=currency))
    reply = _HotelsReply.model_validate(answer.value)
    return ProviderResult(answer.entry, [_item(hotel, figures) for hotel in reply.properties or [reply] if hotel.name])


def _fullest_room(stay: Stay) -> dict[str, str]:
    """Google prices one room, so a party of several rooms is shared out among them."""
    rooms = max(stay.rooms, 1)
    # Google counts a baby as one year old.
    ages = [max(age, 1) for age in sorted(stay.child_ages, reverse=True)[::rooms]]
    children = {"children": str(len(ages)), "children_ages": ",".join(map(str, ages))} if ages else {}
    return {"adults": str(max(math.ceil(stay.adults / rooms), 1)), **children}


def _item(hotel: _Hotel, figures: FigureReader) -> Item:
    return Item(
        name=hotel.name,
        prices=_prices(hotel, figures),
        ratings=figures.ratings(hotel.overall_rating, "overall_rating", hotel.reviews),
        passages=[hotel.description] if hotel.description else [],
        features=_features(hotel),
        url=first_link(hotel.link),
        address=hotel.address or None,
    )


def _prices(hotel: _Hotel, figures: FigureReader) -> list[Price]:
    """`lowest` includes taxes and fees wherever Google knows them."""

    def nightly(offer: _RoomOffer, seller: str) -> Price | None:
        return figures.price(offer.shown_rate, offer.rate, "lowest", "night", seller)

    offers = hotel.featured_prices + hotel.prices
    prices = list(filter(None, (nightly(offer, offer.source or _UNNAMED_SELLER) for offer in offers)))
    if (best := nightly(hotel, _UNNAMED_SELLER)) and all(price.amount != best.amount for price in prices):
        prices.append(best)
    cheapest: dict[str | None, Price] = {}
    for price in sorted(prices, key=lambda price: price.amount):
        cheapest.setdefault(price.seller, price)
    return list(cheapest.values())


def _features(hotel: _Hotel) -> list[str]:
    lacking = (text if _NEGATED.match(text) else f"No {text}" for text in hotel.excluded_amenities)
    return list(dict.fromkeys(filter(None, [hotel.hotel_class, *hotel.essential_info, *hotel.amenities, *lacking])))
