"""Google's hotels and shopping, through SerpApi. Every call is a paid one."""

import math
import re

from pydantic import AliasPath, Field, OnErrorOmit

from research_assets.kinds.shopping.models import Item, Price, Rating, Stay
from research_assets.kinds.shopping.models.base import Per
from research_assets.kinds.shopping.reading.money import CurrencyHint, find_prices, states_amount
from research_assets.kinds.shopping.reading.offers import is_part_payment, is_used_or_hired
from research_assets.providers.access import Access, ProviderResult
from research_assets.providers.replies import Number, ReplyModel, Text, Texts, WholeNumber
from research_assets.providers.serpapi import ask_serpapi, is_googles_redirect, locale_params
from research_assets.text.quotes import PageText

_UNNAMED_SELLER = "Google Hotels"
_NEGATED = re.compile(r"(?:no|not)\b", re.IGNORECASE)
_GOOGLE_SCALE = 5
_LONGEST_PRICE = 60
_NUMBER_FIELD = re.compile(r'"(\w{1,40})"\s{0,9}:\s{0,9}(\d{1,13}(?:\.\d{1,20})?)(?=\s*+[,}])')
_WEB_ADDRESS = re.compile(r"https?://\S+")


class _FigureReader:
    """Gives prices and ratings, each with the piece of the stored reply that proves it."""

    def __init__(self, body: bytes, hint: CurrencyHint) -> None:
        self._hint = hint
        self._holds = PageText(body, "application/json").holds
        fields = _NUMBER_FIELD.finditer(body.decode("utf-8", "replace"))
        self._source_text = {(field[1], float(field[2])): field[0] for field in fields}

    def price(self, shown: str, amount: float | None, key: str, per: Per, seller: str | None) -> Price | None:
        """The price that the reply shows as text under `key`, and gives as `amount` under `extracted_<key>`."""
        shown = shown[:_LONGEST_PRICE]
        if not amount:
            return None
        if re.search(r"\d", shown):
            # If the number and the text disagree, SerpApi misread the separators.
            quote = shown if states_amount(shown, amount) and self._holds(shown) else None
        else:
            quote = self._source_text.get((f"extracted_{key}", amount))
        currency = next((price.currency for price in find_prices(shown, self._hint)), None) or self._hint.currency
        if not (quote and currency):
            return None
        return Price(amount=amount, currency=currency, per=per, quote=quote, kind="offer", seller=seller)

    def ratings(self, value: float | None, key: str, count: int | None) -> list[Rating]:
        """The rating that the reply gives under `key`, if it is a valid one."""
        if not value or value > _GOOGLE_SCALE or not (quote := self._source_text.get((key, value))):
            return []
        return [Rating(value=value, scale=_GOOGLE_SCALE, count=count, quote=quote)]


def _first_link(*links: str) -> str | None:
    return next((link for link in links if _WEB_ADDRESS.fullmatch(link) and not is_googles_redirect(link)), None)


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


def hotel_offers(access: Access, query: str, stay: Stay, *, currency: str, region: str) -> ProviderResult[list[Item]]:
    """The hotels of a place, or the one that `query` names. Prices are for one room and night, cheapest first."""
    params = {
        "engine": "google_hotels",
        "q": query,
        "check_in_date": stay.check_in.isoformat(),
        "check_out_date": stay.check_out.isoformat(),
        "currency": currency,
        **_fullest_room(stay),
        **locale_params(region),
        # English, because `_hotel_item` puts "No" before an amenity that is lacking.
        "hl": "en",
    }
    answer = ask_serpapi(access, "hotels", params)
    figures = _FigureReader(access.evidence.body(answer.entry), CurrencyHint(currency=currency))
    reply = _HotelsReply.model_validate(answer.value)
    hotels = [_hotel_item(hotel, figures) for hotel in reply.properties or [reply] if hotel.name]
    return ProviderResult(answer.entry, hotels)


