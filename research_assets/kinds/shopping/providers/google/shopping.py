"""Google Shopping: shops' offers of new goods, to be paid in full."""

from research_assets.kinds.shopping.models.page import Item
from research_assets.kinds.shopping.providers.google.figures import FigureReader, first_link
from research_assets.kinds.shopping.reading.money import CurrencyHint
from research_assets.kinds.shopping.reading.offers import is_part_payment, is_used_or_hired
from research_assets.providers.access import Access, Answer
from research_assets.providers.loose_json import Object, as_object, as_objects, as_text, as_texts
from research_assets.providers.serpapi import ask_serpapi, locale_params


def shopping_offers(access: Access, query: str, *, region: str | None) -> Answer[list[Item]]:
    """One item for each offer, named by the shop's title. `reading.offers.sells` tells which are the product."""
    answer = ask_serpapi(access, "shopping", {"engine": "google_shopping", "q": query, **locale_params(region)})
    # Without a region, SerpApi searches from the United States.
    language, _, country = (region or "en-US").partition("-")
    figures = FigureReader(access.evidence.body(answer.entry), CurrencyHint(country=country, language=language))
    shelves = [answer.value, *as_objects(answer.value.get("categorized_shopping_results"))]
    offers = (offer for shelf in shelves for offer in as_objects(shelf.get("shopping_results")))
    items = filter(None, (_item(offer, figures) for offer in offers if _is_ordinary_sale(offer, query)))
    return Answer(answer.entry, list({item.model_dump_json(): item for item in items}.values()))


def _is_ordinary_sale(offer: Object, query: str) -> bool:
    if as_text(offer.get("second_hand_condition")).lower() not in ("", "new"):
        return False
    if offer.get("installment") or is_part_payment(as_text(offer.get("price"))):
        return False
    # A second currency marks a foreign shop: the first price is then only Google's conversion.
    if as_object(offer.get("alternative_price")).get("currency"):
        return False
    labels = as_texts([offer.get("title"), offer.get("tag")]) + as_texts(offer.get("extensions"))
    return not is_used_or_hired(" | ".join(labels), apart_from=query)


def _item(offer: Object, figures: FigureReader) -> Item | None:
    title = as_text(offer.get("title"))
    price = figures.price(offer, "price", "item", as_text(offer.get("source")) or None)
    if not (title and price):
        return None
    return Item(
        name=title,
        prices=[price],
        ratings=figures.ratings(offer, "rating"),
        features=as_texts(offer.get("extensions")),
        url=first_link(offer, "link", "product_link"),
    )
