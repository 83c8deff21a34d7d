"""Google Shopping: shops' offers of new goods, to be paid in full."""

from pydantic import AliasPath, Field, OnErrorOmit

from research_assets.kinds.shopping.models.page import Item
from research_assets.kinds.shopping.providers.google.figures import FigureReader, first_link
from research_assets.kinds.shopping.reading.money import CurrencyHint
from research_assets.kinds.shopping.reading.offers import is_part_payment, is_used_or_hired
from research_assets.providers.access import Access, ProviderResult
from research_assets.providers.replies import (
    Number,
    ReplyModel,
    Text,
    Texts,
    WholeNumber,
)
from research_assets.providers.serpapi import ask_serpapi, locale_params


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


def shopping_offers(access: Access, query: str, *, region: str | None) -> ProviderResult[list[Item]]:
    """One item for each offer, named by the shop's title. `reading.offers.sells` tells which are the product."""
    answer = ask_serpapi(access, "shopping", {"engine": "google_shopping", "q": query, **locale_params(region)})
    # Without a region, SerpApi searches from the United States.
    language, _, country = (region or "en-US").partition("-")
    figures = FigureReader(access.evidence.body(answer.entry), CurrencyHint(country=country, language=language))
    reply = _ShoppingReply.model_validate(answer.value)
    offers = (offer for category in (reply, *reply.categorized_shopping_results) for offer in category.shopping_results)
    items = filter(None, (_item(offer, figures) for offer in offers if _is_ordinary_sale(offer, query)))
    return ProviderResult(answer.entry, list({item.model_dump_json(): item for item in items}.values()))


def _is_ordinary_sale(offer: _ShopOffer, query: str) -> bool:
    if offer.second_hand_condition.lower() not in ("", "new"):
        return False
    if offer.installment or is_part_payment(offer.price):
        return False
    # A second currency marks a foreign shop: the first price is then only Google's conversion.
    if offer.other_currency:
        return False
    labels = filter(None, [offer.title, offer.tag, *offer.extensions])
    return not is_used_or_hired(" | ".join(labels), apart_from=query)


def _item(offer: _ShopOffer, figures: FigureReader) -> Item | None:
    price = figures.price(offer.price, offer.extracted_price, "price", "item", offer.source or None)
    if not (offer.title and price):
        return None
    return Item(
        name=offer.title,
        prices=[price],
        ratings=figures.ratings(offer.rating, "rating", offer.reviews),
        features=offer.extensions,
        url=first_link(offer.link, offer.product_link),
    )