def _fullest_room(stay: Stay) -> dict[str, str]:
    """Google prices one room, so a party of several rooms is shared out among them."""
    rooms = max(stay.rooms, 1)
    # Google counts a baby as one year old.
    ages = [max(age, 1) for age in sorted(stay.child_ages, reverse=True)[::rooms]]
    children = {"children": str(len(ages)), "children_ages": ",".join(map(str, ages))} if ages else {}
    return {"adults": str(max(math.ceil(stay.adults / rooms), 1)), **children}


def _hotel_item(hotel: _Hotel, figures: _FigureReader) -> Item:
    cheapest: dict[str | None, Price] = {}
    for price in sorted(_nightly_rates(hotel, figures), key=lambda price: price.amount):
        cheapest.setdefault(price.seller, price)
    lacking = (text if _NEGATED.match(text) else f"No {text}" for text in hotel.excluded_amenities)
    features = filter(None, [hotel.hotel_class, *hotel.essential_info, *hotel.amenities, *lacking])
    return Item(
        name=hotel.name,
        prices=list(cheapest.values()),
        ratings=figures.ratings(hotel.overall_rating, "overall_rating", hotel.reviews),
        passages=[hotel.description] if hotel.description else [],
        features=list(dict.fromkeys(features)),
        url=_first_link(hotel.link),
        address=hotel.address or None,
    )


def _nightly_rates(hotel: _Hotel, figures: _FigureReader) -> list[Price]:
    """Each seller's, and the hotel's headline rate if no seller has it. They include the fees that Google knows."""
    *offers, headline = (
        figures.price(offer.shown_rate, offer.rate, "lowest", "night", offer.source or _UNNAMED_SELLER)
        for offer in (*hotel.featured_prices, *hotel.prices, hotel)
    )
    prices = list(filter(None, offers))
    return [*prices, headline] if headline and all(price.amount != headline.amount for price in prices) else prices


class _ShopOffer(ReplyModel):
    title: Text = ""
    source: Text = ""
    link: Text = ""
    product_link: Text = ""
    price: Text = ""
    extracted_price: Number | None = None
    other_currency: Text = Field("", validation_alias=AliasPath("alternative_price", "currency"))
    installment: object = None
    second_hand_condition: Text = ""
    tag: Text = ""
    extensions: Texts = Field(default_factory=list)
    rating: Number | None = None
    reviews: WholeNumber | None = None


class _Category(ReplyModel):
    shopping_results: list[OnErrorOmit[_ShopOffer]] = Field(default_factory=list)


class _ShoppingReply(_Category):
    categorized_shopping_results: list[OnErrorOmit[_Category]] = Field(default_factory=list)


def shopping_offers(access: Access, query: str, *, region: str) -> ProviderResult[list[Item]]:
    """One item for each offer, named by the shop's title. `reading.offers.sells` tells which are the product."""
    answer = ask_serpapi(access, "shopping", {"engine": "google_shopping", "q": query, **locale_params(region)})
    language, _, country = region.partition("-")
    figures = _FigureReader(access.evidence.body(answer.entry), CurrencyHint(country=country, language=language))
    reply = _ShoppingReply.model_validate(answer.value)
    offers = (offer for category in (reply, *reply.categorized_shopping_results) for offer in category.shopping_results)
    items: list[Item] = []
    for offer in offers:
        price = figures.price(offer.price, offer.extracted_price, "price", "item", offer.source or None)
        if offer.title and price and _is_ordinary_sale(offer, query):
            item = Item(name=offer.title, prices=[price], features=offer.extensions)
            item.ratings = figures.ratings(offer.rating, "rating", offer.reviews)
            item.url = _first_link(offer.link, offer.product_link)
            if item not in items:
                items.append(item)
    return ProviderResult(answer.entry, items)


def _is_ordinary_sale(offer: _ShopOffer, query: str) -> bool:
    is_used = offer.second_hand_condition.lower() not in ("", "new")
    # A second currency marks a foreign shop: the first price is then only Google's conversion.
    if is_used or offer.installment or is_part_payment(offer.price) or offer.other_currency:
        return False
    labels = filter(None, [offer.title, offer.tag, *offer.extensions])
    return not is_used_or_hired(" | ".join(labels), apart_from=query)
