"""Recognises a page that sells one product, or the rooms of one hotel."""

import re
from itertools import dropwhile

from research_assets.kinds.shopping.reading.heading import word_set
from research_assets.kinds.shopping.reading.money import find_prices
from research_assets.kinds.shopping.reading.structured import Entity, child, string
from research_assets.kinds.shopping.reading.subject.buy_box import has_cart
from research_assets.kinds.shopping.reading.subject.declarations import (
    declares_a_product,
    declares_an_article,
    may_be_an_article,
)
from research_assets.kinds.shopping.reading.subject.entities import is_for_sale, is_venue
from research_assets.kinds.shopping.reading.subject.headlines import (
    announces_list,
    announces_review,
    clauses,
    has_product_path,
    has_review_path,
    is_home_page,
    looks_like_name,
    tidy,
)
from research_assets.kinds.shopping.reading.subject.identity import Identity
from research_assets.kinds.shopping.reading.subject.price_marks import Mark
from research_assets.kinds.shopping.reading.subject.regions import Regions
from research_assets.kinds.shopping.reading.word_lists import word_pattern
from research_assets.text.folding import fold

_PRICE_REACH = range(-200, 1500)
_RIGHT_BELOW = 300


def outweighs_review(regions: Regions) -> bool:
    """Shops promise reviews in their titles too, and sell such things as a "Soil pH Test"."""
    document, box = regions.document, regions.buy_box
    is_announced = any(map(announces_review, (regions.headline, regions.title))) or has_review_path(document.url)
    if is_announced and "review" in word_set(regions.headline):
        return False
    if is_announced or may_be_an_article(document):
        return not declares_an_article(document) and _sells_at_heading(regions)
    tag = regions.asking.tag
    is_tagged = tag is not None and Mark.PRICE in tag.marks and looks_like_name(regions.headline)
    return is_tagged or (tag is not None and has_cart(box, document))


def _sells_at_heading(regions: Regions) -> bool:
    return regions.buy_box.adds_to_cart_at_heading and _leads_with_price(regions)


def _is_list(regions: Regions, entity: Entity) -> bool:
    """A "Best Friends Mug" only sounds like one."""
    document = regions.document
    if not announces_list(regions.headline):
        return False
    if is_for_sale(entity, document) and (declares_a_product(document) or has_product_path(document.url)):
        return False
    return declares_an_article(document) or not (_sells_at_heading(regions) and regions.asking.is_at_heading)


def shop_page(regions: Regions, entity: Entity) -> Identity | None:
    document = regions.document
    if _is_list(regions, entity):
        return None
    is_article = may_be_an_article(document)
    stated = tidy(string(entity, "name") or "")
    if is_venue(entity):
        return Identity("shop", stated, entity, not is_article, regions.asking.prices)
    is_declared = declares_a_product(document)
    if is_home_page(document.url):
        return None
    prices = regions.asking.prices
    if not (entity or is_article) and is_hotel_page(regions):
        return Identity("shop", tidy(clauses(regions.headline)[0]), {}, False, prices)
    is_goods = (bool(entity) or has_product_path(document.url)) and not is_article
    if not (prices or is_goods or is_declared):
        return _priced_heading(regions)
    # A category page may describe itself as one product with a range of offers.
    is_range = "offerCount" in child(entity, "offers") and not {"sku", "brand", "gtin13", "mpn"} & set(entity)
    is_certain = (bool(entity) and not is_range) or _leads_with_price(regions)
    return Identity("shop", _goods_name(regions, stated), entity, is_certain, prices)


def _priced_heading(regions: Regions) -> Identity | None:
    """A name with a price right below it. In Markdown, that may be all that is left of a shop."""
    name = tidy(regions.headline)
    is_named = regions.heading is not None and len(name.split()) > 1 and looks_like_name(name)
    if not is_named or may_be_an_article(regions.document):
        return None
    below = list(dropwhile(lambda line: line.text != regions.headline, regions.blocks[:7]))[1:4]
    labels = (line.text for line in below if len(line.text.split()) <= 6 and not regions.is_in_teaser(line.node))
    price = next((price for label in labels for price in find_prices(label, regions.document.currency_hint)), None)
    sells_a_model = word_pattern("subject", "shop_prefix").match(regions.headline) and re.search(r"\d", name)
    return Identity("shop", name, {}, bool(sells_a_model), [price]) if price else None


def _goods_name(regions: Regions, stated: str) -> str:
    """Structured names often carry the site's name or a variant's code, so an agreeing heading is cleaner."""
    headline = tidy(regions.headline)
    if regions.heading is None or not stated:
        return stated or headline
    is_cleaner = fold(stated).startswith(fold(headline)) and len(headline.split()) > 2
    return headline if is_cleaner or (fold(stated) in fold(headline) and len(stated.split()) < 3) else stated


def is_hotel_page(regions: Regions) -> bool:
    first = next(iter(clauses(regions.headline)), "")
    if not (word_pattern("subject", "lodging").search(first) and looks_like_name(first)):
        return False
    signs = word_pattern("subject", "stay").findall(regions.document.text[:30_000])
    return len({sign.casefold() for sign in signs}) >= 2


def _leads_with_price(regions: Regions) -> bool:
    """The price stands close to the heading, and not on one of a listing's cards."""
    document, box, asking = regions.document, regions.buy_box, regions.asking
    tag = asking.tag
    if tag is None or asking.is_one_of_many or regions.is_in_teaser(document.layout.element_at(tag.offset)):
        return False
    if may_be_an_article(document) and not box.adds_to_cart_at_heading:
        return False
    if box.heading is None:
        return Mark.PRICE in tag.marks and 0 < len(box.buy_buttons) <= 2
    # A listing may open with its lowest price.
    is_plain = asking.is_at_heading and tag.price.kind != "from" and tag.offset - box.start <= _RIGHT_BELOW
    return tag.offset - box.start in _PRICE_REACH and (is_plain or bool(box.buy_buttons) or Mark.PRICE in tag.marks)
